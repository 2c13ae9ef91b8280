def search(x, items)
    return len([item for item in items if item < x])
