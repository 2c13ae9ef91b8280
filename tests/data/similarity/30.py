import itertools
import sys

lines = sys.stdin.readlines()
h, w = map(int, lines.pop(0).split())
spots = {p for p in itertools.product(range(h), range(w)) if lines[p[0]][p[1]] != "R"}
ends = {lines[y][x]: (y, x) for y, x in spots}


def exits(y, x):
    near = dict(n=(y - 1, x), s=(y + 1, x), w=(y, x - 1), e=(y, x + 1))
    return [(k, v) for k, v in near.items() if v in spots]


while dead := {p for p in spots if len(exits(*p)) < 2} - {ends["S"], ends.get("M")}:
    spots -= dead
now, word = ends["S"], ""
while now != ends.get("M") and exits(*now):
    spots.discard(now)
    letter, now = exits(*now)[0]
    word += letter
print(word if now == ends.get("M") else "")
