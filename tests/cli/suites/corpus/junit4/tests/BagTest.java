import static org.junit.Assert.assertEquals;

import org.junit.*;
import org.junit.runner.RunWith;
import org.junit.runners.Parameterized;

@RunWith(Parameterized.class)
public class BagTest {
    @Parameterized.Parameter(0) public String kind;
    @Parameterized.Parameter(1) public int count;
    private final Bag bag = new Bag();

    @Parameterized.Parameters(name = "{0}")
    public static Object[][] rows() {
        return new Object[][] {{"few", 0}, {"few", 1}, {"full", 3}};
    }

    @Before public void fill() {
        for (int at = 0; at < count; at++) bag.add(at + 2);
    }

    @Test public void sums() {
        assertEquals(count * (count + 3) / 2, bag.sum());
    }

    @Test(expected = IllegalStateException.class) public void overflows() {
        Assume.assumeTrue(count > 0);
        for (int at = count; at < 4; at++) bag.add(0);
    }
}
