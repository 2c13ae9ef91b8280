def search(wanted, numbers):
    left, right = 0, len(numbers)
    # Halve the range until it is empty.
    while left < right:
        half = (left + right) // 2
        if numbers[half] < wanted:
            left = half + 1
        else:
            right = half
    return left
