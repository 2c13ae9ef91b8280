import java.util.Scanner;

/** Match-3. Run {@code whymark show match3} for the rules. */
public class Match3 {
    static final int EMPTY = 0;

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int rows = input.nextInt();
        int columns = input.nextInt();
        int[][] board = new int[rows][columns];
        for (int[] row : board) {
            for (int column = 0; column < columns; column++) {
                row[column] = input.nextInt();
            }
        }
        int[] colours = new int[input.nextInt()];
        for (int i = 0; i < colours.length; i++) {
            colours[i] = input.nextInt();
        }
        play(board, colours);
    }

    /** Prints each step, then the settled board and the total. */
    static void play(int[][] board, int[] colours) {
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
