package whymark_metamutant;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.util.BitSet;
import java.util.List;

/** Runs versions of a program one after another, as {@code languages/metamutant.rs} says. */
public final class WhymarkMetamutant {
    private static final Error STOP = new Error();
    private static final BitSet LINES = new BitSet();
    private static final StringBuilder WAITS = new StringBuilder();
    private static final ByteArrayOutputStream OUTPUT = new ByteArrayOutputStream();
    private static long steps;
    private static long maxSteps;
    private static int maxBytes;
    /** Set once the version has ended, since it may catch {@code STOP}. */
    private static String end;

    private WhymarkMetamutant() {}

    public static void step(int mark) {
        LINES.set(mark);
        if (end == null && (++steps > maxSteps || OUTPUT.size() > maxBytes)) {
            end = "limit";
        }
        if (end != null) {
            throw STOP;
        }
    }

    public static void exit(int code) {
        end = String.valueOf(code);
        throw STOP;
    }

    /** Gives a line at a time, and notes what had been printed by then. */
    private static final class Keyboard extends ByteArrayInputStream {
        Keyboard(byte[] text) {
            super(text);
        }

        @Override
        public synchronized int read(byte[] buffer, int start, int length) {
            WAITS.append(OUTPUT.size()).append(' ').append(pos).append(' ');
            int line = 1;
            while (pos + line < count && buf[pos + line - 1] != '\n') {
                line++;
            }
            return super.read(buffer, start, Math.min(length, line));
        }

        @Override
        public synchronized int available() {
            return 0;
        }
    }

    private static String run(String version, String[] args) throws ReflectiveOperationException {
        Class<?> program = Class.forName("whymark_version_" + version + ".@MAIN@");
        Method main = program.getMethod("main", String[].class);
        main.trySetAccessible();
        try {
            main.invoke(null, (Object) args.clone());
            return "0";
        } catch (InvocationTargetException thrown) {
            return "crash";
        }
    }

    private static void send(PrintStream out, byte[] field) {
        out.print(field.length);
        out.print(':');
        out.write(field, 0, field.length);
    }

    private static void send(PrintStream out, String field) {
        send(out, field.getBytes(StandardCharsets.UTF_8));
    }

    public static void main(String[] args) throws IOException {
        List<String> request = Files.readAllLines(Paths.get("whymark-request"));
        byte[] input = Files.readAllBytes(Paths.get("whymark-input"));
        maxSteps = Long.parseLong(request.get(0));
        maxBytes = Integer.parseInt(request.get(1));
        InputStream in = System.in;
        PrintStream out = System.out;
        for (String version : request.get(3).split(" ")) {
            steps = 0;
            end = null;
            LINES.clear();
            WAITS.setLength(0);
            OUTPUT.reset();
            System.setIn(request.get(2).equals("1") ? new Keyboard(input) : new ByteArrayInputStream(input));
            System.setOut(new PrintStream(OUTPUT, true, "UTF-8"));
            String result;
            try {
                result = run(version, args);
            } catch (ReflectiveOperationException | Error thrown) {
                result = "crash";
            }
            send(out, version);
            send(out, end == null ? result : end);
            send(out, String.valueOf(steps));
            send(out, "limit".equals(end) ? new byte[0] : OUTPUT.toByteArray());
            send(out, WAITS.toString());
            send(out, version.equals("0") ? LINES.toString().replaceAll("[^0-9]", " ") : "");
            for (String name : request.subList(4, request.size())) {
                Path file = Paths.get(name);
                if (Files.isRegularFile(file)) {
                    send(out, name);
                    send(out, Files.readAllBytes(file));
                    Files.delete(file);
                }
            }
            out.print('\n');
            out.flush();
        }
        System.setIn(in);
        System.setOut(out);
    }
}
