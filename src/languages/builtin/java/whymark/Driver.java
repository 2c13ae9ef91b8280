package whymark;

import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Runs a student's classes, one case after another, each with a fresh class loader.
 *
 * <p>The arguments are the folder of the program, the folder of requests, and {@code once} if the
 * JVM is to run a single case with its real streams. It only reports what happened: it knows no
 * answers and judges nothing.
 */
public final class Driver {
    private static final int MAX_THREADS = 256;

    private Driver() {}

    public static void main(String[] arguments) throws IOException {
        File program = new File(arguments[0]);
        File post = new File(arguments[1]);
        CrashReporter.install();
        File request = new File(post, "request");
        File input = new File(post, "input");
        if (arguments.length > 2) {
            Channel.open();
            Channel.send("ready");
            Loader.read(program);
            Case only = new Case(Channel.read(request));
            only.execute();
            System.out.flush();
            System.exit(CrashReporter.hasCrashed() ? 1 : 0);
        }
        Channel.awaitTurn();
        Channel.send("ready");
        Channel.endTurn();
        while (Channel.awaitTurn()) {
            Loader.read(program);
            Case next = new Case(Channel.read(request));
            try (InputStream stream = open(input)) {
                System.setIn(stream);
                Output.replaceStreams(next.maxOutput);
                next.execute();
            }
            Output.flushAll();
            boolean reusable = otherThreads().isEmpty() && !CrashReporter.hadVmError();
            Channel.send("finished", reusable);
            Channel.endTurn();
        }
    }

    private static InputStream open(File input) throws IOException {
        return input.length() == 0
                ? new ByteArrayInputStream(new byte[0])
                : new BufferedInputStream(new FileInputStream(input));
    }

    /** The threads of this thread's group, which are the student's, apart from this one. */
    static List<Thread> otherThreads() {
        Thread[] threads = new Thread[MAX_THREADS];
        int count = Thread.enumerate(threads);
        List<Thread> others = new ArrayList<>();
        for (int index = 0; index < count; index++) {
            if (threads[index] != Thread.currentThread()) {
                others.add(threads[index]);
            }
        }
        return others;
    }
}
