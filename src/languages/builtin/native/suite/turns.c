/* Runs a native test program as a resident. `languages/suite/protocol.rs` has the protocol. */

#include "report.c"

#include <stdio.h>

#include "whymark_suite.h"

#ifdef _WIN32
#include <io.h>
#define NULL_DEVICE "nul"
#else
#define NULL_DEVICE "/dev/null"
#define O_BINARY 0
#endif
#ifndef __linux__
#define AT_FDCWD 0
#define openat(folder, path, flags) open(path, flags)
#endif

enum { MAX_REQUEST_BYTES = 8 << 20, MAX_TESTS = 10001 };

#ifdef WHYMARK_SANITIZED
/* In the sanitizers' `runtime.c`. */
void whymark_clear_report(void);
void whymark_find_new_leaks(int is_reported);
#else
static void whymark_clear_report(void) {}
static void whymark_find_new_leaks(int is_reported) { (void)is_reported; }
#endif

static int turns = -1, is_open, is_in_test, has_failed, is_listing;
/* The file of the tests, and that with the "::" that their ids begin with. */
static const char *test_file, *id_prefix;
static const char *wanted[MAX_TESTS + 1];
static size_t wanted_count;
static struct trace last_throw;
static const char *last_thrown_type;

static int is_same(const char *one, const char *other) {
    while (*one && *one == *other) {
        one++, other++;
    }
    return *one == *other;
}

static void wait_for_turn(char *line) {
    if (SYSTEM(read, turns, line, TOKEN_BYTES + 2) <= 0) {
        _exit(0);
    }
}

static void end_turn(void) {
    char line[TOKEN_BYTES + 2];
    if (PROCESS_ID() != first_process) {
        _exit(0); /* A forked copy of the program must not go on with the tests. */
    }
    fflush(NULL);
    end_record();
    send_frame();
    wait_for_turn(line);
}

/* Null at the end of a record. The field is moved over its colon, to make room for a terminator. */
static const char *read_field(char **rest) {
    size_t length = 0;
    if (**rest < '0') {
        *rest += **rest == '\n';
        return NULL;
    }
    while (**rest != ':') {
        length = 10 * length + (size_t)(*(*rest)++ - '0');
    }
    char *field = *rest;
    for (size_t at = 0; at < length; at++) {
        field[at] = field[at + 1];
    }
    field[length] = '\0';
    *rest += length + 1;
    return field;
}

static void read_request(const char *path) {
    static char request[MAX_REQUEST_BYTES];
    int file = (int)SYSTEM(openat, AT_FDCWD, path, O_RDONLY | O_BINARY);
    char *rest = request;
    (void)!SYSTEM(read, file, request, sizeof request - 1);
    SYSTEM(close, file);
    test_file = read_field(&rest);
    id_prefix = read_field(&rest);
    read_field(&rest);
    is_listing = *rest == '\0';
    for (const char *id; wanted_count < MAX_TESTS && (id = read_field(&rest));) {
        wanted[wanted_count++] = id + length_of(id_prefix);
    }
}

static void on_program_exit(void) {
    static struct trace trace;
    if (PROCESS_ID() != first_process) {
        return;
    }
    if (!is_open) {
        whymark_finish();
    }
    capture(&trace);
    send_trace("exit", "", "", &trace, -1);
}

/* It runs before the program's own constructors. */
__attribute__((constructor(102))) static void start(void) {
    char *request = getenv("WHYMARK_REQUEST");
    char token[TOKEN_BYTES + 2];
    if (!request || !*request) {
        return;
    }
    read_request(request);
    /* A death test may start this program again. */
    *request = '\0';
    turns = (int)SYSTEM(dup, STDIN_FILENO);
    /* The lowest free descriptor is taken, so that standard input is then empty. */
    SYSTEM(close, STDIN_FILENO);
    SYSTEM(openat, AT_FDCWD, NULL_DEVICE, O_RDONLY);
    wait_for_turn(token);
    open_channel(token);
#ifdef _WIN32
    _setmode(reports, O_BINARY);
#else
    /* What a test printed before a crash is then not lost. */
    static char buffer[BUFSIZ];
    setvbuf(stdout, buffer, _IOLBF, sizeof buffer);
#endif
#ifdef WHYMARK_SANITIZED
    (void)watch_signals;
#else
    watch_signals();
#endif
    atexit(on_program_exit);
    send_field("ready");
    end_turn();
    whymark_open_scope("");
}

