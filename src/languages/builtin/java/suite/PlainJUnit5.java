package whymark;

import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs classes as the console launcher does, and only writes down the verdicts, for languages/suite/plain.rs. */
final class PlainJUnit5 implements TestExecutionListener {
    private final PrintStream results;

    private PlainJUnit5(PrintStream results) {
        this.results = results;
    }

    /** The arguments are the file for the verdicts, and the classes. */
    public static void main(String[] arguments) throws IOException {
        LauncherDiscoveryRequestBuilder request = LauncherDiscoveryRequestBuilder.request();
        for (int index = 1; index < arguments.length; index++) {
            request.selectors(DiscoverySelectors.selectClass(arguments[index]));
        }
        PrintStream results = new PrintStream(new FileOutputStream(arguments[0], true), true, "UTF-8");
        LauncherFactory.create().execute(request.build(), new PlainJUnit5(results));
    }

    @Override
    public void executionFinished(TestIdentifier test, TestExecutionResult result) {
        if (test.isTest()) {
            TestExecutionResult.Status status = result.getStatus();
            boolean hasFailed = status == TestExecutionResult.Status.FAILED;
            String outcome = status == TestExecutionResult.Status.SUCCESSFUL ? "passed" : hasFailed ? "failed" : "skipped";
            results.println(outcome + "\t" + test.getUniqueId());
        }
    }
}
