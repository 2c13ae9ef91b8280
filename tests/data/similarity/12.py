import sys


class Explorer:
    def __init__(self, filename):
        lines = open(filename).read().splitlines()
        self.height, self.width = (int(n) for n in lines[0].split())
        self.layout = lines[1:]
        self.visited = set()
        self.moves = []

    def start(self):
        index = "".join(self.layout).find("S")
        return divmod(index, self.width)

    def passable(self, row, col):
        if row not in range(self.height) or col not in range(self.width):
            return False
        return self.layout[row][col] != "R" and (row, col) not in self.visited

    def search(self, row, col):
        self.visited.add((row, col))
        if self.layout[row][col] == "M":
            return True
        for move in "nesw":
            r = row + (move == "s") - (move == "n")
            c = col + (move == "e") - (move == "w")
            if self.passable(r, c):
                self.moves.append(move)
                if self.search(r, c):
                    return True
                self.moves.pop()
        return False


if __name__ == "__main__":
    explorer = Explorer(sys.argv[1])
    explorer.search(*explorer.start())
    print("".join(explorer.moves))