int whymark_is_active(void) {
    return turns >= 0;
}

const char *const *whymark_wanted(void) {
    return is_listing ? NULL : wanted;
}

/* Tests come in the order of the list, so the search starts after the last that was found. */
int whymark_wants(const char *name) {
    static size_t next;
    for (size_t tried = 0; tried < wanted_count; tried++) {
        if (is_same(wanted[(next + tried) % wanted_count], name)) {
            next += tried + 1;
            return 1;
        }
    }
    return is_listing;
}

void whymark_open_scope(const char *prefix) {
    is_open = 1, has_failed = 0;
    send_field("scope");
    send_joined(id_prefix, prefix);
    end_turn();
}

void whymark_open_test(const char *name, const char *file, const char *function) {
    const char *rest[] = {name, "", test_file, *file ? file : test_file, "", function};
    is_open = is_in_test = 1, has_failed = 0;
    send_field("test");
    send_joined(id_prefix, name);
    for (size_t index = 0; index < sizeof rest / sizeof rest[0]; index++) {
        send_field(rest[index]);
    }
    end_turn();
    whymark_clear_report();
}

static void send_record(const char *const *fields, size_t count) {
    for (size_t index = 0; index < count; index++) {
        send_field(fields[index]);
    }
    end_record();
}

/* A failure between tests is that of a tear-down. */
static void begin_failure(void) {
    if (!is_open) {
        whymark_open_scope("");
    }
    has_failed = 1;
}

void whymark_assertion(const char *message, const char *file, unsigned long line) {
    begin_failure();
    send_record((const char *[]){"asserted", "", message, *file ? file : test_file,
                                 digits_of(line, 10), ""}, 6);
}

void whymark_values(const char *expected, const char *actual) {
    send_record((const char *[]){"values", expected, actual}, 3);
}

void whymark_subtest(const char *label) {
    send_record((const char *[]){"subtest", label}, 2);
}

#if defined(WHYMARK_EXCEPTIONS) && defined(__linux__)
#include <dlfcn.h>

char *__cxa_demangle(const char *, char *, size_t *, int *);

/* Takes the place of the C++ library's, since a framework catches an exception only after its
   frames are gone. The second word of a `std::type_info` is the type's name. */
void __cxa_throw(void *thrown, const char **type, void (*destroy)(void *)) {
    static void (*real)(void *, const char **, void (*)(void *));
    if (!real) {
        *(void **)&real = dlsym(RTLD_NEXT, "__cxa_throw");
    }
    capture(&last_throw);
    last_thrown_type = type[1] + (*type[1] == '*');
    real(thrown, type, destroy);
}

/* The result is never freed, and stays reachable so that it is no leak. */
static const char *readable(const char *type) {
    static char *demangled;
    demangled = __cxa_demangle(type, NULL, NULL, NULL);
    return demangled ? demangled : type;
}
#else
static const char *readable(const char *type) { return type; }
#endif

void whymark_exception(const char *message) {
    const char *type = last_thrown_type ? readable(last_thrown_type) : "exception";
    begin_failure();
    send_trace("threw", type, message, &last_throw, -1);
}

/* Stands for code that did not compile or link. The framework cannot be told, so the process ends. */
void whymark_unfit(const char *why) {
    begin_failure();
    send_record((const char *[]){"unfit", why}, 2);
    send_field("restart");
    end_turn();
    _exit(1);
}

void whymark_close(const char *verdict) {
    int has_passed = is_same(verdict, "passed") && !has_failed;
    if (!is_open) {
        return;
    } else if (is_same(verdict, "failed") && !has_failed) {
        whymark_assertion("", "", 0);
    }
    if (is_in_test) {
        /* A failed assertion jumps over the test's own calls of `free`. */
        whymark_find_new_leaks(has_passed);
        send_record(&verdict, 1);
    }
    is_open = is_in_test = 0;
    send_field("end");
    end_turn();
}

void whymark_finish(void) {
    whymark_close("");
    send_field("finished");
    end_turn();
    _exit(0);
}
