/** Ends the loops of one version of a program, as {@code metamutant.rs} says. */
public final class WhymarkSteps {
    private static final int MAX_STEPS = 2_000_000;
    private static int steps;

    private WhymarkSteps() {}

    public static void step(int mark) {
        if (++steps > MAX_STEPS) {
            steps = 0;
            throw new Error("too many steps");
        }
    }

    public static void exit(int code) {
        throw new Error("exit");
    }
}
