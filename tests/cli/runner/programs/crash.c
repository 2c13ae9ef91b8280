#include <assert.h>
#include <stdio.h>
#include <string.h>

static int descend(volatile int depth) {
    return descend(depth + 1) * descend(depth + 2); /* overflow */
}

static int look(volatile int *place) {
    return *place; /* null */
}

int main(void) {
    char what[64];
    volatile int zero = 0;
    scanf("%63s", what);
    if (!strcmp(what, "overflow")) return descend(0);
    if (!strcmp(what, "null")) return look((int *)(long)zero);
    if (!strcmp(what, "divide")) return (zero + 7) / zero; /* divide */
    assert(strcmp(what, "assert")); /* assert */
    puts("ok");
    return 0;
}
