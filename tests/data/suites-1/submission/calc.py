def add(a, b):
    return a + abs(b)


def half(n):
    return n / 2
