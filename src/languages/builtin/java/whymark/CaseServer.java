package whymark;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs a student's classes, one case after another, each with a fresh class loader.
 *
 * <p>The arguments are the folder of the program, the folder of requests, and {@code once} if the
 * JVM is to run a single case with its real streams. It only reports what happened: it knows no
 * answers and judges nothing.
 */
public final class CaseServer {
    private static final int MAX_THREADS = 256;
    private static final boolean IS_WINDOWS = File.separatorChar == '\\';

    /** Holds the student's threads alone, so that {@code Thread.activeCount} is as under {@code java}. */
    static final ThreadGroup STUDENTS = new ThreadGroup(Thread.currentThread().getThreadGroup().getParent(), "main");

    private CaseServer() {}

    public static void main(String[] arguments) throws IOException {
        File program = new File(arguments[0]);
        File inputFolder = new File(arguments[1]);
        CrashReporter.install();
        File request = new File(inputFolder, "request");
        File input = new File(inputFolder, "input");
        if (arguments.length > 2) {
            Channel.open();
            Channel.send("ready");
            // The sandbox must see the JVM's own threads before the student can start any.
            while (!new File(inputFolder, "started").exists()) {
                LockSupport.parkNanos(200_000);
            }
            Loader.read(program);
            Case only = new Case(Channel.read(request), ClassLoader.getSystemClassLoader());
            only.execute();
            System.out.flush();
            System.exit(CrashReporter.hasCrashed() ? 1 : 0);
        }
        Channel.awaitTurn();
        Channel.send("ready");
        Channel.endTurn();
        while (Channel.awaitTurn()) {
            Loader.read(program);
            execute(new Case(Channel.read(request), new Loader()), input);
            Output.flushAll();
            boolean reusable = studentsThreads().isEmpty() && !CrashReporter.hadVmError();
            Channel.send("finished", reusable && (!IS_WINDOWS || OpenFiles.closeAll()));
            Channel.endTurn();
        }
    }

    private static void execute(Case next, File input) throws IOException {
        try (InputStream stream = next.isTyped ? new TypedInput(input) : open(input)) {
            System.setIn(stream);
            Output.replaceStreams(next.maxOutput);
            next.execute();
        }
    }

    private static InputStream open(File input) throws IOException {
        return input.length() == 0
                ? new ByteArrayInputStream(new byte[0])
                : new BufferedInputStream(new FileInputStream(input));
    }

    static List<Thread> studentsThreads() {
        Thread[] threads = new Thread[MAX_THREADS];
        return Arrays.asList(threads).subList(0, STUDENTS.enumerate(threads));
    }
}
