//! Each program has one `@`. With the first word there it is recursive, and with the second it is not.

use proptest::prelude::*;

use super::{CallGraph, Certainty};
use crate::syntax::ParsedFile;

fn graph(files: &[(&str, &str)]) -> CallGraph {
    let parsed: Vec<_> = files.iter().map(|(path, text)| ParsedFile::new(path, *text)).collect();
    CallGraph::new(files.iter().map(|(path, _)| *path).zip(&parsed))
}

fn certainty(path: &str, text: &str) -> Option<Certainty> {
    let graph = graph(&[(path, text)]);
    [Certainty::Certain, Certainty::Possible].into_iter().find(|&c| graph.cycle(None, c).is_some())
}

fn assert_pairs(path: &str, pairs: &[(&str, &str, &str)]) {
    let expected = [Some(Certainty::Certain), None];
    let found = |(text, yes, no): &(&str, &str, &str)| {
        [yes, no].map(|word| certainty(path, &text.replace('@', word)))
    };
    let wrong: Vec<_> =
        pairs.iter().map(|p| (p, found(p))).filter(|(_, f)| *f != expected).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_function_that_keeps_itself_in_a_pointer_may_recurse() {
    let keeping = |name| {
        format!("int f(int n) {{ int (*p)(int) = &{name}; if (n) return p(n - 1); return 0; }}")
    };
    assert_eq!(
        ["f", "abs"].map(|name| certainty("a.c", &keeping(name))),
        [Some(Certainty::Possible), None]
    );
}

#[test]
fn c() {
    assert_pairs(
        "a.c",
        &[
            ("int *f(int n) { return n ? @(n - 1) : 0; } /* f(1) */", "f", "g"),
            ("int b(void); int a(void) { return b(); } int b(void) { return @(); }", "a", "c"),
            ("int f(struct s *p) { if (p) return @(p); return 0; }", "f", "p->f"),
            ("int f(int (*@)(int)) { if (1) return f(1); }", "g", "f"),
        ],
    );
}

#[test]
fn cpp() {
    assert_pairs(
        "a.cpp",
        &[
            (
                "int f(int a, int b) { return a; } int f(int a) { return a ? f(@) : 0; }",
                "a - 1",
                "a, 1",
            ),
            ("void p(std::string s) {} void p(int n) { if (n) p(@); }", "n / 2", "\"x\""),
            ("void sort(V &v) { if (1) @sort(v); }", "", "std::"),
            (
                "struct N { N *next; std::vector<N> all; int size(); }; int N::size() { return next ? @size() : 0; }",
                "next->",
                "all.",
            ),
            (
                "struct N { std::vector<N> all; int size() { for (auto &c : all) @.size(); } };",
                "c",
                "all",
            ),
            (
                "struct B { void f() {} }; struct D : B { void f() { if (1) @f(); } };",
                "this->",
                "B::",
            ),
            ("int main() { std::function<int(int)> f = [&](int n) { return @(n); }; }", "f", "g"),
            (
                "int main() { auto f = [](auto self, int n) -> int { return @; }; }",
                "self(self, n)",
                "n",
            ),
            (
                "template <class T> T f(T n, int d = 0); template <class T> T f(T n, int d) { return @<T>(n); }",
                "f",
                "g",
            ),
            (
                "namespace a { int f() { return 1; } } namespace b { int f() { if (1) return @f(); } }",
                "b::",
                "a::",
            ),
        ],
    );
}

#[test]
fn java() {
    assert_pairs(
        "A.java",
        &[
            (
                "class A { int f(int[] a) { return f(a, 0); } int f(int[] a, int i) { return i > 0 ? @ : 0; } }",
                "f(a, i - 1)",
                "i",
            ),
            (
                "class A { void p(String s) {} void p(int n) { if (n > 0) p(@); } }",
                "n - 1",
                "\"\" + n",
            ),
            (
                "class A { int f(char[] c) { return 0; } int f(String s) { if (true) return f(s.@); } }",
                "substring(1)",
                "toCharArray()",
            ),
            (
                "class A { double f(double x) { return x; } int f(int n) { if (n > 0) f(@); } }",
                "n / 2",
                "n / 2.0",
            ),
            (
                "class N { N next; List<N> all; int size() { return next == null ? 0 : @.size(); } }",
                "next",
                "all",
            ),
            (
                "class N { List<N> all; int size() { if (true) return all@.size(); } }",
                ".get(0)",
                "",
            ),
            (
                "class A extends B { void f() { if (true) @.f(); } } class B { void f() {} }",
                "this",
                "super",
            ),
            ("class A { static int abs(int n) { return n < 0 ? @.abs(-n) : n; } }", "A", "Math"),
            ("class A { void f(List<A> l) { l.forEach(@::f); } }", "this", "System.out"),
            ("class A { void println(int n) { if (n > 0) @println(n); } }", "", "System.out."),
            (
                "class A { String name; public boolean equals(Object o) { return o != null && @.equals(o); } }",
                "((A) o)",
                "name",
            ),
            ("class A { void f() { new Thread() { public void run() { f(); } }; @ } }", "f();", ""),
            (
                "interface A { int f(int[] a); default int f(List<A> l) { return f(@); } }",
                "l",
                "new int[1]",
            ),
            ("class A { A(int n) { if (n > 0) new @(n - 1); } }", "A", "B"),
        ],
    );
}

#[test]
fn python() {
    assert_pairs(
        "a.py",
        &[
            ("def even(n): return odd(n)\ndef odd(n): return f'{@(n)}'", "even", "other"),
            ("class A:\n def len(self):\n  if self: return @len()", "self.", ""),
            (
                "class S:\n def __init__(self): self.items = []\n def pop(self):\n  if self: return @.pop()",
                "self",
                "self.items",
            ),
            (
                "class N:\n def add(self, v):\n  if v: self.left = @\n  else: self.left.add(v)",
                "N()",
                "set()",
            ),
            ("import math\ndef gcd(a, b): return @gcd(b, a) if b else a", "", "math."),
            ("def f(t): return t and list(map(@, t))", "f", "g"),
            ("def f():\n def go(n): return @(n)\n return go(1)", "go", "abs"),
            ("import a.b as plt\nclass A:\n def plot(self):\n  if 1: @.plot()", "self", "plt"),
            ("f = lambda n: n and @(n)", "f", "g"),
            ("def f(@):\n if 1: return f(1)", "g", "f"),
            ("class A(B):\n def __init__(self):\n  if 1: @", "A()", "super().__init__()"),
        ],
    );
}

#[test]
fn javascript() {
    assert_pairs(
        "a.js",
        &[
            ("const f = n => n ? @(n - 1) : 0;", "f", "g"),
            ("function f(t) { t.forEach(c => @(c)); }", "f", "c.f"),
            ("const f = function g(n) { return n && @(n); };", "g", "h"),
            ("class S { items = []; push(x) { if (x) @.push(x); } }", "this", "this.items"),
            ("const o = { walk(n) { if (n) @.walk(n); } };", "o", "Other"),
            ("A.prototype.f = function () { if (1) @f(); };", "this.", ""),
            ("function max(a) { return a ? @(null, a) : 0; }", "max.apply", "Math.max.apply"),
        ],
    );
}

#[test]
fn php() {
    assert_pairs(
        "a.php",
        &[
            ("<?php function Fact($n) { return $n ? @($n - 1) : 1; }", "fact", "other"),
            ("<?php class A { function count() { if (1) return @count(); } }", "$this->", ""),
            (
                "<?php class A extends B { static function f() { if (1) @::f(); } }",
                "self",
                "parent",
            ),
            (
                "<?php class N { private ?N $next; private B $b; function f() { if (1) $this->@->f(); } }",
                "next",
                "b",
            ),
            ("<?php $f = function ($n) use (&$f) { return $n ? @($n) : 0; };", "$f", "$g"),
        ],
    );
}

#[test]
fn rust() {
    assert_pairs(
        "a.rs",
        &[
            ("fn f(n: u32) { if n > 0 { println!(\"{:?}\", @(n - 1)); } }", "f", "g"),
            (
                "struct A; impl A { fn new(n: u8) -> A { if n > 0 { @::new(n); } A } }",
                "Self",
                "Vec",
            ),
            (
                "struct N { next: Option<Box<N>>, all: Vec<N> } impl N { fn len(&self) -> usize { if true { self.@.len() } } }",
                "next.as_ref().unwrap()",
                "all",
            ),
            ("fn max(a: u8) -> u8 { if a > 0 { @max(a) } else { 0 } }", "crate::", "std::cmp::"),
            ("fn min(a: u8) -> u8 { if a > 0 { @(1) } else { 0 } }", "min", "a.min"),
        ],
    );
}

#[test]
fn a_method_of_an_object_of_unknown_class_is_possible_only_with_a_base_case() {
    let list = "class N:\n def __init__(self, rest): self.rest = rest\n def size(self): return ";
    let with = |body: &str| certainty("a.py", &format!("{list}{body}"));
    assert_eq!(with("1 + self.rest.size() if self.rest else 1"), Some(Certainty::Possible));
    assert_eq!(with("self.rest.size()"), None);
}

#[test]
fn a_cycle_may_cross_files_but_only_by_an_import() {
    let first = ("a.py", "import b\ndef sum(n): return b.g(n)");
    let cycle = |second| graph(&[first, ("b.py", second)]).cycle(Some("sum"), Certainty::Certain);
    assert_eq!(
        cycle("from a import sum\ndef g(n): return sum(n)").unwrap().functions,
        ["sum", "g"]
    );
    assert!(cycle("def g(n): return sum(n)").is_none());
}

proptest! {
    #![proptest_config(crate::model::properties::seeded(256))]

    #[test]
    fn a_function_is_recursive_when_its_calls_lead_to_a_cycle(calls in prop::collection::vec(0..8usize, 6)) {
        let function = |(own, callee)| format!("int f{own}(void) {{ return f{callee}(); }}\n");
        let text: String = calls.iter().enumerate().map(function).collect();
        let is_endless = std::iter::successors(Some(0), |&at| calls.get(at).copied()).nth(9).is_some();
        let found = graph(&[("a.c", &text)]).cycle(Some("f0"), Certainty::Certain);
        prop_assert_eq!(found.is_some(), is_endless);
    }
}
