//! The starter repository.

use std::fs;
use std::process::Command;

use super::{publish, script};
use crate::support::{check, folder, named, project, read, run, score, whymark};

#[test]
fn a_kit_hides_what_it_must_and_scores_the_rest_alike() {
    let scratch = folder::<&str>(&[]);
    let (spec, kit) = (scratch.path().join("mine"), scratch.path().join("kit"));
    run(whymark().arg("new").arg(&spec).args(["--from", "cave"])).exits(0);
    publish(&spec, "student", &kit).exits(0);

    // A program that fails everywhere makes the staff report draw every hidden cave.
    let silent = folder(&[("main.py", "print()")]);
    let staff = run(whymark()
        .arg("check")
        .arg(&spec)
        .arg(silent.path())
        .args(["--staff", "--format", "json"]))
    .json();
    let hidden = staff["cases"].as_array().unwrap().iter().filter(|case| case["hidden"] == true);
    let rows = |case: &serde_json::Value| {
        let rows =
            case["findings"][0]["detail"][0]["pictures"][0]["rows"].as_array().unwrap().iter();
        rows.map(|row| row.as_str().unwrap()).collect::<Vec<_>>().join("\n")
    };
    let mut secrets: Vec<String> = hidden.map(rows).collect();
    assert!(!secrets.is_empty());
    secrets.push(
        read(spec.join("whymark.toml")).parse::<toml::Table>().unwrap()["seed"]
            .as_str()
            .unwrap()
            .to_owned(),
    );
    for file in walkdir::WalkDir::new(&kit)
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
    {
        let text = String::from_utf8_lossy(&fs::read(file.path()).unwrap()).replace("\\n", "\n");
        assert!(secrets.iter().all(|secret| !text.contains(secret)), "{}", file.path().display());
    }

    let in_kit =
        || run(whymark().args(["check", "--format", "json"]).current_dir(&kit)).exits(1).json();
    let untouched = in_kit();
    assert_eq!((score(&untouched), &untouched["entry"]), (0.0, &"CaveExplorer.java".into()));

    // The Java starter stays where it is, with only a first try in it.
    let tried =
        read(kit.join("CaveExplorer.java")).replace("return false;", "return true; // Hello");
    fs::write(kit.join("CaveExplorer.java"), tried).unwrap();
    fs::copy(project("examples/cave/wrong/no-bounds/explorer.py"), kit.join("explorer.py"))
        .unwrap();
    let (local, official) = (in_kit(), check(&spec, &kit));
    assert_eq!(
        named(&local, "criteria", "Open borders"),
        named(&official, "criteria", "Open borders")
    );
    assert!(
        (score(&local) + local["unassessed_points"].as_f64().unwrap() - score(&official)).abs()
            < 0.001
    );

    fs::copy(project("examples/cave/right/python/explorer.py"), kit.join("explorer.py")).unwrap();
    let log = run(script("bash")
        .args([".whymark/ci", "--format", "github"])
        .env_remove("WHYMARK_SOURCE")
        .current_dir(&kit))
    .exits(0)
    .stdout;
    assert!(log.contains("points are still hidden"), "{log}");

    let workflow = kit.join(".github/workflows/whymark.yml");
    assert!(read(&workflow).contains("actions/checkout@v5"), "earlier ones need Node 20");
    run(Command::new(project("target/tools/bin/actionlint")).arg(workflow)).exits(0);
    let gitlab =
        yaml_rust2::YamlLoader::load_from_str(&read(kit.join(".gitlab-ci.yml"))).unwrap().remove(0);
    run(script("bash")
        .args(["-c", gitlab["whymark"]["script"][0].as_str().unwrap()])
        .current_dir(&kit))
    .exits(0);
    assert!(
        kit.join(gitlab["whymark"]["artifacts"]["reports"]["junit"].as_str().unwrap()).is_file()
    );
}

