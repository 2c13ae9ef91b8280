/* The channel to the grader, and the stack at a fatal signal. A harness includes this file.
   `languages/records.rs` has the form of a record.

   It calls few library functions, since a student's function may have the same name. */

#define _GNU_SOURCE
#include <fcntl.h>
#include <signal.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <unistd.h>

#ifdef __linux__
#include <sys/syscall.h>
#define SYSTEM(call, ...) syscall(SYS_##call, __VA_ARGS__)
#define PROCESS_ID() syscall(SYS_getpid)
int __backtrace(void **, int);
#else
#define SYSTEM(call, ...) call(__VA_ARGS__)
#define PROCESS_ID() getpid()
#endif

enum { FRAME_BYTES = 480, TOKEN_BYTES = 16, MAX_FIELD_BYTES = 8000, MAX_FRAMES = 200 };
/* A frame begins with the byte 1, the token and four digits of length. */
enum { HEADER_BYTES = 1 + TOKEN_BYTES + 4 };

struct trace {
    void *frames[MAX_FRAMES];
    int count;
};

static char frame[HEADER_BYTES + FRAME_BYTES] = {1};
static size_t frame_length;
static int reports = -1;
static long first_process;

static size_t length_of(const char *text) {
    size_t length = 0;
    while (text && text[length]) {
        length++;
    }
    return length;
}

/* The result lasts until the next call. */
static const char *digits_of(uintptr_t number, unsigned base) {
    static char digits[24];
    char *start = digits + sizeof digits - 1;
    do {
        *--start = "0123456789abcdef"[number % base];
    } while ((number /= base) > 0);
    return start;
}

/* A forked copy of the program says nothing. An empty frame ends a turn. */
static void send_frame(void) {
    for (int digit = 0; digit < 4; digit++) {
        frame[HEADER_BYTES - 1 - digit] = "0123456789abcdef"[frame_length >> 4 * digit & 15];
    }
    if (PROCESS_ID() == first_process) {
        (void)!SYSTEM(write, reports, frame, HEADER_BYTES + frame_length);
    }
    frame_length = 0;
}

static void send_bytes(const char *bytes, size_t count) {
    for (size_t at = 0; at < count; at++) {
        if (frame_length == FRAME_BYTES) {
            send_frame();
        }
        frame[HEADER_BYTES + frame_length++] = bytes[at];
    }
}

/* One field, which is the two texts joined. */
static void send_joined(const char *first, const char *second) {
    char length[8];
    size_t before = length_of(first), after = length_of(second), count = 0;
    after = after < MAX_FIELD_BYTES ? after : MAX_FIELD_BYTES;
    for (size_t rest = before + after; count == 0 || rest > 0; rest /= 10) {
        length[sizeof length - ++count] = (char)('0' + rest % 10);
    }
    send_bytes(length + sizeof length - count, count);
    send_bytes(":", 1);
    send_bytes(first, before);
    send_bytes(second, after);
}

static void send_field(const char *text) {
    send_joined("", text);
}

static void end_record(void) {
    send_bytes("\n", 1);
    send_frame();
}

static void capture(struct trace *trace) {
#ifdef __linux__
    trace->count = __backtrace(trace->frames, MAX_FRAMES);
#else
    trace->count = 0;
#endif
}

/* Each frame has an address in place of its file, which `symbols.rs` looks up. */
static void send_trace(const char *kind, const char *type, const char *message,
                       const struct trace *trace, int exact_frame) {
    send_field(kind);
    send_field(type);
    send_field(message);
    for (int index = 0; index < trace->count; index++) {
        /* A return address is just past the call that we want. */
        send_joined("0x", digits_of((uintptr_t)trace->frames[index] - (index != exact_frame), 16));
        send_field("0");
        send_field("");
    }
    end_record();
}

static void open_channel(const char *token) {
    struct trace first;
    for (int at = 0; at < TOKEN_BYTES; at++) {
        frame[1 + at] = token[at];
    }
    /* Tests replace and close standard error. */
    reports = (int)SYSTEM(dup, STDERR_FILENO);
    first_process = PROCESS_ID();
    /* The first call loads a library, which a handler cannot do safely. */
    capture(&first);
}

#ifdef __linux__
enum { HANDLER_STACK_BYTES = 1 << 16 };
/* Those of `capture`, the handler and the system's return from it. */
enum { HANDLER_FRAMES = 3 };

/* The thread that runs the test, if that is not the first. */
static volatile long test_thread;

static void on_signal(int number, siginfo_t *info, void *context) {
    static struct trace trace;
    static struct sigaction usual;
    (void)info, (void)context;
    if (number == SIGTERM && test_thread && test_thread != syscall(SYS_gettid) &&
        syscall(SYS_tgkill, first_process, test_thread, number) == 0) {
        return;
    }
    capture(&trace);
    int has_overflowed = number == SIGSEGV && trace.count == MAX_FRAMES;
    send_trace("stopped", has_overflowed ? "overflow" : "", "", &trace, HANDLER_FRAMES);
    sigaction(number, &usual, NULL);
    syscall(SYS_tgkill, PROCESS_ID(), syscall(SYS_gettid), number);
}

/* A handler needs a stack of its own once the thread's is full. */
static void use_handler_stack(void *memory) {
    stack_t stack = {.ss_sp = memory, .ss_size = HANDLER_STACK_BYTES};
    sigaltstack(&stack, NULL);
}

static void watch_signals(void) {
    static const int fatal[] = {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGTRAP, SIGTERM};
    static char stack[HANDLER_STACK_BYTES];
    static struct sigaction action;
    use_handler_stack(stack);
    action.sa_sigaction = on_signal;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK | SA_RESTART;
    for (size_t index = 0; index < sizeof fatal / sizeof fatal[0]; index++) {
        sigaction(fatal[index], &action, NULL);
    }
}
#else
static void watch_signals(void) {}
#endif
