def all_paths(maze, r, c, trail):
    try:
        symbol = maze[r][c] if min(r, c) >= 0 else "R"
    except IndexError:
        return
    if symbol == "M":
        yield []
    elif symbol != "R" and [r, c] not in trail:
        for k in range(4):
            for tail in all_paths(maze, r + [-1, 0, 1, 0][k], c + [0, 1, 0, -1][k], trail + [[r, c]]):
                yield ["nesw"[k]] + tail


count = int(input().split()[0])
maze = [input().strip() for _ in range(count)]
top = next(r for r in range(count) if "S" in maze[r])
print(next(all_paths(maze, top, maze[top].find("S"), []), "none"))
