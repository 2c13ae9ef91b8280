import math
import sys

corners = [[float(word) for word in input().split()] for _ in range(int(input()))]
if len(corners) < 3:
    print("Not a polygon")
    sys.exit(1)
sides = list(zip(corners, corners[1:] + corners[:1], strict=True))
print("Perimeter:", sum(math.dist(a, b) for a, b in sides))
print("Area:", sum(a[0] * b[1] - b[0] * a[1] for a, b in sides) / 2)
