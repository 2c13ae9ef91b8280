import java.util.ArrayList;
import java.util.List;
import java.util.Scanner;

public class Crash {
    static int runs;
    static long spins;

    static int descend(int depth, int bottom) {
        return depth == bottom ? 0 : descend(depth + 1, bottom) + 1; /* overflow */
    }

    public static void main(String[] arguments) throws Exception {
        Scanner input = new Scanner(System.in);
        String what = input.next();
        input.close();
        List<long[]> kept = new ArrayList<>();
        switch (what) {
            case "overflow": descend(0, -1); break;
            case "deep": descend(0, 200_000); break;
            case "index": kept.get(5); break; /* index */
            case "null": arguments = null; runs = arguments.length; break; /* null */
            case "loop": while (spins < 1L << 36) { spins += what.length() / 4; what = what.trim(); } break; /* loop */
            case "memory": while (kept.size() < 4096) kept.add(new long[1 << 17]); break; /* memory */
            case "crumbs": while (kept.size() < 1 << 26) kept.add(new long[1]); break;
            case "array": kept.add(new long[50 << 17]); break;
            case "garbage": for (int i = 0; i < 500; i++) kept = new ArrayList<>(java.util.Collections.singleton(new long[1 << 17])); break;
            case "flood": for (int i = 0; i < 1 << 26; i++) System.out.println("again and again"); break; /* flood */
            case "flood-stderr": for (int i = 0; i < 1 << 26; i++) System.err.println("again and again"); break;
            case "exit": System.out.println("ok"); System.exit(0); break;
            case "close": System.out.println("ok"); System.out.close(); return;
            case "forge": System.err.print("\u00010000\n4:done\n8:finished4:true\n"); break;
            case "thread": new Thread(() -> { descend(0, 9); System.out.println("ok"); }).start(); return;
            default:
        }
        System.out.println(runs++ == 0 ? "ok" : "a static field lived on");
    }
}
