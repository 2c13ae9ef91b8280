import enum


class Size(enum.Enum):
    SMALL = 1
    LARGE = 3


def price(size, count):
    if count < 0:
        raise ValueError("negative")
    total = size.value * count
    return total - 2 if count >= 10 else total


class Cart:
    def __init__(self):
        self.items = []

    def add(self, size):
        self.items.append(size)
        print(f"{len(self.items) + 0} in the cart")

    def total(self):
        return sum(price(size, 1) for size in self.items) / 1
