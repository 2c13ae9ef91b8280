#include "unity.h"

#include <stdio.h>

#ifndef UNITY_OUTPUT_CHAR
#define UNITY_OUTPUT_CHAR putchar
#endif

struct state Unity;

static void tell(int line, const char *verdict) {
    char text[300];
    snprintf(text, sizeof text, "%s:%d:%s:%s\n", Unity.TestFile, line, Unity.name, verdict);
    for (char *letter = text; *letter; letter++) {
        UNITY_OUTPUT_CHAR(*letter);
    }
}

void compare(int expected, int actual, int line) {
    char verdict[100];
    if (expected != actual) {
        snprintf(verdict, sizeof verdict, "FAIL: Expected %d Was %d", expected, actual);
        tell(line, verdict);
        Unity.TestFailures++;
        longjmp(Unity.leave, 1);
    }
}

void ignore(int line) {
    tell(line, "IGNORE");
    Unity.TestIgnores++;
    longjmp(Unity.leave, 1);
}

void UnityDefaultTestRun(UnityTestFunction function, const char *name, const int line) {
    Unity.name = name;
    if (setjmp(Unity.leave) == 0) {
        setUp();
        function();
        tell(line, "PASS");
    }
    tearDown();
}
