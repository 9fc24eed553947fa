"""Exits with 42 if the input on standard input is as the statement says."""

import re
import sys

INTEGER = "(0|-?[1-9][0-9]*)"

text = sys.stdin.read()
if not re.fullmatch(f"{INTEGER}\n{INTEGER}( {INTEGER})*\n", text):
    sys.exit("expected a line with n and a line of integers")
count, *values = map(int, text.split())
if not 1 <= count <= 1000 or count != len(values):
    sys.exit("n must be from 1 to 1000, and n integers must follow")
if any(abs(value) > 10**9 for value in values):
    sys.exit("an integer is out of range")
sys.exit(42)
