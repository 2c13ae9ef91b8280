package whymark;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;

/**
 * Standard input as a terminal gives it: one line for each read that finds nothing left, so that a new
 * {@code Scanner} for each question works. Each such wait is reported, with what has been printed by then.
 */
final class TypedInput extends InputStream {
    private final byte[] input;
    private int position;
    /** The end of the last line that was typed. */
    private int typed;
    private boolean hasEnded;
    private boolean isClosed;

    TypedInput(File file) throws IOException {
        input = Files.readAllBytes(file.toPath());
    }

    @Override
    public int read() throws IOException {
        byte[] single = new byte[1];
        return read(single, 0, 1) < 0 ? -1 : single[0] & 0xFF;
    }

    @Override
    public synchronized int read(byte[] bytes, int start, int length) throws IOException {
        if (isClosed) {
            throw new IOException("Stream closed");
        }
        if (length == 0) {
            return 0;
        }
        if (position == typed && !hasEnded) {
            typeLine();
        }
        int count = Math.min(length, typed - position);
        System.arraycopy(input, position, bytes, start, count);
        position += count;
        return hasEnded ? -1 : count;
    }

    private void typeLine() throws IOException {
        int before = typed;
        hasEnded = typed == input.length;
        while (typed < input.length && (typed == before || input[typed - 1] != '\n')) {
            typed++;
        }
        Output.flushAll();
        Channel.send("waited", Output.OUT.written, Output.ERR.written, before, typed);
    }

    @Override
    public synchronized int available() {
        return typed - position;
    }

    @Override
    public void close() {
        isClosed = true;
    }
}
