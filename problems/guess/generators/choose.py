"""Prints n, of any number of digits, and the chosen number. Usage: choose.py SEED"""

import random
import sys

dice = random.Random(int(sys.argv[1]))
n = dice.randint(1, 10 ** dice.randint(2, 9))
print(n, dice.randint(1, n))
