import sys

# Author: somebody else entirely


class Spelunker:
    def hunt(me, y, x):
        me.been.add((y, x))
        if me.rock[y][x] == "M":
            return True
        for way in "nesw":
            y2 = y + (way == "s") - (way == "n")
            x2 = x + (way == "e") - (way == "w")
            if me.free(y2, x2):
                me.log.append(way)
                if me.hunt(y2, x2):
                    return True
                me.log.pop()
        return False

    def free(me, y, x):
        # off the edge?
        if y not in range(me.h) or x not in range(me.w):
            return False
        return me.rock[y][x] != "R" and (y, x) not in me.been

    def describe(me):
        return "A cave of %d by %d" % (me.h, me.w)

    def entrance(me):
        where = "".join(me.rock).find("S")
        return divmod(where, me.w)

    def __init__(me, source):
        me.log = []
        me.been = set()
        text = open(source).read().splitlines()
        me.h, me.w = (int(k) for k in text[0].split())
        me.rock = text[1:]


guy = Spelunker(sys.argv[1])
guy.hunt(*guy.entrance())
print("".join(guy.log))
