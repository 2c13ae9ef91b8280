def search(x, items):
    for i in range(len(items)):
        if x < items[i]:
            return i
    return len(items)
