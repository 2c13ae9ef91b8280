import java.util.Random;

/** Match-3. Run {@code whymark show match3-random} for the rules. */
public class Match3 {
    static final int EMPTY = 0;

    public static void main(String[] args) {
        play(new int[8][8], new Random());
    }

    /** Prints each step, then the settled board and the total. */
    static void play(int[][] board, Random random) {
        // TODO: fill, find the runs, group and score them, remove them, and let the rest fall.
    }

    static void show(int[][] board) {
        for (int[] row : board) {
            for (int cell : row) {
                System.out.print(cell == EMPTY ? ". " : cell + " ");
            }
            System.out.println();
        }
        System.out.println();
    }
}
