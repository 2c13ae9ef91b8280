import sys
nums = [int(x) for x in sys.stdin.read().split()]
board = [nums[2 + r * 8:10 + r * 8] for r in range(8)]
refill = nums[67:]
pos = 0
TABLE = {3: 10, 4: 15, 5: 20, 6: 30, 7: 40, 8: 70, 9: 100, 10: 150}

def points(n):
    return TABLE[n] if n <= 10 else 150 + 50 * (n - 10)

def show(gone=()):
    for r in range(8):
        print(" ".join("*" if (r, c) in gone else str(board[r][c] or ".") for c in range(8)))
    print()

def fill():
    global pos
    for c in range(8):
        for r in range(7, -1, -1):
            if board[r][c] == 0:
                board[r][c] = refill[pos % len(refill)]
                pos += 1

def find_runs():
    lines = [[(r, c) for c in range(8)] for r in range(8)]
    lines += [[(r, c) for r in range(8)] for c in range(8)]
    runs = []
    for line in lines:
        v = [board[r][c] for r, c in line]
        i = 0
        while i < 8:
            j = i
            while j < 8 and v[j] == v[i]:
                j += 1
            if j - i >= 3:
                runs.append(set(line[i:j]))
            i = j
    return runs

def merge(runs):
    groups = []
    for run in runs:
        for g in groups[:]:
            if g & run:
                run = run | g
                groups.remove(g)
        groups.append(run)
    return groups

total = 0
while True:
    fill()
    groups = merge(find_runs())
    if not groups:
        break
    show()
    gone = set().union(*groups)
    show(gone)
    for c in range(8):
        col = [board[r][c] for r in range(8) if (r, c) not in gone]
        col = col + [0] * (8 - len(col))
        for r in range(8):
            board[r][c] = col[r]
    show()
    score = sum(points(len(g)) for g in groups)
    total += score
    print("You scored", score, "points!")
print("No more matches.")
show()
print("Final score:", total)
