#!/bin/sh
# Makes a program that exits with 0 for a valid input an input validator.
# Arguments such as NAME=VALUE come first, and go to its environment.
here=$(cd "$(dirname "$0")" && pwd)
[ "$1" != --another-validator ] || exit 42
while :; do
    case $1 in
    [A-Z]*=*) export "${1?}" && shift ;;
    *) break ;;
    esac
done
work=$(mktemp -d ./work.XXXXXX) && cd "$work" && cat >input-file || exit 1
status=43
"$here/validator" "$@" <input-file && status=42
cd .. && rm -r "$work"
exit $status
