import java.util.*;

public class Main {
    static class Node {
        int r, c; String p;
        Node(int r, int c, String p) { this.r = r; this.c = c; this.p = p; }
    }
    public static void main(String[] args) {
        Scanner sc = new Scanner(System.in);
        System.out.print("Rows and columns? ");
        int n = sc.nextInt(), m = sc.nextInt();
        System.out.println();
        char[][] g = new char[n][];
        Queue<Node> q = new LinkedList<>();
        for (int i = 0; i < n; i++) {
            String s = sc.next();
            System.out.println(s);
            g[i] = s.toCharArray();
            if (s.contains("S")) q.add(new Node(i, s.indexOf('S'), ""));
        }
        String answer = null;
        while (!q.isEmpty()) {
            Node x = q.poll();
            if (x.r < 0 || x.c < 0 || x.r >= n || x.c >= m) continue;
            if (g[x.r][x.c] == 'R' || g[x.r][x.c] == '-') continue;
            if (g[x.r][x.c] == 'M') { answer = x.p; break; }
            g[x.r][x.c] = '-';
            q.add(new Node(x.r - 1, x.c, x.p + "n"));
            q.add(new Node(x.r - 1, x.c, x.p + "s"));
            q.add(new Node(x.r, x.c + 1, x.p + "e"));
            q.add(new Node(x.r, x.c - 1, x.p + "w"));
        }
        System.out.println("*****");
        for (char[] row : g) System.out.println(row);
        if (answer == null) System.out.println("No path");
        else System.out.println("Path = [" + answer + "]");
    }
}
