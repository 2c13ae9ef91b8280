from dataclasses import dataclass, field
import fileinput


@dataclass
class Room:
    kind: str
    doors: dict = field(default_factory=dict)
    entered: bool = False


def link(a, b, there, back):
    if "R" not in (a.kind, b.kind):
        a.doors[there] = b
        b.doors[back] = a


def enter(room, said):
    room.entered = True
    if room.kind == "M":
        print(said)
    for door, beyond in room.doors.items():
        if not beyond.entered:
            enter(beyond, said + door)


rooms = [[Room(k) for k in line.strip()] for line in fileinput.input()][1:]
for upper, lower in zip(rooms, rooms[1:]):
    for a, b in zip(upper, lower):
        link(a, b, "s", "n")
for level in rooms:
    for a, b in zip(level, level[1:]):
        link(a, b, "e", "w")
enter([room for level in rooms for room in level if room.kind == "S"].pop(), "")
