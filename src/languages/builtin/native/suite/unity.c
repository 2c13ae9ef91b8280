/* Reports what Unity says of each test. The course's own unity.c is compiled as part of this. */

#include <stdio.h>

#include "whymark_suite.h"

static void keep_output(int letter);
#undef UNITY_OUTPUT_COLOR
#define UNITY_OUTPUT_CHAR(letter) keep_output(letter)
#include WHYMARK_UNITY_SOURCE

enum { MAX_MESSAGE_BYTES = 4000, MAX_NAME_BYTES = 500, MAX_TESTS = 10001 };

/* What Unity printed in this test: "FILE:LINE:NAME:FAIL: MESSAGE". */
static char printed[MAX_MESSAGE_BYTES + 1];
static size_t printed_length;

static void keep_output(int letter) {
    if (!whymark_is_active()) {
        putchar(letter);
    } else if (printed_length < MAX_MESSAGE_BYTES) {
        printed[printed_length++] = (char)letter;
    }
}

/* What follows `start` in `text`, if that begins with it. */
static const char *after(const char *text, const char *start) {
    while (*start && *text == *start) {
        text++, start++;
    }
    return *start ? NULL : text;
}

static void report_failure(void) {
    static const char NO_PLACE[] = "";
    const char *message = printed, *file = Unity.TestFile ? Unity.TestFile : NO_PLACE;
    unsigned long line = 0;
    printed[printed_length] = '\0';
    for (const char *digit = after(printed, file); digit && *++digit >= '0' && *digit <= '9';) {
        line = 10 * line + (unsigned long)(*digit - '0');
    }
    while (*message && !after(message, ":FAIL")) {
        message++;
    }
    message += *message ? sizeof ":FAIL" - 1 : 0;
    whymark_assertion(message + (*message == ':'), file, line);
}

/* A function that is run twice is two tests. */
static const char *numbered(const char *name) {
    static const char *earlier[MAX_TESTS];
    static char result[MAX_NAME_BYTES];
    static size_t count;
    int number = 1;
    for (size_t index = 0; index < count; index++) {
        const char *rest = after(earlier[index], name);
        number += rest && !*rest;
    }
    earlier[count] = name;
    count += count < MAX_TESTS - 1;
    if (number > 1) {
        snprintf(result, sizeof result, "%s (%d)", name, number);
    }
    return number > 1 ? result : name;
}

/* RUN_TEST calls this in place of UnityDefaultTestRun. */
void whymark_run_unity_test(UnityTestFunction function, const char *name, const int line) {
    unsigned long failures = Unity.TestFailures, ignored = Unity.TestIgnores;
    const char *own = numbered(name);
    if (!whymark_is_active()) {
        UnityDefaultTestRun(function, name, line);
        return;
    } else if (!whymark_wants(own)) {
        return;
    }
    whymark_open_test(own, "", name);
    printed_length = 0;
    UnityDefaultTestRun(function, name, line);
    if (Unity.TestFailures > failures) {
        report_failure();
    }
    whymark_close(Unity.TestFailures > failures ? "failed" : Unity.TestIgnores > ignored ? "skipped" : "passed");
}
