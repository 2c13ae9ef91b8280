import java.util.*;

public class Route {
    static int[] dr = {-1, 0, 1, 0};
    static int[] dc = {0, 1, 0, -1};

    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        int n = sc.nextInt(), m = sc.nextInt();
        String[] cave = new String[n];
        String[][] way = new String[n][m];
        Queue<int[]> queue = new LinkedList<>();
        for (int i = 0; i < n; i++) {
            cave[i] = sc.next();
            int j = cave[i].indexOf('S');
            if (j >= 0) {
                queue.add(new int[] {i, j});
                way[i][j] = "";
            }
        }
        while (!queue.isEmpty()) {
            int[] cur = queue.poll();
            if (cave[cur[0]].charAt(cur[1]) == 'M') {
                System.out.println(way[cur[0]][cur[1]]);
                return;
            }
            for (int d = 0; d < 4; d++) {
                int a = cur[0] + dr[d], b = cur[1] + dc[d];
                if (a >= 0 && a < n && b >= 0 && b < m && way[a][b] == null && cave[a].charAt(b) != 'R') {
                    way[a][b] = way[cur[0]][cur[1]] + "nesw".charAt(d);
                    queue.add(new int[] {a, b});
                }
            }
        }
        System.out.println("No path");
    }
}
