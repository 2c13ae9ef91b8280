import java.util.ArrayDeque;
import java.util.Queue;
import java.util.Scanner;

/** Breadth-first search, with some statements moved and some added. */
public class Finder {
    public static void main(String[] unused) {
        Scanner input = new Scanner(System.in);
        int height = input.nextInt(), width = input.nextInt();
        Queue<int[]> todo = new ArrayDeque<>();
        String[][] best = new String[height][width];
        String[] lines = new String[height];
        int steps = 0;
        for (int row = 0; row < height; row++) {
            lines[row] = input.next();
            int col = lines[row].indexOf('S');
            if (col >= 0) { best[row][col] = ""; todo.add(new int[] {row, col}); }
        }
        while (!todo.isEmpty()) {
            steps++;
            int[] p = todo.poll();
            if (lines[p[0]].charAt(p[1]) == 'M') { System.out.println(best[p[0]][p[1]]); return; }
            for (int k = 0; k < 4; k++) {
                int y = p[0] + DOWN[k], x = p[1] + RIGHT[k];
                if (y >= 0 && y < height && x >= 0 && x < width
                        && best[y][x] == null && lines[y].charAt(x) != 'R') {
                    best[y][x] = best[p[0]][p[1]] + "nesw".charAt(k);
                    todo.add(new int[] {y, x});
                }
            }
        }
        System.out.println("Stuck after " + steps);
    }

    private static final int[] RIGHT = {0, 1, 0, -1};
    private static final int[] DOWN = {-1, 0, 1, 0};
}
