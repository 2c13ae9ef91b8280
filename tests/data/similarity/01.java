import java.util.*;

public class Route {
    private char[][] grid;
    private boolean[][] visited;
    private String path = "";

    public Route(Scanner in) {
        int rows = in.nextInt();
        int cols = in.nextInt();
        grid = new char[rows][cols];
        visited = new boolean[rows][cols];
        for (int r = 0; r < rows; r++) {
            grid[r] = in.next().toCharArray();
        }
    }

    public boolean solve() {
        for (int r = 0; r < grid.length; r++) {
            for (int c = 0; c < grid[r].length; c++) {
                if (grid[r][c] == 'S') {
                    return explore(r, c, "");
                }
            }
        }
        return false;
    }

    private boolean explore(int r, int c, String sofar) {
        if (r < 0 || c < 0 || r >= grid.length || c >= grid[0].length) {
            return false;
        }
        if (visited[r][c] || grid[r][c] == 'R') {
            return false;
        }
        visited[r][c] = true;
        if (grid[r][c] == 'M') {
            path = sofar;
            return true;
        }
        return explore(r - 1, c, sofar + "n") || explore(r, c + 1, sofar + "e")
            || explore(r + 1, c, sofar + "s") || explore(r, c - 1, sofar + "w");
    }

    public static void main(String[] args) {
        Route route = new Route(new Scanner(System.in));
        System.out.println(route.solve() ? route.path : "No path");
    }
}
