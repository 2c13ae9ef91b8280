//! Advice fits the system.

use super::with_spec;
use crate::support::{run, whymark};

#[test]
fn a_missing_language_is_installed_in_this_systems_way() {
    let installer = match std::env::consts::OS {
        "windows" => "winget install",
        "macos" => "brew install",
        _ => "apt install",
    };
    let java = "class A { public static void main(String[] a) { } }";
    for file in [("a.py", "print(1)"), ("a.js", "console.log(1)"), ("A.java", java)] {
        let place = with_spec(&[file]);
        let mut check = whymark();
        check.args(["check", "spec", file.0, "--format", "json"]).current_dir(&place);
        let report = run(check.env("PATH", place.path()).env_remove("JAVA_HOME")).exits(3).json();
        assert!(report["fault"].as_str().unwrap().contains(installer), "{}", report["fault"]);
    }
}

#[test]
fn the_command_that_repeats_a_case_works_in_the_systems_shell() {
    let place = with_spec(&[("R&D's work/a.py", "print(8)")]);
    let mut check = whymark();
    check.args(["check", "spec", "R&D's work"]).env_remove("MSYSTEM").current_dir(&place);
    let report = run(&mut check).exits(1).stdout;
    let arguments = report.split_once("Try it: whymark").unwrap().1.lines().next().unwrap();
    let line = format!("\"{}\"{arguments}", check.get_program().display());
    let mut shell = std::process::Command::new(if cfg!(windows) { "cmd" } else { "sh" });
    #[cfg(windows)]
    std::os::windows::process::CommandExt::raw_arg(&mut shell, format!("/s /c \"{line}\""));
    #[cfg(unix)]
    shell.args(["-c", &line]);
    shell.envs(check.get_envs().filter_map(|(name, value)| Some((name, value?))));
    let repeated = run(shell.current_dir(&place)).exits(1).stdout;
    assert!(repeated.contains("one, two"), "{repeated}");
}
