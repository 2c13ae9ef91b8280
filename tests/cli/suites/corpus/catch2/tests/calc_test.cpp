#define CATCH_CONFIG_MAIN
#include <catch2/catch.hpp>

#include "calc.h"

TEST_CASE("adds") { REQUIRE(add(2, 3) == 5); }
TEST_CASE("halves") { REQUIRE(half(8) == 4); }
TEST_CASE("triples") { REQUIRE(triple(2) == 6); }
TEST_CASE("negates") { REQUIRE(negate(2) == -2); }
TEST_CASE("squares") { REQUIRE(square(3) == 9); }
TEST_CASE("later", "[.]") { FAIL(); }

TEST_CASE("small: [0, 9], \"*\" ~10") {
    SECTION("digits") { CHECK(is_small(9)); }
    SECTION("others") { CHECK_FALSE(is_small(10)); }
}
TEST_CASE("is known to fail", "[!shouldfail]") { REQUIRE(is_small(11)); }
