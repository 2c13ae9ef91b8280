//! Python as it is installed on a student's computer.

use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{RIGHT, with_spec};
use crate::support::{PYTHON, check_command, run, score, write};

/// A virtual environment in the folder. Returns the folder of its programs.
fn environment(folder: &Path) -> PathBuf {
    run(Command::new(PYTHON).args(["-m", "venv", "--without-pip"]).arg(folder)).exits(0);
    folder.join(if cfg!(windows) { "Scripts" } else { "bin" })
}

/// A command called `PYTHON` in the folder, which is a script for the system's shell.
fn script(folder: &Path, text: &str) {
    #[cfg(windows)]
    write(folder.join("python.cmd"), format!("@{text}"));
    #[cfg(unix)]
    {
        let path = folder.join(PYTHON);
        write(&path, format!("#!/bin/sh\n{text}"));
        run(Command::new("chmod").arg("+x").arg(path)).exits(0);
    }
}

#[track_caller]
fn assert_full_marks(place: &Path, folders: &[&PathBuf]) {
    let mut check = check_command(place.join("spec"), place.join("work"));
    check.env("PATH", env::join_paths(folders).unwrap()).args(["--format", "json"]);
    assert_eq!(score(&run(&mut check).json()), 100.0);
}

/// The Store's Python lies in a folder of the same name as the stub that offers to install it.
#[test]
fn the_microsoft_stores_stub_is_passed_over_and_its_python_is_used() {
    let place = with_spec(&[("work/a.py", RIGHT)]);
    let (stub, real) = (place.path().join("stub/WindowsApps"), place.path().join("WindowsApps"));
    script(&stub, "echo Python was not found&& exit 49");
    std::fs::rename(environment(place.path()), &real).unwrap();
    assert_full_marks(place.path(), &[&stub, &real]);
}

/// On Windows a pipe has the code page by default. Elsewhere a locale without UTF-8 does as much.
#[test]
fn a_python_whose_folder_has_any_letters_is_found() {
    let place = with_spec(&[("work/a.py", RIGHT)]);
    let programs = environment(&place.path().join("José 王伟"));
    #[cfg(unix)]
    let programs = {
        let python = programs.join(PYTHON);
        let ascii = "case \"$*\" in *-Xutf8*) e=utf-8;; *) e=ascii:replace;; esac";
        let start = format!("shift; PYTHONIOENCODING=$e exec '{}' \"$@\"", python.display());
        script(&place.path().join("shim"), &format!("{ascii}\n{start}"));
        place.path().join("shim")
    };
    assert_full_marks(place.path(), &[&programs]);
}

/// On Windows such a Python is two processes, and the second is not one that a test left behind.
#[test]
fn tests_share_one_process_in_a_virtual_environment() {
    let spec = "format = 1\nname = 'a'\nreference = 'work'\n\
                [[criteria]]\nname = 'All'\npoints = 100\ntests = 'tests'";
    let tests = "import unittest, a\nclass T(unittest.TestCase):\n  \
                 def test_1(self): a.seen.append(1)\n  \
                 def test_2(self): self.assertEqual(a.seen, [1])\n";
    let place = with_spec(&[
        ("work/a.py", "seen = []"),
        ("spec/work/a.py", "seen = []"),
        ("spec/tests/test_a.py", tests),
    ]);
    write(place.path().join("spec/whymark.toml"), spec);
    assert_full_marks(place.path(), &[&environment(&place.path().join("env"))]);
}

/// On Windows this needs the code page of Western Europe and the Americas.
#[test]
fn each_line_of_a_tools_message_is_read_in_its_own_encoding() {
    let place = with_spec(&[("work/a.py", RIGHT)]);
    write(place.path().join("message"), b"Jos\xE9\r\nZo\xC3\xAB\r\n");
    let show =
        if cfg!(windows) { r#"type "%~dp0message""# } else { r#"/bin/cat "${0%/*}/message""# };
    script(place.path(), &format!("{show}&& exit 1"));
    let mut check = check_command(place.path().join("spec"), place.path().join("work"));
    let report = run(check.env("PATH", place.path()).args(["--format", "json"])).exits(3).json();
    let expected = if cfg!(windows) { r"(José\nZoë)" } else { r"(Jos\xE9\nZoë)" };
    assert!(report["fault"].as_str().unwrap().contains(expected), "{}", report["fault"]);
}

#[test]
fn junit_may_be_in_a_folder_of_the_users() {
    let spec = "format = 1\nname = 'a'\nreference = 'work'\n\
                [[criteria]]\nname = 'All'\npoints = 100\ntests = 'tests'";
    let code = "public class A { static int one() { return 1; } }";
    // Only the folder has this class, so the system's JUnit would not do.
    let tests = "public class ATest { @org.junit.Test public void runs() { \
                 org.opentest4j.ValueWrapper.create(A.one()); } }";
    let place = with_spec(&[
        ("work/A.java", code),
        ("spec/work/A.java", code),
        ("spec/tests/ATest.java", tests),
    ]);
    write(place.path().join("spec/whymark.toml"), spec);
    let jars = env::var_os("WHYMARK_JUNIT").unwrap_or("/usr/share/java".into());
    for jar in ["junit4.jar", "hamcrest.jar", "opentest4j.jar"] {
        write(
            place.path().join("my jars").join(jar),
            std::fs::read(Path::new(&jars).join(jar)).unwrap(),
        );
    }
    let mut check = check_command(place.path().join("spec"), place.path().join("work"));
    run(check.env("WHYMARK_JUNIT", place.path().join("my jars"))).exits(0);
}
