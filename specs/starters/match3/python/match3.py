"""Match-3. Run `whymark show match3` for the rules."""

import sys

EMPTY = 0
Board = list[list[int]]


def show(board: Board) -> None:
    for row in board:
        print(*("." if cell == EMPTY else cell for cell in row))
    print()


def play(board: Board, colours: list[int]) -> None:
    """Print each step, then the settled board and the total."""
    # TODO: fill, find the runs, group and score them, remove them, and let the rest fall.


def main() -> None:
    numbers = iter(int(word) for word in sys.stdin.read().split())
    rows, columns = next(numbers), next(numbers)
    board = [[next(numbers) for _ in range(columns)] for _ in range(rows)]
    colours = [next(numbers) for _ in range(next(numbers))]
    play(board, colours)


if __name__ == "__main__":
    main()
