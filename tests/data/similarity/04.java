import java.io.*;
import java.util.*;

public class Route {
    record Spot(int y, int x, Spot from, char move) {
        String trail() { return from == null ? "" : from.trail() + move; }
    }

    public static void main(String[] args) throws IOException {
        List<String> lines = new BufferedReader(new InputStreamReader(System.in)).lines().skip(1).toList();
        Deque<Spot> stack = new ArrayDeque<>();
        Set<String> done = new HashSet<>();
        for (String line : lines)
            if (line.indexOf('S') != -1) stack.push(new Spot(lines.indexOf(line), line.indexOf('S'), null, ' '));
        while (stack.size() > 0) {
            Spot s = stack.pop();
            if (s.y < 0 || s.y == lines.size() || s.x < 0 || s.x == lines.get(0).length()) continue;
            char here = lines.get(s.y).charAt(s.x);
            if (here == 'R' || !done.add(s.y + "," + s.x)) continue;
            if (here == 'M') System.out.println(s.trail());
            stack.push(new Spot(s.y - 1, s.x, s, 'n'));
            stack.push(new Spot(s.y + 1, s.x, s, 's'));
            stack.push(new Spot(s.y, s.x + 1, s, 'e'));
            stack.push(new Spot(s.y, s.x - 1, s, 'w'));
        }
    }
}
