#include <stdio.h>
#include <string.h>

int rows, cols, count, used;
int board[8][8], colours[1000];
int group[8][8]; /* 0, or the number of the cell's group */

void show(int stars) {
    for (int r = 0; r < rows; r++) {
        for (int c = 0; c < cols; c++) putchar(stars && group[r][c] ? '*' : '0' + board[r][c]);
        putchar('\n');
    }
    puts("--------");
}

void fill(void) {
    used = 0;
    for (int c = 0; c < cols; c++)
        for (int r = rows - 1; r >= 0; r--)
            if (!board[r][c]) board[r][c] = colours[used++ % count];
}

void take(int r, int c, int id) {
    int old = group[r][c];
    group[r][c] = id;
    for (int i = 0; old && i < rows; i++)
        for (int j = 0; j < cols; j++)
            if (group[i][j] == old) group[i][j] = id;
}

int find(void) {
    int id = 0;
    memset(group, 0, sizeof group);
    for (int r = 0; r < rows; r++)
        for (int c = 0; c + 2 < cols; c++)
            if (board[r][c] == board[r][c + 1] && board[r][c] == board[r][c + 2]) {
                id++;
                for (int k = 0; k < 3; k++) take(r, c + k, id);
            }
    for (int c = 0; c < cols; c++)
        for (int r = 0; r + 2 < rows; r++)
            if (board[r][c] == board[r + 1][c] && board[r][c] == board[r + 2][c]) {
                id++;
                for (int k = 0; k < 3; k++) take(r + k, c, id);
            }
    return id;
}

int score(int ids) {
    static const int table[] = {0, 0, 0, 10, 15, 20, 30, 40, 70, 100, 150};
    int size[200] = {0}, points = 0;
    for (int r = 0; r < rows; r++)
        for (int c = 0; c < cols; c++) size[group[r][c]]++;
    for (int id = 1; id <= ids; id++)
        points += size[id] <= 10 ? table[size[id]] : 150 + 50 * (size[id] - 10);
    return points;
}

void fall(void) {
    for (int c = 0; c < cols; c++) {
        int to = rows - 1;
        for (int r = rows - 1; r >= 0; r--)
            if (!group[r][c]) board[to--][c] = board[r][c];
        while (to >= 0) board[to--][c] = 0;
    }
}

int main(int argc, char **argv) {
    FILE *in = argc > 1 ? fopen(argv[1], "r") : stdin;
    if (!in || fscanf(in, "%d %d", &rows, &cols) != 2) return 1;
    for (int i = 0; i < rows * cols; i++) fscanf(in, "%d", &board[i / cols][i % cols]);
    fscanf(in, "%d", &count);
    for (int i = 0; i < count; i++) fscanf(in, "%d", &colours[i]);

    int total = 0, ids;
    fill();
    while ((ids = find())) {
        int points = score(ids);
        show(0);
        show(1);
        fall();
        show(0);
        total += points;
        printf("Points: %d, total: %d\n", points, total);
        fill();
    }
    show(0);
    printf("%d\n", total);
    return 0;
}
