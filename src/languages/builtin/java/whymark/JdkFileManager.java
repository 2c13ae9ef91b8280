package whymark;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.lang.model.SourceVersion;
import javax.tools.ForwardingJavaFileManager;
import javax.tools.JavaFileManager;
import javax.tools.JavaFileObject;

/**
 * The JDK's classes and the instructor's jars, each package listed once: listing is a quarter of a
 * small build. It is never given a student's file, so nothing carries over between builds.
 */
final class JdkFileManager extends ForwardingJavaFileManager<JavaFileManager> {
    private final Map<List<Object>, List<JavaFileObject>> listings = new HashMap<>();
    private final Map<JavaFileObject, String> names = new IdentityHashMap<>();

    private JdkFileManager(JavaFileManager jdk) {
        super(jdk);
    }

    /** In Java 8 a listed class file can be read only once, so each build lists them again. */
    static JavaFileManager cacheListings(JavaFileManager jdk) {
        return SourceVersion.latest() == SourceVersion.RELEASE_8 ? jdk : new JdkFileManager(jdk);
    }

    @Override
    public Iterable<JavaFileObject> list(Location location, String name, Set<JavaFileObject.Kind> kinds, boolean deep)
            throws IOException {
        List<Object> key = Arrays.<Object>asList(location, name, new HashSet<>(kinds), deep);
        List<JavaFileObject> files = listings.get(key);
        if (files == null) {
            files = new ArrayList<>();
            for (JavaFileObject file : super.list(location, name, kinds, deep)) {
                files.add(file);
                names.put(file, super.inferBinaryName(location, file));
            }
            // Students choose the names that are not found, so those are unbounded and not cached.
            if (!files.isEmpty()) {
                listings.put(key, files);
            }
        }
        return files;
    }

    @Override
    public String inferBinaryName(Location location, JavaFileObject file) {
        String name = names.get(file);
        return name != null ? name : super.inferBinaryName(location, file);
    }
}
