#include "calc.h"
#include "unity.h"

static int count;

void setUp(void) { count++; }
void tearDown(void) {}

static void adds(void) { TEST_ASSERT_EQUAL_INT(5, add(2, 3)); }
static void halves(void) { TEST_ASSERT_EQUAL_INT(4, half(8)); }
static void triples(void) { TEST_ASSERT_EQUAL_INT(6, triple(2)); }
static void negates(void) { TEST_ASSERT_EQUAL_INT(-2, negate(2)); }
static void squares(void) { TEST_ASSERT_EQUAL_INT(9, square(3)); }
static void later(void) { TEST_IGNORE(); }
static void test_small(void) { TEST_ASSERT_EQUAL_INT(1, is_small(9) + is_small(10) * count); }

int main(void) {
    UNITY_BEGIN();
    RUN_TEST(adds);
    RUN_TEST(halves);
    RUN_TEST(triples);
    RUN_TEST(negates);
    RUN_TEST(squares);
    RUN_TEST(later);
    RUN_TEST(test_small);
    RUN_TEST(test_small);
    return UNITY_END();
}
