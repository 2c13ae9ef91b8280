capacity = int(input())
parcels = sorted((int(word) for word in input().split()), reverse=True)


def pack(placed: int, boxes: list[list[int]]) -> bool:
    """Whether the remaining parcels fit into these boxes. If they do, they are left there."""
    if placed == len(parcels):
        return True
    for box in boxes:
        if sum(box) + parcels[placed] <= capacity:
            box.append(parcels[placed])
            if pack(placed + 1, boxes):
                return True
            box.pop()
        if not box:
            break
    return False


packing: list[list[int]] = [[]]
while not pack(0, packing):
    packing.append([])
for weights in packing:
    print(*weights)
