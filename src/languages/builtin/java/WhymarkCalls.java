/**
 * Holds a spec's calls, which the server makes. Names from the JDK are written in full, since a class
 * of the student's may have the same one.
 */
final class WhymarkCalls {
    private WhymarkCalls() {}

    interface WhymarkValue {
        Object get() throws Throwable;
    }

    interface WhymarkAction {
        void run() throws Throwable;
    }

    /** Runs a call's setup, and returns its expression as a Callable. */
    static Object prepare(String id) throws Throwable {
        // CALLS
        return null;
    }

    static Object make(WhymarkAction call) {
        return make(() -> {
            call.run();
            return null;
        });
    }

    static Object make(WhymarkValue call) {
        return (java.util.concurrent.Callable<Object>) () -> {
            try {
                return call.get();
            } catch (Throwable thrown) {
                throw new java.lang.reflect.InvocationTargetException(thrown);
            }
        };
    }
}
