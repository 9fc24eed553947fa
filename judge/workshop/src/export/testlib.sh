#!/bin/sh
# Makes testlib's programs an output validator: run INPUT ANSWER FEEDBACK_FOLDER.
here=$(dirname "$0")
input=$1 answer=$2 output=$3/output.txt message=$3/judgemessage.txt
status=0

if [ -f "$here/interactor" ]; then
    trap '' PIPE
    "$here/interactor" "$input" "$output" "$answer" 2>"$message"
    status=$?
else
    cat >"$output"
fi
if [ $status = 0 ] && [ -f "$here/checker" ]; then
    "$here/checker" "$input" "$output" "$answer" 2>"$message" </dev/null >/dev/null
    status=$?
fi
rm -f "$output"

case $status in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
7)
    points=$(awk '$1 == "points" { points = $2 } END { print points + 0 }' "$message")
    [ "$points" = 0 ] && exit 43
    echo "$points" >"$3/score.txt"
    exit 42
    ;;
*) exit 1 ;;
esac
