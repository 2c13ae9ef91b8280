def read_cave():
    first = input()
    num_rows = int(first.split(" ")[0])
    cave = []
    while len(cave) < num_rows:
        cave.append([letter for letter in input()])
    return cave


def find_start(cave):
    for row in range(len(cave)):
        for col in range(len(cave[row])):
            if cave[row][col] == "S":
                return [row, col]


def explore(cave, row, col, path):
    if row < 0 or row >= len(cave):
        return ""
    if col < 0 or col >= len(cave[0]):
        return ""
    if cave[row][col] == "M":
        return path
    if cave[row][col] == "R" or cave[row][col] == "*":
        return ""
    cave[row][col] = "*"
    north = explore(cave, row - 1, col, path + "n")
    south = explore(cave, row + 1, col, path + "s")
    east = explore(cave, row, col + 1, path + "e")
    west = explore(cave, row, col - 1, path + "w")
    return north + south + east + west


the_cave = read_cave()
start = find_start(the_cave)
print("The path is " + explore(the_cave, start[0], start[1], ""))
