/* Uses too much of whatever its input names. Every excess is bounded. */
#define _GNU_SOURCE
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

enum { MIB = 1 << 20 };

static void spin(double seconds) {
    while (clock() < seconds * CLOCKS_PER_SEC) {
        for (volatile int i = 0; i < 100000; i++) {}
    }
}

static void touch(int mebibytes, int sharing) {
    for (int i = 0; i < mebibytes; i++) {
        memset(mmap(NULL, MIB, PROT_READ | PROT_WRITE, sharing | MAP_ANONYMOUS, -1, 0), 1, MIB);
    }
}

static void *rest(void *unused) {
    sleep(20);
    return unused;
}

int main(void) {
    static char block[1 << 16], what[64], tag[64], name[32];
    scanf("%63s %63s", what, tag);
#define ON(word) if (strcmp(what, word) == 0)
    ON("loop") spin(20);
    ON("loop-in-children") { fork(); fork(); spin(0.2); usleep(900000); }
    ON("loop-in-ignored-children") { signal(SIGCHLD, SIG_IGN); for (int i = 0; i < 12; i++) { if (fork() == 0) { spin(0.15); _exit(0); } wait(NULL); } }
    ON("sleep") sleep(30);
    ON("nap") usleep(900000);
    ON("flood") for (int i = 0; i < 8192; i++) fwrite(block, 1, sizeof block, stdout);
    ON("flood-stderr") for (int i = 0; i < 8192; i++) fwrite(block, 1, sizeof block, stderr);
    ON("memory") touch(512, MAP_PRIVATE);
    ON("memory-barely") { touch(64, MAP_PRIVATE); _exit(0); }
    ON("shared-memory") touch(512, MAP_SHARED);
    ON("memory-in-children") { fork(); fork(); touch(24, MAP_PRIVATE); sleep(2); }
    ON("memory-before-fork") { touch(24, MAP_PRIVATE); int child = !fork() | !fork(); usleep(100000); if (child) return 0; }
    ON("children") for (int i = 0; i < 300; i++) if (fork() == 0) { execlp("sleep", "sleep", tag, NULL); return 0; }
    ON("threads") { pthread_t thread; for (int i = 0; i < 300; i++) pthread_create(&thread, NULL, rest, NULL); sleep(2); }
    if (strncmp(what, "setsid", 6) == 0 && fork() == 0) { setsid(); execlp("sleep", "sleep", tag, NULL); return 0; }
    ON("setsid-and-loop") spin(20);
    ON("setsid-and-sleep") sleep(30);
    ON("become-sleep") execlp("sleep", "sleep", tag, NULL);
    ON("big-file") { FILE *file = fopen("big", "w"); for (int i = 0; i < 1024; i++) fwrite(block, 1, sizeof block, file); }
    ON("many-files") for (int i = 0; i < 3000; i++) { sprintf(name, "f%d", i); FILE *file = fopen(name, "w"); if (file) fclose(file); }
    ON("locked-folders") { for (int i = 0; i < 50; i++) { mkdir("deep", 0700); chdir("deep"); } mkdir("shut", 0); chmod("..", 0); }
    ON("fresh-folder") if (access("deep", F_OK) == 0 || access("big", F_OK) == 0) return 1;
    puts("ok");
    return 0;
}
