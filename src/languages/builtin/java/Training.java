import java.io.*;
import java.nio.file.*;
import java.util.*;
import java.util.stream.Collectors;

/**
 * Does what students' programs commonly do. Compiling and running it once shows which of the JDK's
 * classes belong in the class-data archive.
 */
public class Training {
    private enum Way { UP, DOWN }

    private final char[][] grid = new char[2][2];

    public static void main(String[] arguments) throws IOException {
        try (PrintWriter writer = new PrintWriter("numbers.txt")) {
            writer.printf("%d %s%n%.1f%n", 1, "two", 3.0);
        }
        try (Scanner file = new Scanner(new File("numbers.txt"));
                BufferedReader reader = new BufferedReader(new FileReader("numbers.txt"))) {
            System.out.println(file.nextInt() + file.next() + file.nextLine() + file.hasNextLine());
            System.out.println(new StringTokenizer(reader.readLine()).nextToken().split("\\s+").length);
        }
        System.out.println(new Scanner(System.in).hasNextInt());
        System.out.println(new BufferedReader(new InputStreamReader(System.in)).readLine());
        List<String> lines = new ArrayList<>(Files.readAllLines(Paths.get("numbers.txt")));
        lines.add(new String(Files.readAllBytes(Paths.get("numbers.txt")), "UTF-8"));
        System.out.println(lines.stream().map(String::trim).filter(line -> !line.isEmpty()).collect(Collectors.joining()));
        Deque<int[]> queue = new ArrayDeque<>(new LinkedList<>(new HashSet<>(new Stack<int[]>())));
        Map<Way, Integer> counts = new TreeMap<>();
        for (Way way : Way.values()) {
            switch (way) {
                case UP:
                    counts.merge(way, new Random().nextInt(2), Integer::sum);
                    break;
                default:
                    queue.add(new int[] {counts.size()});
            }
        }
        System.out.println(String.join(",", lines) + new Training());
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        for (int row = 0; row < grid.length && text.length() >= 0; row++) {
            text.append(row > 0 ? Arrays.toString(grid[row]) : "").append('\n');
        }
        return text.reverse().toString();
    }
}
