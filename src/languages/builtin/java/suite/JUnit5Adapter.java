package whymark;

import java.lang.reflect.Method;
import java.util.List;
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
            for (String id : TestServer.ids) {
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
                        return methodOf(type, value.substring(0, value.indexOf('('))) != null;
                    }
                }
            }
        }
        return false;
    }

    private static Method methodOf(Class<?> type, String name) {
        for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
            for (Method method : owner == Object.class ? type.getMethods() : owner.getDeclaredMethods()) {
                if (method.getName().equals(name)) {
                    return method;
                }
            }
        }
        return null;
    }

    @Override
    public void testPlanExecutionStarted(TestPlan started) {
        plan = started;
    }

    @Override
    public void executionStarted(TestIdentifier test) {
        if (!test.isTest()) {
            return;
        }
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
            TestServer.openTest(test.getUniqueId(), type, methodOf(type, name), name + suffix, title);
        } catch (ClassNotFoundException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    @Override
    public void executionSkipped(TestIdentifier node, String reason) {
        TestServer.endScope(node.getUniqueId(), null);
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
