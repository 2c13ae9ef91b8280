"""Finds the way from the start of a cave to its mirror pool."""

import sys


def read_cave(file_name: str) -> list[list[str]]:
    """Return the cave's rows, each as a list of cells."""
    return []


def find_path(cave: list[list[str]]) -> str:
    """Return the moves from S to M, or "" when there is no way. This may mark the cave."""
    return ""


def show(cave: list[list[str]]) -> None:
    for row in cave:
        print("".join(row))
    print()


def main() -> None:
    cave = read_cave(sys.argv[1])
    show(cave)
    path = find_path(cave)
    show(cave)
    print("Path:", path)


if __name__ == "__main__":
    main()
