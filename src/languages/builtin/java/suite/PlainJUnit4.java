package whymark;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.Map;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs classes as JUnitCore does, and only writes down the verdicts, for languages/suite/plain.rs. */
final class PlainJUnit4 extends RunListener {
    private final PrintStream results;
    private final Map<String, Integer> rowCounts = new HashMap<>();
    private String outcome;

    private PlainJUnit4(PrintStream results) {
        this.results = results;
    }

    /** The arguments are the file for the verdicts, and the classes. */
    public static void main(String[] arguments) throws IOException, ClassNotFoundException {
        JUnitCore core = new JUnitCore();
        core.addListener(new PlainJUnit4(new PrintStream(new FileOutputStream(arguments[0], true), true, "UTF-8")));
        for (int index = 1; index < arguments.length; index++) {
            Class<?> type = Class.forName(arguments[index], false, PlainJUnit4.class.getClassLoader());
            boolean runsAlone = !Modifier.isAbstract(type.getModifiers()) && !isRunByOuterClass(type);
            if (runsAlone && !type.isAnnotationPresent(Suite.SuiteClasses.class)) {
                core.run(type);
            }
        }
    }

    private static boolean isRunByOuterClass(Class<?> type) {
        return type.isMemberClass() && type.getEnclosingClass().isAnnotationPresent(org.junit.runner.RunWith.class);
    }

    @Override
    public void testStarted(Description test) {
        outcome = "passed";
    }

    @Override
    public void testFailure(Failure failure) {
        outcome = "failed";
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        outcome = "skipped";
    }

    @Override
    public void testIgnored(Description test) {
        outcome = "skipped";
        testFinished(test);
    }

    @Override
    public void testFinished(Description test) {
        String name = String.valueOf(test.getMethodName());
        String method = name.split("[\\[( ]", 2)[0];
        String id = test.getClassName() + "#" + method;
        rowCounts.put(id, rowCounts.getOrDefault(id, 0) + 1);
        results.println(outcome + "\t" + id + (name.equals(method) ? "" : "[#" + rowCounts.get(id) + "]"));
    }
}
