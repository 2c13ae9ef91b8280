package whymark;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Talking with the grader. Requests are files of records, and replies are records in frames on
 * standard error. Like the rest of this package it keeps to Java 8 and avoids lambdas, which are
 * slow to start.
 */
final class Channel {
    /** With its header, a frame fits the smallest write that every system delivers whole. */
    private static final int FRAME_BYTES = 480;

    static final FileOutputStream ERROR = new FileOutputStream(FileDescriptor.err);
    private static final FileInputStream INPUT = new FileInputStream(FileDescriptor.in);
    private static String token = System.getenv("WHYMARK_CHANNEL");

    private Channel() {}

    /** Waits until the grader begins a turn. False means that it has gone. */
    static boolean awaitTurn() throws IOException {
        byte[] line = new byte[64];
        int length = INPUT.read(line);
        if (length > 0) {
            token = new String(line, 0, length, StandardCharsets.UTF_8).trim();
        }
        return length > 0;
    }

    static synchronized void endTurn() {
        frame(new byte[0], 0, 0);
    }

    /** Sends one record. A field is a byte array, or anything else as text. */
    static synchronized void send(Object... fields) {
        ByteArrayOutputStream record = new ByteArrayOutputStream();
        for (Object field : fields) {
            byte[] bytes = field instanceof byte[] ? (byte[]) field : bytes(String.valueOf(field));
            byte[] length = bytes(bytes.length + ":");
            record.write(length, 0, length.length);
            record.write(bytes, 0, bytes.length);
        }
        record.write('\n');
        byte[] whole = record.toByteArray();
        for (int start = 0; start < whole.length; start += FRAME_BYTES) {
            frame(whole, start, Math.min(FRAME_BYTES, whole.length - start));
        }
    }

    private static void frame(byte[] bytes, int start, int length) {
        byte[] header = bytes("\u0001" + token + Integer.toHexString(0x10000 | length).substring(1));
        byte[] frame = Arrays.copyOf(header, header.length + length);
        System.arraycopy(bytes, start, frame, header.length, length);
        try {
            ERROR.write(frame);
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
    }

    /** The records of a file, each a list of fields. */
    static List<List<byte[]>> read(File file) throws IOException {
        byte[] all;
        try (RandomAccessFile opened = new RandomAccessFile(file, "r")) {
            all = new byte[(int) opened.length()];
            opened.readFully(all);
        }
        List<List<byte[]>> records = new ArrayList<>();
        List<byte[]> fields = new ArrayList<>();
        int length = 0;
        for (int at = 0; at < all.length; at++) {
            if (all[at] == '\n') {
                records.add(fields);
                fields = new ArrayList<>();
            } else if (all[at] == ':') {
                fields.add(Arrays.copyOfRange(all, at + 1, at + 1 + length));
                at += length;
                length = 0;
            } else {
                length = length * 10 + all[at] - '0';
            }
        }
        return records;
    }

    static String text(List<byte[]> record, int index) {
        return new String(record.get(index), StandardCharsets.UTF_8);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8);
    }
}
