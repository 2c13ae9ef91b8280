#include <stdio.h>
#include <stdlib.h>
#include <string.h>
struct node { struct node *next; };
int table[4];
static char *kept;
static int *escape(void) { int local = 1, *p = &local; return p; }
static void leave(char *in_use) { puts("ok"); exit(in_use == NULL); }
int main(int argc, char **argv) {
    const char *what = argv[1];
    volatile int four = 2 + argc, sink = 0, large = 2147483647;
    int local[4] = {0}, *heap = calloc(4, sizeof *heap), *pointer = local;
#define ON(name) if (strcmp(what, name) == 0)
    ON("leak") for (int i = 0; i < 3; i++) { struct node *volatile n = malloc(sizeof *n); n->next = n; }
    ON("library-leak") { char *line = NULL; size_t size = 0; sink = getline(&line, &size, stdin); }
    ON("heap") heap[four] = 1;
    ON("index") sink = local[four];
    ON("stack") sink = pointer[four];
    ON("global") sink = (pointer = table)[four];
    ON("freed") { free(heap); sink = heap[0]; heap = NULL; }
    ON("twice") free(heap);
    ON("returned") sink = *escape();
    ON("overflow") sink = large + four;
    ON("null") { int *volatile none = NULL; sink = *none; }
    ON("reachable") kept = malloc(8);
    ON("exit") leave(malloc(8));
    ON("busy") for (int i = 0; i < 300000; i++) { void *volatile p = malloc(600); free(p); }
    ON("silenced") { fclose(stderr); kept = strdup(what); kept = NULL; }
    free(heap);
    puts("ok");
    return 0;
}
