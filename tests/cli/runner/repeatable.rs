//! The same work prints the same in every case, on every run and with any number of jobs.

use std::collections::BTreeSet;

use super::{report_of, spec};
use crate::support::{PYTHON, check_command, folder};

fn outputs(name: &str, code: &str) -> BTreeSet<String> {
    outputs_under("", name, code)
}

/// The different things that a program prints for four cases, over several runs.
fn outputs_under(settings: &str, name: &str, code: &str) -> BTreeSet<String> {
    let (spec, work) = (spec(settings, ["a", "b", "c", "d"]), folder(&[(name, code)]));
    let mut outputs = BTreeSet::new();
    for jobs in ["1", "2", "4"] {
        let mut command = check_command(spec.path(), work.path());
        let report = report_of(command.args(["--jobs", jobs]));
        for case in report["cases"].as_array().unwrap() {
            let evidence = case["findings"][0]["evidence"].as_array();
            let actual = evidence.into_iter().flatten().find_map(|one| one["actual"].as_str());
            outputs.insert(actual.unwrap_or_else(|| panic!("{report:#}")).to_owned());
        }
    }
    outputs
}

#[cfg(target_os = "linux")]
#[test]
fn addresses_and_memory_that_was_never_set_are_the_same() {
    let code = r#"#include <stdio.h>
        #include <stdlib.h>
        __attribute__((noinline)) void fill(void) {
            void *volatile slots[16];
            for (int i = 0; i < 16; i++) slots[i] = (void *)&slots[i];
        }
        __attribute__((noinline)) long unset(int at) { volatile long slots[16]; return slots[at]; }
        int main(int count, char **words) {
            fill();
            long left = unset(count + 7);
            printf("%lx %p %p %p %p %p\n", left, words, main, stdout, malloc(9), malloc(1 << 20));
        }"#;
    let found = outputs("a.c", code);
    // A container may refuse to turn address randomisation off.
    let is_allowed = std::process::Command::new("setarch").args(["-R", "true"]).status().unwrap();
    assert_eq!(found.len() == 1, is_allowed.success(), "{found:?}");
    let found = outputs("a.py", "print(id(object()), hash('a'), hash(print))");
    assert_eq!(found.len() == 1, is_allowed.success(), "{found:?}");
}

#[cfg(target_os = "linux")]
#[test]
fn a_native_program_has_no_random_token_in_its_environment() {
    let code = "#include <stdio.h>\n#include <stdlib.h>\nint main() { printf(\"%d\", !getenv(\"WHYMARK_CHANNEL\")); }";
    assert_eq!(Vec::from_iter(outputs("a.c", code).iter().map(|text| text.trim())), ["1"]);
}

#[test]
fn javas_hashed_collections_have_one_order() {
    for body in [
        "Set<Way> ways = new HashSet<>(Arrays.asList(Way.values())); print(ways);",
        "print(new Object().hashCode());",
        // By reflection, so that Java 8 compiles it too.
        "try { print(Set.class.getMethod(\"of\", Object[].class).invoke(null, (Object) \"a b c d e f g\".split(\" \"))); }
         catch (NoSuchMethodException old) { print(8); }",
    ] {
        let code = format!(
            "import java.util.*; public class A {{ enum Way {{ N, E, S, W, UP, DOWN }}
            static void print(Object value) {{ System.out.println(value); }}
            public static void main(String[] a) throws Exception {{ {body} }} }}"
        );
        let found = outputs("A.java", &code);
        assert_eq!(found.len(), 1, "{found:?}");
    }
}

#[test]
fn a_python_set_has_one_order_under_a_specs_own_command() {
    let settings = format!("language.python.run = '{PYTHON} {{entry}}'");
    assert_eq!(outputs_under(&settings, "a.py", "print(set('abcdefgh'))").len(), 1);
}
