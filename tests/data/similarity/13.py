size = input().split()
grid = []
for k in range(int(size[0])):
    grid.append(list("R" + input() + "R"))
    if "S" in grid[k]:
        y = k + 1
        x = grid[k].index("S")
grid = [["R"] * len(grid[0])] + grid + [["R"] * len(grid[0])]
path = ""
stuck = False
while grid[y][x] != "M" and not stuck:
    grid[y][x] = "R"
    if grid[y - 1][x] != "R":
        y -= 1
        path += "n"
    elif grid[y + 1][x] != "R":
        y += 1
        path += "s"
    elif grid[y][x + 1] != "R":
        x += 1
        path += "e"
    elif grid[y][x - 1] != "R":
        x -= 1
        path += "w"
    else:
        stuck = True
print("" if stuck else path)
