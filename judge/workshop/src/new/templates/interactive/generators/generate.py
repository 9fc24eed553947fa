"""Prints one input: n and the first broken version. Usage: generate.py MAX_N SEED"""

import random
import sys

max_n, seed = map(int, sys.argv[1:])
dice = random.Random(seed)
n = dice.randint(1, max_n)
print(n, dice.randint(1, n))
