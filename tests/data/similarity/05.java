import java.util.Scanner;

public class Route {
    enum Dir {
        n(-1, 0), s(1, 0), e(0, 1), w(0, -1);
        final int down, right;
        Dir(int down, int right) { this.down = down; this.right = right; }
    }

    static String search(char[][] map, int i, int j) {
        if (map[i][j] == 'M') return "";
        map[i][j] = 'R';
        for (Dir dir : Dir.values()) {
            if (map[i + dir.down][j + dir.right] != 'R') {
                String rest = search(map, i + dir.down, j + dir.right);
                if (rest != null) return dir.name() + rest;
            }
        }
        return null;
    }

    public static void main(String[] args) {
        Scanner scan = new Scanner(System.in);
        int h = scan.nextInt();
        String wall = "R".repeat(scan.nextInt() + 2);
        char[][] map = new char[h + 2][];
        map[0] = map[h + 1] = wall.toCharArray();
        int si = 0, sj = 0;
        for (int i = 1; i <= h; i++) {
            map[i] = ("R" + scan.next() + "R").toCharArray();
            for (int j = 0; j < map[i].length; j++) if (map[i][j] == 'S') { si = i; sj = j; }
        }
        System.out.println(search(map, si, sj));
    }
}
