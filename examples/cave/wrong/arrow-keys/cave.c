#include <stdio.h>

static char cave[64][64], path[4096];
static int height, width;

static int search(int row, int column, int length) {
    static const int down[] = {1, 0, -1, 0}, right[] = {0, 1, 0, -1};
    for (int way = 0; way < 4; way++) {
        int r = row + down[way], c = column + right[way];
        if (r < 0 || r >= height || c < 0 || c >= width) continue;
        path[length] = "drul"[way];
        path[length + 1] = '\0';
        if (cave[r][c] == 'M') return 1;
        if (cave[r][c] != '.') continue;
        cave[r][c] = '+';
        if (search(r, c, length + 1)) return 1;
        cave[r][c] = '.';
    }
    return 0;
}

static void show(const char *title) {
    printf("====== %s ======\n", title);
    for (int r = 0; r < height; r++) puts(cave[r]);
}

int main(int argc, char **argv) {
    FILE *file = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!file || fscanf(file, "%d %d", &height, &width) != 2) return 1;
    int row = 0, column = 0;
    for (int r = 0; r < height; r++) {
        if (fscanf(file, "%63s", cave[r]) != 1) return 1;
        for (int c = 0; c < width; c++)
            if (cave[r][c] == 'S') row = r, column = c;
    }
    show("Before");
    int found = search(row, column, 0);
    show("After");
    puts(found ? path : "No way through");
    return 0;
}
