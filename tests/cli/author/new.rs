//! `whymark new`, plain and from another spec.

use super::*;
use crate::support::{project, read, score};

fn seed(spec: &str) -> String {
    spec.parse::<toml::Table>().unwrap()["seed"].as_str().unwrap().to_owned()
}

#[test]
fn a_folder_with_files_is_never_touched() {
    let place = folder(&[("mine/notes.txt", "keep"), ("repository/.git/HEAD", "")]);
    for target in ["mine", "mine/notes.txt", "mine --from cave"] {
        assert_says(
            &in_folder(&place, &format!("new {target}")).exits(2).stderr,
            "nothing was changed",
        );
    }
    assert_eq!(std::fs::read_dir(place.path().join("mine")).unwrap().count(), 1);
    in_folder(&place, "new repository").exits(0);
    assert_says(&in_folder(&place, "new other --from cavv").exits(2).stderr, "`cave`");
}

#[test]
fn a_copy_of_a_bundled_spec_has_a_secret_seed_and_hidden_cases() {
    let place = folder(&[("work/main.py", "print()")]);
    for name in ["cave", "cave-maze", "match3"] {
        assert_says(
            &in_folder(&place, &format!("new {name} --from {name}")).exits(0).stdout,
            &format!("verify ./{name}"),
        );
        in_folder(&place, &format!("new other-{name} --from {name}")).exits(0);
        let copy = read(place.path().join(name).join("whymark.toml"));
        assert_ne!(
            seed(&copy),
            seed(&read(place.path().join(format!("other-{name}/whymark.toml"))))
        );
        let original = read(project(&format!("specs/{name}.toml")));
        assert!(
            original
                .lines()
                .filter(|line| line.starts_with('#'))
                .all(|comment| copy.contains(comment))
        );
        assert!(!copy.contains("../"));

        let report =
            in_folder(&place, &format!("check ./{name} work --format json --only hidden-*-1"))
                .json();
        assert_eq!(report["max_score"], 100);
        let cases = report["cases"].as_array().unwrap();
        assert!(cases.iter().any(|case| case["hidden"] == true));
        assert!(cases.iter().all(|case| !case["name"].as_str().unwrap().starts_with("generated")));
    }
    in_folder(&place, "new random --from match3-random").exits(0);
    let title =
        |spec| in_folder(&place, &format!("show {spec}")).stdout.lines().next().map(String::from);
    assert_eq!(title("random"), title("match3-random"));
}

#[test]
fn a_copied_handout_speaks_of_the_copy_and_is_said_not_to_follow_it() {
    for name in ["cave", "cave-maze", "match3", "match3-random"] {
        let place = folder(&[("notes.txt", "")]);
        let ran = in_folder(&place, &format!("new mine --from {name}")).exits(0);
        assert_says(&(ran.stdout + &ran.stderr), "holds the rubric and does not follow the spec");
        assert_says(&read(place.path().join("mine/whymark.toml")), "# The handout does not follow");
        let handout = in_folder(&place, "show mine").exits(0).stdout;
        assert_says(&handout, "Inside your starter repository, run");
        let commands = || handout.split("whymark ").skip(1).filter_map(|rest| rest.lines().next());
        assert!(commands().count() > 0 && commands().all(|command| !command.contains(name)));
        let original = read(project(&format!("specs/{name}.md")));
        let changed = original.lines().zip(handout.lines()).filter(|(old, new)| old != new);
        assert_eq!(original.lines().count(), handout.lines().count());
        assert!(changed.count() <= commands().count() + 1);
    }
}

#[test]
fn a_copy_gets_hidden_cases_however_the_original_was_written() {
    let forms = [
        "",
        "generate = {count=1}",
        "generate.count = 1",
        "[criteria.generate]\ncount = 1",
        "generate = { count = 1, hidden = false }",
    ];
    for form in forms {
        let seed = if form.is_empty() { "" } else { "seed = 1" };
        let spec = format!(
            "{seed}\n[io]\nreference = '../right.py'\ngenerator = 'g.py'\n\
            [[criteria]]\nname = 'A'\npoints = 1 # all\ncases = {{ input = '1' }}\n{form}"
        );
        let place = assignment(&spec, &[("../right.py", ADDS), ("g.py", programs::GENERATOR)]);
        in_folder(&place, "new copies/one --from spec").exits(0);
        let report = in_folder(&place, "check copies/one right.py --format json").json();
        assert_eq!((score(&report), verdict(&report, "hidden-30-1")), (1.0, "passed"), "{form}");
    }
}
