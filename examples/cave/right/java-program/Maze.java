import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Scanner;

/** A breadth-first search that reads standard input. */
public class Maze {
    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        System.out.print("Enter the cave: ");
        int height = in.nextInt();
        int width = in.nextInt();
        String[] rows = new String[height];
        String[][] ways = new String[height][width];
        Deque<int[]> queue = new ArrayDeque<>();
        for (int r = 0; r < height; r++) {
            rows[r] = in.next();
            if (rows[r].contains("S")) {
                queue.add(new int[] {r, rows[r].indexOf('S')});
                ways[r][rows[r].indexOf('S')] = "";
            }
        }
        String path = null;
        while (!queue.isEmpty() && path == null) {
            int[] here = queue.remove();
            for (int[] move : new int[][] {{1, 0, 's'}, {0, -1, 'w'}, {-1, 0, 'n'}, {0, 1, 'e'}}) {
                int r = here[0] + move[0];
                int c = here[1] + move[1];
                if (r >= 0 && r < height && c >= 0 && c < width && rows[r].charAt(c) != 'R' && ways[r][c] == null) {
                    ways[r][c] = ways[here[0]][here[1]] + (char) move[2];
                    queue.add(new int[] {r, c});
                    path = rows[r].charAt(c) == 'M' ? ways[r][c] : path;
                }
            }
        }
        System.out.println(String.join("\n", rows));
        System.out.println(String.join("\n", rows));
        System.out.println(path == null ? "No path seen" : "Path is \"" + path + "\" (" + path.length() + " moves)");
    }
}
