import java.util.Scanner;

public class Route {
    private final char[][] cells;
    private String found;

    Route(char[][] cells) { this.cells = cells; }

    private char at(int y, int x) {
        if (y < 0 || y > cells.length - 1) return 'R';
        if (x < 0 || x > cells[y].length - 1) return 'R';
        return cells[y][x];
    }

    private void visit(int y, int x, String moves) {
        switch (at(y, x)) {
            case 'M':
                found = moves;
                break;
            case '.':
            case 'S':
                cells[y][x] = '+';
                visit(y, x - 1, moves + 'w');
                visit(y, x + 1, moves + 'e');
                visit(y - 1, x, moves + 'n');
                visit(y + 1, x, moves + 's');
                break;
            default:
        }
    }

    public static void main(String[] args) {
        Scanner reader = new Scanner(System.in);
        String[] size = reader.nextLine().split(" ");
        char[][] cells = new char[Integer.parseInt(size[0])][];
        int count = 0;
        while (reader.hasNextLine()) cells[count++] = reader.nextLine().toCharArray();
        Route route = new Route(cells);
        while (count-- > 0) {
            int x = new String(cells[count]).indexOf('S');
            route.visit(count, x, "");
        }
        System.out.println("Path: " + route.found);
    }
}
