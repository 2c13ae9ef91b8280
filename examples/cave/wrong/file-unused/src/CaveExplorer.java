package hw3;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Arrays;
import java.util.List;

class CaveExplorer {
    char[][] grid;
    int row;
    int column;
    String moves = "";
    boolean found;

    CaveExplorer() {
        load(Arrays.asList("RRRRRR", "R..SRR", "R.RRRR", "R.MRRR", "RRRRRR"));
    }

    CaveExplorer(String fileName) throws IOException {
        this();
    }

    private void load(List<String> rows) {
        grid = new char[rows.size()][];
        for (int r = 0; r < grid.length; r++) {
            grid[r] = rows.get(r).toCharArray();
            if (rows.get(r).contains("S")) {
                row = r;
                column = rows.get(r).indexOf('S');
            }
        }
    }

    private boolean step(int down, int right, char letter) {
        int r = row + down;
        int c = column + right;
        if (r < 0 || c < 0 || r >= grid.length || c >= grid[0].length) return false;
        if (grid[r][c] != '.' && grid[r][c] != 'M') return false;
        found = grid[r][c] == 'M';
        grid[r][c] = 'S';
        row = r;
        column = c;
        moves += letter;
        return true;
    }

    Boolean solve() {
        while (!found && (step(-1, 0, 'n') || step(1, 0, 's') || step(0, 1, 'e') || step(0, -1, 'w'))) {
            System.out.println("now at " + row + ", " + column);
        }
        return found;
    }

    String getPath() {
        return found ? moves : "";
    }

    public String toString() {
        String text = "";
        for (char[] line : grid) text += new String(line) + "\n";
        return text;
    }
}
