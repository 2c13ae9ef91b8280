rows, cols = map(int, input().split())
cave = [list(input()) for _ in range(rows)]


def dfs(i, j):
    if i < 0 or j < 0 or i >= rows or j >= cols or cave[i][j] in "RV":
        return None
    if cave[i][j] == "M":
        return ""
    cave[i][j] = "V"
    for d, a, b in (("n", i - 1, j), ("s", i + 1, j), ("e", i, j + 1), ("w", i, j - 1)):
        rest = dfs(a, b)
        if rest is not None:
            return d + rest
    return None


for i in range(rows):
    for j in range(cols):
        if cave[i][j] == "S":
            print(dfs(i, j) or "No path")
