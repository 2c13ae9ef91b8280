from maths.half import half

print(half(int(input())))
