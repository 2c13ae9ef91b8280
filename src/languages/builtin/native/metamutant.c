/* Linked into a metamutant, which languages/metamutant.rs describes. Before `main` starts, it forks once
   for each version. It is compiled as C or as C++. */

#pragma GCC optimize("O0")
#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MARKS = 1 << 18, MAX_WAITS = 4096, MAX_FILES = 16 };

/* What a child tells its parent. */
struct shared {
    long steps;
    int wait_count;
    long waits[MAX_WAITS];
    char has_run[MARKS];
};

int whymark_version;
static struct shared *state;
static long max_steps;
static const char OUTPUT[] = "whymark-output";

void whymark_step(int mark) {
    if (!state) {
        return;
    }
    if (whymark_version == 0) {
        state->has_run[mark] = 1;
    }
    if (++state->steps > max_steps) {
        raise(SIGPROF);
    }
}

#ifdef __GLIBC__
/* Gives a line at a time, as a keyboard does, and notes what had been printed by then. */
static ssize_t type_line(void *source, char *buffer, size_t size) {
    fflush(stdout);
    if (state->wait_count < MAX_WAITS) {
        state->waits[state->wait_count++] = (long)lseek(STDOUT_FILENO, 0, SEEK_CUR);
        state->waits[state->wait_count++] = ftell((FILE *)source);
    }
    return fgets(buffer, (int)size, (FILE *)source) ? (ssize_t)strlen(buffer) : 0;
}
#endif

static void become_version(long max_bytes, int is_typed) {
    /* Steps end a loop. The timer is for one in a library. */
    struct itimerval timer = {{0, 0}, {0, whymark_version ? 100000 : 500000}};
    struct rlimit output = {(rlim_t)max_bytes, (rlim_t)max_bytes};
    setitimer(ITIMER_PROF, &timer, NULL);
    setrlimit(RLIMIT_FSIZE, &output);
    signal(SIGXFSZ, SIG_DFL);
    dup2(open("whymark-input", O_RDONLY), STDIN_FILENO);
    dup2(open(OUTPUT, O_WRONLY | O_CREAT, 0600), STDOUT_FILENO);
    close(STDERR_FILENO);
#ifdef __GLIBC__
    if (is_typed) {
        cookie_io_functions_t keyboard = {type_line, NULL, NULL, NULL};
        stdin = fopencookie(stdin, "r", keyboard);
    }
#endif
}

static void send_field(FILE *out, const char *bytes, long length) {
    fprintf(out, "%ld:", length);
    fwrite(bytes, 1, (size_t)length, out);
}

static void send_text(FILE *out, const char *text) {
    send_field(out, text, (long)strlen(text));
}

static void send_number(FILE *out, long number) {
    char text[32];
    send_field(out, text, snprintf(text, sizeof text, "%ld", number));
}

/* Reads and removes a file. Returns its length, or -1. */
static long take_file(const char *name, char *buffer, long size) {
    int file = open(name, O_RDONLY);
    long length = file < 0 ? -1 : (long)read(file, buffer, (size_t)size);
    close(file);
    unlink(name);
    return length;
}

static void send_record(FILE *out, int status, char *buffer, long size, char **files) {
    static char numbers[MARKS];
    long length = take_file(OUTPUT, buffer, size);
    int is_limit = WIFSIGNALED(status) && (WTERMSIG(status) == SIGPROF || WTERMSIG(status) == SIGXFSZ);
    send_number(out, whymark_version);
    if (WIFEXITED(status)) {
        send_number(out, WEXITSTATUS(status));
    } else {
        send_text(out, is_limit ? "limit" : "crash");
    }
    send_number(out, state->steps);
    send_field(out, buffer, length < 0 || is_limit ? 0 : length);
    length = 0;
    for (int at = 0; at < state->wait_count && at < MAX_WAITS; at++) {
        length += snprintf(numbers + length, 32, "%ld ", state->waits[at]);
    }
    send_field(out, numbers, length);
    length = 0;
    for (int mark = 1; whymark_version == 0 && mark < MARKS && length < MARKS - 32; mark++) {
        length += state->has_run[mark] ? snprintf(numbers + length, 32, "%d ", mark) : 0;
    }
    send_field(out, numbers, length);
    for (; *files; files++) {
        if ((length = take_file(*files, buffer, size)) >= 0) {
            send_text(out, *files);
            send_field(out, buffer, length);
        }
    }
    fputc('\n', out);
    fflush(out);
}

__attribute__((constructor(101))) static void serve(void) {
    static char request[1 << 16];
    static char *files[MAX_FILES + 1];
    take_file("whymark-request", request, sizeof request - 1);
    max_steps = atol(strtok(request, "\n"));
    long max_bytes = atol(strtok(NULL, "\n"));
    int is_typed = atoi(strtok(NULL, "\n"));
    char *versions = strtok(NULL, "\n");
    for (int at = 0; at < MAX_FILES; at++) {
        files[at] = strtok(NULL, "\n");
    }
    FILE *out = fdopen(dup(STDOUT_FILENO), "w");
    char *buffer = (char *)malloc((size_t)max_bytes);
    state = (struct shared *)mmap(NULL, sizeof *state, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANON, -1, 0);
    while (*versions) {
        int status = 0;
        whymark_version = (int)strtol(versions, &versions, 10);
        state->steps = state->wait_count = 0;
        pid_t child = fork();
        if (child == 0) {
            fclose(out);
            become_version(max_bytes, is_typed);
            return;
        }
        waitpid(child, &status, 0);
        send_record(out, status, buffer, max_bytes, files);
    }
    _exit(0);
}
