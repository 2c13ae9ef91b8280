import random
import sys

dice = random.Random(int(sys.argv[1]))
count = min(10, 1 + int(sys.argv[2]) // 10)
print(20)
print(*(dice.randint(2, 14) for _ in range(count)))
