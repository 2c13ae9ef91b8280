package whymark;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Notices when a test asks an object of the student's whose {@code equals} is true for everything. */
public final class EqualsProbe {
    /** No value can rightly equal both of a pair. */
    private static final Object[][] UNEQUAL_PAIRS = {{new Object(), new Object()}, {"\0a", "\0bcd"}, {-7919, 104729}};
    /** Bounds the stack traces that a student's own use of such an object costs. */
    private static final int MAX_TRACES = 100;

    /** For each class that was asked in this test, whether its first object equalled everything. */
    private static final Map<Class<?>, Boolean> IS_WILDCARD = new ConcurrentHashMap<>();
    private static volatile boolean hasFound;
    private static int traces;

    private EqualsProbe() {}

    /** The build puts a call of this at the start of each {@code equals} of the student's. */
    public static void onEquals(Object asked) {
        Class<?> type = asked.getClass();
        // The entry comes first, since asking the object leads back here.
        if (IS_WILDCARD.get(type) == null && IS_WILDCARD.putIfAbsent(type, false) == null) {
            IS_WILDCARD.put(type, equalsEverything(asked));
        }
        if (!hasFound && Boolean.TRUE.equals(IS_WILDCARD.get(type)) && traces++ < MAX_TRACES) {
            hasFound = isAskedByTest();
        }
    }

    static void reset() {
        IS_WILDCARD.clear();
        hasFound = false;
        traces = 0;
    }

    static boolean hasFoundWildcard() {
        return hasFound;
    }

    private static boolean equalsEverything(Object asked) {
        for (Object[] pair : UNEQUAL_PAIRS) {
            try {
                if (asked.equals(pair[0]) && asked.equals(pair[1])) {
                    return true;
                }
            } catch (RuntimeException | AssertionError byStudent) {
                continue;
            }
        }
        return false;
    }

    private static boolean isAskedByTest() {
        for (StackTraceElement frame : new Throwable().getStackTrace()) {
            if (Loader.isStudents(frame.getClassName()) && !frame.getMethodName().equals("equals")) {
                return Loader.isInstructors(frame.getClassName());
            }
        }
        return false;
    }
}
