#!/bin/sh
# Makes this problem's generated files again, from easy to hard.
# The secret cases 01 to 03 are fixed, and catch typical mistakes:
#   01  travel round a corner, X and Y swapped, long tiles side by side, a solved start
#   02  pruning that loses the optimum, the goal tile's twins, a place that is not a corner, walls
#   03  boards with no solution
set -eu
cd "$(dirname "$0")/.."

gridjudge generate klotski --seed 1000 --count 1 --size 3x3 --cost 3..5 > data/secret/04.in
gridjudge generate klotski --seed 1100 --count 1 --size 4x3 --cost 5..8 > data/secret/05.in
gridjudge generate klotski --seed 1200 --count 2 --size 3x4 --cost 6..10 --shapes polyominoes > data/secret/06.in
gridjudge generate klotski --seed 1301 --count 2 --size 4x4 --cost 8..12 > data/secret/07.in
gridjudge generate klotski --seed 1400 --count 3 --size 4x4 --cost 10..15 --walls 1 > data/secret/08.in
gridjudge generate klotski --seed 1500 --count 3 --size 4x4 --cost 12..18 --shapes polyominoes > data/secret/09.in
gridjudge generate klotski --seed 1600 --count 2 --size 5x4 --cost 15..20 > data/secret/10.in
gridjudge generate klotski --seed 1704 --count 3 --size 4x5 --cost 15..25 --shapes polyominoes > data/secret/11.in
gridjudge generate klotski --seed 1800 --count 3 --size 5x4 --cost 20..25 --walls 1 > data/secret/12.in
gridjudge generate klotski --seed 1904 --count 2 --size 4x5 --cost 25..30 > data/secret/13.in
gridjudge generate klotski --seed 2002 --count 3 --size 5x5 --cost 25..35 --shapes polyominoes --walls 2 > data/secret/14.in
gridjudge generate klotski --seed 2100 --count 2 --size 6x4 --cost 30..40 --shapes polyominoes > data/secret/15.in
gridjudge generate klotski --seed 2200 --count 2 --size 4x6 --cost 35..45 --walls 1 > data/secret/16.in
gridjudge generate klotski --seed 2308 --count 3 --size 5x4 --cost 40..50 > data/secret/17.in
gridjudge generate klotski --seed 2405 --count 2 --size 5x5 --cost 40..55 --shapes polyominoes > data/secret/18.in
gridjudge generate klotski --seed 2506 --count 2 --size 7x4 --cost 45..60 --walls 2 > data/secret/19.in
gridjudge generate klotski --seed 2602 --count 2 --size 6x5 --cost 50..65 --shapes polyominoes --walls 1 > data/secret/20.in
gridjudge generate klotski --seed 2700 --count 3 --size 4x5 --cost 60..75 > data/secret/21.in
gridjudge generate klotski --seed 2821 --count 2 --size 6x6 --cost 60..80 --shapes polyominoes --walls 3 > data/secret/22.in
gridjudge generate klotski --seed 2900 --count 2 --size 5x4 --cost 75..95 > data/secret/23.in
gridjudge generate klotski --seed 3003 --count 1 --size 5x5 --cost 90..120 --shapes polyominoes > data/secret/24.in
gridjudge generate klotski --seed 3100 --count 1 --size 4x5 --cost 110..140 > data/secret/25.in
gridjudge regen .
