/**
 * Comes before a class for each of a spec's calls, which the server makes. Names from the JDK are written in
 * full, since a class of the student's may have the same one.
 *
 * <p>Every case loads these classes afresh, and linking a lambda takes longer than most calls, so it has none.
 */
final class WhymarkCalls implements java.util.concurrent.Callable<Object> {
    private final WhymarkValue value;
    private final WhymarkAction action;

    WhymarkCalls(WhymarkValue value) {
        this.value = value;
        this.action = null;
    }

    WhymarkCalls(WhymarkAction action) {
        this.value = null;
        this.action = action;
    }

    interface WhymarkValue {
        Object get() throws Throwable;
    }

    interface WhymarkAction {
        void run() throws Throwable;
    }

    @Override
    public Object call() throws java.lang.reflect.InvocationTargetException {
        try {
            if (value != null) {
                return value.get();
            }
            action.run();
            return null;
        } catch (Throwable thrown) {
            throw new java.lang.reflect.InvocationTargetException(thrown);
        }
    }
}
