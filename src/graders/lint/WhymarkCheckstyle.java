import java.io.BufferedReader;
import java.io.File;
import java.io.InputStreamReader;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.Permission;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Calls Checkstyle's own main method for one submission after another, as `languages/build/call_server.rs`
 * says. Its arguments are the rest of Checkstyle's command. Where the JDK cannot intercept an exit, it
 * fails to start, and Checkstyle is run for each submission.
 */
@SuppressWarnings("removal")
final class WhymarkCheckstyle {
    private WhymarkCheckstyle() {}

    private static final class Exit extends SecurityException {
        private static final long serialVersionUID = 1;
        final int code;

        Exit(int code) {
            this.code = code;
        }
    }

    public static void main(String[] command) throws Exception {
        List<String> words = new ArrayList<>(Arrays.asList(command));
        String requests = words.remove(words.size() - 1);
        List<URL> jars = new ArrayList<>();
        if (words.get(0).equals("-classpath")) {
            for (String jar : words.get(1).split(File.pathSeparator)) {
                jars.add(new File(jar).toURI().toURL());
            }
            words.subList(0, 2).clear();
        }
        ClassLoader loader = new URLClassLoader(jars.toArray(new URL[0]), ClassLoader.getSystemClassLoader());
        Thread.currentThread().setContextClassLoader(loader);
        Method main = loader.loadClass(words.remove(0)).getMethod("main", String[].class);
        System.setSecurityManager(new SecurityManager() {
            @Override
            public void checkPermission(Permission permission) {}

            @Override
            public void checkExit(int code) {
                throw new Exit(code);
            }
        });
        BufferedReader turns = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        endTurn(turns.readLine(), "ready");
        for (String token = turns.readLine(); token != null; token = turns.readLine()) {
            byte[] files = Files.readAllBytes(Paths.get(requests + "arguments"));
            List<String> all = new ArrayList<>(words);
            all.addAll(Arrays.asList(new String(files, StandardCharsets.UTF_8).split("\0")));
            endTurn(token, "ended", call(main, all), "0", "0");
        }
    }

    /** Gives the exit code, or a word that has the submission checked by a JVM of its own. */
    private static String call(Method main, List<String> arguments) throws IllegalAccessException {
        try {
            main.invoke(null, (Object) arguments.toArray(new String[0]));
            return "0";
        } catch (InvocationTargetException thrown) {
            int code = thrown.getCause() instanceof Exit ? ((Exit) thrown.getCause()).code : -1;
            return code < 0 ? "failed" : Integer.toString(code & 0xFF);
        }
    }

    private static void endTurn(String token, String... fields) {
        StringBuilder record = new StringBuilder();
        for (String field : fields) {
            record.append(field.length()).append(':').append(field);
        }
        System.out.flush();
        System.err.print(String.format("\1%s%04x%s\n\1%s0000", token, record.length() + 1, record, token));
        System.err.flush();
    }
}
