import sys
sys.setrecursionlimit(5000)
rows, cols = map(int, input().split())
grid = [list(input().strip()) for _ in range(rows)]
seen = set()
path = []

def explore(r, c):
    if grid[r][c] == 'M':
        return True
    seen.add((r, c))
    for name, dr, dc in [('n', -1, 0), ('s', 1, 0), ('w', 0, -1), ('e', 0, 1)]:
        a, b = r + dr, c + dc
        if 0 <= a < rows and 0 <= b < cols and grid[a][b] != 'R' and (a, b) not in seen:
            path.append(name)
            if explore(a, b):
                return True
            path.pop()
    return False

print("Starting layout")
print("\n".join("".join(r) for r in grid))
start = [(r, c) for r in range(rows) for c in range(cols) if grid[r][c] == 'S'][0]
ok = explore(*start)
for r, c in seen:
    grid[r][c] = '~'
print("Final layout")
print("\n".join("".join(r) for r in grid))
print("Path:", "".join(path) if ok else "none")
print("Cells visited:", len(seen))
