#include <stdio.h>
char g[64][64], path[4000];
int rows, cols, len;
int dr[] = {-1, 0, 1, 0}, dc[] = {0, 1, 0, -1};
char letter[] = "nesw";

void show(void) {
    for (int i = 0; i < rows; i++) printf("%s\n", g[i]);
    printf("\n");
}
int go(int r, int c, int depth) {
    if (r < 0 || c < 0 || r >= rows || c >= cols) return 0;
    if (g[r][c] == 'R' || g[r][c] == '#') return 0;
    if (g[r][c] == 'M') { len = depth; return 1; }
    g[r][c] = '#';
    for (int d = 0; d < 3; d++) {
        path[depth] = letter[d];
        if (go(r + dr[d], c + dc[d], depth + 1)) return 1;
    }
    return 0;
}
int main(void) {
    int sr = 0, sc = 0;
    printf("Enter the cave:\n");
    scanf("%d %d", &rows, &cols);
    for (int i = 0; i < rows; i++) scanf("%s", g[i]);
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            if (g[i][j] == 'S') { sr = i; sc = j; }
    fprintf(stderr, "start %d %d\n", sr, sc);
    show();
    go(sr, sc, 0);
    show();
    path[len] = 0;
    printf("Path (%d moves): %s\n", len, path);
    return 0;
}
