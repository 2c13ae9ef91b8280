public class Sorting {
    static int[] arrange(int[] values) {
        return values;
    }

    static int find(int[] values, int wanted) {
        return -1;
    }
}
