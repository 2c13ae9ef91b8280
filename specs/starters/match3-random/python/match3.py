"""Match-3. Run `whymark show match3-random` for the rules."""

import random
import sys

EMPTY = 0
Board = list[list[int]]


def show(board: Board) -> None:
    for row in board:
        print(*("." if cell == EMPTY else cell for cell in row))
    print()


def play(board: Board) -> None:
    """Print each step, then the settled board and the total."""
    # TODO: fill, find the runs, group and score them, remove them, and let the rest fall.


def main() -> None:
    random.seed(sys.argv[1] if len(sys.argv) > 1 else None)
    play([[EMPTY] * 8 for _ in range(8)])


if __name__ == "__main__":
    main()
