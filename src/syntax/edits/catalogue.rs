//! The families of edits.

use super::edit::Edit;
use super::editor::{Clues, Editor};
use super::kind::EditKind;
use super::variables::Variables;
use super::{
    blocks, conditions, expressions, formats, lists, literals, loops, names, operators, output,
    special_cases, statements, types, values,
};
use crate::syntax::source_tree::SourceTree;

type Family = fn(&mut Editor<'_>);

/// Those that give the most edits come last, since a long file reaches a limit.
const FAMILIES: [Family; 14] = [
    literals::add,
    output::add,
    formats::add,
    operators::add,
    types::add,
    blocks::add,
    loops::add,
    lists::add,
    names::add,
    special_cases::add,
    expressions::add,
    conditions::add,
    values::add,
    statements::add,
];

/// The edits that need nothing but the program and the cases.
pub fn own_edits(tree: &SourceTree, clues: &Clues) -> Vec<Edit> {
    let variables = Variables::of(tree);
    let mut editor = Editor::new(tree, &variables, clues);
    FAMILIES.iter().for_each(|add| add(&mut editor));
    editor.finish()
}

/// The edits that put a common slip into a right program, and that seldom leave it right.
pub fn mutations(tree: &SourceTree) -> Vec<Edit> {
    use EditKind::{Bound, Comparison, Condition, Constant, ExtraStatement, Nesting, Operator};
    let mut edits = own_edits(tree, &Clues::default());
    edits.retain(|edit| {
        let is_common = match edit.kind {
            Comparison | Condition | Operator | Bound | Constant | Nesting => edit.weight >= 0.25,
            kind => kind == ExtraStatement,
        };
        is_common && edit.lines.len() == 1
    });
    edits
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::syntax::edits::{Example, apply, borrowed_edits};

    const C_LINES: [&str; 9] = [
        "int a, é[3];",
        "if (a < 1 && a != 'x')",
        "else",
        "for (int i = 0; i < a; i++)",
        "{ a = a / 2 - 1; break; }",
        "printf(\"é %d%%\\n\", a); // é",
        "scanf(\"%d,%s\", a);",
        "while (a);",
        "return -a;",
    ];
    const PYTHON_LINES: [&str; 8] = [
        "x = input('é')",
        "if x[0] == 1 or 2:\n        x += 1",
        "else:\n        return x",
        "for y in x:\n        x.remove(y)  # é",
        "print(f'{x} é', x.lower)",
        "\"\"\"é\"\"\"",
        "x(0)",
        "return ()",
    ];

    fn program(
        lines: &'static [&'static str],
        form: &'static str,
    ) -> impl Strategy<Value = String> {
        let body = prop::collection::vec(prop::sample::select(lines), 1..7);
        body.prop_map(move |body| form.replace('@', &body.join("\n    ")))
    }

    /// The function `f` after each edit, on one line, with the edit's kind.
    fn versions(body: &str, donor: &str) -> Vec<(String, EditKind)> {
        let parse = |body: &str| {
            let text = format!("int g(int a) {{ return a; }}\nint f(int a) {{\n{body}\n}}\n");
            SourceTree::parse("a.c", &text).unwrap()
        };
        let tree = parse(body);
        let edits = own_edits(&tree, &Clues::default());
        let edits = edits.into_iter().chain(borrowed_edits(&tree, &[&parse(donor)]));
        let one_line =
            |text: String| text.split_whitespace().skip(11).collect::<Vec<_>>().join(" ");
        edits.map(|edit| (one_line(apply(&tree.text, &edit.changes)), edit.kind)).collect()
    }

    #[test]
    fn common_slips_have_an_edit_that_undoes_them() {
        let sorted = "def f(xs):\n    return sorted(xs, key=g)";
        #[rustfmt::skip]
        let slips = [
            ("a.py", "def f(xs):\n    return xs.sort(key=g)", sorted),
            ("a.py", sorted, "def f(xs):\n    return sorted(xs, key=g, reverse=True)"),
            ("a.py", "def f(xs):\n    return xs.append(1)", "def f(xs):\n    xs.append(1)\n    return xs"),
            ("a.py", "def f(a, b):\n    return a > b", "def f(a, b):\n    return a[1] > b[1]"),
            ("a.py", "a.append[1]\na.remove[2]", "a.append(1)\na.remove(2)"),
            ("a.py", "def count_all(): pass\ncount_al()", "def count_all(): pass\ncount_all()"),
            ("a.py", "def g(): pass\ndef f():\n    g = g()\n    return g", "def g(): pass\ndef f():\n    g_result = g()\n    return g_result"),
            ("a.py", "while a:\n    b()\nc()\nif d:\n    e()", "while a:\n    b()\n    c()\n    if d:\n        e()"),
            ("a.c", "int f() { for (;;) { if (a) return 1; else return 0; } }", "int f() { for (;;) { if (a) return 1; } return 0; }"),
            ("a.c", "int f() { return c == ('a' || 'e'); }", "int f() { return (c == 'a' || c == 'e'); }"),
            ("a.c", "int f() { g(a < b < c); g(d < e < h); }", "int f() { g(a < b && b < c); g(d < e && e < h); }"),
            ("a.py", "if b < a: m = b\nif c < b: m = c\nif c > d: m = d", "if b < a: m = b\nif c < m: m = c\nif m > d: m = d"),
            ("a.c", "void f() { switch (c) { case 'a': n++; } }", "void f() { switch (c) { case 'f': case 'a': n++; } }"),
            ("a.c", "int f(int n) { if (n) f(n - 1); }", "int f(int n) { if (n) return f(n - 1); }"),
            ("a.py", "if a > c or a < c: f()", "if a < c or a > c: f()"),
            ("a.c", "int main() { if (a) return 1; return a; }", "int main() { if (a) return 0; return 0; }"),
        ];
        let [input, expected, actual] = ["f([(1, 2)])", "", ""].map(String::from);
        let examples = vec![Example { input, expected, actual, is_value: true }];
        let clues = Clues { examples, ..Clues::default() };
        for (path, wrong, right) in slips {
            let edits = own_edits(&SourceTree::parse(path, wrong).unwrap(), &clues);
            assert!(edits.iter().any(|edit| apply(wrong, &edit.changes) == right), "{wrong}");
        }
    }

    #[test]
    fn a_return_is_moved_into_a_branch_but_not_to_the_end_of_a_loop() {
        let is_moved_in = |keyword: &str| {
            let all = versions(&format!("{keyword} (a) {{\n  a--;\n}}\nreturn a;"), "");
            all.iter().any(|(text, _)| *text == format!("{keyword} (a) {{ a--; return a; }} }}"))
        };
        assert_eq!((is_moved_in("if"), is_moved_in("while")), (true, false));
    }

    #[test]
    fn borrowed_code_does_not_go_round_the_students_own_function() {
        let is_replaced = |value: &str| {
            let all = versions(&format!("return {value};"), "return abs(a) % 7;");
            all.iter().any(|(text, _)| text == "return abs(a) % 7; }")
        };
        assert_eq!((is_replaced("labs(a)"), is_replaced("g(a)")), (true, false));
    }

    #[test]
    fn a_statement_that_stays_is_not_blamed_for_one_that_is_borrowed() {
        let mut all = versions("a *= 2;\nreturn a;", "a *= 2;\na %= 7;\nreturn a;");
        all.retain(|(text, _)| text == "a *= 2; a %= 7; return a; }");
        assert!(!all.is_empty() && all.iter().all(|(_, kind)| *kind == EditKind::MissingStatement));
    }

    proptest! {
        #![proptest_config(crate::model::properties::seeded(64))]

        #[test]
        fn every_edit_changes_the_text_and_names_a_line_of_it(
            c in program(&C_LINES, "int f(int a) {\n    @\n}"),
            python in program(&PYTHON_LINES, "def f(x):\n    @"),
            [input, expected, actual] in prop::array::uniform3("[é1-3a. %{}\n-]{0,8}"),
            is_value: bool,
        ) {
            let answers = vec![expected.clone(); 2];
            let clues = Clues { examples: vec![Example { input, expected, actual, is_value }], answers, ..Clues::default() };
            for tree in [("a.c", c), ("a.py", python)].iter().filter_map(|(path, text)| SourceTree::parse(path, text)) {
                for edit in own_edits(&tree, &clues).into_iter().chain(borrowed_edits(&tree, &[&tree])) {
                    prop_assert!(edit.changes.iter().all(|c| tree.text[c.range.clone()] != c.text));
                    prop_assert!(!apply(&tree.text, &edit.changes).is_empty());
                    let lines = 1..=tree.text.lines().count() as u32;
                    prop_assert!(edit.lines.iter().all(|line| lines.contains(line)), "{edit:?}");
                }
            }
        }
    }
}
