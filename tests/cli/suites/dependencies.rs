//! `[dependencies]` and `whymark setup`.

use super::*;

#[test]
fn a_python_package_is_installed_only_by_setup() {
    let spec = criterion("All", 12, "tests = \"tests\"")
        + &criterion("Program", 1, "cases = [{ input = \"\" }]");
    let tests = "import unittest, calc\nclass T(unittest.TestCase):\n  def test_it(self): self.assertEqual(calc.size(), 7)\n";
    let program = "import madeup\ndef size(): return madeup.SIZE\nprint(size())\n";
    let course = Course::new(
        &format!("dependencies.pip = [\"madeup==1.0\"]\n{spec}"),
        &[("solution/calc.py", program), ("tests/test_it.py", tests)],
    );
    let wheel = folder(&[
        ("madeup.py", "SIZE = 7\n"),
        ("madeup-1.0.dist-info/METADATA", "Metadata-Version: 2.1\nName: madeup\nVersion: 1.0\n"),
        (
            "madeup-1.0.dist-info/WHEEL",
            "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
        ),
        ("madeup-1.0.dist-info/RECORD", ""),
    ]);
    let zip =
        ["-m", "zipfile", "-c", "madeup-1.0-py3-none-any.whl", "madeup.py", "madeup-1.0.dist-info"];
    run(Command::new(crate::support::PYTHON).args(zip).current_dir(&wheel)).exits(0);
    // pip splits this variable at spaces.
    let path = wheel.path().to_string_lossy().replace('\\', "/").replace(' ', "%20");
    let link = format!("file:///{}", path.trim_start_matches('/'));
    let offline = |arguments: &str| {
        let mut command = with_pytest();
        command.env("WHYMARK_CACHE", course.0.path().join("cache")).env("PIP_NO_INDEX", "1");
        run(command.env("PIP_FIND_LINKS", &link).current_dir(&course.0).args(arguments.split(' ')))
    };
    let report = offline("check spec spec/solution --format json").exits(3).json();
    assert_eq!(
        report["fault"],
        format!(
            "madeup==1.0 is not installed; run `whymark setup spec{}whymark.toml`",
            std::path::MAIN_SEPARATOR
        )
    );
    assert_has(offline("setup spec").exits(0).stdout, "Installed madeup==1.0");
    assert_has(offline("setup spec").exits(0).stdout, "already");
    assert_eq!(score(&offline("check spec spec/solution --format json").json()), 13.0);

    write(
        course.0.path().join("other.toml"),
        "format = 1\nname = \"a\"\ndependencies.pip = \"absent\"\n[[criteria]]\nname = \"A\"\npoints = 1\nmanual = true\n",
    );
    assert_has(offline("setup other.toml").exits(3).stderr, "pip could not install absent");
}

#[cfg(target_os = "linux")]
#[test]
fn a_missing_system_package_leaves_work_ungraded() {
    let spec = |package| {
        format!("dependencies.apt = [\"{package}\"]\n")
            + &criterion("A", 1, "cases = [{ call = \"add(1, 1)\", returns = \"2\" }]")
    };
    let course = Course::new(&spec("libmadeup-dev"), &[("solution/calc.py", CALC)]);
    assert_has(course.run("setup spec").exits(0).stdout, "sudo apt install libmadeup-dev");
    assert_has(
        course.check(&[("calc.py", CALC)], "").exits(3).stdout,
        "sudo apt install libmadeup-dev",
    );
    Course::new(&spec("dpkg"), &[("solution/calc.py", CALC)])
        .check(&[("calc.py", CALC)], "")
        .exits(0);
}

#[test]
fn jars_serve_tests_and_programs() {
    let program = "public class Main { public static void main(String[] a) { System.out.println(org.hamcrest.CoreMatchers.is(1)); } }";
    let tests = "public class MainTest { @org.junit.Test public void runs() { Main.main(null); } }";
    let spec = "dependencies.jars = \"lib/*.jar\"\n".to_owned()
        + &criterion("Tests", 2, "tests = \"tests\"")
        + &criterion("Program", 1, "cases = [{ output = \"is <1>\" }]");
    let course =
        Course::new(&spec, &[("solution/Main.java", program), ("tests/MainTest.java", tests)]);
    let jars = std::env::var_os("WHYMARK_JUNIT").unwrap_or("/usr/share/java".into());
    for jar in ["junit4.jar", "hamcrest.jar"] {
        write(
            course.0.path().join("spec/lib").join(jar),
            std::fs::read(Path::new(&jars).join(jar)).unwrap(),
        );
    }
    assert_eq!(course.run("setup spec").exits(0).stdout, "lab needs no packages.\n");
    assert_eq!(score(&course.report(&[("Main.java", program)])), 3.0);
}
