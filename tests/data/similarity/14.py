import heapq
import sys


def neighbours(pos):
    yield "n", (pos[0] - 1, pos[1])
    yield "s", (pos[0] + 1, pos[1])
    yield "w", (pos[0], pos[1] - 1)
    yield "e", (pos[0], pos[1] + 1)


def main():
    next(sys.stdin)
    floor, marks = set(), {}
    for i, line in enumerate(sys.stdin):
        for j, ch in enumerate(line.rstrip()):
            marks[ch] = (i, j)
            if ch != "R":
                floor.add((i, j))
    heap = [(0, "", marks["S"])]
    while heap:
        cost, moves, pos = heapq.heappop(heap)
        if pos == marks.get("M"):
            return moves
        for move, other in neighbours(pos):
            if other in floor:
                floor.remove(other)
                heapq.heappush(heap, (cost + 1, moves + move, other))
    return "No path"


print(main())
