//! A name means what it resolves to. In a program, `--- path` begins another file.

use crate::graders::source::search::{Review, Source, SourceRules};
use Verdict::{Doubt, Library, Own};

#[derive(Clone, Copy, Debug, PartialEq)]
enum Verdict {
    Own,
    Doubt,
    Library,
}

fn review(rule: &str, path: &str, program: &str) -> Review {
    let rules = SourceRules::new(&toml::from_str(rule).unwrap()).unwrap();
    let all = format!("{path}\n{program}");
    let files = all.split("\n--- ").map(|file| file.split_once('\n').unwrap());
    let sources: Vec<_> =
        files.map(|(path, text)| Source::new(path, text.as_bytes(), false)).collect();
    rules.review(&[], &sources, &Default::default())
}

/// A rule is a name, or `import` and a path.
fn assert_verdicts(path: &str, programs: &[(Verdict, &str, &str)]) {
    let verdict = |rule: &str, program| {
        let rule = match rule.strip_prefix("import ") {
            Some(import) => format!("forbid.imports = ['{import}']"),
            None => format!("forbid.names = ['{rule}']"),
        };
        match review(&rule, path, program) {
            Review { breach: Some(_), .. } => Library,
            Review { question: Some(_), .. } => Doubt,
            _ => Own,
        }
    };
    let found = programs
        .iter()
        .map(|&(wanted, rule, program)| (wanted, verdict(rule, program), rule, program));
    let wrong: Vec<String> =
        found.filter(|row| row.0 != row.1).map(|row| format!("{row:?}")).collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[rustfmt::skip]
fn what_may_be_reached_without_its_name_is_a_doubt() {
    assert_verdicts("a.py", &[(Doubt, "sort", "getattr(xs, 'sort')()"), (Own, "sort", "print('sort', d['sort'])")]);
    assert_verdicts("a.js", &[(Doubt, "sort", "xs['sort']()"), (Own, "sort", "f(['sort'])")]);
    assert_verdicts("a.cpp", &[(Doubt, "import algorithm", "#include <bits/stdc++.h>")]);
    assert!(review("require.imports = ['vector']", "a.cpp", "#include <bits/stdc++.h>").breach.is_none());
}

#[test]
#[rustfmt::skip]
fn python() {
    assert_verdicts("a.py", &[
        (Own, "sum", "sum = 0\nfor x in xs:\n  sum += x\nprint(f'{sum}')"),
        (Own, "sum", "def f(a, sum=0, *b):\n  return g(sum=sum)"),
        (Own, "sum", "def f():\n  n, (m, sum) = g()\n  return [sum for sum in sum]"),
        (Own, "sum", "def f():\n  global sum\n  sum = 1\nf()\nprint(sum)"),
        (Own, "sum", "for i in r:\n  if i: print(sum)\n  sum = i"),
        (Own, "sum", "with f() as sum: print(sum)\nprint((lambda sum: sum)(1))"),
        (Own, "sum", "class A:\n  def f(self):\n    self.sum = 0\ndef g(a):\n  return a.sum"),
        (Own, "sum", "@dataclass\nclass A:\n  sum: int\nprint(A(sum=1).sum)"),
        (Own, "sum", "from math import fsum as sum\nsum(a)"),
        (Own, "sorted", "def f(a):\n  return sorted(a)\ndef sorted(a):\n  return sorted(a[1:])"),
        (Own, "sorted", "from b import sorted\nsorted(x)\n--- b.py\ndef sorted(a): pass"),
        (Own, "sorted", "from p.b import *\nsorted(x)\n--- p/b.py\ndef sorted(a): pass"),
        (Own, "sorted", "import p.b\np.b.sorted(x)\n--- p/b.py\ndef sorted(a): pass"),
        (Own, "sorted", "from p import b as c\nc.sorted(x)\n--- p/b.py\ndef sorted(a): pass"),
        (Own, "sort", "class B:\n  def sort(self): self.sort()\nb = B()\nb.sort()\nB().sort()"),
        (Own, "import heapq", "import heapq\nheapq.push(a)\n--- heapq.py\ndef push(a): pass"),
        (Own, "import queue", "from queue import Queue\n--- queue.py\nclass Queue: pass"),
        (Own, "import string", "string = input()\nstring.split()"),
        (Own, "import random", "from .random import a"),
        (Doubt, "sort", "class B:\n  def sort(self): pass\ndef f(b):\n  b.sort()"),
        (Library, "sum", "sum = sum(xs)"),
        (Library, "sum", "def f(xs):\n  return sum(xs)\nsum = f(a)"),
        (Library, "sum", "def f():\n  sum = 0\ndef g(xs):\n  return sum(xs)"),
        (Library, "sum", "class A:\n  def sum(self):\n    return sum(self.a)"),
        (Library, "sum", "class A:\n  def f(self, a):\n    self.sum = a.sum()"),
        (Library, "sum", "print(sum(a))\ndef sum(a): pass"),
        (Library, "sum", "def sum(a): pass\ndel sum\nprint(sum(a))"),
        (Library, "sum", "import b\nsum(a)\n--- b.py\ndef sum(a): pass"),
        (Library, "sum", "import builtins\ndef sum(a): return builtins.sum(a)"),
        (Library, "sorted", "sorted = sorted\nsorted(a)"),
        (Library, "sorted", "def f(a, sorted=sorted): pass"),
        (Library, "sorted(", "s = sorted\nt = s\nt(a)"),
        (Library, "sort", "class B:\n  def __init__(self): self.a = []\n  def sort(self): self.a.sort()"),
        (Library, "sort", "def sort(a): a.sort()"),
        (Library, "math.sqrt", "from math import sqrt as r"),
        (Library, "math.sqrt", "import math as m\nm.sqrt(2)"),
        (Library, "math.sqrt", "import math\nm = math\nm.sqrt(2)"),
        (Library, "math.sqrt", "from math import *\nsqrt(2)"),
        (Library, "math.sqrt", "from b import m\nm.sqrt(2)\n--- b.py\nimport math as m"),
        (Library, "np.sort", "import numpy as np\nnp.sort(a)"),
        (Library, "def sort", "def sort(a): pass"),
        (Library, "import a", "import a"),
        (Library, "import itertools", "import itertools\nitertools.chain(a)\n--- itertools.py\n"),
        (Library, "import heapq", "import heapq\n--- lib/heapq.py\n"),
        (Library, "import os.path", "import os\nos.path.join(a)"),
    ]);
}

#[test]
#[rustfmt::skip]
fn java() {
    const STACK: &str = "import java.util.Stack";
    assert_verdicts("A.java", &[
        (Own, STACK, "import java.util.*; class Stack {} class A { Stack s = new Stack(); }"),
        (Own, STACK, "import java.util.*; class A { Stack<T> s; }\n--- Stack.java\nclass Stack<T> {}"),
        (Own, STACK, "import java.util.*; class A { Stack s; static class Stack {} }"),
        (Own, STACK, "import java.util.*; import my.ds.Stack; class A { Stack s; }\n--- S.java\npackage my.ds; class Stack {}"),
        (Own, "Stack", "import ds.*; class A { Stack s; ds.Stack t; }\n--- S.java\npackage ds; class Stack { Stack() {} }"),
        (Own, "Stack", "class A { B.Stack s = new B.Stack(); } class B { static class Stack {} }"),
        (Own, "import java.lang.Math", "class A { int a = Math.f(); } class Math { static int f() {} }"),
        (Own, "Arrays.sort", "class A { { Arrays.sort(a); } } class Arrays { static void sort(int[] a) {} }"),
        (Own, "sort", "class A extends B { void f(B b) { sort(); b.sort(); super.sort(); g(B::sort); } } class B { void sort() {} }"),
        (Own, "sort", "import static p.B.sort; class A { { sort(); } }\n--- B.java\npackage p; class B { static void sort() {} }"),
        (Own, "sum", "record P(int sum) {} class A { int f(P p, int sum) { return p.sum() + sum; } }"),
        (Own, "max", "class A { int max; int f(A a) { for (int max : b) g(max -> max); return a.max + this.max; } }"),
        (Library, STACK, "import java.util.Stack; class A {}\n--- Stack.java\nclass Stack {}"),
        (Library, STACK, "class Stack { java.util.Stack<T> s; }"),
        (Library, STACK, "import java.util.*; class A { Stack s; }\n--- S.java\npackage ds; class Stack {}"),
        (Library, STACK, "import java.util.*; class A { Stack s; } class B { class Stack {} }"),
        (Library, "Stack", "class A { int Stack; Stack s; }"),
        (Library, "Arrays.sort", "import static java.util.Arrays.*; class A { { sort(a); } }"),
        (Library, "Arrays.sort", "class A { void sort() { f(Arrays::sort); } }"),
        (Library, "max", "import static java.lang.Math.*; class A { { int max = max(1, 2); } }"),
        (Library, "sort", "class A { List<T> a; void sort() { a.sort(null); } }"),
        (Library, "length", "class A { int length; int f(int[] a) { return a.length; } }"),
    ]);
}

#[test]
#[rustfmt::skip]
fn c_and_cpp() {
    assert_verdicts("a.c", &[
        (Own, "qsort", "void qsort(int *a); int main() { qsort(a); }\n--- b.c\nvoid qsort(int *a) {}"),
        (Own, "abs", "#include \"b.h\"\nint f() { return abs(1); }\n--- b.h\n#define abs(x) x\n"),
        (Own, "pow", "int g(int pow); typedef struct { int pow; } P; int f(P *p) { int pow = p->pow; P q = {.pow = pow}; }"),
        (Own, "import string.h", "#include \"string.h\"\n--- string.h\n"),
        (Library, "import string.h", "#include <string.h>\n--- string.h\n"),
        (Library, "import string.h", "#include \"string.h\"\n"),
        (Library, "qsort", "void qsort(void *a); int main() { qsort(a); }"),
        (Library, "qsort", "int main() { qsort(a); }\n--- b.c\nstatic void qsort(int *a) {}"),
        (Library, "qsort", "#if 0\nvoid qsort() {}\n#endif\nint main() { qsort(a); }"),
        (Library, "qsort", "int main() { qsort(a); }\n#define qsort 1\n"),
        (Library, "qsort", "#define qsort qsort\n"),
        (Library, "qsort(", "#define S qsort\nint main() { S(a); }"),
        (Library, "pow", "int f() { { int pow; } return pow(1, 2); }"),
    ]);
    assert_verdicts("a.cpp", &[
        (Own, "sort", "using namespace std; void sort(V &v) {} int main() { sort(v); ::sort(v); }"),
        (Own, "std::sort", "using namespace std; void sort(V &v) {} int main() { sort(v); }"),
        (Own, "sort", "struct B { void sort(); void f(); }; void B::sort() {} void B::f() { sort(); B b; b.sort(); }"),
        (Own, "sort", "namespace my { void sort() {} } using namespace my; int main() { my::sort(); sort(); }"),
        (Own, "stack", "template <class T> class stack {}; int main() { stack<int> s; }"),
        (Own, "count", "int main() { vector<int> count(n); auto [a, b] = p; count[0]++; }"),
        (Library, "sort", "using namespace std; void sort(V &v) { sort(v.begin(), v.end()); }"),
        (Library, "sort", "void sort(I a, I b) { std::sort(a, b); }"),
        (Library, "sort", "namespace my { void sort(I a, I b) {} } int main() { sort(a, b); }"),
        (Library, "sort", "struct B { std::list<int> a; void sort() { a.sort(); } };"),
        (Library, "std::sort", "using std::sort;"),
        (Library, "std::sort", "using namespace std; int main() { sort(a, b); }"),
        (Library, "std::sort", "namespace s = std; int main() { s::sort(a, b); }"),
        (Library, "std::sort", "#define S std\nint main() { S::sort(a, b); }"),
        (Library, "stack", "stack<int> stack;"),
        (Library, "vector", "using V = std::vector<int>;"),
        (Library, "using namespace std", "using namespace std;"),
    ]);
}

#[test]
#[rustfmt::skip]
fn javascript() {
    assert_verdicts("a.js", &[
        (Own, "sort", "function f(a) { return sort(...a) } function sort(a) {} module.exports = { sort }"),
        (Own, "sort", "const { sort } = require('./b'); sort(a)\n--- b.js\nexports.sort = a => a"),
        (Own, "sort", "const b = require('./b'); b.sort(a)\n--- b.js\nfunction sort() {}\nmodule.exports = { sort }"),
        (Own, "sort", "import { sort } from './b.js'; sort(a)\n--- b.js\nexport function sort() {}"),
        (Own, "sort", "class B { sort() { this.sort() } } const b = new B(); b.sort()"),
        (Own, "max", "function f({ max }, [b]) { if (b) { var c = { max: max } } return c.max }"),
        (Own, "Map", "class Map {} new Map()"),
        (Own, "import fs", "require('./fs')\n--- fs.js\n"),
        (Library, "import fs", "require('fs')\n--- fs.js\n"),
        (Library, "sort", "function sort(a) { return a.sort() }"),
        (Library, "sort", "class B { sort() { const a = [1]; a.sort() } }"),
        (Library, "max", "const max = Math.max(1, 2)"),
        (Library, "length", "const length = a.length"),
        (Library, "parseInt", "const o = { parseInt }"),
        (Library, "parseInt", "parseInt = parseInt"),
        (Library, "Math.max", "const { max } = Math"),
        (Library, "Math.max", "const { max: m } = Math; m(1)"),
        (Library, "Math.max", "const M = Math; M.max(1)"),
        (Library, "fs.readFileSync", "const f = require('fs'); f.readFileSync(0)"),
        (Library, "fs.readFileSync", "import { readFileSync as r } from 'node:fs'"),
    ]);
}

#[test]
#[rustfmt::skip]
fn php() {
    assert_verdicts("a.php", &[
        (Own, "sort", "<?php class B { public $sort; function sort() { $this->sort(); self::sort(); } } $b = new B(); $b->sort(); f(sort: 1);"),
        (Own, "sort", "<?php namespace My; function sort($a) {} sort($a); \\My\\sort($a);"),
        (Own, "sort", "<?php use function My\\sort; sort($a);\n--- b.php\n<?php namespace My; function sort($a) {}"),
        (Own, "Stack", "<?php require 'b.php'; new Stack();\n--- b.php\n<?php class Stack {}"),
        (Library, "sort", "<?php class B { function sort() { sort($this->a); } }"),
        (Library, "sort", "<?php namespace My; function sort($a) { return \\sort($a); }"),
        (Library, "sort", "<?php SORT($a);"),
        (Library, "sort(", "<?php use function sort as s; s($a);"),
        (Library, "$_GET", "<?php $_GET['a'] = 1;"),
    ]);
}

#[test]
#[rustfmt::skip]
fn rust() {
    assert_verdicts("a.rs", &[
        (Own, "sum", "struct P { sum: i32 } fn f(p: P) { let mut sum = p.sum; println!(\"{}\", sum); P { sum: 0..sum }; }"),
        (Own, "sum", "fn f() { if let Some(sum) = a { g(sum) } h(|sum| sum); match a { (sum, _) => sum } }"),
        (Own, "sort", "mod grid; use grid::sort; fn f() { sort(a); crate::grid::sort(a) }\n--- grid.rs\npub fn sort() {}"),
        (Own, "sort", "struct B; impl B { fn sort(&self) { self.sort(); Self::sort(self) } } fn f(b: &B) { b.sort() }"),
        (Own, "Vec", "struct Vec; impl Vec { fn new() -> Vec { Vec } } fn f() { Vec::new(); } mod t { use super::*; fn g(a: Vec) {} }"),
        (Own, "import rand", "mod rand; use rand::next;\n--- rand.rs\npub fn next() {}"),
        (Own, "import std::collections::HashMap", "use std::collections::*; struct HashMap; fn f(a: HashMap) {}"),
        (Library, "sum", "fn f() { let sum: i32 = a.iter().sum(); }"),
        (Library, "sort", "fn sort(a: &mut Vec<i32>) { a.sort() }"),
        (Library, "vec", "fn f(vec: i32) { vec![1]; }"),
        (Library, "None", "fn f() { match a { None => 1 } }"),
        (Library, "cmp::max", "use std::cmp::*; fn f() { let max = max(1, 2); }"),
        (Library, "cmp::max", "use std::cmp as c; fn f() { c::max(1, 2); }"),
        (Library, "import std::collections::HashMap", "use std::collections; fn f(a: collections::HashMap) {}"),
    ]);
}

#[test]
fn a_required_name_is_the_librarys_or_a_function_or_class_that_was_asked_for() {
    for (is_met, rule, path, program) in [
        (true, "names = ['sum']", "a.py", "from builtins import sum as s"),
        (true, "names = ['solve', 'Tree']", "a.py", "def solve(): pass\nclass Tree: pass"),
        (true, "names = ['self.items']", "a.py", "class A:\n def f(self): self.items = []"),
        (true, "imports = ['list.h']", "a.c", "#include \"list.h\"\n--- list.h\n"),
        (false, "imports = ['heapq']", "a.py", "import heapq\n--- heapq.py\n"),
        (false, "names = ['sum']", "a.py", "sum = 0\nf(sum=sum)"),
        (false, "names = ['sorted']", "a.py", "def sorted(a): pass\nsorted(b)"),
        (false, "names = ['sqrt']", "a.c", "int main() { int sqrt = 0; }"),
        (
            false,
            "names = ['Arrays.sort']",
            "A.java",
            "class Arrays { void sort() { Arrays.sort(); } }",
        ),
        (
            false,
            "imports = ['java.util.Stack']",
            "A.java",
            "import java.util.*; class Stack { Stack s; }",
        ),
    ] {
        let review = review(&format!("require.{rule}"), path, program);
        assert_eq!(review.breach.is_none(), is_met, "{rule}: {program}");
    }
}

#[test]
fn endless_aliases_and_imports_come_to_an_end() {
    let chain: String =
        (0..2000).map(|n| format!("def f{n}(): return a{n}\na{n} = a{}\n", n + 1)).collect();
    let members = format!("a{}", ".b".repeat(5000));
    let cycle =
        "from b import *\nfrom b import x\nx(y)\n--- b.py\nfrom a import *\nfrom a import x";
    assert_verdicts("a.py", &[(Own, "sum", &chain), (Own, "sum", &members), (Own, "sum", cycle)]);
}
