#!/bin/sh
# Makes the manual's pictures again.
set -eu
cd "$(dirname "$0")"
problems=../../problems

gridjudge solve sokoban $problems/sokoban/practice/18.in --picture sokoban.gif
gridjudge solve klotski $problems/klotski-moves/practice/15.in --picture klotski.svg
gridjudge solve rush-hour $problems/rush-hour/practice/12.in --picture rush-hour.svg
# This solution fails, as it is meant to.
echo LLLrruuLLDllddrURRluurrdDlllluuRRRR |
    gridjudge replay sokoban $problems/sokoban/practice/18.in - --explain --picture explained.svg || [ $? = 1 ]
