#include <stdio.h>
#include <string.h>
int b[8][8], H[8][8], V[8][8], done[8][8], next[10000], n, k;
int table[] = {0, 0, 0, 10, 15, 20, 30, 40, 70, 100, 150};
void print(const char *title, int stars) {
    printf("%s\n", title);
    for (int r = 0; r < 8; r++) {
        for (int c = 0; c < 8; c++) putchar(stars && done[r][c] ? '*' : '0' + b[r][c]);
        putchar('\n');
    }
}
void fill(void) {
    for (int c = 0; c < 8; c++) for (int r = 7; r >= 0; r--)
        if (!b[r][c]) b[r][c] = next[k++ % n];
}
int count(int r, int c) {
    if (done[r][c]) return 0;
    done[r][c] = 1;
    int s = 1;
    if (c < 7 && b[r][c + 1] == b[r][c] && H[r][c] && H[r][c + 1]) s += count(r, c + 1);
    if (c > 0 && b[r][c - 1] == b[r][c] && H[r][c] && H[r][c - 1]) s += count(r, c - 1);
    if (r < 7 && b[r + 1][c] == b[r][c] && V[r][c] && V[r + 1][c]) s += count(r + 1, c);
    if (r > 0 && b[r - 1][c] == b[r][c] && V[r][c] && V[r - 1][c]) s += count(r - 1, c);
    return s;
}
int main(void) {
    int total = 0, rows, cols;
    scanf("%d %d", &rows, &cols);
    for (int i = 0; i < 64; i++) scanf("%d", &b[i / 8][i % 8]);
    scanf("%d", &n);
    for (int i = 0; i < n; i++) scanf("%d", &next[i]);
    fill();
    for (int step = 1; step <= 100; step++) {
        memset(H, 0, sizeof H); memset(V, 0, sizeof V); memset(done, 0, sizeof done);
        for (int i = 0; i < 8; i++) for (int j = 0; j < 5; j++) {
            if (b[i][j] == b[i][j + 1] && b[i][j] == b[i][j + 2]) H[i][j] = H[i][j + 1] = H[i][j + 2] = 1;
            if (b[j][i] == b[j + 1][i] && b[j][i] == b[j + 2][i]) V[j][i] = V[j + 1][i] = V[j + 2][i] = 1;
        }
        int pts = 0;
        for (int r = 0; r < 8; r++) for (int c = 0; c < 8; c++)
            if (H[r][c] || V[r][c]) {
                int s = count(r, c);
                pts += s > 10 ? 150 + (s - 10) * 50 : table[s];
            }
        if (pts == 0) break;
        printf("===== ROUND %d =====\n", step);
        print("Board:", 0);
        print("Matches:", 1);
        for (int r = 0; r < 8; r++) for (int c = 0; c < 8; c++) if (done[r][c]) b[r][c] = 0;
        for (int pass = 0; pass < 8; pass++)
            for (int r = 7; r > 0; r--) for (int c = 0; c < 8; c++)
                if (!b[r][c]) { b[r][c] = b[r - 1][c]; b[r - 1][c] = 0; }
        print("After gravity:", 0);
        total += pts;
        printf("Round %d points: %d\n", step, pts);
        fill();
    }
    print("GAME OVER", 0);
    printf("Total = %d\n", total);
    return 0;
}
