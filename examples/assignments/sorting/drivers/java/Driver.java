import java.io.PrintStream;
import java.util.Arrays;
import java.util.Scanner;
import java.util.stream.IntStream;

/** Calls the student's method that the first argument names, and prints what it returns. */
public class Driver {
    public static void main(String[] args) {
        IntStream.Builder numbers = IntStream.builder();
        for (Scanner in = new Scanner(System.in); in.hasNextInt();) {
            numbers.add(in.nextInt());
        }
        int[] values = numbers.build().toArray();
        PrintStream out = System.out;
        System.setOut(System.err);
        if (args[0].equals("arrange")) {
            out.println(Arrays.toString(Sorting.arrange(values)));
        } else {
            out.println(Sorting.find(values, Integer.parseInt(args[1])));
        }
    }
}
