#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct { int height, width, y, x; char *cell; } Cave;

bool try_move(Cave *cave, int dy, int dx) {
    int y = cave->y + dy, x = cave->x + dx;
    if (y == -1 || x == -1 || y == cave->height || x == cave->width) return false;
    if (cave->cell[y * cave->width + x] == 'R') return false;
    cave->cell[cave->y * cave->width + cave->x] = 'R';
    cave->y = y;
    cave->x = x;
    return true;
}

int main(int argc, char **argv) {
    Cave cave;
    FILE *file = fopen(argv[1], "r");
    fscanf(file, "%d %d", &cave.height, &cave.width);
    int total = cave.height * cave.width, used = 0;
    char *moves = calloc(total + 1, 1);
    cave.cell = malloc(total);
    for (int i = 0; i < total; ++i) {
        fscanf(file, " %c", cave.cell + i);
        if (cave.cell[i] == 'S') cave.y = i / cave.width, cave.x = i % cave.width;
    }
    do {
        moves[used] = try_move(&cave, -1, 0) ? 'n' : try_move(&cave, 1, 0) ? 's'
            : try_move(&cave, 0, 1) ? 'e' : try_move(&cave, 0, -1) ? 'w' : 0;
        if (!moves[used++]) return 0;
    } while (cave.cell[cave.y * cave.width + cave.x] != 'M');
    printf("%s\n", moves);
}
