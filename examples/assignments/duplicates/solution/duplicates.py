def unique(items: list[object]) -> list[object]:
    seen = set()
    kept = []
    for item in items:
        if item not in seen:
            seen.add(item)
            kept.append(item)
    return kept


def repeated(items: list[object]) -> list[object]:
    counts: dict[object, int] = {}
    found = []
    for item in items:
        counts[item] = counts.get(item, 0) + 1
        if counts[item] == 2:
            found.append(item)
    return found
