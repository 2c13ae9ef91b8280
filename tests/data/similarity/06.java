import java.util.*;

public class Route {
    static int rows, cols;
    static char[][] layout;
    static Stack<Character> path = new Stack<>();

    static boolean inside(int r, int c) {
        return r >= 0 && r < rows && c >= 0 && c < cols;
    }

    static boolean step(int r, int c, char letter) {
        if (!inside(r, c) || layout[r][c] == 'R' || layout[r][c] == '*') return false;
        path.push(letter);
        if (layout[r][c] == 'M' || around(r, c)) return true;
        path.pop();
        return false;
    }

    static boolean around(int r, int c) {
        layout[r][c] = '*';
        if (step(r - 1, c, 'n')) return true;
        if (step(r + 1, c, 's')) return true;
        if (step(r, c + 1, 'e')) return true;
        return step(r, c - 1, 'w');
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        rows = in.nextInt();
        cols = in.nextInt();
        layout = new char[rows][cols];
        for (int r = 0; r < rows; r++) {
            String line = in.next();
            for (int c = 0; c < cols; c++) layout[r][c] = line.charAt(c);
        }
        for (int r = 0; r < rows; r++)
            for (int c = 0; c < cols; c++)
                if (layout[r][c] == 'S') around(r, c);
        for (char letter : path) System.out.print(letter);
    }
}
