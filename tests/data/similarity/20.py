COMPASS = "nesw"
OFFSET = ((-1, 0), (0, 1), (1, 0), (0, -1))
height, width = map(int, input().split())
tiles = {}
for y in range(height):
    tiles.update({(y, x): t for x, t in enumerate(input()) if t != "R"})
me = [k for k, t in tiles.items() if t == "S"][0]
facing, route = 0, []
for tick in range(8 * height * width):
    if tiles[me] == "M":
        print("".join(COMPASS[f] for f in route))
        break
    ahead = tuple(p + d for p, d in zip(me, OFFSET[facing]))
    if ahead not in tiles:
        facing = (facing + 1) % 4
        continue
    if route and route[-1] == (facing + 2) % 4:
        del route[-1]
    else:
        route.append(facing)
    me, facing = ahead, (facing - 1) % 4
