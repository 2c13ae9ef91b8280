import sys

cells = {complex(x, y): ch for y, line in enumerate(sys.stdin.read().split()[2:]) for x, ch in enumerate(line)}
ways = {p: "" for p in cells if cells[p] == "S"}
todo = list(ways)
for p in todo:
    for step, name in zip([1, -1, 1j, -1j], "ewsn"):
        if cells.get(p + step, "R") != "R" and p + step not in ways:
            ways[p + step] = ways[p] + name
            todo += [p + step]
print(*[w for p, w in ways.items() if cells[p] == "M"])
