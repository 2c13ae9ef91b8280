/** Its names are spelt in full, since the student's file may hide them. */
final class WhymarkProbes {
  private static final java.io.PrintStream ERRORS = java.lang.System.err;
  private static int events;

  private WhymarkProbes() {}

  private static void write(int probe, java.lang.String text) {
    ERRORS.print("@@whymark " + probe + "=" + (text.length() > 100 ? text.substring(0, 100) : text) + "\n");
    if (++events >= 6000) {
      java.lang.System.exit(0);
    }
  }

  /** Nothing for a value whose text would be long, or would run code of the student's. */
  private static java.lang.String text(java.lang.Object value, int depth) {
    if (value == null) {
      return "null";
    }
    boolean isLibrarys = value.getClass().getName().startsWith("java.");
    if (value instanceof java.lang.Character || isLibrarys && value instanceof java.lang.CharSequence) {
      java.lang.String quote = value instanceof java.lang.Character ? "'" : "\"";
      return quote + value.toString().replace("\n", "\\n").replace("\r", "\\r") + quote;
    } else if (isLibrarys && (value instanceof java.lang.Number || value instanceof java.lang.Boolean)) {
      return value.toString();
    }
    java.lang.Object items =
        isLibrarys && value instanceof java.util.Collection ? ((java.util.Collection<?>) value).toArray() : value;
    if (depth > 1 || !items.getClass().isArray() || java.lang.reflect.Array.getLength(items) > 40) {
      return "";
    }
    java.util.List<java.lang.String> texts = new java.util.ArrayList<>();
    for (int at = 0; at < java.lang.reflect.Array.getLength(items); at++) {
      texts.add(text(java.lang.reflect.Array.get(items, at), depth + 1));
    }
    return texts.contains("") ? "" : texts.toString();
  }

  static void e(int probe) {
    write(probe, "");
  }

  static boolean c(int probe, boolean value) {
    write(probe, value ? "1" : "0");
    return value;
  }

  static <T> T v(int probe, T value) {
    write(probe, text(value, 0));
    return value;
  }

  static boolean v(int probe, boolean value) {
    write(probe, "" + value);
    return value;
  }

  static byte v(int probe, byte value) {
    write(probe, "" + value);
    return value;
  }

  static short v(int probe, short value) {
    write(probe, "" + value);
    return value;
  }

  static char v(int probe, char value) {
    write(probe, text(value, 0));
    return value;
  }

  static int v(int probe, int value) {
    write(probe, "" + value);
    return value;
  }

  static long v(int probe, long value) {
    write(probe, "" + value);
    return value;
  }

  static float v(int probe, float value) {
    write(probe, "" + value);
    return value;
  }

  static double v(int probe, double value) {
    write(probe, "" + value);
    return value;
  }
}
