def arrange(values: list[int]) -> list[int]:
    if not values:
        return []
    pivot, *rest = values
    smaller = [value for value in rest if value < pivot]
    others = [value for value in rest if value >= pivot]
    return [*arrange(smaller), pivot, *arrange(others)]


def find(values: list[int], wanted: int) -> int:
    low, high = 0, len(values) - 1
    while low < high:
        middle = (low + high) // 2
        if values[middle] == wanted:
            return middle
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle - 1
    return -1
