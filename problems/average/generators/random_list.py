"""Prints a list, more often a short one. Usage: random_list.py LARGEST_SIZE SEED"""

import random
import sys

largest, seed = map(int, sys.argv[1:])
dice = random.Random(seed)
count = dice.randint(1, dice.choice([5, 100]))
print(count)
print(*(dice.randint(-largest, largest) for _ in range(count)))
