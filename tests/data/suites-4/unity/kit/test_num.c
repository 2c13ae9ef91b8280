#include "unity.h"
int twice(int);
void test_zero(void) { TEST_ASSERT_EQUAL_INT(0, twice(0)); }
void test_double(void) { TEST_ASSERT_EQUAL_INT(6, twice(START)); }
