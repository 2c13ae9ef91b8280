import re
import sys

top, rest = sys.stdin.read().split("\n", 1)
gap = int(top.split()[1])
patterns = {
    "e": r"[Snsew]([.M])",
    "w": r"([.M])[Snsew]",
    "s": r"[Snsew].{%d}([.M])" % gap,
    "n": r"([.M]).{%d}[Snsew]" % gap,
}
target, previous = rest.find("M"), None
while rest != previous:
    previous = rest
    for name in patterns:
        hit = re.search(patterns[name], rest, re.S)
        if hit:
            rest = rest[: hit.start(1)] + name + rest[hit.end(1) :]
said = ""
while target >= 0 and rest[target] in patterns:
    said = rest[target] + said
    target += dict(e=-1, w=1, s=-gap - 1, n=gap + 1)[rest[target]]
print(said)
