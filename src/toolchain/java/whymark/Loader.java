package whymark;

import java.io.File;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Defines the student's classes anew, so that no static field lives on from one case to the next. */
final class Loader extends URLClassLoader {
    private static final Map<String, byte[]> CLASSES = new HashMap<>();
    private static URL[] places;

    Loader() {
        super(places, ClassLoader.getSystemClassLoader().getParent());
    }

    /** Reads the bundle once: a record of the folders and jars to search, then one for each class. */
    static void read(File program) throws IOException {
        if (places != null) {
            return;
        }
        List<List<byte[]>> records = Channel.read(new File(program, "classes"));
        places = new URL[records.get(0).size()];
        for (int index = 0; index < places.length; index++) {
            places[index] = new File(program, Channel.text(records.get(0), index)).toURI().toURL();
        }
        for (List<byte[]> record : records.subList(1, records.size())) {
            CLASSES.put(Channel.text(record, 0), record.get(1));
        }
    }

    static boolean isStudents(String name) {
        return CLASSES.containsKey(name);
    }

    /** Asking the parents first would cost an exception for each of the student's classes. */
    @Override
    protected synchronized Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        byte[] bytes = CLASSES.get(name);
        if (bytes == null) {
            return super.loadClass(name, resolve);
        }
        Class<?> loaded = findLoadedClass(name);
        return loaded != null ? loaded : defineClass(name, bytes, 0, bytes.length);
    }
}
