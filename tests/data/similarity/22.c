#include <stdio.h>
#include <string.h>

static char m[64 * 64], how[64 * 64];
static int line[4096], jump[128];

static void show(int at) {
    if (m[at] == 'S') return;
    show(at - jump[(int) how[at]]);
    putchar(how[at]);
}

int main() {
    int h, w, head = 0, tail = 0;
    jump['n'] = -64, jump['s'] = 64, jump['w'] = -1, jump['e'] = 1;
    if (scanf("%d%d", &h, &w) != 2) return 1;
    while (h--) {
        char *row = m + 64 * ++tail + 1;
        scanf("%60s", row);
        if (strchr(row, 'S')) line[0] = strchr(row, 'S') - m;
    }
    for (tail = 1; head < tail; head++) {
        if (m[line[head]] == 'M') show(line[head]);
        for (const char *d = "nsew"; *d; d++) {
            int to = line[head] + jump[(int) *d];
            if (!how[to] && (m[to] == '.' || m[to] == 'M')) how[line[tail++] = to] = *d;
        }
    }
}
