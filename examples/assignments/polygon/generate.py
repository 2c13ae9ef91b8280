"""Prints a polygon whose corners go once round the origin, so that no sides cross."""

import math
import random
import sys

dice = random.Random(int(sys.argv[1]))
count = int(sys.argv[2]) + 2
turn = dice.choice([-1, 1]) * math.tau / count
print(count)
for corner in range(count):
    reach = dice.uniform(10, 100)
    print(f"{reach * math.cos(corner * turn):.2f} {reach * math.sin(corner * turn):.2f}")
