#!/bin/sh
# Makes testlib's programs an output validator: run INPUT ANSWER FEEDBACK_FOLDER.
here=$(dirname "$0")
input=$1 answer=$2 output=$3/output.txt message=$3/judgemessage.txt
feedback=$3 status=0 points=
shift 3

# _pc(n) exits with n, so a program's first line with a result says which it meant.
points_in() {
    awk -v status="$status" '
        /^partially correct \(/ {
            split($3, number, /[()]/)
            if (number[2] % 256 == status || (number[2] + 50) % 256 == status) print number[2]
            exit
        }
        /^points / { sub(/^points_info=/, "", $2); if (status == 7) print $2; exit }
        /^(ok|wrong answer|wrong output format|unexpected eof|FAIL)/ { exit }
    ' "$message"
}

if [ -f "$here/interactor" ]; then
    trap '' PIPE
    "$here/interactor" "$input" "$output" "$answer" 2>"$message"
    status=$?
    points=$(points_in)
else
    cat >"$output"
fi
if [ $status = 0 ] && [ -z "$points" ] && [ -f "$here/checker" ]; then
    "$here/checker" "$input" "$output" "$answer" "$@" 2>"$message" </dev/null >/dev/null
    status=$?
    points=$(points_in)
fi
rm -f "$output"
case $points in
"") ;;
*[!0-9.]*) exit 1 ;;
*[1-9]*)
    echo "$points" >"$feedback/score.txt"
    exit 42
    ;;
*) exit 43 ;;
esac
case $status in
0) exit 42 ;;
1 | 2 | 4 | 8) exit 43 ;;
*) exit 1 ;;
esac
