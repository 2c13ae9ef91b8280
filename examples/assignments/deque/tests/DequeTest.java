import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.NoSuchElementException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DequeTest {
    private final Deque deque = new Deque();

    @Test
    void startsEmpty() {
        assertEquals(0, deque.size());
        assertThrows(NoSuchElementException.class, deque::removeFirst);
    }

    @Test
    void addsAtBothEnds() {
        deque.addLast(2);
        deque.addFirst(1);
        assertEquals(1, deque.removeFirst());
        assertEquals(2, deque.removeFirst());
    }

    @ParameterizedTest(name = "{0} items")
    @ValueSource(ints = {1, 4, 9})
    void keepsTheOrder(int count) {
        for (int item = 1; item <= count; item++) {
            deque.addLast(item);
        }
        for (int item = 1; item <= count; item++) {
            assertEquals(item, deque.removeFirst());
        }
    }

    @Test
    void growsWhileWrapped() {
        for (int item = 2; item <= 4; item++) {
            deque.addLast(item);
        }
        deque.addFirst(1);
        deque.addLast(5);
        assertEquals(1, deque.removeFirst());
    }
}
