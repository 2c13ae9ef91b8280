import java.awt.Point;
import java.util.*;

public class Route {
    static Point moved(Point p, char way) {
        return switch (way) {
            case 'n' -> new Point(p.x, p.y - 1);
            case 's' -> new Point(p.x, p.y + 1);
            case 'e' -> new Point(p.x + 1, p.y);
            default -> new Point(p.x - 1, p.y);
        };
    }

    public static void main(String[] args) {
        Scanner s = new Scanner(System.in);
        s.nextLine();
        HashSet<Point> floor = new HashSet<>();
        LinkedList<Point> rope = new LinkedList<>();
        Point pool = null;
        for (int y = 0; s.hasNext(); ++y) {
            char[] row = s.next().toCharArray();
            for (int x = row.length - 1; x >= 0; --x) {
                Point p = new Point(x, y);
                if (row[x] == 'M') pool = p;
                if (row[x] == 'S') rope.add(p); else if (row[x] != 'R') floor.add(p);
            }
        }
        StringBuffer out = new StringBuffer();
        outer:
        while (rope.peekLast() != null && !rope.getLast().equals(pool)) {
            for (char way : "nsew".toCharArray()) {
                if (floor.remove(moved(rope.getLast(), way))) {
                    rope.addLast(moved(rope.getLast(), way));
                    out.append(way);
                    continue outer;
                }
            }
            rope.removeLast();
            out.setLength(Math.max(0, out.length() - 1));
        }
        System.out.println(out);
    }
}
