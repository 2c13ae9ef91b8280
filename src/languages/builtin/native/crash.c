/* Linked into the debugging build of a native program. On a fatal signal it reports the return
   addresses on the stack over the channel. It is compiled as C or as C++. */

#include <execinfo.h>
#include <signal.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MAX_FRAMES = 200, HANDLER_FRAMES = 2 };

/* A fault within this distance below the top of the stack is a stack overflow. */
static const uintptr_t MAX_STACK_BYTES = (uintptr_t)1 << 30;

static char handler_stack[1 << 16];
static uintptr_t stack_top;
static const char *token;

static void send_text(const char *text) {
    char frame[128];
    int length = snprintf(frame, sizeof frame, "\001%s%04zx%s", token, strlen(text), text);
    if (write(STDERR_FILENO, frame, (size_t)length) < 0) {
        _exit(1);
    }
}

static void report(int number, siginfo_t *info, void *context) {
    void *frames[MAX_FRAMES];
    int count = backtrace(frames, MAX_FRAMES);
    int overflowed = number == SIGSEGV && stack_top - (uintptr_t)info->si_addr < MAX_STACK_BYTES;
    (void)context;
    send_text(overflowed ? "6:signal8:overflow" : "6:signal0:");
    for (int index = HANDLER_FRAMES; index < count; index++) {
        /* A return address is just past the call that we want. */
        uintptr_t address = (uintptr_t)frames[index] - (index > HANDLER_FRAMES);
        char field[32];
        snprintf(field, sizeof field, "16:%016llx", (unsigned long long)address);
        send_text(field);
    }
    send_text("\n");
    _exit(1);
}

__attribute__((constructor)) static void install_handler(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP};
    static struct sigaction action;
    static stack_t stack;
    void *first[1];

    /* The first call loads a library, which a handler cannot do safely. */
    backtrace(first, 1);
    stack_top = (uintptr_t)first;
    token = getenv("WHYMARK_CHANNEL");
    stack.ss_sp = handler_stack;
    stack.ss_size = sizeof handler_stack;
    sigaltstack(&stack, NULL);
    action.sa_sigaction = report;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    for (size_t index = 0; index < sizeof fatal / sizeof fatal[0]; index++) {
        sigaction(fatal[index], &action, NULL);
    }
}
