"""Exits with 42 if the input on standard input is as the statement says."""

import re
import sys

text = sys.stdin.read()
if not re.fullmatch("[1-9][0-9]{0,9}\n", text) or not 2 <= int(text) <= 10**9:
    sys.exit("expected one line with n, from 2 to 10^9")
sys.exit(42)
