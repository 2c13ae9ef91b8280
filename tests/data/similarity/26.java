import java.util.Scanner;

public class Route {
    private static char[][] cave;
    private static int startRow;
    private static int startCol;
    private static String path = "";

    public static void main(String[] args) {
        Scanner input = new Scanner(System.in);
        int numRows = input.nextInt();
        int numCols = input.nextInt();
        input.nextLine();
        cave = new char[numRows][numCols];
        for (int i = 0; i < numRows; i++) {
            String line = input.nextLine();
            for (int j = 0; j < numCols; j++) {
                cave[i][j] = line.charAt(j);
                if (cave[i][j] == 'S') {
                    startRow = i;
                    startCol = j;
                }
            }
        }
        if (solve(startRow, startCol)) {
            System.out.println("Path: " + path);
        } else {
            System.out.println("No path");
        }
    }

    private static boolean solve(int row, int col) {
        if (row < 0 || row >= cave.length || col < 0 || col >= cave[0].length) {
            return false;
        }
        if (cave[row][col] == 'M') {
            return true;
        }
        if (cave[row][col] == 'R' || cave[row][col] == 'V') {
            return false;
        }
        cave[row][col] = 'V';
        if (solve(row - 1, col)) {
            path = "n" + path;
        } else if (solve(row + 1, col)) {
            path = "s" + path;
        } else if (solve(row, col + 1)) {
            path = "e" + path;
        } else if (solve(row, col - 1)) {
            path = "w" + path;
        } else {
            return false;
        }
        return true;
    }
}
