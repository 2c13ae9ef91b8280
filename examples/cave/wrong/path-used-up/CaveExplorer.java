import java.io.File;
import java.io.FileNotFoundException;
import java.util.Scanner;

public class CaveExplorer {
    private static final String LETTERS = "nesw";
    private static final int[] DOWN = {-1, 0, 1, 0};
    private static final int[] RIGHT = {0, 1, 0, -1};

    private final char[][] cave;
    private final StringBuilder path = new StringBuilder();

    public CaveExplorer() {
        String[] rows = {"RRRRRR", "R..SRR", "R.RRRR", "R.MRRR", "RRRRRR"};
        cave = new char[rows.length][];
        for (int row = 0; row < rows.length; row++) {
            cave[row] = rows[row].toCharArray();
        }
    }

    public CaveExplorer(String fileName) throws FileNotFoundException {
        try (Scanner in = new Scanner(new File(fileName))) {
            cave = new char[in.nextInt()][];
            in.nextInt();
            for (int row = 0; row < cave.length; row++) {
                cave[row] = in.next().toCharArray();
            }
        }
    }

    @Override
    public String toString() {
        StringBuilder layout = new StringBuilder();
        for (char[] row : cave) {
            layout.append(row).append('\n');
        }
        return layout.toString();
    }

    public boolean solve() {
        for (int row = 0; row < cave.length; row++) {
            int column = new String(cave[row]).indexOf('S');
            if (column >= 0) {
                return search(row, column);
            }
        }
        return false;
    }

    private boolean search(int row, int column) {
        for (int way = 0; way < 4; way++) {
            int r = row + DOWN[way];
            int c = column + RIGHT[way];
            if (r < 0 || r >= cave.length || c < 0 || c >= cave[r].length) {
                continue;
            }
            path.append(LETTERS.charAt(way));
            if (cave[r][c] == 'M') {
                return true;
            }
            if (cave[r][c] == '.') {
                cave[r][c] = 'V';
                if (search(r, c)) {
                    return true;
                }
            }
            path.setLength(path.length() - 1);
        }
        return false;
    }

    public String getPath() {
        String moves = path.toString();
        path.setLength(0);
        return moves;
    }

    public static void main(String[] args) throws FileNotFoundException {
        CaveExplorer[] explorers = {new CaveExplorer(), new CaveExplorer("my-cave.txt")};
        for (CaveExplorer explorer : explorers) {
            System.out.println("Starting layout:\n" + explorer);
            explorer.solve();
            System.out.println("Final layout:\n" + explorer);
            System.out.println("Path: " + explorer.getPath());
        }
    }
}
