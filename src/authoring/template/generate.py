"""Prints one input. The same seed and size must always give the same one."""

import random
import sys

seed, size = int(sys.argv[1]), int(sys.argv[2])
dice = random.Random(seed)
print(size)
print(*(dice.randint(-10 * size, 10 * size) for _ in range(size)))
