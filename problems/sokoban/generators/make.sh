#!/bin/sh
# Makes this problem's generated files again, from easy to hard.
# The secret cases 01 to 03 are fixed, and catch typical mistakes:
#   01  the player starts on a goal
#   02  two boxes in a row, which cannot be pushed at once
#   03  a box that starts on a goal and must leave it, in rows of different lengths
set -eu
cd "$(dirname "$0")/.."

gridjudge generate sokoban --seed 1000 --size 6x6 --boxes 1 --cost 8..14 > data/secret/04.in
gridjudge generate sokoban --seed 1100 --size 7x6 --boxes 1 --cost 14..20 > data/secret/05.in
gridjudge generate sokoban --seed 1200 --size 7x7 --boxes 1 --cost 20..30 > data/secret/06.in
gridjudge generate sokoban --seed 1300 --size 6x6 --boxes 2 --cost 16..24 > data/secret/07.in
gridjudge generate sokoban --seed 1400 --size 7x6 --boxes 2 --cost 24..32 > data/secret/08.in
gridjudge generate sokoban --seed 1500 --size 6x7 --boxes 2 --cost 30..40 > data/secret/09.in
gridjudge generate sokoban --seed 1600 --size 7x7 --boxes 2 --cost 36..48 > data/secret/10.in
gridjudge generate sokoban --seed 1700 --size 8x7 --boxes 2 --cost 44..56 > data/secret/11.in
gridjudge generate sokoban --seed 1800 --size 8x8 --boxes 2 --cost 50..70 > data/secret/12.in
gridjudge generate sokoban --seed 1907 --size 7x7 --boxes 3 --cost 50..70 > data/secret/13.in
gridjudge generate sokoban --seed 2002 --size 9x8 --boxes 2 --cost 66..90 > data/secret/14.in
gridjudge generate sokoban --seed 2100 --size 8x7 --boxes 3 --cost 60..80 > data/secret/15.in
gridjudge generate sokoban --seed 2201 --size 8x8 --boxes 3 --cost 70..90 > data/secret/16.in
gridjudge generate sokoban --seed 2300 --size 7x8 --boxes 4 --cost 70..100 > data/secret/17.in
gridjudge generate sokoban --seed 2402 --size 9x8 --boxes 3 --cost 80..110 > data/secret/18.in
gridjudge generate sokoban --seed 2500 --size 9x9 --boxes 3 --cost 90..120 > data/secret/19.in
gridjudge generate sokoban --seed 2600 --size 8x8 --boxes 4 --cost 90..130 > data/secret/20.in
gridjudge generate sokoban --seed 2700 --size 10x10 --boxes 3 --cost 110..150 > data/secret/21.in
gridjudge generate sokoban --seed 2805 --size 11x9 --boxes 3 --cost 130..180 > data/secret/22.in
gridjudge generate sokoban --seed 2902 --size 8x8 --boxes 5 --cost 100..150 > data/secret/23.in
gridjudge generate sokoban --seed 3002 --size 9x9 --boxes 4 --cost 120..180 > data/secret/24.in
gridjudge generate sokoban --seed 3110 --size 12x10 --boxes 3 --cost 180..260 > data/secret/25.in
gridjudge regen .

# The practice ladder, to be played by hand. The cost is the optimum.
gridjudge generate sokoban --seed 7000 --size 6x5 --boxes 1 --cost 6 > practice/01.in
gridjudge generate sokoban --seed 7100 --size 6x6 --boxes 1 --cost 9 > practice/02.in
gridjudge generate sokoban --seed 7200 --size 6x6 --boxes 1 --cost 12 > practice/03.in
gridjudge generate sokoban --seed 7300 --size 7x6 --boxes 1 --cost 16 > practice/04.in
gridjudge generate sokoban --seed 7400 --size 7x7 --boxes 1 --cost 20 > practice/05.in
gridjudge generate sokoban --seed 7500 --size 6x6 --boxes 2 --cost 22 > practice/06.in
gridjudge generate sokoban --seed 7600 --size 6x6 --boxes 2 --cost 24 > practice/07.in
gridjudge generate sokoban --seed 7700 --size 7x6 --boxes 2 --cost 27 > practice/08.in
gridjudge generate sokoban --seed 7800 --size 7x6 --boxes 2 --cost 30 > practice/09.in
gridjudge generate sokoban --seed 7900 --size 7x7 --boxes 2 --cost 33 > practice/10.in
gridjudge generate sokoban --seed 8000 --size 7x7 --boxes 2 --cost 36 > practice/11.in
gridjudge generate sokoban --seed 8100 --size 7x7 --boxes 2 --cost 40 > practice/12.in
gridjudge generate sokoban --seed 8200 --size 8x7 --boxes 2 --cost 44 > practice/13.in
gridjudge generate sokoban --seed 8300 --size 7x6 --boxes 3 --cost 46 > practice/14.in
gridjudge generate sokoban --seed 8400 --size 7x7 --boxes 3 --cost 48 > practice/15.in
gridjudge generate sokoban --seed 8500 --size 7x7 --boxes 3 --cost 52 > practice/16.in
gridjudge generate sokoban --seed 8600 --size 7x7 --boxes 3 --cost 56 > practice/17.in
gridjudge generate sokoban --seed 8700 --size 8x7 --boxes 3 --cost 60 > practice/18.in
gridjudge generate sokoban --seed 8800 --size 8x7 --boxes 3 --cost 65 > practice/19.in
gridjudge generate sokoban --seed 8900 --size 8x8 --boxes 3 --cost 70 > practice/20.in
gridjudge generate sokoban --seed 9000 --size 8x8 --boxes 3 --cost 76 > practice/21.in
gridjudge generate sokoban --seed 9100 --size 7x7 --boxes 4 --cost 80 > practice/22.in
gridjudge generate sokoban --seed 9200 --size 9x8 --boxes 3 --cost 86 > practice/23.in
gridjudge generate sokoban --seed 9300 --size 8x7 --boxes 4 --cost 92 > practice/24.in
gridjudge generate sokoban --seed 9400 --size 9x9 --boxes 3 --cost 100 > practice/25.in
gridjudge generate sokoban --seed 9500 --size 8x8 --boxes 4 --cost 110 > practice/26.in
gridjudge generate sokoban --seed 9600 --size 10x9 --boxes 3 --cost 120 > practice/27.in
gridjudge generate sokoban --seed 9700 --size 8x8 --boxes 4 --cost 130 > practice/28.in
gridjudge generate sokoban --seed 9800 --size 9x8 --boxes 4 --cost 140 > practice/29.in
gridjudge generate sokoban --seed 9900 --size 8x8 --boxes 5 --cost 150 > practice/30.in
