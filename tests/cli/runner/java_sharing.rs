//! Which Java programs share a JVM between their cases.

use super::{report_of, spec};
use crate::support::{check_command, folder, score};

fn all_cases_print_ok(members: &str, condition: &str) -> bool {
    let code = format!(
        "import static java.lang.System.*; import java.util.*;
        public class Main {{ {members}
        public static void main(String[] a) throws Exception {{ out.println({condition} ? \"ok\" : \"no\"); }} }}"
    );
    let (spec, work) = (spec("", ["one", "two"]), folder(&[("Main.java", code)]));
    let report = report_of(check_command(spec.path(), work.path()).args(["--jobs", "1"]));
    assert!(report["build_error"].is_null(), "{report:#}");
    score(&report) == 100.0
}

#[test]
fn comments_and_names_of_the_students_do_not_cost_the_shared_jvm() {
    let ordinary = r#"// getRuntime, FileDescriptor and the sun.
        enum Way { UP } interface Virtual { long N = 1L << 40; }
        static class Cell { public int hashCode() { return 1; } String getName() { return "Thread /device"; } }
        static void setDefault(Way way) throws Exception {
            Set<Cell> seen = new HashSet<>(); Map<String, Way> ways = new TreeMap<>();
            switch (way) { case UP: seen.stream().map(Cell::getName).forEach(s -> out.print(s + 1.5)); }
            try (Scanner in = new Scanner(new java.io.File("a"))) { Thread.sleep(new int[0].clone().length); }
            setDefault(Way.valueOf("UP")); exit(0);
        }"#;
    // Only a JVM that serves one case has the class files on its class path.
    assert!(all_cases_print_ok(ordinary, "Main.class.getResource(\"Main.class\") == null"));
}

#[test]
fn no_spelling_lets_one_case_change_the_next() {
    for (members, condition) in [
        ("", r#"set\u0050roperty("a", "b") == null"#),
        (
            "",
            r#"System.class.getMethod("set" + new String("Property"), String.class, String.class).invoke(null, "a", "b") == null"#,
        ),
        (
            "static java.util.function.BinaryOperator<String> set = System::setProperty;",
            r#"set.apply("a", "b") == null"#,
        ),
        ("static class W extends Thread {}", r#"new W().getName().endsWith("-0")"#),
        #[cfg(unix)]
        ("", r#"new Scanner(new java.io.File("/de" + "v/stdin")).hasNext("one|two")"#),
    ] {
        assert!(all_cases_print_ok(members, condition), "{condition}");
    }
}
