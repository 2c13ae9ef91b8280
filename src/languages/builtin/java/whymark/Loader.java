package whymark;

import java.io.File;
import java.io.IOException;
import java.net.MalformedURLException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines the student's classes anew, so that no static field lives on from one case to the next. */
final class Loader extends ClassLoader {
    private static final ClassLoader JDK = ClassLoader.getSystemClassLoader().getParent();
    private static final Map<String, byte[]> OWN_CLASSES = new HashMap<>();
    /** Every case asks for the same ones, and asking the JDK's loaders is slow. */
    private static final Map<String, Class<?>> JDK_CLASSES = new HashMap<>();
    /** Finds the submitted data files. */
    private static URLClassLoader resources;
    private static List<byte[]> instructorsClasses;

    Loader() {
        super(JDK);
    }

    /**
     * Reads the bundle once: a record of the folders and jars to search, one of the instructor's
     * classes, then one for each class.
     */
    static void read(File program) throws IOException {
        if (resources != null) {
            return;
        }
        List<List<byte[]>> records = Channel.read(new File(program, "classes"));
        URL[] places = new URL[records.get(0).size()];
        for (int index = 0; index < places.length; index++) {
            places[index] = new File(program, Channel.text(records.get(0), index)).toURI().toURL();
        }
        resources = new URLClassLoader(places, null);
        instructorsClasses = records.get(1);
        for (List<byte[]> record : records.subList(2, records.size())) {
            OWN_CLASSES.put(Channel.text(record, 0), record.get(1));
        }
        FixedHashes.install();
    }

    /** A driver's {@code assert} must be checked. The student's are off, as with {@code java}. */
    static void enableInstructorsAssertions(ClassLoader loader) {
        for (int index = 0; index < instructorsClasses.size(); index++) {
            loader.setClassAssertionStatus(Channel.text(instructorsClasses, index), true);
        }
    }

    static boolean isInstructors(String name) {
        for (int index = 0; index < instructorsClasses.size(); index++) {
            if (Channel.text(instructorsClasses, index).equals(name)) {
                return true;
            }
        }
        return false;
    }

    static boolean isStudents(String name) {
        return OWN_CLASSES.containsKey(name);
    }

    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = OWN_CLASSES.get(name);
        Class<?> found = bytes == null ? JDK_CLASSES.get(name) : findLoadedClass(name);
        if (found == null) {
            found = bytes == null ? super.loadClass(name, resolve) : defineClass(name, bytes, 0, bytes.length);
            if (found.getClassLoader() != this) {
                JDK_CLASSES.put(name, found);
            }
        }
        return found;
    }

    /** A case's files are resources too, as they are to `java` when they lie beside the class. */
    @Override
    protected URL findResource(String name) {
        File given = new File(new File(name).getName());
        try {
            return given.isFile() ? given.toURI().toURL() : resources.findResource(name);
        } catch (MalformedURLException unnameable) {
            return null;
        }
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
        return resources.findResources(name);
    }
}