#[test]
fn the_man_page_and_the_completions_cover_every_command() {
    let printed = |args: &[&str]| run(whymark().args(args)).exits(0).stdout;
    let (man, completions) = (printed(&["man"]), printed(&["completions", "bash"]));
    for command in ["check", "solve", "hunt", "grade", "merge", "new", "verify", "publish", "show"]
    {
        assert!(
            man.contains(&format!("WHYMARK {}", command.to_uppercase()))
                && completions.contains(command),
            "{command}"
        );
        assert!(
            printed(&[command, "--help"]).contains(&format!("  whymark {command} ")),
            "{command} has no example"
        );
    }
}

#[test]
fn a_kits_readme_earns_nothing_and_manual_points_are_not_hidden_ones() {
    let (scratch, spec) = super::assignment();
    let more = "[[criteria]]\nname = 'Readme'\npoints = 5\nsource.require.files = ['README.*']\n\
                [[criteria]]\nname = 'Style'\npoints = 3\nmanual = true\n";
    fs::write(spec.join("whymark.toml"), format!("{}{more}", super::SPEC)).unwrap();
    let kit = scratch.path().join("kit");
    publish(&spec, "student", &kit).exits(0);
    fs::write(kit.join(super::RIGHT.0), super::RIGHT.1).unwrap();
    let shown = run(whymark().arg("check").current_dir(&kit)).exits(1).stdout;
    assert!(
        shown.contains("8 of the 18 points are still hidden, and staff give 3 more."),
        "{shown}"
    );
    assert_eq!(score(&check(&spec, &kit)), 10.0);
    fs::write(kit.join("README.md"), read(kit.join("README.md")) + "My notes.").unwrap();
    assert_eq!(score(&check(&spec, &kit)), 15.0);

    for stored in ["kit-0.1", "kit-0.2"] {
        let readme = project("tests/data").join(stored).join("README.md");
        fs::copy(readme, kit.join("README.md")).unwrap();
        assert_eq!(score(&check(&spec, &kit)), 10.0, "{stored}");
    }
}

#[test]
fn the_kits_of_earlier_releases_grade_the_same() {
    for stored in ["kit-0.1", "kit-0.2"] {
        let kit = project("tests/data").join(stored);
        let work = folder(&[super::WRONG]);
        let report = check(&kit, work.path());
        assert_eq!((score(&report), &report["unassessed_points"]), (1.33, &8.into()), "{stored}");
    }
    let mistaken =
        run(whymark().args(["check", "cave", "."]).current_dir(project("tests/data/kit-0.2")));
    assert!(mistaken.stderr.contains("this uses the bundled cave"), "{mistaken:#?}");
}

#[test]
fn a_kit_tells_pip_where_the_wheels_are_and_keeps_it_off_pypi() {
    let (scratch, spec) = super::assignment();
    let version = env!("CARGO_PKG_VERSION");
    let windows = format!("whymark-{version}-py3-none-win_amd64.whl");
    let wheels =
        folder(&[(&*windows, "new"), ("whymark-0.0.1-py3-none-macosx_11_0_arm64.whl", "old")]);
    let publish_with = |target: &str, source: &str, out: &str| {
        let mut command = whymark();
        command.arg("publish").arg(&spec).args(["--for", target, "--wheels", source, "--out", out]);
        run(command.current_dir(scratch.path()))
    };

    let told = publish_with("student", wheels.path().to_str().unwrap(), "carried").exits(0).stdout;
    assert!(told.contains("It has no wheel for macOS or Linux."), "{told}");
    assert_eq!(read(scratch.path().join("carried/.whymark").join(&windows)), "new");

    let told = publish_with("student", "https://course.example/wheels/", "linked").exits(0).stdout;
    assert!(!told.contains("no wheel"), "{told}");
    assert_eq!(
        read(scratch.path().join("linked/.whymark/requirements.txt")),
        format!(
            "--no-index\n--find-links .\n--find-links https://course.example/wheels/\nwhymark>={version}\n"
        )
    );

    for (target, source, reason) in [
        ("student", "spec", "spec has no wheel of whymark"),
        ("student", "https://course.example/\nother-package", "percent-encode"),
        ("gradescope", "https://course.example/", "only a student kit"),
    ] {
        let told = publish_with(target, source, "refused").exits(2).stderr;
        assert!(told.contains(reason), "{told}");
        assert!(!scratch.path().join("refused").exists());
    }
}
