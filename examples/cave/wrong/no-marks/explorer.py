import sys

MOVES = {"n": (-1, 0), "e": (0, 1), "s": (1, 0), "w": (0, -1)}


def search(cave: list[list[str]], row: int, column: int) -> str:
    for letter, (down, right) in MOVES.items():
        r, c = row + down, column + right
        if not (0 <= r < len(cave) and 0 <= c < len(cave[r])):
            continue
        if cave[r][c] == "M":
            return letter
        if cave[r][c] == ".":
            cave[r][c] == "*"
            rest = search(cave, r, c)
            if rest:
                return letter + rest
    return ""


def show(cave: list[list[str]]) -> None:
    for row in cave:
        print("".join(row))
    print()


def main() -> None:
    with open(sys.argv[1]) as file:
        cave = [list(row) for row in file.read().split()[2:]]
    show(cave)
    row = next(number for number, cells in enumerate(cave) if "S" in cells)
    path = search(cave, row, cave[row].index("S"))
    show(cave)
    print("Path:", path)


main()
