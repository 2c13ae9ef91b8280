/** Insertion sort, not Arrays.sort: a name in a comment breaks no rule. */
public class Sorting {
    static int[] arrange(int[] values) {
        for (int end = 1; end < values.length; end++) {
            for (int i = end; i > 0 && values[i - 1] > values[i]; i--) {
                int moved = values[i];
                values[i] = values[i - 1];
                values[i - 1] = moved;
            }
        }
        System.out.println("sorted " + values.length + " values");
        return values;
    }

    static int find(int[] values, int wanted) {
        int low = 0;
        int high = values.length;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (values[middle] < wanted) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low < values.length && values[low] == wanted ? low : -1;
    }
}
