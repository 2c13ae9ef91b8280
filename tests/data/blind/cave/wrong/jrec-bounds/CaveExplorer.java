import java.nio.file.*;
import java.util.*;

public class CaveExplorer {
    private char[][] grid;
    private Stack<Character> moves = new Stack<>();
    int sr, sc;

    public CaveExplorer() { load(List.of("5 6", "RRRRRR", "R..SRR", "R.RRRR", "R.MRRR", "RRRRRR")); }
    public CaveExplorer(String f) throws Exception { load(Files.readAllLines(Paths.get(f))); }
    void load(List<String> lines) {
        String[] size = lines.get(0).trim().split(" ");
        grid = new char[Integer.parseInt(size[0])][Integer.parseInt(size[1])];
        for (int i = 0; i < grid.length; i++)
            for (int j = 0; j < grid[0].length; j++) {
                grid[i][j] = lines.get(i + 1).charAt(j);
                if (grid[i][j] == 'S') { sr = i; sc = j; }
            }
    }
    public String toString() {
        StringBuilder sb = new StringBuilder();
        for (char[] row : grid) sb.append(row).append('\n');
        return sb.toString();
    }
    public boolean solve() { moves.clear(); return go(sr, sc); }
    boolean go(int r, int c) {
        if (r < 0 || r >= grid[0].length || c < 0 || c >= grid.length) return false;
        if (grid[r][c] == 'M') return true;
        if (grid[r][c] == 'R' || grid[r][c] == 'x') return false;
        grid[r][c] = 'x';
        if (go(r - 1, c)) { moves.push('n'); return true; }
        if (go(r, c + 1)) { moves.push('e'); return true; }
        if (go(r + 1, c)) { moves.push('s'); return true; }
        if (go(r, c - 1)) { moves.push('w'); return true; }
        return false;
    }
    public String getPath() {
        String p = "";
        for (char m : moves) p = m + p;
        return p;
    }
    public static void main(String[] a) throws Exception {
        for (CaveExplorer e : new CaveExplorer[] {new CaveExplorer(), new CaveExplorer("mycave.txt")}) {
            System.out.println("==========");
            System.out.println(e);
            e.solve();
            System.out.println(e);
            System.out.println(e.getPath());
        }
    }
}
