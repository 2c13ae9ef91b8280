package whymark;

import java.lang.reflect.Field;
import java.util.Arrays;

/** Takes the chance out of the order of hashed collections, before any code of the student's runs. */
final class FixedHashes {
    /** More identity hash codes than a JVM uses to start. */
    private static final int FIRST_HASH_CODE = 2048;
    private static final long SALT = 0x9E3779B9L;

    private FixedHashes() {}

    static void install() {
        // The JVM is told to count them up. How many it has used depends on its class-data archive.
        int code = 0;
        for (int tries = 0; tries < FIRST_HASH_CODE && code < FIRST_HASH_CODE; tries++) {
            code = new Object().hashCode();
        }
        // Before Java 11 the salt also says where to look for an item, so it cannot be changed.
        if (Arrays.asList("1.8", "9", "10").contains(System.getProperty("java.specification.version"))) {
            return;
        }
        try {
            fixSalt();
        } catch (ReflectiveOperationException | RuntimeException unknownJdk) {
            return;
        }
    }

    /** {@code Set.of} and {@code Map.of} take their order from the time at which the JVM started. */
    private static void fixSalt() throws ReflectiveOperationException {
        Class<?> type = Class.forName("sun.misc.Unsafe");
        Field instance = type.getDeclaredField("theUnsafe");
        instance.setAccessible(true);
        Object unsafe = instance.get(null);
        Class<?> owner = Class.forName("java.util.ImmutableCollections");
        for (Field field : owner.getDeclaredFields()) {
            String name = field.getName();
            if (name.equals("SALT32L")) {
                put(unsafe, field, "putLong", SALT);
            } else if (name.equals("SALT")) {
                put(unsafe, field, "putInt", (int) SALT);
            } else if (name.equals("REVERSE")) {
                put(unsafe, field, "putBoolean", false);
            }
        }
    }

    private static void put(Object unsafe, Field field, String method, Object value)
            throws ReflectiveOperationException {
        Class<?> type = unsafe.getClass();
        Object base = type.getMethod("staticFieldBase", Field.class).invoke(unsafe, field);
        Object offset = type.getMethod("staticFieldOffset", Field.class).invoke(unsafe, field);
        type.getMethod(method, Object.class, long.class, field.getType()).invoke(unsafe, base, offset, value);
    }
}
