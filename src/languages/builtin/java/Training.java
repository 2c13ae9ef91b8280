import java.io.*;
import java.math.BigDecimal;
import java.nio.file.*;
import java.text.MessageFormat;
import java.time.*;
import java.util.*;
import java.util.concurrent.CompletableFuture;
import java.util.jar.*;
import java.util.logging.Logger;
import java.util.stream.*;

/**
 * Does what students' programs and JUnit commonly do. Compiling and running it once shows which of
 * the JDK's classes belong in the class-data archive.
 */
public class Training {
    private enum Way { UP, DOWN }

    @FunctionalInterface
    private interface Check {
        void run(List<String> names);
    }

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
        useWhatJUnitUses();
    }

    private static void useWhatJUnitUses() throws IOException {
        try (JarOutputStream jar = new JarOutputStream(new FileOutputStream("a.jar"), new Manifest())) {
            jar.putNextEntry(new JarEntry("a"));
        }
        try (JarFile jar = new JarFile("a.jar")) {
            System.out.println(jar.getInputStream(jar.getEntry("a")).read() + " " + jar.getManifest());
        }
        Logger.getLogger("training").fine(MessageFormat.format("{0}", "text"));
        System.out.println(Arrays.toString(Check.class.getAnnotations()));
        System.out.println(Check.class.getMethods()[0].getGenericParameterTypes()[0]);
        System.out.println(ObjectStreamClass.lookup(ArrayList.class).getSerialVersionUID());
        System.out.println(Duration.between(Instant.now(), LocalDateTime.of(2000, 1, 1, 0, 0).toInstant(ZoneOffset.UTC)));
        System.out.println(CompletableFuture.completedFuture(new BigDecimal("1.5")).join());
        System.out.println(Stream.concat(Stream.of("b"), Stream.of("a")).distinct().sorted().findFirst());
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
