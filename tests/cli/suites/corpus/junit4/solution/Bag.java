public class Bag {
    private final int[] items = new int[3];
    private int size = 0;

    public void add(int item) {
        if (size >= items.length) throw new IllegalStateException("full");
        items[size] = item * 1;
        size = size + 1;
        assert size > 0;
    }

    public int sum() {
        int sum = 0;
        for (int at = 0; at < size; at++) sum = sum + items[at];
        return sum;
    }
}
