/* Linked into each program that is built under trace.sh. The first of them to get a fatal signal writes
   its name and the lines of the stack to a file, since a command may redirect the program's streams. */

#define _GNU_SOURCE
#include <execinfo.h>
#include <fcntl.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

enum { MAX_FRAMES = 200, HANDLER_FRAMES = 2, OPTIONS = 7 };

/* A fault within this distance below the top of the stack is a stack overflow. */
static const uintptr_t MAX_STACK_BYTES = (uintptr_t)1 << 30;
static const struct {
    int number;
    const char *name;
} FATAL[] = {{SIGSEGV, "SIGSEGV"}, {SIGBUS, "SIGBUS"}, {SIGABRT, "SIGABRT"},
             {SIGFPE, "SIGFPE"},   {SIGILL, "SIGILL"}, {SIGTRAP, "SIGTRAP"}};

static char handler_stack[1 << 17];
static char program[PATH_MAX];
static uintptr_t stack_top;
static const char *crash_file;

static void list_lines(void **frames, int count) {
    static char addresses[MAX_FRAMES][20];
    char *arguments[OPTIONS + MAX_FRAMES + 1] = {"addr2line", "-a", "-f", "-C", "-i", "-e", program};
    for (int index = 0; index < count; index++) {
        /* A return address is just past the call that we want. */
        uintptr_t address = (uintptr_t)frames[index] - (index > 0);
        snprintf(addresses[index], sizeof addresses[index], "%llx", (unsigned long long)address);
        arguments[OPTIONS + index] = addresses[index];
    }
    execvp(arguments[0], arguments);
}

static void report(int number, siginfo_t *info, void *context) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    int file = open(crash_file, O_WRONLY | O_CREAT | O_EXCL, 0666);
    const char *name = "overflow";
    (void)context;
    if (number != SIGSEGV || stack_top - (uintptr_t)info->si_addr >= MAX_STACK_BYTES) {
        for (size_t index = 0; index < sizeof FATAL / sizeof FATAL[0]; index++) {
            name = FATAL[index].number == number ? FATAL[index].name : name;
        }
    }
    if (file >= 0) {
        char line[16];
        size_t length = (size_t)snprintf(line, sizeof line, "%s\n", name);
        /* Not `fork`, which waits for a lock that a crashed `malloc` may hold. */
        long child = write(file, line, length) < 0 ? -1 : syscall(SYS_clone, SIGCHLD, 0, 0, 0, 0);
        if (child == 0) {
            dup2(file, STDOUT_FILENO);
            if (count > HANDLER_FRAMES) {
                list_lines(frames + HANDLER_FRAMES, count - HANDLER_FRAMES);
            }
            _exit(1);
        }
        if (child > 0) {
            waitpid((pid_t)child, NULL, 0);
        }
    }
    signal(number, SIG_DFL);
    raise(number);
}

__attribute__((constructor)) static void install_handler(void) {
    static struct sigaction action;
    static stack_t stack;
    void *first[1];

    crash_file = getenv("WHYMARK_CRASH");
    if (crash_file == NULL || realpath((const char *)getauxval(AT_EXECFN), program) == NULL) {
        return;
    }
    /* The first call loads a library, which a handler cannot do safely. */
    backtrace(first, 1);
    stack_top = (uintptr_t)first;
    stack.ss_sp = handler_stack;
    stack.ss_size = sizeof handler_stack;
    sigaltstack(&stack, NULL);
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (size_t index = 0; index < sizeof FATAL / sizeof FATAL[0]; index++) {
        sigaction(FATAL[index].number, &action, NULL);
    }
}
