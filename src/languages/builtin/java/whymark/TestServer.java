package whymark;

import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Runs an instructor's JUnit tests, by the protocol of languages/suite/protocol.rs. It knows nothing
 * of JUnit itself: each version has an adapter, which is compiled against the jars in use.
 *
 * <p>The request has a record of adapters, one of test classes, and perhaps one of the ids to run
 * and one of the reference's other ids.
 */
public final class TestServer {
    private static final int MAX_VALUE_CHARACTERS = 20_000;
    private static final int MAX_THREADS = 256;

    /** Null when every test is to be run. */
    static Set<String> ids;
    /** Null when only {@code ids} are to be run, and no test that the reference did not have. */
    static Set<String> others;
    /** Kept here, since a test may set the streams to null. */
    private static final PrintStream[] STREAMS = {System.out, unclosableError()};
    private static final Set<String> STARTED = new HashSet<>();
    /** Kept here, since a test may catch the error. */
    private static volatile String unfit;
    private static boolean hasFailed;
    private static boolean isInTest;

    private TestServer() {}

    interface Adapter {
        void run(List<Class<?>> classes);
    }

    public static void main(String[] arguments) throws IOException, ReflectiveOperationException {
        Channel.awaitTurn();
        System.setIn(new ByteArrayInputStream(new byte[0]));
        System.setErr(STREAMS[1]);
        CrashReporter.install();
        Loader.read(new File(arguments[0]));
        ClassLoader loader = ClassLoader.getSystemClassLoader();
        // As Maven, Gradle and editors do.
        loader.setDefaultAssertionStatus(true);
        List<List<byte[]>> request = Channel.read(new File(arguments[1], "request"));
        ids = request.size() > 2 ? texts(request.get(2)) : null;
        others = request.size() > 3 ? texts(request.get(3)) : null;
        List<Adapter> adapters = new ArrayList<>();
        for (String name : texts(request.get(0))) {
            adapters.add((Adapter) Class.forName(name).getDeclaredConstructor().newInstance());
        }
        List<Class<?>> classes = new ArrayList<>();
        for (String name : texts(request.get(1))) {
            classes.add(Class.forName(name, false, loader));
        }
        endTurn("ready");
        try {
            for (Adapter adapter : adapters) {
                adapter.run(classes);
            }
            endTurn("finished");
        } catch (RuntimeException | Error fatal) {
            // JUnit lets an OutOfMemoryError end the whole run.
            hasFailed &= isInTest;
            report(fatal);
            Channel.send("restart");
            endTurn("end");
        } finally {
            // The shutdown hook would take any other end for a signal.
            Runtime.getRuntime().halt(0);
        }
    }

    /** The channel is on the same descriptor, so closing this stream must leave that open. */
    private static PrintStream unclosableError() {
        return new PrintStream(Channel.ERROR, true) {
            @Override
            public void close() {
                flush();
            }
        };
    }

    /** What is thrown in place of a test's code that does not compile with the submission. */
    public static Error unfit(String why) {
        unfit = why;
        return new Error(why);
    }

    private static Set<String> texts(List<byte[]> record) {
        Set<String> texts = new LinkedHashSet<>();
        for (int index = 0; index < record.size(); index++) {
            texts.add(Channel.text(record, index));
        }
        return texts;
    }

