#include <gtest/gtest.h>

#include "calc.h"

TEST(Calc, adds) { EXPECT_EQ(add(2, 3), 5); }
TEST(Calc, halves) { EXPECT_EQ(half(8), 4); }
TEST(Calc, triples) { EXPECT_EQ(triple(2), 6); }
TEST(Calc, negates) { EXPECT_EQ(negate(2), -2); }
TEST(Calc, squares) { EXPECT_EQ(square(3), 9); }
TEST(Calc, DISABLED_later) { FAIL(); }

TEST(Streams, are_captured) {
    testing::internal::CaptureStdout();
    std::cout << is_small(1);
    EXPECT_EQ(testing::internal::GetCapturedStdout(), "1");
    EXPECT_DEATH(abort(), "");
}

class Small : public testing::TestWithParam<int> {
protected:
    void TearDown() override { EXPECT_FALSE(is_small(10)); }
};
TEST_P(Small, is) { ASSERT_TRUE(is_small(GetParam())); }
INSTANTIATE_TEST_SUITE_P(Digits, Small, testing::Values(0, 9));

int main(int count, char **arguments) {
    testing::InitGoogleTest(&count, arguments);
    return RUN_ALL_TESTS();
}
