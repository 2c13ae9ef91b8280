//! Rules about files, names, imports and patterns.

use crate::graders::source::search::{Source, SourceRules};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// Where the rules are broken: a line, or 0 for something that is missing.
fn breach(rules: &str, path: &str, text: &str) -> Option<u32> {
    let rules = SourceRules::new(&toml::from_str(rules).unwrap()).unwrap();
    let finding = rules
        .review(&[path], &[Source::new(path, text.as_bytes(), false)], &Default::default())
        .breach?;
    Some(finding.location.map_or(0, |place| place.line))
}

#[test]
fn comments_strings_and_longer_names_do_not_count() {
    let rules = "forbid.names = ['sorted', 'Arrays.sort']";
    assert_eq!(
        breach(rules, "a.py", "# sorted\nis_sorted = 'sorted'\nf'{{sorted}} sorted {é}'"),
        None
    );
    assert_eq!(breach(rules, "a.py", "x = 1\nprint(f'{sorted(x)}')"), Some(2));
    assert_eq!(breach(rules, "A.java", "\r\n\r\nArrays . /* */ sort(a);"), Some(3));
    assert_eq!(breach("require.patterns = ['while\\s*\\(']", "a.c", "// while (1)"), Some(0));
}

#[test]
fn an_import_is_found_however_it_is_reached() {
    let rules = "forbid.imports = ['java.util.Arrays', 'numpy', 'algorithm']";
    assert_eq!(breach(rules, "A.java", "import java.util.*;\nList a; int numpy;"), None);
    assert_eq!(breach(rules, "A.java", "import java.util.*;\nArrays.fill(a);"), Some(2));
    assert_eq!(breach(rules, "A.java", "java.util.Arrays.fill(a);"), Some(1));
    assert_eq!(breach(rules, "a.py", "import numpyish\nfrom numpy.linalg import inv"), Some(2));
    assert_eq!(breach(rules, "a.cpp", "#include <algorithm>"), Some(1));
}

/// Each text is clean, and breaks the rule once `@` is replaced with `sort`.
#[test]
fn each_languages_literals_and_comments_end_where_its_compiler_ends_them() {
    for (path, text) in [
        ("a.js", "x = s => /'sort/.test(s); @ (1); y = 4 / 2; z = 'sort' / 1"),
        ("a.js", "x = `sort ${`sort ${@ (1)}`} }`; $sort = 1"),
        ("a.py", "\"\"\"a \\\"\"\" sort\"\"\"\nx = f'{d[\"}sort\"] + @ (1):sort}'"),
        ("a.rs", "/* /* */ sort */ fn f<'a>() { '\"'; br#\"\" sort\"#; @ (); \"\nsort\"; }"),
        ("a.cpp", "auto s = u8R\"x()\" sort)x\"; // \\\n sort\nint n = 1'0 + @ (1);"),
        ("a.c", "#if 0\nit's sort\n#else\nint a = @ (1);\n#endif\n"),
        ("A.java", "class A { String s = \"\"\"\n \\\"\"\" sort\"\"\"; int a = @ (1); }"),
        ("a.php", "it's sort <?php $sort = <<<A\nit's sort\nA;\n# sort ?> sort <?php @ ($a);"),
        ("a.php", "<?php echo \"sort $sort {$a[@ (1)]}\";"),
        ("a.hs", "{- sort -} f' x = @ x -- sort"),
        ("a.lua", "--[[\nsort ]] x = 7 // @ (2) -- sort"),
        ("a.rkt", "(f 'a @ \"sort\") ; sort"),
    ] {
        let with = |name| breach("forbid.names = ['sort']", path, &text.replace("@", name));
        assert_eq!((with("").is_some(), with("sort ").is_some()), (false, true), "{text}");
    }
}

#[test]
fn an_import_that_is_never_written_out_is_found() {
    let math = "forbid.imports = ['java.lang.Math', 'java.util.Arrays']";
    assert_eq!(breach(math, "A.java", "class A {\nint a = Math.abs(1); }"), Some(2));
    assert_eq!(breach(math, "A.java", "import module java.base;\nint a = Arrays.b;"), Some(2));
    assert_eq!(breach("forbid.imports = ['java.util.*']", "A.java", "java.util.List a;"), Some(1));
}

#[test]
fn a_rule_may_be_written_as_its_language_writes_it() {
    assert_eq!(breach("forbid.names = ['sum(']", "a.py", "sum = 0\nx = sum (a)"), Some(2));
    assert_eq!(breach("forbid.imports = ['node:fs']", "a.js", "require('fs')"), Some(1));
    assert_eq!(breach("forbid.imports = ['std::io::*']", "a.rs", "use std::io::Read;"), Some(1));
}

#[test]
fn a_required_file_may_lie_in_any_folder() {
    assert_eq!(breach("require.files = ['README.*']", "hw/Readme.md", ""), None);
    assert_eq!(breach("require.files = ['README.*']", "main.py", ""), Some(0));
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 100, ..ProptestConfig::default() })]

    #[test]
    fn a_name_on_the_first_line_is_found_whatever_follows(
        rest in r#"(import |from |use |#include|f'|f"|\$\{|as|[a{}()<>,;.:*'"`é\\\n ]){0,40}"#,
        path in "a\\.(java|py|rs|js|php|cpp)",
    ) {
        let tag = if path == "a.php" { "<?php " } else { "" };
        prop_assert_eq!(breach("forbid.names = ['goto']", &path, &format!("{tag}goto\n{rest}")), Some(1));
    }
}
