/**
 * Makes one call on a student's code, and writes what came of it as languages/calls.rs says. Names
 * from the JDK are written in full, since a class of the student's may have the same one.
 */
final class WhymarkCalls {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_CHARACTERS = 500_000;

    private static final java.util.ArrayList<Object> OUTER = new java.util.ArrayList<>();
    private static final java.lang.StringBuilder TEXT = new java.lang.StringBuilder();

    private WhymarkCalls() {}

    interface WhymarkValue {
        Object get() throws Throwable;
    }

    interface WhymarkAction {
        void run() throws Throwable;
    }

    public static void main(String[] arguments) throws Throwable {
        String id = arguments[2];
        // CALLS
    }

    static void make(WhymarkAction call) throws Throwable {
        make(() -> {
            call.run();
            return null;
        });
    }

    static void make(WhymarkValue call) throws Throwable {
        Object value;
        try {
            value = call.get();
        } catch (Exception | AssertionError thrown) {
            String names = "raised\n";
            for (Class<?> type = thrown.getClass(); type != null; type = type.getSuperclass()) {
                names += type.getSimpleName() + " ";
            }
            write(names);
            throw thrown;
        }
        String unsupported = append(value);
        write(unsupported == null ? "returned\n" + TEXT : "unsupported\n" + unsupported);
    }

    private static void write(String result) throws java.io.IOException {
        java.nio.file.Files.write(java.nio.file.Paths.get("whymark-result"), result.getBytes("UTF-8"));
    }

    /** Appends the value as a literal. Returns why it has none, or null. */
    private static String append(Object value) {
        if (value instanceof String || value instanceof java.lang.Character) {
            appendQuoted(value.toString(), value instanceof String ? '"' : '\'');
        } else if (value == null || value instanceof Boolean
                || value instanceof java.lang.Number && value.getClass().getClassLoader() == null) {
            TEXT.append(value);
        } else if (value.getClass().isArray()) {
            java.util.ArrayList<Object> items = new java.util.ArrayList<>();
            int length = java.lang.Math.min(java.lang.reflect.Array.getLength(value), MAX_CHARACTERS);
            for (int index = 0; index < length; index++) {
                items.add(java.lang.reflect.Array.get(value, index));
            }
            return appendAll(value, "new " + value.getClass().getSimpleName() + "{", items, "}");
        } else if (value instanceof java.util.Map) {
            java.util.ArrayList<Object> items = new java.util.ArrayList<>();
            ((java.util.Map<?, ?>) value).forEach((key, item) -> java.util.Collections.addAll(items, key, item));
            return appendAll(value, "Map.of(", items, ")");
        } else if (value instanceof java.util.Collection) {
            String opening = value instanceof java.util.Set ? "Set.of(" : "List.of(";
            return appendAll(value, opening, (java.util.Collection<?>) value, ")");
        } else {
            return "an object of the class " + value.getClass().getSimpleName();
        }
        return TEXT.length() > MAX_CHARACTERS ? "a value of over " + MAX_CHARACTERS + " characters" : null;
    }

    private static String appendAll(Object value, String opening, java.util.Collection<?> items, String closing) {
        if (OUTER.stream().anyMatch(outer -> outer == value)) {
            return "a value that contains itself";
        }
        if (OUTER.size() == MAX_DEPTH) {
            return "a value that is nested over " + MAX_DEPTH + " deep";
        }
        OUTER.add(value);
        TEXT.append(opening);
        String separator = "";
        for (Object item : items) {
            TEXT.append(separator);
            separator = ", ";
            String unsupported = append(item);
            if (unsupported != null) {
                return unsupported;
            }
        }
        OUTER.remove(OUTER.size() - 1);
        TEXT.append(closing);
        return TEXT.length() > MAX_CHARACTERS ? "a value of over " + MAX_CHARACTERS + " characters" : null;
    }

    private static void appendQuoted(String text, char quote) {
        TEXT.append(quote);
        for (char c : text.substring(0, java.lang.Math.min(text.length(), MAX_CHARACTERS)).toCharArray()) {
            if (c == quote || c == '\\' || c == '\n') {
                TEXT.append('\\').append(c == '\n' ? 'n' : c);
            } else if (c < ' ') {
                TEXT.append(String.format("\\u%04x", (int) c));
            } else {
                TEXT.append(c);
            }
        }
        TEXT.append(quote);
    }
}
