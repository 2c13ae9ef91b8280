package whymark;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.StringWriter;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticListener;
import javax.tools.FileObject;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;
import javax.tools.SimpleJavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;

/**
 * A warm compiler that is handed one student's sources at a time. Sources and classes stay in
 * memory, each request gets a compiler task of its own, and no student's code is ever run here.
 *
 * <p>A request is a record of the submission's jars, one of the instructor's, then a record of path and text for each source.
 */
public final class CompileServer {
    private static final List<String> OPTIONS = Arrays.asList(
            "-proc:none", "-implicit:none", "-g", "-nowarn", "-Xlint:none", "-Xmaxerrs", "2000",
            // Plain StringBuilder calls start much faster than the default.
            "-XDstringConcat=inline");

    private CompileServer() {}

    public static void main(String[] arguments) throws IOException, URISyntaxException {
        JavaCompiler compiler = ToolProvider.getSystemJavaCompiler();
        Map<List<File>, JavaFileManager> byLibrary = new HashMap<>();
        byLibrary.put(new ArrayList<File>(), JdkFileManager.cacheListings(open(compiler, new ArrayList<File>())));
        Channel.awaitTurn();
        Channel.send("ready");
        Channel.endTurn();
        while (Channel.awaitTurn()) {
            List<List<byte[]>> records = Channel.read(new File(arguments[1], "request"));
            List<File> jars = files(records.get(0));
            List<File> library = files(records.get(1));
            if (!byLibrary.containsKey(library)) {
                byLibrary.put(library, JdkFileManager.cacheListings(open(compiler, library)));
            }
            List<Source> sources = new ArrayList<>();
            for (List<byte[]> record : records.subList(2, records.size())) {
                sources.add(new Source(Channel.text(record, 0), Channel.text(record, 1)));
            }
            // A file manager remembers the jars that it has opened, so those get one of their own.
            try (StandardJavaFileManager own = jars.isEmpty() ? null : open(compiler, jars)) {
                Results results = new Results(own == null ? byLibrary.get(library) : own);
                Channel.send("finished", compiler.getTask(new StringWriter(), results, results, OPTIONS, null, sources).call());
            } catch (RuntimeException | StackOverflowError | OutOfMemoryError failure) {
                Channel.send("gave-up");
            }
            Channel.endTurn();
        }
    }

    private static List<File> files(List<byte[]> record) {
        List<File> files = new ArrayList<>();
        for (int index = 0; index < record.size(); index++) {
            files.add(new File(Channel.text(record, index)));
        }
        return files;
    }

    private static StandardJavaFileManager open(JavaCompiler compiler, List<File> jars) throws IOException {
        StandardJavaFileManager files = compiler.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);
        files.setLocation(StandardLocation.CLASS_PATH, jars);
        files.setLocation(StandardLocation.SOURCE_PATH, new ArrayList<File>());
        // Otherwise a jar could bring a compiler plug-in, which starts whatever -proc says.
        files.setLocation(StandardLocation.ANNOTATION_PROCESSOR_PATH, new ArrayList<File>());
        return files;
    }

    private static final class Source extends SimpleJavaFileObject {
        final String path;
        private final String text;

        Source(String path, String text) throws URISyntaxException {
            super(new URI("source", null, "/" + path, null), Kind.SOURCE);
            this.path = path;
            this.text = text;
        }

        @Override
        public CharSequence getCharContent(boolean ignoreEncodingErrors) {
            return text;
        }

        /** A public class may live in a file with a download's name, such as "Name (1).java". */
        @Override
        public boolean isNameCompatible(String simpleName, Kind wanted) {
            return !simpleName.endsWith("-info");
        }
    }

    /** Sends each class and each error to the grader as it comes. */
    private static final class Results extends ForwardingJavaFileManager<JavaFileManager>
            implements DiagnosticListener<JavaFileObject> {
        Results(JavaFileManager files) {
            super(files);
        }

        @Override
        public JavaFileObject getJavaFileForOutput(
                Location location, final String name, JavaFileObject.Kind kind, final FileObject source) {
            return new SimpleJavaFileObject(URI.create("class:/compiled.class"), kind) {
                @Override
                public OutputStream openOutputStream() {
                    return new ByteArrayOutputStream() {
                        @Override
                        public void close() {
                            Channel.send("class", name, toByteArray(), pathOf(source));
                        }
                    };
                }
            };
        }

        @Override
        public void report(Diagnostic<? extends JavaFileObject> found) {
            if (found.getKind() == Diagnostic.Kind.ERROR) {
                Channel.send("error", pathOf(found.getSource()), found.getLineNumber(),
                        found.getColumnNumber(), found.getMessage(Locale.ROOT), found.getPosition(),
                        found.getStartPosition(), found.getEndPosition(), found.getCode());
            }
        }

        private static String pathOf(FileObject file) {
            return file instanceof Source ? ((Source) file).path : "";
        }
    }
}
