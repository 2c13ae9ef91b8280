package whymark;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import org.junit.Test;
import org.junit.runner.Description;
import org.junit.runner.JUnitCore;
import org.junit.runner.Request;
import org.junit.runner.RunWith;
import org.junit.runner.Runner;
import org.junit.runner.manipulation.Filter;
import org.junit.runner.notification.Failure;
import org.junit.runner.notification.RunListener;
import org.junit.runners.Suite;

/** Runs the tests of JUnit 4, and of JUnit 3. An id is a class, a # and the test's method. */
final class JUnit4Adapter extends RunListener implements TestServer.Adapter {
    /** The stand-in test for a class that JUnit cannot make a runner of. */
    private static final String BROKEN_CLASS = "initializationError";

    /** Rows of parameters may share a name, and their descriptions are then equal. */
    private final Map<Description, String> idsByIdentity = new IdentityHashMap<>();
    /** For a runner that describes a test anew each time. */
    private final Map<Description, String> idsByName = new HashMap<>();
    private final Map<String, Integer> rowCounts = new HashMap<>();
    private Class<?> current;
    private boolean isOpen;
    private boolean hasPassed;

    @Override
    public void run(List<Class<?>> classes) {
        JUnitCore core = new JUnitCore();
        core.addListener(this);
        for (Class<?> type : classes) {
            if (hasTests(type) && isWanted(type)) {
                current = type;
                Runner runner = Request.aClass(type).getRunner();
                rowCounts.clear();
                assignIds(runner.getDescription());
                core.run(Request.runner(runner).filterWith(new Wanted()));
            }
        }
    }

    /** A row of parameters goes by its place, since its name may come from the student's code. */
    private void assignIds(Description node) {
        for (Description child : node.getChildren()) {
            assignIds(child);
        }
        if (node.isTest() && node.getMethodName() != null) {
            String id = node.getClassName() + "#" + node.getMethodName();
            String method = node.getClassName() + "#" + node.getMethodName().split("[\\[( ]", 2)[0];
            // A stored list of tests may have the name.
            if (!id.equals(method) && (TestServer.ids == null || !TestServer.ids.contains(id))) {
                rowCounts.put(method, rowCounts.getOrDefault(method, 0) + 1);
                id = method + "[#" + rowCounts.get(method) + "]";
            }
            idsByIdentity.put(node, id);
            idsByName.put(node, id);
        }
    }

    /** A suite only lists other classes, which are run for themselves. */
    private static boolean hasTests(Class<?> type) {
        if (Modifier.isAbstract(type.getModifiers()) || type.isAnnotationPresent(Suite.SuiteClasses.class)) {
            return false;
        }
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner.getDeclaredMethods()) {
                if (method.isAnnotationPresent(Test.class)) {
                    return true;
                }
            }
        }
        return type.isAnnotationPresent(RunWith.class) || junit.framework.TestCase.class.isAssignableFrom(type);
    }

    private static boolean isWanted(Class<?> type) {
        if (TestServer.ids == null) {
            return true;
        }
        for (String id : TestServer.ids) {
            if (id.startsWith(type.getName() + "#")) {
                return true;
            }
        }
        return false;
    }

    private String idOf(Description test) {
        String named = idsByName.getOrDefault(test, test.getClassName() + "#" + test.getMethodName());
        return idsByIdentity.getOrDefault(test, named);
    }

    /** A helper may overload the test's name. */
    private static Method methodOf(Class<?> type, String name) {
        Method found = null;
        for (Method method : type.getMethods()) {
            if (name.split("[\\[( ]", 2)[0].equals(method.getName())
                    && (found == null || method.isAnnotationPresent(Test.class))) {
                found = method;
            }
        }
        return found;
    }

    @Override
    public void testIgnored(Description test) {
        if (test.getMethodName() == null) {
            TestServer.endScope(test.getClassName() + "#", null);
        } else {
            testStarted(test);
            testAssumptionFailure(null);
            testFinished(test);
        }
    }

    @Override
    public void testStarted(Description test) {
        isOpen = test.getMethodName() != null && !test.getMethodName().equals(BROKEN_CLASS);
        hasPassed = true;
        if (isOpen) {
            Class<?> type = test.getTestClass() == null ? current : test.getTestClass();
            TestServer.openTest(idOf(test), type, methodOf(type, test.getMethodName()), test.getMethodName(), "");
        }
    }

    @Override
    public void testFailure(Failure failure) {
        hasPassed = false;
        if (isOpen) {
            TestServer.report(failure.getException());
        } else if (!Filter.class.getName().equals(failure.getDescription().getClassName())) {
            // The exception is JUnit's way to say that the filter left nothing.
            TestServer.endScope(current.getName() + "#", failure.getException());
        }
    }

    @Override
    public void testAssumptionFailure(Failure failure) {
        hasPassed = false;
        if (isOpen) {
            Channel.send("skipped");
        } else {
            TestServer.endScope(current.getName() + "#", null);
        }
    }

    @Override
    public void testFinished(Description test) {
        if (isOpen) {
            if (hasPassed) {
                Channel.send("passed");
            }
            TestServer.close();
        }
        isOpen = false;
    }

    private final class Wanted extends Filter {
        @Override
        public boolean shouldRun(Description description) {
            for (Description child : description.getChildren()) {
                if (shouldRun(child)) {
                    return true;
                }
            }
            return description.isTest()
                    && (BROKEN_CLASS.equals(description.getMethodName()) || TestServer.wants(idOf(description)));
        }

        @Override
        public String describe() {
            return "the tests to run";
        }
    }
}