    private static void endTurn(Object... last) {
        for (PrintStream stream : STREAMS) {
            stream.flush();
        }
        Channel.send(last);
        Channel.endTurn();
        try {
            if (Channel.awaitTurn()) {
                return;
            }
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    /** Whether the test is still to be run. One class can be reached through another. */
    static boolean wants(String id) {
        return (ids == null || ids.contains(id) || isSurplus(id)) && !STARTED.contains(id);
    }

    /** Whether it is a set of parameters that the reference did not have, of a method that is run. */
    private static boolean isSurplus(String id) {
        int end = id.indexOf("[#") + 2;
        if (others == null || end < 2 || others.contains(id)) {
            return false;
        }
        for (String wanted : ids) {
            if (wanted.regionMatches(0, id, 0, end)) {
                return true;
            }
        }
        return false;
    }

    /** {@code method} is null for a test that has none. */
    static void openTest(String id, Class<?> type, Method method, String name, String title) {
        STARTED.add(id);
        Object weight = "";
        Object visibility = "";
        for (Annotation annotation : method == null ? new Annotation[0] : method.getAnnotations()) {
            if (annotation.annotationType().getSimpleName().equals("GradedTest")) {
                weight = property(annotation, "points", property(annotation, "max_score", ""));
                visibility = property(annotation, "visibility", "");
                String given = String.valueOf(property(annotation, "name", ""));
                title = given.isEmpty() || given.equalsIgnoreCase("Unnamed test") ? title : given;
            }
        }
        Class<?> owner = method == null ? type : method.getDeclaringClass();
        String className = type.getName().substring(type.getName().lastIndexOf('.') + 1).replace('$', '.');
        hasFailed = false;
        isInTest = true;
        EqualsProbe.reset();
        endTurn("test", id, className + "." + name, title, type.getName(), owner.getName(), owner.getSimpleName(),
                method == null ? "" : method.getName(), weight, 0, visibility, "");
    }

    /** Fails or skips the tests whose ids begin so, and that have not run. */
    static void endScope(String prefix, Throwable thrown) {
        hasFailed = false;
        endTurn("scope", prefix);
        if (thrown == null) {
            Channel.send("skipped");
        } else {
            report(thrown);
        }
        close();
    }

    static void report(Throwable thrown) {
        if (hasFailed) {
            return;
        }
        hasFailed = true;
        Throwable shown = thrown;
        // JUnit wraps an exception that it did not expect, and one from a constructor or a stream.
        while (!(shown instanceof AssertionError) && shown.getCause() != null && shown.getCause() != shown
                && shown.getStackTrace().length > 0 && shown.getStackTrace()[0].getClassName().startsWith("org.junit.")) {
            shown = shown.getCause();
        }
        CrashReporter.threw(shown instanceof AssertionError ? "asserted" : "threw", shown);
        Object expected = property(shown, "getExpected", null);
        Object actual = property(shown, "getActual", null);
        if (expected != null && actual != null) {
            Channel.send("values", describe(expected), describe(actual));
        }
    }

    static void close() {
        if (isInTest && EqualsProbe.hasFoundWildcard()) {
            Channel.send("wildcard", "own");
        }
        isInTest = false;
        if (unfit != null) {
            Channel.send("unfit", unfit);
            unfit = null;
        }
        if (hasFailed && isThreadLeftRunning()) {
            Channel.send("restart");
        }
        endTurn("end");
    }

    /** JUnit's own timeout cannot stop a loop, whose time would then count against later tests. */
    private static boolean isThreadLeftRunning() {
        Thread[] threads = new Thread[MAX_THREADS];
        int count = Thread.currentThread().getThreadGroup().enumerate(threads);
        for (int index = 0; index < count; index++) {
            Thread thread = threads[index];
            // One that was just interrupted may not have woken yet.
            if (thread != Thread.currentThread() && (thread.getState() == Thread.State.RUNNABLE || thread.isInterrupted())) {
                return true;
            }
        }
        return false;
    }

    private static String describe(Object value) {
        String text = String.valueOf(property(value, "getStringRepresentation", value));
        return text.substring(0, Math.min(text.length(), MAX_VALUE_CHARACTERS));
    }

    private static Object property(Object owner, String getter, Object otherwise) {
        Class<?> type = owner instanceof Annotation ? ((Annotation) owner).annotationType() : owner.getClass();
        try {
            Method method = type.getMethod(getter);
            method.setAccessible(true);
            return method.invoke(owner);
        } catch (ReflectiveOperationException | RuntimeException absent) {
            return otherwise;
        }
    }
}
