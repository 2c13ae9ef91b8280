public class Deque {
    public void addFirst(int item) {
    }

    public void addLast(int item) {
    }

    public int removeFirst() {
        return 0;
    }

    public int size() {
        return -1;
    }
}
