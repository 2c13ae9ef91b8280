package whymark;

import java.lang.reflect.Method;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.engine.JupiterTestEngine;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherConfig;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs the tests of JUnit 5 and later. An id is JUnit's unique id. */
final class JUnit5Adapter implements TestExecutionListener, TestServer.Adapter {
    private static final String ENGINE = "[engine:junit-jupiter]";

    private TestPlan plan;

    @Override
    public void run(List<Class<?>> classes) {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        if (TestServer.ids == null) {
            for (Class<?> type : classes) {
                request.selectors(DiscoverySelectors.selectClass(type));
            }
        } else {
            for (String id : withWholeMethods()) {
                if (id.startsWith(ENGINE) && isCompiled(id, classes)) {
                    request.selectors(DiscoverySelectors.selectUniqueId(id));
                }
            }
        }
        request.configurationParameter("junit.jupiter.execution.parallel.enabled", "false");
        LauncherConfig config = LauncherConfig.builder()
                .enableTestEngineAutoRegistration(false)
                .enableTestExecutionListenerAutoRegistration(false)
                .addTestEngines(new JupiterTestEngine())
                .build();
        LauncherFactory.create(config).execute(request.build(), this);
    }

    /** A method of which every test is wanted is run whole, since the submission may give it more tests. */
    private static Set<String> withWholeMethods() {
        if (TestServer.others == null) {
            return TestServer.ids;
        }
        Set<String> partial = new HashSet<>();
        for (String id : TestServer.others) {
            partial.add(methodId(id));
        }
        Set<String> selected = new LinkedHashSet<>();
        for (String id : TestServer.ids) {
            selected.add(partial.contains(methodId(id)) ? id : methodId(id));
        }
        return selected;
    }

    private static String methodId(String id) {
        return id.contains(")]") ? id.substring(0, id.indexOf(")]") + 2) : id;
    }

    /** JUnit refuses the whole request if one id names a class or a method that was left out. */
    private static boolean isCompiled(String id, List<Class<?>> classes) {
        String className = "";
        for (String segment : id.substring(1, id.length() - 1).split("\\]/\\[")) {
            String value = segment.substring(segment.indexOf(':') + 1);
            if (segment.startsWith("class:") || segment.startsWith("class-template:")) {
                className = value;
            } else if (segment.startsWith("nested-class")) {
                className += "$" + value;
            } else if (value.contains("(")) {
                for (Class<?> type : classes) {
                    if (type.getName().equals(className)) {
                        return methodOf(type, value.substring(0, value.indexOf('(')), null) != null;
                    }
                }
            }
        }
        return false;
    }

    /** {@code parameters} are the names of their types, or null for any. */
    private static Method methodOf(Class<?> type, String name, String parameters) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner == Object.class ? type.getMethods() : owner.getDeclaredMethods()) {
                if (method.getName().equals(name) && (parameters == null || parameters.equals(parametersOf(method)))) {
                    return method;
                }
            }
        }
        return null;
    }

    private static String parametersOf(Method method) {
        StringJoiner names = new StringJoiner(", ");
        for (Class<?> type : method.getParameterTypes()) {
            names.add(type.getName());
        }
        return names.toString();
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (test.isTest()) {
            open(test);
        }
    }

    private void open(TestIdentifier test) {
        // The outermost node with a method is the test's own, and those within it are numbered.
        MethodSource source = null;
        String suffix = "";
        for (TestIdentifier node = test; node != null; node = plan.getParent(node).orElse(null)) {
            TestSource own = node.getSource().orElse(null);
            source = own instanceof MethodSource ? (MethodSource) own : source;
            String last = node.getUniqueId().substring(node.getUniqueId().lastIndexOf('['));
            suffix = last.contains(":#") ? "[" + last.substring(last.indexOf('#') + 1) + suffix : suffix;
        }
        try {
            Class<?> type = Class.forName(source.getClassName(), false, getClass().getClassLoader());
            String name = source.getMethodName();
            String title = test.getDisplayName().startsWith(name + "(") ? "" : test.getDisplayName();
            Method method = methodOf(type, name, source.getMethodParameterTypes());
            TestServer.openTest(test.getUniqueId(), type, method, name + suffix, title);
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        if (node.getSource().orElse(null) instanceof MethodSource && TestServer.ids == null) {
            // The listing names each test that is left out.
            open(node);
            Channel.send("skipped");
            TestServer.close();
        } else if (TestServer.ids == null) {
            for (TestIdentifier child : plan.getChildren(node)) {
                executionSkipped(child, reason);
            }
        } else {
            TestServer.endScope(node.getUniqueId(), null);
        }
    }

    @Override
    public void executionFinished(TestIdentifier node, TestExecutionResult result) {
        boolean hasPassed = result.getStatus() == TestExecutionResult.Status.SUCCESSFUL;
        Throwable thrown = result.getStatus() == TestExecutionResult.Status.FAILED
                ? result.getThrowable().orElse(new AssertionError())
                : null;
        if (node.isTest()) {
            if (thrown == null) {
                Channel.send(hasPassed ? "passed" : "skipped");
            } else {
                TestServer.report(thrown);
            }
            TestServer.close();
        } else if (!hasPassed) {
            TestServer.endScope(node.getUniqueId(), thrown);
        }
    }
}
