import java.util.NoSuchElementException;

public class Deque {
    private int[] items = new int[4];
    private int front;
    private int size;

    public void addFirst(int item) {
        growIfFull();
        front = (front + items.length - 1) % items.length;
        items[front] = item;
        size++;
    }

    public void addLast(int item) {
        growIfFull();
        items[(front + size) % items.length] = item;
        size++;
    }

    public int removeFirst() {
        if (size == 0) {
            throw new NoSuchElementException();
        }
        int item = items[front];
        front = (front + 1) % items.length;
        size--;
        return item;
    }

    public int size() {
        return size;
    }

    private void growIfFull() {
        if (size == items.length) {
            int[] larger = new int[2 * size];
            for (int index = 0; index < size; index++) {
                larger[index] = items[index];
            }
            items = larger;
            front = 0;
        }
    }
}
