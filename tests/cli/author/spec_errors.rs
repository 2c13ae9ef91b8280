//! A mistake in a spec is refused at once, with its place and how to mend it.

use super::*;

const CRITERION: &str = "[[criteria]]\nname = 'A'\npoints = 1\n";

#[test]
fn each_slip_is_pointed_at() {
    let files = [
        ("a.in", "1"),
        ("a.out", "(1"),
        ("lone.in", "1"),
        ("b.in", ""),
        ("b.exit", "two"),
        ("p.py", ""),
    ];
    // The criterion's own lines begin on line 7.
    let slips = [
        ("cases = 'nowhere/*.in'", "7:9", "matches no input file"),
        ("cases = ['a.in', 'lone.in']", "7:18", "lone.out or"),
        ("cases = [{ inptu = '1' }]", "7:12", "did you mean `input`?"),
        ("cases = { input = '1' }", "7:9", "add `output`"),
        ("cases = { from = 'a.in', compare = 'token' }", "7:36", "did you mean `tokens`?"),
        ("cases = { from = 'a.in', compare = 'regex' }", "7:9", "not a regular expression"),
        ("cases = { from = 'a.in', compare = 'checker' }", "7:9", "there is no checker"),
        ("cases = { output = '', files = { '../x' = '' } }", "7:9", "not a name within"),
        (
            "cases = [{ name = 'x', output = '' }, { name = 'x', output = '' }]",
            "7:39",
            "another case has it",
        ),
        ("cases = '@x'", "7:9", "unknown case"),
        ("generate = { count = 1 }", "7:12", "need a generator"),
        ("source.forbid.patterns = ['(']", "7:27", "unclosed group"),
        ("cases = 'a.in'\n[io]\ncompare = { tolerance = -1 }", "9:25", "0 or more"),
        (
            "cases = 'a.in'\n[io]\ncompare = { by = 'exact', tolerance = 1 }",
            "9:11",
            "takes no tolerance",
        ),
        ("cases = 'a.in'\n[io]\nreference = 'gone.py'", "9:13", "there is no file"),
        ("cases = 'a.in'\n[io]\ngenerator = 'p.py'", "9:13", "add `reference`"),
        ("cases = 'a.in'\n[io]\ntolerance = 0.1", "9:1", "compare = { tolerance"),
        ("cases = 'a.in'\n[io]\ncompare = { tolerance = 0,1 }", "9:", "decimal point"),
        (
            "cases = 'a.in'\n[io]\ncompare = { tolerance = '0.1' }",
            "9:25",
            "write 0.1 without the quotes",
        ),
        ("cases = { output = '', args = 'a b' }", "7:31", r#"as in ["a", "b"]"#),
        ("cases = { exit_code = 300 }", "7:23", "from 0 to 255, not `300`"),
        ("hidden = 'yes'", "7:10", "must be true or false, not text in quotes"),
        ("generate = 5", "7:12", "must be a table, not `5`"),
        ("[limits]\ntime = 2", "8:8", "with its unit"),
        ("points = 2", "7:1", "`points` is set twice"),
        ("[criteria]", "7:", "write `[[criteria]]`"),
        ("[mistakes]\ncode = 'a'", "7:", "write `[[mistakes]]`"),
        ("[examples]\n[[examples]]", "8:", "an earlier one lacks them"),
        ("[[limits]]\ntime = '1s'", "7:", "write `[limits]`"),
        ("cases = 'a.in'\n[io]\nfiles = 'data/*.csv'", "9:9", "not a glob"),
        ("source.forbid.imports = ['import os']", "7:26", r#"write `["os"]`"#),
    ];
    for (lines, place, words) in slips {
        let told = in_folder(assignment(&format!("{CRITERION}{lines}"), &files), "verify spec")
            .exits(2)
            .stderr;
        assert_says(&told, &format!("whymark.toml:{place}"));
        assert_says(&told, words);
    }
    let told = in_folder(assignment(&format!("{CRITERION}cases = 'b.in'"), &files), "verify spec")
        .exits(2)
        .stderr;
    assert_says(&told, "b.exit: this is not an exit code");
}

/// The cap on memory shows that nothing past the limit was taken in first.
fn refusal_within(megabytes: u32, spec: &str, prepare: &dyn Fn(&Path)) -> String {
    let place = assignment(spec, &[("p.py", ""), ("a.out", "")]);
    prepare(&place.path().join("spec"));
    let binary = env!("CARGO_BIN_EXE_whymark");
    let capped = format!("ulimit -v {megabytes}000; exec '{binary}' show spec");
    run(std::process::Command::new("sh").args(["-c", &capped]).current_dir(&place)).exits(2).stderr
}

#[cfg(target_os = "linux")]
#[test]
fn files_just_past_a_limit_are_refused_and_never_left_out() {
    let crowd = |spec: &Path| {
        write(spec.join("d/inner/a.in"), "");
        let name = |number: usize| spec.join(format!("d/{number}"));
        // Links are made faster than files, and some file systems allow few to one file.
        for number in 0..99_999 {
            match number % 500 {
                0 => write(name(number), ""),
                _ => std::fs::hard_link(name(number - 1), name(number)).unwrap(),
            }
        }
    };
    let told = refusal_within(600, &format!("{CRITERION}cases = 'd/**/*.in'"), &crowd);
    assert_says(&told, "more than 100000 files and folders");

    let heap = |spec: &Path| {
        write(spec.join("d/one-byte-more"), "1");
        for number in 0..16 {
            let file = std::fs::File::create(spec.join(format!("d/{number}"))).unwrap();
            file.set_len(64 << 20).unwrap();
        }
    };
    let spec = format!("[io]\nfiles = 'd'\n{CRITERION}cases = {{ output = '' }}");
    assert_says(&refusal_within(1600, &spec, &heap), "more than 1 GiB");
}

#[cfg(target_os = "linux")]
#[test]
fn a_spec_just_past_a_limit_is_refused() {
    let told = |spec: &str, prepare: &dyn Fn(&Path)| refusal_within(600, spec, prepare);
    let drawn = |count: u64| {
        format!(
            "seed = 1\n[io]\nreference = 'p.py'\ngenerator = 'p.py'\n{CRITERION}cases = {{ input = '' }}\ngenerate.count = {count}"
        )
    };
    assert_says(&told(&drawn(10_000), &|_| {}), "more than 10000 cases");
    assert_says(&told(&drawn(4_000_000_000), &|_| {}), "out of range");
    let grow = |spec: &Path| {
        std::fs::File::create(spec.join("a.in")).unwrap().set_len((64 << 20) + 1).unwrap()
    };
    assert_says(&told(&format!("{CRITERION}cases = 'a.in'"), &grow), "larger than 64 MiB");
    let deep = |spec: &Path| write(spec.join("d/".repeat(33)).join("a.in"), "");
    assert_says(&told(&format!("{CRITERION}cases = 'd/**/*.in'"), &deep), "32 folders deep");
    assert_says(&told(&format!("x = {}", "[".repeat(100_000)), &|_| {}), "whymark.toml:4:");
}
