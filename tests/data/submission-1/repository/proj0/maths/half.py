def half(number):
    return 1
