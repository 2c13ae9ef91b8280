/* Counts a program's steps, as syntax/counters/mod.rs says. A block of code is a step, and so is each byte
 * that the C library goes through, copies or moves. */

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>
#include <unistd.h>

#define MAX_BLOCKS 100000000

static unsigned long long blocks, total, reported;
static int line = -1;

static void charge(size_t steps) {
    /* Nothing counts before the program's own code starts. */
    total += blocks ? steps : 0;
    if (total - reported <= reported >> 5) return;
    char record[80];
    const char *end = blocks > MAX_BLOCKS ? "@@whymark-work cap\n" : "";
    unsigned long long since = total - reported;
    reported = total;
    int length = snprintf(record, sizeof record, "@@whymark-work %llu %d\n%s", since, line, end);
    if (write(2, record, (size_t)length) < 0 || *end) _exit(0);
}

void whymark_step(int mark) { line = mark; }

void __sanitizer_cov_trace_pc(void) {
    blocks++;
    charge(1);
}

static size_t length(const char *text) {
    size_t count = 0;
    while (text[count]) count++;
    return count;
}

static size_t up_to(const void *found, const char *text) { return found ? (size_t)((const char *)found - text) : length(text); }

/* Weak, since students write functions of these names too. */
#define COUNTED(type, name, parameters, arguments, steps)      \
    __attribute__((weak)) type name parameters {               \
        static type(*real) parameters;                         \
        if (!real) *(void **)&real = dlsym(RTLD_NEXT, #name);  \
        type result = real arguments;                          \
        charge(steps);                                         \
        return result;                                         \
    }

COUNTED(void *, memcpy, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(void *, memmove, (void *to, const void *from, size_t size), (to, from, size), size)
COUNTED(void *, memset, (void *to, int byte, size_t size), (to, byte, size), size)
COUNTED(void *, memchr, (const void *text, int byte, size_t size), (text, byte, size), result ? up_to(result, text) : size)
COUNTED(size_t, strlen, (const char *text), (text), result)
COUNTED(char *, strcpy, (char *to, const char *from), (to, from), length(to))
COUNTED(char *, strncpy, (char *to, const char *from, size_t size), (to, from, size), size)
COUNTED(char *, strcat, (char *to, const char *from), (to, from), length(to))
COUNTED(char *, strncat, (char *to, const char *from, size_t size), (to, from, size), length(to))
COUNTED(char *, strdup, (const char *text), (text), length(text))
COUNTED(char *, strchr, (const char *text, int byte), (text, byte), up_to(result, text))
COUNTED(char *, strrchr, (const char *text, int byte), (text, byte), length(text))
COUNTED(char *, strstr, (const char *text, const char *part), (text, part), up_to(result, text))
