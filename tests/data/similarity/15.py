n, m = [int(v) for v in input().split()]
text = [input() for i in range(n)]
BIG = n * m
dist = [[0 if ch == "M" else BIG for ch in row] for row in text]
steps = [(0, 1, "e"), (0, -1, "w"), (1, 0, "s"), (-1, 0, "n")]


def get(a, b):
    return dist[a][b] if -1 < a < n and -1 < b < m else BIG


changed = True
while changed:
    changed = False
    for a in range(n):
        for b in range(m):
            best = 1 + min(get(a + u, b + v) for u, v, _ in steps)
            if text[a][b] != "R" and best < dist[a][b]:
                dist[a][b], changed = best, True
a, b = [(i, t.find("S")) for i, t in enumerate(text) if "S" in t][0]
while 0 < dist[a][b] < BIG:
    u, v, name = min(steps, key=lambda s: get(a + s[0], b + s[1]))
    a, b = a + u, b + v
    print(name, end="")
