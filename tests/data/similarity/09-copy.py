from collections import deque
import sys


def shortest(cave):
    """Search outward from the entrance."""
    origin = locate(cave, 'S')
    frontier = deque([(origin, '')])
    known = {origin}
    while frontier:
        (y, x), route = frontier.popleft()
        if cave[y][x] == 'M':  # the pool
            return route
        for name, (dy, dx) in COMPASS.items():
            ny, nx = y + dy, x + dx
            if 0 <= ny < len(cave) and 0 <= nx < len(cave[0]) \
                    and cave[ny][nx] != 'R' and (ny, nx) not in known:
                known.add((ny, nx))
                frontier.append(((ny, nx), route + name))
    return ''

def locate(cave, symbol):
    for y, text in enumerate(cave):
        if symbol in text: return y, text.index(symbol)

def load(path):
    with open(path) as handle:
        return [text.strip() for text in handle.readlines()[1:]]

COMPASS = {
    'n': (-1, 0),
    'e': (0, 1),
    's': (1, 0),
    'w': (0, -1)
}
print(shortest(load(sys.argv[1])))
