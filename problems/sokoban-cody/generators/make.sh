#!/bin/sh
# Makes this problem's generated files again, from easy to hard.
# The secret cases 01 to 03 are fixed, and catch typical mistakes:
#   01  the player starts on a goal
#   02  two boxes in a row, which cannot be pushed at once
#   03  a box that starts on a goal and must leave it, on a map that is not square
set -eu
cd "$(dirname "$0")/.."

gridjudge generate sokoban --seed 4000 --size 6x5 --boxes 1 --cost 6..10 --notation cody > data/secret/04.in
gridjudge generate sokoban --seed 4100 --size 5x7 --boxes 1 --cost 8..14 --notation cody > data/secret/05.in
gridjudge generate sokoban --seed 4200 --size 7x6 --boxes 1 --cost 14..20 --notation cody > data/secret/06.in
gridjudge generate sokoban --seed 4300 --size 6x7 --boxes 1 --cost 18..26 --notation cody > data/secret/07.in
gridjudge generate sokoban --seed 4400 --size 8x6 --boxes 1 --cost 22..32 --notation cody > data/secret/08.in
gridjudge generate sokoban --seed 4500 --size 7x8 --boxes 1 --cost 28..40 --notation cody > data/secret/09.in
gridjudge generate sokoban --seed 4600 --size 6x5 --boxes 2 --cost 10..20 --notation cody > data/secret/10.in
gridjudge generate sokoban --seed 4700 --size 6x6 --boxes 2 --cost 20..28 --notation cody > data/secret/11.in
gridjudge generate sokoban --seed 4800 --size 7x5 --boxes 2 --cost 20..34 --notation cody > data/secret/12.in
gridjudge generate sokoban --seed 4900 --size 6x6 --boxes 2 --cost 26..36 --notation cody > data/secret/13.in
gridjudge generate sokoban --seed 5000 --size 7x6 --boxes 2 --cost 30..44 --notation cody > data/secret/14.in
gridjudge generate sokoban --seed 5100 --size 6x7 --boxes 2 --cost 34..50 --notation cody > data/secret/15.in
gridjudge generate sokoban --seed 5202 --size 8x7 --boxes 2 --cost 44..60 --notation cody > data/secret/16.in
gridjudge generate sokoban --seed 5305 --size 7x7 --boxes 3 --cost 50..70 --notation cody > data/secret/17.in
gridjudge generate sokoban --seed 5403 --size 9x8 --boxes 2 --cost 66..90 --notation cody > data/secret/18.in
gridjudge generate sokoban --seed 5503 --size 8x7 --boxes 3 --cost 60..85 --notation cody > data/secret/19.in
gridjudge generate sokoban --seed 5600 --size 7x9 --boxes 3 --cost 70..100 --notation cody > data/secret/20.in
gridjudge generate sokoban --seed 5703 --size 8x7 --boxes 4 --cost 70..110 --notation cody > data/secret/21.in
gridjudge generate sokoban --seed 5808 --size 9x8 --boxes 3 --cost 90..120 --notation cody > data/secret/22.in
gridjudge generate sokoban --seed 5903 --size 10x9 --boxes 3 --cost 110..150 --notation cody > data/secret/23.in
gridjudge generate sokoban --seed 6008 --size 8x8 --boxes 4 --cost 100..150 --notation cody > data/secret/24.in
gridjudge generate sokoban --seed 6131 --size 9x10 --boxes 3 --cost 150..220 --notation cody > data/secret/25.in
gridjudge regen .
