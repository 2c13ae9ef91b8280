/**
 * Counts a program's steps, as `mod.rs` says. What the library does is charged by the items that it
 * touches. Its names are spelt in full, since the student's file may hide them.
 */
final class WhymarkCounter {
  private static final long MAX_OWN_STEPS = 50_000_000;
  /** Those whose first argument is being worked out. */
  private static final java.util.List<java.lang.Object> RECEIVERS = new java.util.ArrayList<>();

  private static java.io.PrintStream errors;
  private static long own;
  private static long total;
  private static long reported;

  private WhymarkCounter() {}

  private static void charge(int mark, long steps) {
    if (errors != java.lang.System.err) {
      errors = java.lang.System.err;
      own = total = reported = 0;
    }
    total += java.lang.Math.max(0, steps);
    if (total - reported > reported >> 5) {
      errors.print("@@whymark-work " + (total - reported) + " " + mark + "\n");
      reported = total;
      if (own > MAX_OWN_STEPS) {
        errors.print("@@whymark-work cap\n");
        java.lang.System.exit(0);
      }
    }
  }

  static void countStep(int mark) {
    own++;
    charge(mark, 1);
  }

  private static boolean isFromLibrary(java.lang.Object value) {
    return value != null && value.getClass().getName().startsWith("java.");
  }

  /** 0 for an object of the student's, whose own statements are counted. */
  private static long itemsOf(java.lang.Object value) {
    if (value != null && value.getClass().isArray()) {
      return java.lang.reflect.Array.getLength(value);
    } else if (!isFromLibrary(value)) {
      return 0;
    } else if (value instanceof java.util.Collection) {
      return ((java.util.Collection<?>) value).size();
    } else if (value instanceof java.util.Map) {
      return ((java.util.Map<?, ?>) value).size();
    }
    return value instanceof java.lang.CharSequence ? ((java.lang.CharSequence) value).length() : 0;
  }

  /** How many items a search goes through. */
  private static long scanned(java.lang.Object items, java.lang.Object wanted) {
    if (items instanceof java.lang.String) {
      java.lang.String text = (java.lang.String) items;
      int at = wanted instanceof java.lang.Integer ? text.indexOf((java.lang.Integer) wanted) : text.indexOf("" + wanted);
      return at < 0 ? text.length() : at;
    }
    long count = 0;
    if (items instanceof java.util.Collection && !(items instanceof java.util.Set)) {
      for (java.lang.Object item : (java.util.Collection<?>) items) {
        if (java.util.Objects.equals(wanted, item)) {
          break;
        }
        count++;
      }
    }
    return count;
  }

  private static long byPosition(java.lang.Object items, java.lang.String method, int index) {
    if (items instanceof java.util.LinkedList) {
      return java.lang.Math.min(index, itemsOf(items) - index);
    }
    boolean isArray = items instanceof java.util.RandomAccess || items instanceof java.lang.Appendable;
    return isArray && !"get1".equals(method) && !"set2".equals(method) ? itemsOf(items) - index : 0;
  }

  private static long costOf(java.lang.Object items, java.lang.String method, java.lang.Object value, boolean isIndex) {
    boolean isPosition = isIndex && value instanceof java.lang.Number;
    switch (method) {
      case "contains1":
      case "indexOf1":
        return scanned(items, value);
      case "lastIndexOf1":
        return items instanceof java.util.List ? itemsOf(items) - ((java.util.List<?>) items).lastIndexOf(value) : 0;
      case "containsValue1":
        return items instanceof java.util.Map ? scanned(((java.util.Map<?, ?>) items).values(), value) : 0;
      case "addAll1":
      case "containsAll1":
      case "putAll1":
        return itemsOf(value);
      case "removeAll1":
      case "retainAll1":
        return items instanceof java.util.List ? itemsOf(items) * (value instanceof java.util.List ? itemsOf(value) : 1) : 0;
      default:
        if ("remove1".equals(method) && !(isPosition && items instanceof java.util.List)) {
          return scanned(items, value);
        }
        return isPosition ? byPosition(items, method, ((java.lang.Number) value).intValue()) : 0;
    }
  }

  private static synchronized void note(int mark, java.lang.String how, java.lang.Object value, boolean isIndex) {
    if ("receiver".equals(how)) {
      RECEIVERS.add(value);
    } else if ("made".equals(how)) {
      own++;
      charge(mark, 1 + itemsOf(value));
    } else if ("amount".equals(how)) {
      charge(mark, value instanceof java.lang.Number ? ((java.lang.Number) value).longValue() : 0);
    } else {
      java.lang.Object items = RECEIVERS.remove(RECEIVERS.size() - 1);
      charge(mark, isFromLibrary(items) ? costOf(items, how, value, isIndex) : 0);
    }
  }

  static <T> T countValue(int mark, java.lang.String how, T value) {
    note(mark, how, value, false);
    return value;
  }

  static boolean countValue(int mark, java.lang.String how, boolean value) {
    note(mark, how, value, false);
    return value;
  }

  static byte countValue(int mark, java.lang.String how, byte value) {
    note(mark, how, value, true);
    return value;
  }

  static short countValue(int mark, java.lang.String how, short value) {
    note(mark, how, value, true);
    return value;
  }

  static char countValue(int mark, java.lang.String how, char value) {
    note(mark, how, value, true);
    return value;
  }

  static int countValue(int mark, java.lang.String how, int value) {
    note(mark, how, value, true);
    return value;
  }

  static long countValue(int mark, java.lang.String how, long value) {
    note(mark, how, value, false);
    return value;
  }

  static float countValue(int mark, java.lang.String how, float value) {
    note(mark, how, value, false);
    return value;
  }

  static double countValue(int mark, java.lang.String how, double value) {
    note(mark, how, value, false);
    return value;
  }
}
