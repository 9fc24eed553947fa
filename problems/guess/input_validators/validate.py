"""An input is n and the chosen number. Exit status 42 says that it is valid."""

import re
import sys

found = re.fullmatch(r"([1-9][0-9]*) ([1-9][0-9]*)\n", sys.stdin.read())
sys.exit(42 if found and int(found[2]) <= int(found[1]) <= 10**9 else 43)
