import os


def unique(items):
    kept = []
    for item in items:
        if not item in kept:
            kept.append(item)
    return kept


def repeated(items):
    return [item for at, item in enumerate(items) if items[:at].count(item) == 1]
