//! The classes, functions and variables that a file declares outside any function.

mod c_family;
mod declaration;
mod from_tree;
mod test_calls;

pub use declaration::{Declaration, DeclarationKind};
pub use test_calls::has_tests_in_helpers;

use std::collections::HashSet;

use super::dialect::Dialect;
use super::file::ParsedFile;

/// In the order of the text.
pub fn declarations(file: &ParsedFile) -> Vec<Declaration> {
    let mut found = match file.dialect() {
        Some(Dialect::C) => c_family::declarations(file),
        _ => from_tree::declarations(file),
    };
    // Tests that are known by their line may share it.
    let mut seen = HashSet::new();
    for test in found.iter_mut().filter(|one| one.is_test && one.name.contains(':')) {
        if !seen.insert(test.name.clone()) {
            test.name += &format!(":{}", test.span.start);
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    fn of(path: &str, text: &str) -> Vec<String> {
        let show = |d: Declaration| format!("{}|{}|{}", d.classes.join("."), d.name, d.signature);
        declarations(&ParsedFile::new(path, text)).into_iter().map(show).collect()
    }

    #[test]
    fn members_have_their_classes_and_locals_are_left_out() {
        let java = "class A { int n = 1; @Test\n public int f(int  a) { class L {} }\n\
                    static class B { B() {} } void g() {} }";
        let members = ["|A|class A", "A|n|int n", "A|f|public int f(int a)"];
        assert_eq!(of("A.java", java)[..3], members);
        assert_eq!(of("A.java", java)[3..], ["A|B|static class B", "A.B|B|B()", "A|g|void g()"]);
        let python =
            "N = 1\nclass A:\n  @x\n  def f(self):\n    y = 1\ndef g():  # a\n  # b\n  pass\n";
        assert_eq!(of("a.py", python), ["|N|N", "|A|class A:", "A|f|def f(self):", "|g|def g():"]);
    }

    fn names(path: &str, text: &str) -> String {
        let show = |d: Declaration| {
            let mark = if d.is_test { "!" } else { "" };
            [d.classes, vec![d.name + mark]].concat().join(".")
        };
        Vec::from_iter(declarations(&ParsedFile::new(path, text)).into_iter().map(show)).join(" ")
    }

    #[test]
    fn tests_that_macros_declare_are_found_among_the_other_code() {
        let cpp = "#define F(x) { \\\n x; }\nnamespace a { static int N[] = {1, 2};\nint f(int);\n\
            struct S : T { public: S() : n{1}, m(2) {} bool operator==(S o) const { return 1; } };\n\
            TEST_F(S, b) { if (f(1)) { int x = 1; } }\n}\nint S::g(int n = 1) { return n; }\n\
            TEST_CASE(\"a }\", \"[x]\") { SECTION(\"b\") {} }";
        assert_eq!(of("t.cpp", cpp)[2], "S|S|S()");
        assert_eq!(names("t.cpp", cpp), "N S S.S S.operator TEST_F:6! g TEST_CASE:9!");
    }

    #[test]
    fn a_file_that_only_offers_tests_to_others_has_none_of_its_own() {
        let helper = "function check(n) { test('a', () => f(n)); }\n";
        let has_tests =
            |rest: &str| has_tests_in_helpers(&ParsedFile::new("t.js", [helper, rest].concat()));
        assert!(
            has_tests("describe('b', () => check(1));")
                && has_tests("describe.each([1])('b', check);")
        );
        assert!(!has_tests("module.exports = () => describe('b', () => check(1));"));
    }

    #[test]
    fn javascripts_and_rusts_tests_are_found() {
        let script = "const f = () => { const x = 1; }, N = 2;\ndescribe('a', () => {\n\
            it('b', (t) => t.test('c', f));\ntest.each([1])('d', f); /a/.test('e'); });";
        assert_eq!(names("t.js", script), "f N it:3! test:4!");
        let rust = "const N: u8 = 1;\nmod a { #[test]\n// Slow.\n#[ignore] fn b() {}\nfn c() {} }";
        assert_eq!(names("t.rs", rust), "N a a.b! a.c");
        let test = &declarations(&ParsedFile::new("t.rs", rust))[2];
        assert!(rust[test.span.clone()].starts_with("#[test]"));
    }
}
