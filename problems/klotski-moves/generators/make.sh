#!/bin/sh
# Makes this problem's generated files again, from easy to hard.
# The secret cases 01 to 03 are fixed, and catch typical mistakes:
#   01  travel round a corner, X and Y swapped, long tiles side by side, a solved start
#   02  pruning that loses the optimum, the goal tile's twins, a place that is not a corner, walls
#   03  boards with no solution
set -eu
cd "$(dirname "$0")/.."

gridjudge generate klotski --seed 4000 --count 1 --size 3x3 --cost 3..5 > data/secret/04.in
gridjudge generate klotski --seed 4100 --count 1 --size 4x3 --cost 5..8 > data/secret/05.in
gridjudge generate klotski --seed 4200 --count 2 --size 3x4 --cost 6..10 --shapes polyominoes > data/secret/06.in
gridjudge generate klotski --seed 4300 --count 2 --size 4x4 --cost 8..12 > data/secret/07.in
gridjudge generate klotski --seed 4400 --count 3 --size 4x4 --cost 10..15 --walls 1 > data/secret/08.in
gridjudge generate klotski --seed 4500 --count 3 --size 4x4 --cost 12..18 --shapes polyominoes > data/secret/09.in
gridjudge generate klotski --seed 4600 --count 2 --size 5x4 --cost 15..20 > data/secret/10.in
gridjudge generate klotski --seed 4700 --count 3 --size 4x5 --cost 15..25 --shapes polyominoes > data/secret/11.in
gridjudge generate klotski --seed 4805 --count 3 --size 5x4 --cost 20..25 --walls 1 > data/secret/12.in
gridjudge generate klotski --seed 4900 --count 2 --size 4x5 --cost 25..30 > data/secret/13.in
gridjudge generate klotski --seed 5003 --count 3 --size 5x5 --cost 25..35 --shapes polyominoes --walls 2 > data/secret/14.in
gridjudge generate klotski --seed 5101 --count 2 --size 6x4 --cost 30..40 --shapes polyominoes > data/secret/15.in
gridjudge generate klotski --seed 5203 --count 2 --size 4x6 --cost 35..45 --walls 1 > data/secret/16.in
gridjudge generate klotski --seed 5302 --count 3 --size 5x4 --cost 40..50 > data/secret/17.in
gridjudge generate klotski --seed 5401 --count 2 --size 5x5 --cost 40..55 --shapes polyominoes > data/secret/18.in
gridjudge generate klotski --seed 5501 --count 2 --size 7x4 --cost 45..60 --walls 2 > data/secret/19.in
gridjudge generate klotski --seed 5607 --count 2 --size 6x5 --cost 50..65 --shapes polyominoes --walls 1 > data/secret/20.in
gridjudge generate klotski --seed 5703 --count 3 --size 4x5 --cost 60..75 > data/secret/21.in
gridjudge generate klotski --seed 5800 --count 2 --size 6x6 --cost 60..80 --shapes polyominoes --walls 3 > data/secret/22.in
gridjudge generate klotski --seed 5913 --count 2 --size 5x4 --cost 75..95 > data/secret/23.in
gridjudge generate klotski --seed 6000 --count 1 --size 5x5 --cost 90..120 --shapes polyominoes > data/secret/24.in
gridjudge generate klotski --seed 6100 --count 1 --size 4x5 --cost 110..140 > data/secret/25.in
gridjudge regen .

# The practice ladder, to be played by hand. The cost is the optimum.
gridjudge generate klotski --seed 7000 --size 3x3 --cost 2 > practice/01.in
gridjudge generate klotski --seed 7100 --size 3x3 --cost 3 > practice/02.in
gridjudge generate klotski --seed 7200 --size 3x3 --cost 4 > practice/03.in
gridjudge generate klotski --seed 7300 --size 3x3 --cost 5 > practice/04.in
gridjudge generate klotski --seed 7400 --size 3x3 --cost 6 > practice/05.in
gridjudge generate klotski --seed 7500 --size 4x3 --cost 7 > practice/06.in
gridjudge generate klotski --seed 7600 --size 3x4 --cost 8 > practice/07.in
gridjudge generate klotski --seed 7700 --size 4x3 --cost 9 --shapes polyominoes > practice/08.in
gridjudge generate klotski --seed 7800 --size 4x4 --cost 10 > practice/09.in
gridjudge generate klotski --seed 7900 --size 4x4 --cost 11 --walls 1 > practice/10.in
gridjudge generate klotski --seed 8000 --size 4x4 --cost 12 --shapes polyominoes > practice/11.in
gridjudge generate klotski --seed 8100 --size 4x4 --cost 14 > practice/12.in
gridjudge generate klotski --seed 8200 --size 4x4 --cost 16 --shapes polyominoes > practice/13.in
gridjudge generate klotski --seed 8300 --size 4x4 --cost 18 > practice/14.in
gridjudge generate klotski --seed 8400 --size 4x5 --cost 20 > practice/15.in
gridjudge generate klotski --seed 8500 --size 5x4 --cost 22 --walls 1 > practice/16.in
gridjudge generate klotski --seed 8600 --size 4x5 --cost 24 --shapes polyominoes > practice/17.in
gridjudge generate klotski --seed 8700 --size 4x5 --cost 27 > practice/18.in
gridjudge generate klotski --seed 8800 --size 5x4 --cost 30 > practice/19.in
gridjudge generate klotski --seed 8900 --size 5x5 --cost 33 --shapes polyominoes > practice/20.in
gridjudge generate klotski --seed 9000 --size 4x5 --cost 36 > practice/21.in
gridjudge generate klotski --seed 9100 --size 5x5 --cost 40 --walls 2 > practice/22.in
gridjudge generate klotski --seed 9200 --size 4x5 --cost 44 --shapes polyominoes > practice/23.in
gridjudge generate klotski --seed 9300 --size 5x4 --cost 48 > practice/24.in
gridjudge generate klotski --seed 9400 --size 4x5 --cost 53 > practice/25.in
gridjudge generate klotski --seed 9500 --size 5x5 --cost 58 --shapes polyominoes > practice/26.in
gridjudge generate klotski --seed 9600 --size 4x5 --cost 64 > practice/27.in
gridjudge generate klotski --seed 9700 --size 5x4 --cost 72 > practice/28.in
gridjudge generate klotski --seed 9800 --size 4x5 --cost 85 > practice/29.in
gridjudge generate klotski --seed 9901 --size 4x5 --cost 100 > practice/30.in
