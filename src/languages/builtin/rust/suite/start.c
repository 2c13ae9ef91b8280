/* Linked into a test program of Rust's, on Linux. It reports a fatal signal, and that `main` returned,
   which it does only when the tests have passed. A program can print "ok" and exit with 0. */

#include "report.c"

#include <pthread.h>
#include <sys/mman.h>

int __real_main(int, char **);
int __real_pthread_create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);

/* At the start of a thread's stack for handlers. */
struct thread_start {
    void *(*function)(void *);
    void *argument;
};

static void *start_thread(void *memory) {
    struct thread_start start = *(struct thread_start *)memory;
    stack_t none = {.ss_flags = SS_DISABLE};
    use_handler_stack(memory);
    test_thread = test_thread ? test_thread : syscall(SYS_gettid);
    void *result = start.function(start.argument);
    sigaltstack(&none, NULL);
    munmap(memory, HANDLER_STACK_BYTES);
    return result;
}

/* The harness runs the test in the first thread that it starts. */
int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes,
                          void *(*function)(void *), void *argument) {
    struct thread_start *start =
        mmap(NULL, HANDLER_STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (start == MAP_FAILED) {
        return __real_pthread_create(thread, attributes, function, argument);
    }
    *start = (struct thread_start){function, argument};
    return __real_pthread_create(thread, attributes, start_thread, start);
}

static void on_program_exit(void) {
    static struct trace trace;
    capture(&trace);
    send_trace("exit", "", "", &trace, -1);
}

int __wrap_main(int count, char **arguments) {
    char *token = getenv("WHYMARK_CHANNEL");
    if (!token) {
        return __real_main(count, arguments);
    }
    open_channel(token);
    while (*token) {
        *token++ = '0';
    }
    watch_signals();
    atexit(on_program_exit);
    int code = __real_main(count, arguments);
    send_field("returned");
    end_record();
    _exit(code);
}
