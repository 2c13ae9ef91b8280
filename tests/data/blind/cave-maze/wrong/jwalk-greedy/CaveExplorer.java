import java.io.*;
import java.util.*;

public class CaveExplorer {
    private char[][] cave;
    private int rows, cols;
    private String path = "";

    public CaveExplorer() {
        cave = new char[][] {"RRRRRR".toCharArray(), "R..SRR".toCharArray(), "R.RRRR".toCharArray(), "R.MRRR".toCharArray(), "RRRRRR".toCharArray()};
        rows = 5;
        cols = 6;
    }
    public CaveExplorer(String fileName) throws FileNotFoundException {
        Scanner in = new Scanner(new File(fileName));
        rows = in.nextInt();
        cols = in.nextInt();
        cave = new char[rows][];
        for (int i = 0; i < rows; i++) cave[i] = in.next().toCharArray();
    }
    public String toString() {
        String s = "";
        for (char[] row : cave) s += new String(row) + "\n";
        return s;
    }
    private boolean open(int r, int c) {
        if (r < 0 || c < 0 || r >= rows || c >= cols) return false;
        return cave[r][c] == '.' || cave[r][c] == 'M';
    }
    public boolean solve() {
        int r = 0, c = 0;
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < cols; j++)
                if (cave[i][j] == 'S') { r = i; c = j; }
        while (cave[r][c] != 'M') {
            if (cave[r][c] != 'S') cave[r][c] = 'V';
            if (open(r - 1, c)) { r--; path += "n"; }
            else if (open(r + 1, c)) { r++; path += "s"; }
            else if (open(r, c + 1)) { c++; path += "e"; }
            else if (open(r, c - 1)) { c--; path += "w"; }
            else { return false; }
        }
        return true;
    }
    public String getPath() { return path; }
    public static void main(String[] args) throws Exception {
        CaveExplorer one = new CaveExplorer();
        System.out.println("Cave 1 before:\n" + one);
        System.out.println("Solved? " + one.solve());
        System.out.println("Cave 1 after:\n" + one);
        System.out.println("Path taken: " + one.getPath());
        CaveExplorer two = new CaveExplorer("mycave.txt");
        System.out.println("Cave 2 before:\n" + two);
        System.out.println("Solved? " + two.solve());
        System.out.println("Cave 2 after:\n" + two);
        System.out.println("Path taken: " + two.getPath());
    }
}
