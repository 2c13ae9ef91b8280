package whymark;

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
 * The protocol between a JVM and the grader. Requests are files of records, and replies are records in frames on
 * standard error. Like the rest of this package it keeps to Java 8 and stays low-level, because a
 * JVM lives too briefly for it to be compiled.
 */
final class Channel {
    /** With its header, a frame fits the smallest write that every system delivers whole. */
    private static final int FRAME_BYTES = 480;

    static final FileOutputStream ERROR = new FileOutputStream(FileDescriptor.err);
    private static final FileInputStream INPUT = new FileInputStream(FileDescriptor.in);
    private static final int LENGTH_DIGITS = 4;
    private static final byte[] HEX = bytes("0123456789abcdef");

    /** The frame being filled: a byte 1, the token, remainingBytes for the length, then the contents. */
    private static final byte[] FRAME = new byte[64 + FRAME_BYTES];
    private static int headerLength;
    private static int filled;

    private Channel() {}

    /** For a JVM that serves one request, and so is given its token in the environment. */
    static void open() {
        byte[] token = bytes(System.getenv("WHYMARK_CHANNEL"));
        useToken(token, token.length);
    }

    /** Waits until the grader begins a turn. False means that it has exited. */
    static boolean awaitTurn() throws IOException {
        byte[] line = new byte[32];
        int length = INPUT.read(line);
        if (length > 0) {
            useToken(line, length - 1);
        }
        return length > 0;
    }

    private static synchronized void useToken(byte[] token, int length) {
        FRAME[0] = 1;
        System.arraycopy(token, 0, FRAME, 1, length);
        headerLength = 1 + length + LENGTH_DIGITS;
    }

    static synchronized void endTurn() {
        sendFrame();
    }

    /** Sends one record. A field is a byte array, or anything else as text. */
    static synchronized void send(Object... fields) {
        for (Object field : fields) {
            byte[] bytes = field instanceof byte[] ? (byte[]) field : bytes(String.valueOf(field));
            addNumber(bytes.length);
            add(':');
            for (int start = 0; start < bytes.length;) {
                int length = Math.min(FRAME_BYTES - filled, bytes.length - start);
                System.arraycopy(bytes, start, FRAME, headerLength + filled, length);
                start += length;
                filled += length;
                if (filled == FRAME_BYTES) {
                    sendFrame();
                }
            }
        }
        add('\n');
        if (filled > 0) {
            sendFrame();
        }
    }

    private static void addNumber(int number) {
        if (number >= 10) {
            addNumber(number / 10);
        }
        add('0' + number % 10);
    }

    private static void add(int single) {
        FRAME[headerLength + filled++] = (byte) single;
        if (filled == FRAME_BYTES) {
            sendFrame();
        }
    }

    private static void sendFrame() {
        for (int digit = 0; digit < LENGTH_DIGITS; digit++) {
            FRAME[headerLength - 1 - digit] = HEX[filled >> 4 * digit & 0xF];
        }
        try {
            ERROR.write(FRAME, 0, headerLength + filled);
        } catch (IOException closed) {
            Runtime.getRuntime().halt(1);
        }
        filled = 0;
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
