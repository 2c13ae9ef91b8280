package whymark;

import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Map;
import java.util.Set;

/** Writes a value as Java code would, for the grader to compare. */
final class Literal {
    private static final int MAX_DEPTH = 100;
    private static final int MAX_CHARACTERS = 500_000;

    private final ArrayList<Object> outer = new ArrayList<>();
    private final StringBuilder text = new StringBuilder();

    private Literal() {}

    static void send(Object value) {
        Literal literal = new Literal();
        String unsupported = literal.append(value);
        Channel.send(unsupported == null ? "returned" : "unsupported", unsupported == null ? literal.text : unsupported);
    }

    /** Appends the value as a literal. Returns why it has none, or null. */
    private String append(Object value) {
        if (value instanceof String || value instanceof Character) {
            appendQuoted(value.toString(), value instanceof String ? '"' : '\'');
        } else if (value == null || value instanceof Boolean
                || value instanceof Number && value.getClass().getClassLoader() == null) {
            text.append(value);
        } else if (value.getClass().isArray()) {
            ArrayList<Object> items = new ArrayList<>();
            int length = Math.min(Array.getLength(value), MAX_CHARACTERS);
            for (int index = 0; index < length; index++) {
                items.add(Array.get(value, index));
            }
            return appendAll(value, "new " + value.getClass().getSimpleName() + "{", items, "}");
        } else if (value instanceof Map) {
            ArrayList<Object> items = new ArrayList<>();
            ((Map<?, ?>) value).forEach((key, item) -> Collections.addAll(items, key, item));
            return appendAll(value, "Map.of(", items, ")");
        } else if (value instanceof Collection) {
            String opening = value instanceof Set ? "Set.of(" : "List.of(";
            return appendAll(value, opening, (Collection<?>) value, ")");
        } else {
            return "an object of the class " + value.getClass().getSimpleName();
        }
        return text.length() > MAX_CHARACTERS ? "a value of over " + MAX_CHARACTERS + " characters" : null;
    }

    private String appendAll(Object value, String opening, Collection<?> items, String closing) {
        if (outer.stream().anyMatch(around -> around == value)) {
            return "a value that contains itself";
        }
        if (outer.size() == MAX_DEPTH) {
            return "a value that is nested over " + MAX_DEPTH + " deep";
        }
        outer.add(value);
        text.append(opening);
        String separator = "";
        for (Object item : items) {
            text.append(separator);
            separator = ", ";
            String unsupported = append(item);
            if (unsupported != null) {
                return unsupported;
            }
        }
        outer.remove(outer.size() - 1);
        text.append(closing);
        return text.length() > MAX_CHARACTERS ? "a value of over " + MAX_CHARACTERS + " characters" : null;
    }

    private void appendQuoted(String string, char quote) {
        text.append(quote);
        for (char c : string.substring(0, Math.min(string.length(), MAX_CHARACTERS)).toCharArray()) {
            if (c == quote || c == '\\' || c == '\n') {
                text.append('\\').append(c == '\n' ? 'n' : c);
            } else if (c < ' ') {
                text.append(String.format("\\u%04x", (int) c));
            } else {
                text.append(c);
            }
        }
        text.append(quote);
    }
}
