//! `whymark verify` passes what is sound, and names each thing that is not.

use super::*;
use crate::support::{project, read};

fn assert_sound(spec: &str) -> String {
    let shown = in_folder(project(""), &format!("verify {spec}")).exits(0).stdout;
    assert!(!shown.contains("  note  "), "{shown}");
    shown
}

#[test]
fn the_cave_specs_are_sound() {
    assert_says(&assert_sound("cave"), "shared-state caught by two-at-once");
    assert_says(&assert_sound("cave-maze"), "no-backtracking caught by");
}

#[test]
fn the_match3_specs_are_sound() {
    assert_says(&assert_sound("match3"), "refill-order caught by");
    assert_says(&assert_sound("match3-random"), "flood-fill caught by");
}

#[cfg(target_os = "linux")]
#[test]
fn the_example_assignments_are_sound() {
    for name in ["polygon", "packing", "sorting", "words", "deque"] {
        assert_says(&assert_sound(&format!("examples/assignments/{name}")), "caught by");
    }
}

#[test]
fn a_cave_that_is_offered_does_catch_the_mistake() {
    let spec = "format = 1\nname = 'thin'\nrules = 'cave'\ncontract = 'program'\n\
        [[criteria]]\nname = 'All'\npoints = 1\ncases = '*.txt'";
    let place = folder(&[
        ("whymark.toml", spec.to_owned()),
        ("example.txt", read(project("fixtures/cave/path/example.txt"))),
    ]);
    let shown = in_folder(&place, "verify").exits(1).stdout;
    assert_says(&shown, "ok path-reversed caught by example");
    assert_says(&shown, "FAIL direction-never-tried costs no points (north)");
    for (number, offer) in shown.split("Input\n").skip(1).enumerate() {
        let rows: Vec<&str> =
            offer.lines().map_while(|line| line.trim().strip_prefix("| ")).collect();
        assert!(rows.concat().len() < 60, "{shown}");
        write(place.path().join(format!("offered-{number}.txt")), rows.join("\n"));
    }
    let again = in_folder(&place, "verify --all").stdout;
    assert_says(&again, "ok direction-never-tried");
    assert_says(&again, "ok path-when-unsolvable");
}

#[test]
fn each_flaw_of_an_io_spec_is_named() {
    let spec = r#"
seed = 1
starter = "starter.py"
[io]
reference = "right.py"
generator = "generate.py"

[[criteria]]
name = "Sums"
points = 1
cases = [{ name = "a", input = "1 2" }, { name = "b", input = "1 2\r\n" }, { name = "c", input = "2 2", output = "5" }]
generate = { count = 1 }

[[examples]]
path = "starter.py"
mistakes = ["lazy"]

[[mistakes]]
code = "lazy"
solution = "broken.py"
message = ""
hint = ""
"#;
    let files = [
        ("right.py", ADDS),
        ("generate.py", "import random\nprint(random.getrandbits(64))"),
        ("starter.py", "print(3)"),
        ("broken.py", "def ("),
    ];
    let shown = in_folder(assignment(spec, &files), "verify spec").exits(1).stdout;
    for words in [
        "b has the same input as a",
        "gives another input for generated-30-1",
        "right.py loses 0.25 points in 1 case. On c:",
        "earns 0.5 of 1, from \"Sums\"",
        "but should get lazy",
        "wrong solution could not be built",
        "sum has 6 problems",
    ] {
        assert_says(&shown, words);
    }
}

#[test]
fn a_reference_must_be_well_inside_the_limits() {
    let spec = "[limits]\nmemory = '100MiB'\n[io]\nreference = 'right.py'\n[[criteria]]\nname = 'A'\npoints = 1\ncases = { input = '' }";
    let place = assignment(
        spec,
        &[("right.py", "import time\nheld = b'x' * (75 << 20)\ntime.sleep(0.5)\nprint(1)")],
    );
    assert_says(
        &in_folder(&place, "verify spec").exits(1).stdout,
        "in half the time and memory (memory)",
    );
}

#[test]
fn a_checker_is_tried_on_senseless_output() {
    for (body, flaw) in [
        ("sys.exit(42)", "accepts the output"),
        ("int(input())\nsys.exit(42)", "must reject the output"),
    ] {
        assert_says(&in_folder(programs::checked(body), "verify spec").exits(1).stdout, flaw);
    }
}

#[test]
fn answers_that_look_badly_saved_are_noted() {
    let spec = "[io]\ncompare = 'exact'\n[[criteria]]\nname = 'A'\npoints = 1\ncases = '*.in'";
    let place = assignment(spec, &[("a.in", "1"), ("a.out", ""), ("b.in", "2"), ("b.out", "2")]);
    let shown = in_folder(&place, "verify spec").exits(0).stdout;
    assert_says(
        &shown,
        "does nothing passes a note answers a program that ends its last line fails b",
    );
}

#[test]
fn a_copy_of_the_cave_is_sound_whatever_its_seed_draws() {
    let place = TempDir::new().unwrap();
    in_folder(&place, "new copy --from cave").exits(0);
    let spec = place.path().join("copy/whymark.toml");
    write(&spec, read(&spec).replace("\ngenerate", "\n# generate"));
    in_folder(&place, "verify copy").exits(0);
}

#[test]
fn the_author_is_told_of_each_change_to_an_input_and_how_to_stop_it() {
    let spec = "[[criteria]]\nname = 'A'\npoints = 1\ncases = '*.in'";
    let inputs = [("a.in", "1"), ("b.in", "2\r\n"), ("c.in", "\u{FEFF}3\n"), ("d.in", "4\n")];
    let files = [inputs, ["a.out", "b.out", "c.out", "d.out"].map(|name| (name, "1\n"))].concat();
    let shown = in_folder(assignment(spec, &files), "verify spec").exits(0).stdout;
    for (change, case) in [
        ("after the last line, unless a program does better without", "a"),
        ("become \\n", "b"),
        ("plain UTF-8", "c"),
    ] {
        let advice = "set `raw = true` in `[io]` to give programs the saved bytes";
        assert_says(&shown, &format!("{change}; {advice}. This affects {case}"));
    }
    let raw = assignment(&format!("[io]\nraw = true\n{spec}"), &files);
    assert!(!in_folder(raw, "verify spec").exits(0).stdout.contains("inputs"));
}
