"""An input is two integers on one line. Exit status 42 says that it is valid."""

import re
import sys

found = re.fullmatch(r"(0|-?[1-9][0-9]*) (0|-?[1-9][0-9]*)\n", sys.stdin.read())
sys.exit(42 if found and all(abs(int(number)) <= 10**9 for number in found.groups()) else 43)
