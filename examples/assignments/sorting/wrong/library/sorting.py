def arrange(values):
    return sorted(values)


def find(values, wanted):
    return values.index(wanted) if wanted in values else -1
