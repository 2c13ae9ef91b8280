import static org.junit.jupiter.api.Assertions.assertEquals;

import org.junit.jupiter.api.Test;

class LongRunTest {
    private final Deque deque = new Deque();

    @Test
    void servesAsAQueue() {
        for (int item = 0; item < 1000; item++) {
            deque.addLast(item);
            assertEquals(item, deque.removeFirst());
        }
    }

    @Test
    void servesAsAStack() {
        for (int item = 0; item < 100_000; item++) {
            deque.addFirst(item);
        }
        assertEquals(100_000, deque.size());
        assertEquals(99_999, deque.removeFirst());
    }
}
