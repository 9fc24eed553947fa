#!/bin/sh
# Makes a program of CMS or DMOJ an output validator: run INPUT ANSWER FEEDBACK_FOLDER ARGUMENTS...
protocol=PROTOCOL
here=$(cd "$(dirname "$0")" && pwd)
feedback=$(cd "$3" && pwd)
work=$feedback/work message=$feedback/judgemessage.txt
mkdir "$work" && cp "$1" "$work/input.txt" && cp "$2" "$work/correct_output.txt" && cd "$work" || exit 1
shift 3
trap '' PIPE
: >printed
if [ ! -f "$here/interactor" ]; then
    cat >user_output.txt
    "$here/checker" "$@" </dev/null >printed 2>"$message"
elif [ "$protocol" = cms ]; then
    "$here/interactor" "$@" 3<&0 4>&1 <input.txt >printed 2>"$message"
else
    PYTHONUNBUFFERED=1 stdbuf -o0 "$here/interactor" "$@" 2>"$message"
fi
status=$?

# One of: accept, reject, share N, points N, or nothing if the program failed.
result=$(awk -v protocol="$protocol" -v status="$status" '
    function is_number(word) { return word ~ /^[ \t]*[-+]?[0-9.]+([eE][-+]?[0-9]+)?[ \t\r]*$/ }
    function share(value) { if (!result) result = sprintf("share %.17g", value) }
    FILENAME == "printed" {
        if (protocol == "cms" && NF && !seen++ && status == 0 && is_number($0)) {
            if ($1 + 0 == 0) result = "reject"; else share($1)
        }
        if (protocol == "peg" && status <= 1 && is_number($0) && is_number(last) && last * $1 > 0) share(last / $1)
        last = $0
        next
    }
    status == 7 && protocol == "testlib" && $1 == "points" && !result { result = "points " $2 }
    status == 7 && protocol == "coci" && $1 == "partial" && split($2, part, "/") == 2 { share(part[1] / part[2]) }
    END {
        if (!result && protocol != "cms") {
            if (status == 0) result = "accept"
            if (status == 1 || (status == 2 && (protocol == "testlib" || protocol == "coci"))) result = "reject"
        }
        print result
    }
' printed "$message")
cd "$feedback" && rm -r "$work"
case $result in
accept) ;;
reject) exit 43 ;;
share*) echo "${result#* }" >score_multiplier.txt ;;
points*) echo "${result#* }" >score.txt ;;
*) exit 1 ;;
esac
exit 42
