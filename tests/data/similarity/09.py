import sys
from collections import deque

MOVES = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}


def read(name):
    with open(name) as f:
        return [line.strip() for line in f.readlines()[1:]]


def find(grid, target):
    for r, row in enumerate(grid):
        if target in row:
            return r, row.index(target)


def solve(grid):
    start = find(grid, "S")
    queue = deque([(start, "")])
    seen = {start}
    while queue:
        (r, c), path = queue.popleft()
        if grid[r][c] == "M":
            return path
        for letter, (dr, dc) in MOVES.items():
            nr, nc = r + dr, c + dc
            if 0 <= nr < len(grid) and 0 <= nc < len(grid[0]) and grid[nr][nc] != "R" and (nr, nc) not in seen:
                seen.add((nr, nc))
                queue.append(((nr, nc), path + letter))
    return ""


print(solve(read(sys.argv[1])))
