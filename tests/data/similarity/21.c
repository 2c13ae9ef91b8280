#include <stdio.h>

char cave[64][64], path[4096];
int rows, cols;

int go(int r, int c, int depth) {
    if (r < 0 || r >= rows || c < 0 || c >= cols) return 0;
    if (cave[r][c] == 'M') { path[depth] = 0; return 1; }
    if (cave[r][c] == 'R' || cave[r][c] == 'x') return 0;
    cave[r][c] = 'x';
    path[depth] = 'n'; if (go(r - 1, c, depth + 1)) return 1;
    path[depth] = 's'; if (go(r + 1, c, depth + 1)) return 1;
    path[depth] = 'e'; if (go(r, c + 1, depth + 1)) return 1;
    path[depth] = 'w'; return go(r, c - 1, depth + 1);
}

int main(void) {
    scanf("%d %d", &rows, &cols);
    for (int r = 0; r < rows; r++) scanf("%s", cave[r]);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++)
            if (cave[r][c] == 'S' && go(r, c, 0)) puts(path);
    return 0;
}
