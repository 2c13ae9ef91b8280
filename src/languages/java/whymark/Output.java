package whymark;

import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Stands in for standard output or standard error in a JVM that serves many cases. Closing it
 * lasts for one case, and it stops a flood inside the very call that causes it.
 */
final class Output extends OutputStream {
    private static final int BUFFER_BYTES = 1 << 14;
    private static final Output OUT = new Output(new FileOutputStream(FileDescriptor.out));
    private static final Output ERR = new Output(Channel.ERROR);
    private static long room;

    private final OutputStream real;
    private final ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    private PrintStream printer;

    private Output(OutputStream real) {
        this.real = real;
    }

    static void replaceStreams(long mostBytes) throws IOException {
        room = mostBytes;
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

    static synchronized void deliver() throws IOException {
        OUT.empty();
        ERR.empty();
    }

    private void empty() throws IOException {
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
            room -= length;
            if (room < 0) {
                deliver();
                Witness.threw("flood", new Error());
                Runtime.getRuntime().halt(1);
            }
            buffer.write(bytes, start, length);
            if (buffer.size() >= BUFFER_BYTES) {
                empty();
            }
        }
    }
}
