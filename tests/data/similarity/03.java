import java.util.*;

public class Route {
    char[][] cave;
    int row, col;
    StringBuilder moves = new StringBuilder();

    boolean open(int r, int c) {
        try {
            return cave[r][c] == '.' || cave[r][c] == 'M';
        } catch (ArrayIndexOutOfBoundsException e) {
            return false;
        }
    }

    boolean walk() {
        while (cave[row][col] != 'M') {
            cave[row][col] = 'V';
            if (open(row - 1, col)) { row--; moves.append('n'); }
            else if (open(row + 1, col)) { row++; moves.append('s'); }
            else if (open(row, col - 1)) { col--; moves.append('w'); }
            else if (open(row, col + 1)) { col++; moves.append('e'); }
            else return false;
        }
        return true;
    }

    public static void main(String[] args) {
        Scanner in = new Scanner(System.in);
        Route me = new Route();
        me.cave = new char[in.nextInt()][in.nextInt()];
        for (int i = 0; i < me.cave.length; i++) {
            String line = in.next();
            me.cave[i] = line.toCharArray();
            if (line.contains("S")) { me.row = i; me.col = line.indexOf("S"); }
        }
        if (me.walk()) System.out.println(me.moves);
    }
}
