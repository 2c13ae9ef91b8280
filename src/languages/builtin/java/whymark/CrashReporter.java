package whymark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

/**
 * Reports where the student's code was when it threw, called {@code System.exit} or ran out of time.
 * As a thread, it is the shutdown hook that handles the last two.
 */
final class CrashReporter extends Thread implements Thread.UncaughtExceptionHandler {
    private static final int MAX_FRAMES = 200;
    private static final int MAX_MESSAGE_CHARACTERS = 2000;
    private static final int MAX_SAMPLES = 20;
    private static final long SAMPLING_NANOSECONDS = 30_000_000;

    /** Freed when memory runs out, so that this can still be reported. */
    private static byte[] reserve = new byte[1 << 18];
    private static volatile boolean crashed;
    private static volatile boolean hadVmError;

    /** Named, so that the student's first thread is Thread-0. */
    private CrashReporter() {
        super("whymark");
    }

    static void install() {
        CrashReporter reporter = new CrashReporter();
        Runtime.getRuntime().addShutdownHook(reporter);
        Thread.setDefaultUncaughtExceptionHandler(reporter);
    }

    static boolean hasCrashed() {
        return crashed;
    }

    /** Whether stack or memory ran out, which can leave the JDK's own classes half initialised. */
    static boolean hadVmError() {
        return hadVmError;
    }

    static void threw(String kind, Throwable thrown) {
        if (thrown instanceof OutOfMemoryError && reserve != null) {
            reserve = null;
        }
        Throwable cause = thrown instanceof ExceptionInInitializerError && thrown.getCause() != null
                ? thrown.getCause()
                : thrown;
        crashed |= !kind.equals("thread-threw");
        hadVmError |= cause instanceof VirtualMachineError;
        String message;
        try {
            message = cause.getMessage() == null ? "" : cause.getMessage();
        } catch (RuntimeException | Error byStudent) {
            message = "";
        }
        message = message.substring(0, Math.min(message.length(), MAX_MESSAGE_CHARACTERS));
        report(kind, cause.getClass().getName(), message, ownFrames(cause.getStackTrace()));
    }

    @Override
    public void uncaughtException(Thread thread, Throwable thrown) {
        threw("thread-threw", thrown);
        System.err.print("Exception in thread \"" + thread.getName() + "\" ");
        thrown.printStackTrace();
    }

    @Override
    public void run() {
        Thread busiest = null;
        for (Map.Entry<Thread, StackTraceElement[]> entry : Thread.getAllStackTraces().entrySet()) {
            List<StackTraceElement> frames = ownFrames(entry.getValue());
            if (isExiting(entry.getValue())) {
                flushOutput();
                if (!frames.isEmpty()) {
                    report("exit", "", "", frames);
                }
                return;
            }
            if (!frames.isEmpty() && (busiest == null || entry.getKey().getState() == State.RUNNABLE)) {
                busiest = entry.getKey();
            }
        }
        report("stopped", "", "", busiest == null ? new ArrayList<StackTraceElement>() : sampleLoop(busiest));
        Channel.endTurn();
    }

    private static void flushOutput() {
        try {
            Output.flushAll();
        } catch (IOException closed) {
            return;
        }
    }

    private static boolean isExiting(StackTraceElement[] frames) {
        for (StackTraceElement frame : frames) {
            if (frame.getClassName().equals("java.lang.Runtime") && frame.getMethodName().equals("exit")) {
                return true;
            }
        }
        return false;
    }

    /** The frames that several samples have in common, which end in the method that holds the loop. */
    private static List<StackTraceElement> sampleLoop(Thread thread) {
        List<StackTraceElement> common = ownFrames(thread.getStackTrace());
        long start = System.nanoTime();
        for (int sample = 1; sample < MAX_SAMPLES && System.nanoTime() - start < SAMPLING_NANOSECONDS; sample++) {
            LockSupport.parkNanos(500_000);
            List<StackTraceElement> other = ownFrames(thread.getStackTrace());
            int mine = common.size() - 1;
            int theirs = other.size() - 1;
            while (mine > 0 && theirs > 0 && common.get(mine).equals(other.get(theirs))) {
                mine--;
                theirs--;
            }
            if (common.isEmpty()) {
                common = other;
            } else if (theirs >= 0) {
                boolean earlier = other.get(theirs).getLineNumber() < common.get(mine).getLineNumber();
                common = earlier ? other.subList(theirs, other.size()) : common.subList(mine, common.size());
            }
        }
        return common;
    }

    private static List<StackTraceElement> ownFrames(StackTraceElement[] frames) {
        List<StackTraceElement> own = new ArrayList<>();
        for (StackTraceElement frame : frames) {
            if (Loader.isStudents(frame.getClassName()) && frame.getLineNumber() > 0) {
                own.add(frame);
            }
        }
        return own;
    }

    /** A frame's file is given as its class, which the grader knows the source of. */
    private static void report(String kind, String type, String message, List<StackTraceElement> frames) {
        List<Object> fields = new ArrayList<>(Arrays.<Object>asList(kind, type, message));
        for (StackTraceElement frame : frames.subList(0, Math.min(frames.size(), MAX_FRAMES))) {
            fields.add(frame.getClassName());
            fields.add(frame.getLineNumber());
            fields.add(frame.getMethodName());
        }
        Channel.send(fields.toArray());
    }
}
