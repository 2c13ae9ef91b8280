import sys

data = sys.stdin.read().split()
R, C = int(data[0]), int(data[1])
g = data[2:]
for r in range(R):
    for c in range(C):
        if g[r][c] == "S":
            sr, sc = r, c
visited = [[False] * C for _ in range(R)]
visited[sr][sc] = True
q = [(sr, sc, "")]
res = ""
while len(q) > 0:
    r, c, p = q.pop(0)
    if g[r][c] == "M":
        res = p
        break
    for dr, dc, ch in [(-1, 0, "n"), (1, 0, "s"), (0, -1, "w"), (0, 1, "e")]:
        nr = r + dr
        nc = c + dc
        if 0 <= nr < R and 0 <= nc < C and not visited[nr][nc] and g[nr][nc] != "R":
            visited[nr][nc] = True
            q.append((nr, nc, p + ch))
print(res)
