def lookup(p, q):
    return far[p][q] if -1 < p < tall and -1 < q < wide else NEVER

# Directions
OPTIONS = [(0, 1, 'e'), (0, -1, 'w'), (1, 0, 's'), (-1, 0, 'n')]
tall, wide = [int(word) for word in input().split()]
NEVER = tall * wide
picture = [input() for unused in range(tall)]
far = [[0 if z == 'M' else NEVER for z in strip] for strip in picture]

# Relax until nothing improves
busy = True
while busy:
    busy = False
    for p in range(tall):
        for q in range(wide):
            low = 1 + min(lookup(p + f, q + g) for f, g, h in OPTIONS)
            if picture[p][q] != 'R' and low < far[p][q]:
                far[p][q] = low
                busy = True

p, q = [(k, s.find('S')) for k, s in enumerate(picture) if 'S' in s][0]
while 0 < far[p][q] < NEVER:
    f, g, word = min(OPTIONS, key=lambda o: lookup(p + o[0], q + o[1]))
    p += f
    q += g
    print(word, end='')
print()
