capacity = int(input())
boxes = [[]]
for weight in map(int, input().split()):
    if sum(boxes[-1]) + weight > capacity:
        boxes.append([])
    boxes[-1].append(weight)
for box in boxes:
    print(*box)
