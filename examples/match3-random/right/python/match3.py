import random
import sys
from collections.abc import Container

Cell = tuple[int, int]

TABLE = {3: 10, 4: 15, 5: 20, 6: 30, 7: 40, 8: 70, 9: 100, 10: 150}

random.seed(int(sys.argv[1]))
rows = cols = 8
board = [[0] * cols for _ in range(rows)]


def show(marked: Container[Cell] = ()) -> None:
    for r in range(rows):
        print(*("*" if (r, c) in marked else board[r][c] or "." for c in range(cols)))
    print()


def fill() -> None:
    for c in range(cols):
        for r in reversed(range(rows)):
            if board[r][c] == 0:
                board[r][c] = random.randint(1, 5)


def runs_in(line: list[Cell]) -> list[set[Cell]]:
    runs = []
    run: list[Cell] = []
    for r, c in line:
        if run and board[r][c] != board[run[0][0]][run[0][1]]:
            if len(run) >= 3:
                runs.append(set(run))
            run = []
        run.append((r, c))
    if len(run) >= 3:
        runs.append(set(run))
    return runs


def find_groups() -> list[set[Cell]]:
    runs = []
    for r in range(rows):
        runs += runs_in([(r, c) for c in range(cols)])
    for c in range(cols):
        runs += runs_in([(r, c) for r in range(rows)])
    groups: list[set[Cell]] = []
    for run in runs:
        for group in [g for g in groups if g & run]:
            groups.remove(group)
            run |= group
        groups.append(run)
    return groups


def score(size: int) -> int:
    return TABLE[size] if size <= 10 else 150 + 50 * (size - 10)


def fall() -> None:
    for c in range(cols):
        left = [board[r][c] for r in range(rows) if board[r][c]]
        column = [0] * (rows - len(left)) + left
        for r in range(rows):
            board[r][c] = column[r]


total = 0
step = 0
fill()
while groups := find_groups():
    step += 1
    marked = set().union(*groups)
    print("Step", step)
    show()
    show(marked)
    for r, c in marked:
        board[r][c] = 0
    fall()
    show()
    points = sum(score(len(group)) for group in groups)
    print("Points:", points)
    total += points
    fill()
print("Settled")
show()
print("Total:", total)
