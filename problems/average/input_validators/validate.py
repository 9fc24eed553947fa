"""The argument is the largest size of a number. Exit status 42 says that the input is valid."""

import re
import sys

NUMBER = "(0|-?[1-9][0-9]*)"

text = sys.stdin.read()
assert re.fullmatch(f"{NUMBER}\n{NUMBER}( {NUMBER})*\n", text), "the layout is wrong"
count, *numbers = map(int, text.split())
assert count == len(numbers) <= 100, "the count is wrong"
assert max(map(abs, numbers)) <= int(sys.argv[1]), "a number is too large"
sys.exit(42)
