def half(number):
    return 0
