import java.nio.file.*;
import java.util.*;

public class Route {
    public static void main(String[] args) throws Exception {
        List<String> text = Files.readAllLines(Path.of(args[0]));
        Map<List<Integer>, Character> open = new HashMap<>();
        Map<List<Integer>, String> wave = new HashMap<>();
        for (int y = 1; y < text.size(); y++) {
            int x = 0;
            for (char ch : text.get(y).toCharArray()) {
                if (ch == 'S') wave.put(List.of(x, y), "");
                else if (ch != 'R') open.put(List.of(x, y), ch);
                x += 1;
            }
        }
        Map<String, int[]> shifts = Map.of("n", new int[] {0, -1}, "s", new int[] {0, 1},
            "w", new int[] {-1, 0}, "e", new int[] {1, 0});
        while (!wave.isEmpty()) {
            Map<List<Integer>, String> next = new HashMap<>();
            wave.forEach((p, said) -> shifts.forEach((name, by) -> {
                List<Integer> q = List.of(p.get(0) + by[0], p.get(1) + by[1]);
                Character ch = open.remove(q);
                if (ch != null) next.put(q, said + name);
                if (Objects.equals(ch, 'M')) System.out.println(said + name);
            }));
            wave = next;
        }
    }
}
