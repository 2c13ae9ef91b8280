def add(a, b):
    return a + b


def half(n):
    return n / 2
