import java.io.*;
import java.util.*;

public class CaveExplorer {
    private ArrayList<char[]> map = new ArrayList<>();
    private StringBuilder path = new StringBuilder();
    static final int[] DR = {0, 1, 0, -1}, DC = {1, 0, -1, 0};

    public CaveExplorer() {
        for (String s : "RRRRRRR RS....R R.RRR.R R.RM..R RRRRRRR".split(" ")) map.add(s.toCharArray());
    }
    public CaveExplorer(String name) throws IOException {
        BufferedReader in = new BufferedReader(new FileReader(name));
        int n = Integer.parseInt(in.readLine().split(" ")[0]);
        for (int i = 0; i < n; i++) map.add(in.readLine().toCharArray());
    }
    public String toString() {
        String s = "";
        for (char[] r : map) s += String.valueOf(r) + "\n";
        return s;
    }
    public boolean solve() {
        Stack<int[]> st = new Stack<>();
        for (int i = 0; i < map.size(); i++)
            for (int j = 0; j < map.get(i).length; j++)
                if (map.get(i)[j] == 'S') st.push(new int[] {i, j});
        while (!st.isEmpty()) {
            int[] p = st.peek();
            boolean moved = false;
            for (int d = 0; d < 4 && !moved; d++) {
                int r = p[0] + DR[d], c = p[1] + DC[d];
                if (r < 0 || c < 0 || r >= map.size() || c >= map.get(0).length) continue;
                char ch = map.get(r)[c];
                if (ch != '.' && ch != 'M') continue;
                path.append("eswn".charAt(d));
                if (ch == 'M') return true;
                map.get(r)[c] = '*';
                st.push(new int[] {r, c});
                moved = true;
            }
            if (!moved) {
                st.pop();
                if (path.length() > 0) path.setLength(path.length() - 1);
            }
        }
        return false;
    }
    public String getPath() { return path.toString(); }
    static void run(CaveExplorer e) {
        System.out.print("Start:\n" + e);
        boolean ok = e.solve();
        System.out.print("End:\n" + e);
        System.out.println(ok ? "Found it! Directions -> " + e.getPath() : "Stuck");
    }
    public static void main(String[] args) throws IOException {
        run(new CaveExplorer());
        run(new CaveExplorer("mycave.txt"));
    }
}
