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

/// Maven is pointed at a copy of Debian's repository, and kept off the network.
#[cfg(target_os = "linux")]
#[test]
fn a_maven_or_gradle_project_is_taken_as_it_is_laid_out() {
    let library = |group: &str, artifact: &str| {
        format!(
            "<dependency><groupId>{group}</groupId><artifactId>{artifact}</artifactId><version>debian</version></dependency>"
        )
    };
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>a</groupId><artifactId>b</artifactId><version>1</version>\
         <dependencies>{}{}</dependencies></project>",
        library("org.junit.jupiter", "junit-jupiter-api"),
        library("org.apache.commons", "commons-lang3")
    );
    let gradle = "dependencies {\n  implementation 'org.apache.commons:commons-lang3:debian'\n  \
                  testImplementation(\"org.junit.jupiter:junit-jupiter:5.9.2\")\n}\n";
    let code = "package lab.util;\npublic class Words { public static String back(String text) {\n\
                return org.apache.commons.lang3.StringUtils.reverse(text); } }";
    let tests = r#"package lab.util;
        class WordsTest { @org.junit.jupiter.api.Test void reverses() throws Exception {
            String word = new String(getClass().getResourceAsStream("/word.txt").readAllBytes());
            org.junit.jupiter.api.Assertions.assertEquals(word, Words.back("ab"));
            new java.io.FileReader("src/test/resources/word.txt").close();
        } }"#;
    let home = folder(&[(".m2/settings.xml", "<settings><offline>true</offline></settings>")]);
    run(Command::new("cp")
        .args(["-rL", "/usr/share/maven-repo"])
        .arg(home.path().join(".m2/repository")));
    for (name, manifest) in [("pom.xml", &*pom), ("build.gradle", gradle)] {
        let place = folder(&[
            (&*format!("lab/{name}"), manifest),
            ("lab/src/main/java/lab/util/Words.java", code),
            ("lab/src/test/java/lab/util/WordsTest.java", tests),
            ("lab/src/test/resources/word.txt", "ba"),
        ]);
        let offline = |arguments: &str| {
            let mut command = whymark();
            command.env("WHYMARK_CACHE", place.path().join("cache")).current_dir(&place);
            run(command
                .env("MAVEN_OPTS", format!("-Duser.home={}", home.path().display()))
                .args(arguments.split(' ')))
        };
        offline("new spec --from lab").exits(0);
        assert_has(
            &offline("check spec lab --format json").exits(3).json()["fault"],
            "from Maven is not installed",
        );
        assert_has(offline("setup spec").exits(0).stdout, "Installed the libraries from Maven");
        assert_eq!(score(&offline("check spec lab --format json").json()), 100.0);

        write(place.path().join("small"), crate::support::small_binary());
        offline("publish spec --for student --out kit --binary small").exits(0);
        let mut kit = walkdir::WalkDir::new(place.path().join("kit")).into_iter().flatten();
        assert!(!kit.any(|file| file.file_name().to_string_lossy().ends_with(".jar")));
        assert_eq!(score(&offline("check kit lab --format json").json()), 100.0);
    }
}
