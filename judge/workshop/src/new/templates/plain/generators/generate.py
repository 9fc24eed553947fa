"""Prints one input. Usage: generate.py MAX_COUNT MAX_VALUE SEED"""

import random
import sys

max_count, max_value, seed = map(int, sys.argv[1:])
dice = random.Random(seed)
count = dice.randint(1, max_count)
print(count)
print(*(dice.randint(-max_value, max_value) for _ in range(count)))
