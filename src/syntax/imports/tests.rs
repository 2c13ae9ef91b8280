//! Imports in every language.

use super::*;
use crate::syntax::ParsedFile;

fn of(path: &str, text: &str) -> String {
    imports(&ParsedFile::new(path, text))
        .into_iter()
        .map(|import| import.path)
        .collect::<Vec<_>>()
        .join(" ")
}

#[test]
fn a_statement_ends_where_its_language_ends_it() {
    assert_eq!(of("a.py", "from a \\\n import b, \\\n c; import d\nif e: import f"), "a.b a.c d f");
    assert_eq!(of("a.kt", "import a.b\nimport c\nval d = 1"), "a.b c");
    assert_eq!(of("a.rs", "extern crate a;\npub(crate) use b::{\n c,\n};"), "a b.c");
    assert_eq!(of("a.js", "import {\n a as b\n} from 'c'\nexport * from 'd'"), "c d");
}

#[test]
fn what_only_looks_like_an_import_is_none() {
    assert_eq!(of("a.js", "Buffer.from('os'); app.use(fs)"), "");
    assert_eq!(of("a.py", "def f():\n    yield from 'os'"), "");
    assert_eq!(of("a.c", "int use, math;\n#if 0\n#include <math.h>\n#endif\n"), "");
}

#[test]
fn every_language_is_read() {
    assert_eq!(
        of("a.py", "import os.path as p, re # import no\nfrom a.b import (c,\n d as e)\nx = 1"),
        "os.path re a.b.c a.b.d"
    );
    assert_eq!(of("a.py", "def f():\n    yield from g\nimport h"), "h");
    assert_eq!(
        of("A.java", "import java.util.*; import static java.lang.Math.max;"),
        "java.util.* java.lang.Math.max"
    );
    assert_eq!(of("a.c", "#include <sys/types.h>\n# include \"mine.h\""), "sys/types.h mine.h");
    assert_eq!(
        of("a.rs", "use std::{io::{self, Read}, fs as f};"),
        "std.io.self std.io.Read std.fs"
    );
    assert_eq!(of("a.js", "import x from 'node:fs'\nconst y = require(\"os\")"), "fs os");
    assert_eq!(of("a.php", "<?php use A\\B; require_once 'c.php';"), "A.B c.php");
}

#[test]
fn a_path_may_be_put_together() {
    let php = "<?php require __DIR__ . '/a.php'; include_once(dirname(__FILE__).\"/b/c.php\");\n\
               require 'd' . DIRECTORY_SEPARATOR . 'e.php'; include \"$here/f.php\"; require $g;";
    assert_eq!(of("a.php", php), "./a.php ./b/c.php d/e.php ./f.php");
    let js = "require('f' + 's'); require(path.join(__dirname, 'a', 'b')); import('c'); require(d ? 'e' : 'g')";
    assert_eq!(of("a.js", js), "fs ./a/b c e g");
    assert_eq!(of("a.py", "importlib.import_module('a.b', 'c'); __import__('d'); f('e')"), "a.b d");
}

#[test]
fn the_kinds_are_told_apart() {
    let kinds = |path, text: &str| -> Vec<ImportKind> {
        imports(&ParsedFile::new(path, text)).iter().map(|import| import.kind).collect()
    };
    let headers = kinds("a.c", "#include <a.h>\n#include \"b.h\"\n");
    assert_eq!(headers, [ImportKind::SystemHeader, ImportKind::Quoted]);
    let rust = "mod a;\nuse b;\npub mod c { pub(crate) mod d; }\nmod e;";
    assert_eq!(of("a.rs", rust), "a b c.d e");
    assert_eq!(kinds("a.rs", rust)[..2], [ImportKind::ModuleFile, ImportKind::Named]);
    assert_eq!(imports(&ParsedFile::new("a.py", "from ..a import b"))[0].leading_dots, 2);
}

#[test]
fn a_syntax_error_hides_no_import() {
    for (path, text, paths) in [
        ("a.py", "import a\ndef f(:\n  print 'x' (\nfrom b import c\nimport d", "a b.c d"),
        ("A.java", "import a.B\nimport c.D;\nclass { (", "a.B c.D"),
        ("a.c", "#include <a.h>\nint f( {\n#include \"b.h\"\n", "a.h b.h"),
        ("a.js", "function f( {\nconst a = require('./a')\nimport b from 'b'", "./a b"),
        ("a.php", "<?php function f( {\nrequire __DIR__ . '/a.php';", "./a.php"),
        ("a.rs", "fn f( {\nmod a;\nuse b::c;", "a b.c"),
    ] {
        assert_eq!(of(path, text), paths, "{text}");
    }
}
