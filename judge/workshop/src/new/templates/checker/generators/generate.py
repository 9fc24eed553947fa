"""Prints one input. Usage: generate.py MAX_N SEED"""

import random
import sys

max_n, seed = map(int, sys.argv[1:])
print(random.Random(seed).randint(2, max_n))
