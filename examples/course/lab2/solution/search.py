def search(x, items):
    return sum(item < x for item in items)
