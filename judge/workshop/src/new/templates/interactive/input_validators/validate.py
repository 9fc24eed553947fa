"""Exits with 42 if standard input holds n and the first broken version."""

import re
import sys

match = re.fullmatch("([1-9][0-9]{0,6}) ([1-9][0-9]{0,6})\n", sys.stdin.read())
if not match or not int(match[2]) <= int(match[1]) <= 10**6:
    sys.exit("expected one line with n, from 1 to 10^6, and a version from 1 to n")
sys.exit(42)
