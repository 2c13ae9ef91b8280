import sys

datos = open(sys.argv[1]).read().split()
filas, cols = int(datos[0]), int(datos[1])
cueva = [list(x) for x in datos[2:]]

def mostrar(titulo):
    print("--- " + titulo + " ---")
    for f in cueva:
        print(" ".join(f))

def libre(y, x):
    return 0 <= y < filas and 0 <= x < cols and cueva[y][x] in ".M"

mostrar("Cueva inicial")
for i in range(filas):
    for j in range(cols):
        if cueva[i][j] == "S":
            y, x = i, j
camino = ""
while cueva[y][x] != "M":
    cueva[y][x] = "o"
    if libre(y - 1, x):
        y -= 1
        camino += "u"
    elif libre(y, x + 1):
        x += 1
        camino += "r"
    elif libre(y + 1, x):
        y += 1
        camino += "d"
    elif libre(y, x - 1):
        x -= 1
        camino += "l"
    else:
        camino = ""
        break
mostrar("Cueva final")
if camino:
    print("El camino es:", camino)
else:
    print("No se encuentra el lago")
