#!/bin/sh
# Makes this problem's generated files again, from easy to hard.
# The secret cases 01 and 02 are fixed, and catch typical mistakes:
#   01  a solved start, a free lane, walls, a car that would wrap round the edge
#   02  boards with no solution
set -eu
cd "$(dirname "$0")/.."

gridjudge generate rush-hour --seed 300 --count 2 --cars 3 --cost 2..3 > data/secret/03.in
gridjudge generate rush-hour --seed 400 --count 2 --cars 4 --cost 3..4 > data/secret/04.in
gridjudge generate rush-hour --seed 500 --count 3 --cars 5 --cost 3..5 --walls 1 > data/secret/05.in
gridjudge generate rush-hour --seed 600 --count 3 --cars 6 --cost 4..6 > data/secret/06.in
gridjudge generate rush-hour --seed 700 --count 3 --cars 7 --cost 5..7 > data/secret/07.in
gridjudge generate rush-hour --seed 800 --count 3 --cars 8 --cost 6..9 --walls 1 > data/secret/08.in
gridjudge generate rush-hour --seed 900 --count 4 --cars 9 --cost 7..10 > data/secret/09.in
gridjudge generate rush-hour --seed 1000 --count 4 --cars 10 --cost 8..12 > data/secret/10.in
gridjudge generate rush-hour --seed 1100 --count 4 --cars 11 --cost 9..12 --walls 3 > data/secret/11.in
gridjudge generate rush-hour --seed 1200 --count 4 --cars 12 --cost 10..14 --walls 2 > data/secret/12.in
gridjudge generate rush-hour --seed 1300 --count 5 --cars 14 --cost 12..16 > data/secret/13.in
gridjudge generate rush-hour --seed 1400 --count 4 --cars 12 --cost 13..17 > data/secret/14.in
gridjudge generate rush-hour --seed 2600 --count 2 --cars 14 --cost 14..19 --walls 2 > data/secret/15.in
gridjudge generate rush-hour --seed 1500 --count 3 --cars 14 --cost 15..18 --walls 1 > data/secret/16.in
gridjudge generate rush-hour --seed 1600 --count 3 --cars 13 --cost 16..20 > data/secret/17.in
gridjudge generate rush-hour --seed 2700 --count 2 --cars 13 --cost 17..21 > data/secret/18.in
gridjudge generate rush-hour --seed 1700 --count 3 --cars 14 --cost 18..22 > data/secret/19.in
gridjudge generate rush-hour --seed 1800 --count 2 --cars 14 --cost 20..25 --walls 2 > data/secret/20.in
gridjudge generate rush-hour --seed 1900 --count 2 --cars 13 --cost 21..26 --walls 1 > data/secret/21.in
gridjudge generate rush-hour --seed 2000 --count 1 --cars 14 --cost 23..28 > data/secret/22.in
gridjudge generate rush-hour --seed 2100 --count 1 --cars 14 --cost 25..30 --walls 1 > data/secret/23.in
gridjudge generate rush-hour --seed 2200 --count 1 --cars 14 --cost 26..31 > data/secret/24.in
gridjudge generate rush-hour --seed 2400 --count 1 --cars 14 --cost 28..34 > data/secret/25.in
gridjudge regen .

# The practice ladder, to be played by hand. The cost is the optimum.
gridjudge generate rush-hour --seed 7001 --cars 3 --cost 2 > practice/01.in
gridjudge generate rush-hour --seed 7002 --cars 4 --cost 3 > practice/02.in
gridjudge generate rush-hour --seed 7103 --cars 6 --cost 3 > practice/03.in
gridjudge generate rush-hour --seed 7003 --cars 5 --cost 4 > practice/04.in
gridjudge generate rush-hour --seed 7004 --cars 6 --cost 5 > practice/05.in
gridjudge generate rush-hour --seed 7105 --cars 8 --cost 5 > practice/06.in
gridjudge generate rush-hour --seed 7005 --cars 7 --cost 6 > practice/07.in
gridjudge generate rush-hour --seed 7006 --cars 8 --cost 7 > practice/08.in
gridjudge generate rush-hour --seed 7107 --cars 10 --cost 7 > practice/09.in
gridjudge generate rush-hour --seed 7007 --cars 9 --cost 8 > practice/10.in
gridjudge generate rush-hour --seed 7008 --cars 10 --cost 9 --walls 1 > practice/11.in
gridjudge generate rush-hour --seed 7009 --cars 11 --cost 10 > practice/12.in
gridjudge generate rush-hour --seed 7010 --cars 12 --cost 11 > practice/13.in
gridjudge generate rush-hour --seed 7011 --cars 13 --cost 12 > practice/14.in
gridjudge generate rush-hour --seed 7012 --cars 14 --cost 13 --walls 1 > practice/15.in
gridjudge generate rush-hour --seed 7013 --cars 14 --cost 14 > practice/16.in
gridjudge generate rush-hour --seed 7014 --cars 14 --cost 15 > practice/17.in
gridjudge generate rush-hour --seed 7015 --cars 14 --cost 16 > practice/18.in
gridjudge generate rush-hour --seed 7016 --cars 14 --cost 17 --walls 1 > practice/19.in
gridjudge generate rush-hour --seed 7017 --cars 14 --cost 18 > practice/20.in
gridjudge generate rush-hour --seed 7018 --cars 14 --cost 19 > practice/21.in
gridjudge generate rush-hour --seed 7019 --cars 14 --cost 20 > practice/22.in
gridjudge generate rush-hour --seed 7020 --cars 14 --cost 21 --walls 1 > practice/23.in
gridjudge generate rush-hour --seed 7021 --cars 14 --cost 22 > practice/24.in
gridjudge generate rush-hour --seed 7022 --cars 14 --cost 23 > practice/25.in
gridjudge generate rush-hour --seed 7023 --cars 14 --cost 24 > practice/26.in
gridjudge generate rush-hour --seed 7025 --cars 14 --cost 26 > practice/27.in
gridjudge generate rush-hour --seed 7026 --cars 14 --cost 27 > practice/28.in
gridjudge generate rush-hour --seed 7027 --cars 14 --cost 28 > practice/29.in
gridjudge generate rush-hour --seed 7028 --cars 14 --cost 29 --walls 1 > practice/30.in
