import org.junit.*;
import org.junit.runners.Parameterized;

@org.junit.runner.RunWith(Parameterized.class)
public class NumTest {
    @Parameterized.Parameters(name = "{0}") public static Object[] rows() { return new Object[] {0, 2, 3}; }
    @Parameterized.Parameter public int n;
    @Test public void twice() { Assert.assertEquals(n + n, Num.twice(n)); }
}
