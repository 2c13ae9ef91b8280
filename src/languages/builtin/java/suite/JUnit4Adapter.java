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
    private final Map<Class<?>, Map<String, Method>> methodsByName = new HashMap<>();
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
        // A description finds its names with a regular expression each time that it is asked.
        String name = node.isTest() ? node.getMethodName() : null;
        if (name != null) {
            String prefix = node.getClassName() + "#";
            String id = prefix + name;
            String method = prefix + withoutParameters(name);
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
        String id = idsByIdentity.getOrDefault(test, idsByName.get(test));
        return id != null ? id : test.getClassName() + "#" + test.getMethodName();
    }

    private static String withoutParameters(String name) {
        int end = 0;
        while (end < name.length() && "[( ".indexOf(name.charAt(end)) < 0) {
            end++;
        }
        return name.substring(0, end);
    }

    private Method methodOf(Class<?> type, String name) {
        Map<String, Method> methods = methodsByName.get(type);
        if (methods == null) {
            methods = new HashMap<>();
            for (Method method : type.getMethods()) {
                // A helper may overload the test's name.
                if (!methods.containsKey(method.getName()) || method.isAnnotationPresent(Test.class)) {
                    methods.put(method.getName(), method);
                }
            }
            methodsByName.put(type, methods);
        }
        return methods.get(withoutParameters(name));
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
        String name = test.getMethodName();
        isOpen = name != null && !name.equals(BROKEN_CLASS);
        hasPassed = true;
        if (isOpen) {
            Class<?> type = test.getTestClass() == null ? current : test.getTestClass();
            TestServer.openTest(idOf(test), type, methodOf(type, name), name, "");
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
                    && (TestServer.wants(idOf(description)) || BROKEN_CLASS.equals(description.getMethodName()));
        }

        @Override
        public String describe() {
            return "the tests to run";
        }
    }
}
