package whymark;

import java.io.File;
import java.util.concurrent.locks.LockSupport;

/** Windows cannot delete a file that a case left open, so the next case would find it. */
final class OpenFiles {
    private static final int MAX_WAITS = 100;
    private static final long WAIT_NANOSECONDS = 2_000_000;

    private OpenFiles() {}

    /** A stream that nothing refers to is closed soon after a collection. False if one stays open. */
    static boolean closeAll() {
        for (int waits = 0; isOpen(new File(".")) || isOpen(new File(System.getenv("TEMP"))); waits++) {
            if (waits == MAX_WAITS) {
                return false;
            } else if (waits == 0) {
                System.gc();
            }
            LockSupport.parkNanos(WAIT_NANOSECONDS);
        }
        return true;
    }

    /** Renaming needs the same right as deleting. */
    private static boolean isOpen(File path) {
        File[] children = path.listFiles();
        if (children == null) {
            return !path.renameTo(path);
        }
        for (File child : children) {
            if (isOpen(child)) {
                return true;
            }
        }
        return false;
    }
}
