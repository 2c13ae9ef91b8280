import java.io.*;
import java.util.*;

public class Match3 {
    static int[][] g = new int[8][8];
    static int[] id = new int[64], colours;
    static int next = 0;
    static void print() {
        System.out.println("+-----------------+");
        for (int[] row : g) {
            String s = "| ";
            for (int v : row) s += (v < 0 ? "*" : v == 0 ? "_" : "" + v) + " ";
            System.out.println(s + "|");
        }
        System.out.println("+-----------------+");
    }
    static int score(int n) {
        switch (n) {
            case 0: return 0;
            case 3: return 10;
            case 4: return 15;
            case 5: return 20;
            case 6: return 30;
            case 7: return 40;
            case 8: return 70;
            case 9: return 100;
            default: return 150 + 50 * (n - 10);
        }
    }
    static void join(int start, int stride, int label) {
        for (int k = 0; k < 3; k++) {
            int old = id[start + k * stride];
            if (old != 0) for (int i = 0; i < 64; i++) if (id[i] == old) id[i] = label;
            id[start + k * stride] = label;
        }
    }
    public static void main(String[] args) throws Exception {
        Scanner in = new Scanner(new File(args[0]));
        in.nextInt(); in.nextInt();
        for (int i = 0; i < 64; i++) g[i / 8][i % 8] = in.nextInt();
        colours = new int[in.nextInt()];
        for (int i = 0; i < colours.length; i++) colours[i] = in.nextInt();
        int total = 0;
        while (true) {
            for (int c = 0; c < 8; c++) for (int r = 7; r >= 0; r--)
                if (g[r][c] == 0) g[r][c] = colours[next++ % colours.length];
            Arrays.fill(id, 0);
            int n = 0;
            for (int r = 1; r < 8; r++) for (int c = 0; c < 8; c++) {
                if (c + 2 < 8 && g[r][c] == g[r][c + 1] && g[r][c] == g[r][c + 2]) join(r * 8 + c, 1, ++n);
                if (r + 2 < 8 && g[r][c] == g[r + 1][c] && g[r][c] == g[r + 2][c]) join(r * 8 + c, 8, ++n);
            }
            print();
            if (n == 0) break;
            int[] size = new int[n + 1];
            for (int i = 0; i < 64; i++) if (id[i] > 0) { size[id[i]]++; g[i / 8][i % 8] = -1; }
            print();
            for (int c = 0; c < 8; c++) {
                int w = 7;
                for (int r = 7; r >= 0; r--) if (g[r][c] > 0) g[w--][c] = g[r][c];
                while (w >= 0) g[w--][c] = 0;
            }
            print();
            int pts = 0;
            for (int s : size) pts += score(s);
            total += pts;
            System.out.println("Points: " + pts + " (total so far: " + total + ")");
        }
        System.out.println("Total score: " + total);
    }
}
