package whymark;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Replaces standard output or standard error in a JVM that serves many cases. Closing it
 * lasts for one case, and it enforces the output limit inside the call that passes it.
 */
final class Output extends OutputStream {
    private static final int BUFFER_BYTES = 1 << 14;
    static final Output OUT = new Output(new FileOutputStream(FileDescriptor.out));
    static final Output ERR = new Output(Channel.ERROR);
    private static long remainingBytes;

    /** The bytes of this case. */
    long written;

    private final OutputStream real;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private PrintStream printer;

    private Output(OutputStream real) {
        this.real = real;
    }

    static void replaceStreams(long maxBytes) throws IOException {
        remainingBytes = maxBytes;
        OUT.written = 0;
        ERR.written = 0;
        System.setOut(OUT.printer());
        System.setErr(ERR.printer());
    }

    private PrintStream printer() throws IOException {
        if (printer == null) {
            printer = new PrintStream(this, false, "UTF-8");
        }
        return printer;
    }

    @Override
    public void close() {
        printer = null;
    }

    static synchronized void flushAll() throws IOException {
        OUT.drain();
        ERR.drain();
    }

    private void drain() throws IOException {
        if (buffer.size() > 0) {
            buffer.writeTo(real);
            buffer.reset();
        }
    }

    @Override
    public void write(int single) throws IOException {
        write(new byte[] {(byte) single}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int start, int length) throws IOException {
        synchronized (Output.class) {
            remainingBytes -= length;
            if (remainingBytes < 0) {
                flushAll();
                CrashReporter.threw("flood", new Error());
                Runtime.getRuntime().halt(1);
            }
            written += length;
            buffer.write(bytes, start, length);
            if (buffer.size() >= BUFFER_BYTES) {
                drain();
            }
        }
    }
}
