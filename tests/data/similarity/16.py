import sys

header, *body = open(sys.argv[1]).read().strip().split("\n")
width = len(body[0]) + 1
flat = "R".join(body)
letters = {-width: "n", width: "s", -1: "w", 1: "e"}
parent = {flat.index("S"): None}
stack = list(parent)
while stack:
    here = stack.pop()
    for delta in letters:
        there = here + delta
        if there in range(len(flat)) and flat[there] != "R" and there not in parent:
            parent[there] = delta
            stack.append(there)
answer = []
spot = flat.find("M")
while parent.get(spot):
    answer.insert(0, letters[parent[spot]])
    spot -= parent[spot]
print("Path:", "".join(answer))
