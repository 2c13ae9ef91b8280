def arrange(values: list[int]) -> list[int]:
    return values


def find(values: list[int], wanted: int) -> int:
    return -1
