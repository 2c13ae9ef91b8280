import static org.junit.jupiter.api.Assertions.*;

import java.util.stream.*;
import org.junit.jupiter.api.*;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BagTest {
    final Bag bag = new Bag();

    @AfterEach void staysSmall() {
        assertTrue(bag.sum() < 20);
    }

    @ParameterizedTest @CsvSource({"0, 0", "5, 5"}) void holdsOne(int item, int sum) {
        bag.add(item);
        assertAll(() -> assertEquals(sum, bag.sum()), () -> assertNotNull(bag));
    }

    @TestFactory Stream<DynamicTest> staysEmpty() {
        return IntStream.range(0, 2).mapToObj(n -> DynamicTest.dynamicTest("again", () -> assertEquals(0, bag.sum())));
    }

    @Nested class WhenFull {
        @BeforeEach void fill() {
            for (int item = 1; item <= 3; item++) bag.add(item);
        }

        @Test void sums() {
            assertEquals(6, bag.sum());
        }

        @Test void refuses() {
            assertThrows(IllegalStateException.class, () -> bag.add(1));
        }
    }
}
