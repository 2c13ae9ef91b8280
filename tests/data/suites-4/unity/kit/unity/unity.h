/* A small stand-in for Unity: the names that whymark's adapter relies on, and two assertions. */
#ifndef STAND_IN_H
#define STAND_IN_H
#include <setjmp.h>

typedef void (*UnityTestFunction)(void);
struct state {
    const char *TestFile, *name;
    unsigned long TestFailures, TestIgnores;
    jmp_buf leave;
};
extern struct state Unity;

void setUp(void);
void tearDown(void);
void UnityDefaultTestRun(UnityTestFunction function, const char *name, const int line);
void compare(int expected, int actual, int line);
void ignore(int line);

#define UNITY_BEGIN() (Unity.TestFile = __FILE__)
#define UNITY_END() ((int)Unity.TestFailures)
#define RUN_TEST(function) UnityDefaultTestRun(function, #function, __LINE__)
#define TEST_ASSERT_EQUAL_INT(expected, actual) compare(expected, actual, __LINE__)
#define TEST_IGNORE() ignore(__LINE__)
#endif
