//! A program that is right under plain `java`, `python3` or `gcc` is right here.

use std::process::Command;

use serde_json::Value;

use crate::runner::{assert_verdicts, report_of, spec};
use crate::support::{check, check_command, folder, run, score};

/// Several cases in one job, so that whatever a case leaves in a shared JVM shows.
#[track_caller]
fn assert_prints_ok(settings: &str, files: &[(&str, &str)]) {
    let (spec, work) = (spec(settings, ["one", "two", "three"]), folder(files));
    let report = report_of(check_command(spec.path(), work.path()).args(["--jobs", "1"]));
    assert_eq!(score(&report), 100.0, "{files:?}\n{report:#}");
}

fn java(body: &str) -> String {
    format!(
        "import java.util.*; import java.util.concurrent.*;\n\
         public class Main {{ public static void main(String[] a) throws Exception {{ {body} }} }}"
    )
}

fn java_printing_ok_if(condition: &str) -> String {
    java(&format!("System.out.println({condition} ? \"ok\" : \"no\");"))
}

#[test]
fn java_sees_its_own_threads_and_class_path() {
    for condition in [
        "Thread.activeCount() == 1",
        "new Thread().getName().equals(\"Thread-0\")",
        "ClassLoader.getSystemResource(\"word.txt\") != null",
        "ClassLoader.getSystemClassLoader().loadClass(\"Main\") == Main.class",
        "Main.class.getProtectionDomain().getCodeSource().getLocation() != null",
        "Main.class.getResource(\"word.txt\") != null",
        "CompletableFuture.supplyAsync(() -> true).get()",
    ] {
        assert_prints_ok("", &[("Main.java", &java_printing_ok_if(condition)), ("word.txt", "")]);
    }
}

#[test]
fn an_exception_in_another_java_thread_is_a_crash_only_if_nothing_is_printed() {
    let throws = "Thread t = new Thread(() -> { a[0] = null; }); t.start(); t.join();";
    assert_prints_ok("", &[("Main.java", &java(&format!("{throws} System.out.print(\"ok\");")))]);
    let report = check(spec("", ["one"]).path(), folder(&[("Main.java", java(throws))]).path());
    assert_verdicts(&report, &[("one", "crashed")]);
}

#[test]
fn java_reads_each_cases_input_in_the_newest_way_that_its_version_has() {
    let spec = spec("", ["one"]);
    let classic = java_printing_ok_if("new Scanner(System.in).hasNext()");
    let report = check(spec.path(), folder(&[("Main.java", &classic)]).path());
    let version: u32 = report["language"].as_str().unwrap()["Java ".len()..].parse().unwrap();
    let compact = "void main() { IO.println(IO.readln() == null ? \"no\" : \"ok\"); }";
    assert_prints_ok("", &[("Main.java", if version >= 25 { compact } else { &classic })]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_java_thread_named_like_the_jvms_own_is_charged() {
    let spin = "long n = 0; for (long end = System.nanoTime() + 60_000_000_000L; System.nanoTime() < end \
                && java.lang.management.ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() < 1_500_000_000L;) n++;";
    let body = format!(
        "new Thread(() -> {{ {spin} System.out.print(\"ok\"); }}, \"GC Thread#9\").start();"
    );
    let spec = spec("[limits]\ntime = \"500ms\"", ["one"]);
    let report = check(spec.path(), folder(&[("Main.java", java(&body))]).path());
    assert_verdicts(&report, &[("one", "timeout")]);
}

/// The program sends the signal itself, by reflection, which only a driver may use in a shared JVM.
#[cfg(unix)]
#[test]
fn a_jvm_that_is_stopped_by_a_signal_leaves_the_work_ungraded() {
    let body = "Class<?> s = Class.forName(\"sun\" + \".misc.Signal\"); \
                s.getMethod(\"raise\", s).invoke(null, s.getConstructor(String.class).newInstance(\"TERM\")); \
                Thread.sleep(2000);";
    for settings in ["", "[io]\noverlay = \"driver\""] {
        let spec = spec(settings, ["one"]);
        crate::support::write(spec.path().join("driver/Main.java"), java(body));
        let work = folder(&[("Main.java", &*java(body)), ("Other.java", "class Other {}")]);
        let report = check(spec.path(), work.path());
        assert_eq!(report["status"], "ungraded", "{report:#}");
    }
}

#[test]
fn common_python_idioms_work() {
    for source in [
        #[cfg(target_os = "linux")]
        "import resource\nresource.setrlimit(resource.RLIMIT_STACK, (2**29, -1))\nprint('ok')",
        "import getpass\nprint(getpass.getuser() and 'ok')",
        "import threading\nthreading.stack_size(2**26)\nthreading.Thread(target=print, args=['ok']).start()",
        "import asyncio\nasync def main(): print('ok')\nasyncio.run(main())",
        "print(callable(help) and 'ok')",
        "from concurrent.futures import ProcessPoolExecutor\ndef word(): return 'ok'\n\
         if __name__ == '__main__':\n    with ProcessPoolExecutor() as p: print(p.submit(word).result())",
        "import multiprocessing as m\ndef word(): return 'ok'\nif __name__ == '__main__':\n    \
         with m.get_context('spawn').Pool() as p, m.Manager() as s: print(s.list([p.apply(word)])[0])",
    ] {
        assert_prints_ok("", &[("a.py", source)]);
    }
}

#[cfg(unix)]
#[test]
fn code_for_an_older_or_a_newer_standard_builds() {
    for file in [
        #[cfg(unix)]
        (
            "a.c",
            "show(word) char *word; { puts(word); return; }\nvoid end() { return 0; }\nmain() { show(\"ok\"); }",
        ),
        #[cfg(unix)]
        (
            "a.cpp",
            "#include <iostream>\nint main() { char *requires = new char[9]; std::cin >> requires; std::cout << \"ok\"; }",
        ),
        ("a.C", "#include <iostream>\nint main() { std::cout << \"ok\"; }"),
    ] {
        assert_prints_ok("", &[file]);
    }
    let c = "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }";
    assert_prints_ok("languages = [\"c\"]", &[("MAIN.C", c)]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_built_program_runs_under_a_wrapper_or_a_sanitizer() {
    let c = [("a.c", "#include <stdio.h>\nint main(void) { puts(\"ok\"); return 0; }")];
    for commands in [
        "run = \"env A=1 {output}\"",
        "run = \"sh -c '{output} | cat'\"",
        "build = \"gcc -fsanitize=address,undefined {sources} -o {output}\"",
    ] {
        assert_prints_ok(&format!("[language.c]\n{commands}"), &c);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn the_stack_may_use_all_the_memory() {
    let settings = "[limits]\nmemory = \"512MiB\"\ntime = \"10s\"";
    let recursion = "#include <stdio.h>\nint down(int n) { volatile char b[1000]; b[0] = 1; return n ? down(n - 1) + b[0] : 0; }\n\
                     int main(void) { puts(down(100000) ? \"ok\" : \"no\"); }";
    let array = "fn main() { let a = [1u8; 100 << 20]; std::hint::black_box(&a); print!(\"ok\"); }";
    assert_prints_ok(settings, &[("a.c", recursion)]);
    assert_prints_ok(settings, &[("a.rs", array)]);
    let custom = format!("{settings}\n[language.c]\nbuild = \"gcc {{sources}} -o {{output}}\"");
    assert_prints_ok(&custom, &[("a.c", recursion)]);
}

/// The case gives `in.txt`, and wants its contents in `out.txt`.
fn graded_on_files(files: &[(&str, &str)]) -> Value {
    let spec = "format = 1\nname = \"t\"\nrules = \"io\"\n\
                [[criteria]]\nname = \"All\"\npoints = 100\n\
                cases = [{ name = \"a\", files = { \"in.txt\" = \"ok\\n\" }, written = {  \"out.txt\" = \"ok\\n\" } }]";
    let work = folder(&[files, &[("README.md", "Mine.")]].concat());
    check(folder(&[("whymark.toml", spec)]).path(), work.path())
}

#[test]
fn a_cases_files_are_found_beside_the_code_and_replace_submitted_samples() {
    let resource = java(
        "java.nio.file.Files.copy(Main.class.getResourceAsStream(\"in.txt\"), java.nio.file.Paths.get(\"out.txt\"));",
    );
    for file in [
        (
            "src/a.py",
            "import pathlib\nhere = pathlib.Path(__file__).parent\n(here / 'out.txt').write_text((here / 'in.txt').read_text())",
        ),
        (
            "src/a.js",
            "const fs = require('fs'); fs.writeFileSync(__dirname + '/out.txt', fs.readFileSync(__dirname + '/in.txt'));",
        ),
        #[cfg(unix)]
        (
            "src/a.php",
            "<?php file_put_contents('out.txt', file_get_contents(__DIR__ . '/in.txt'));",
        ),
        ("src/Main.java", &resource),
    ] {
        let report = graded_on_files(&[file, ("src/in.txt", "sample"), ("out.txt", "stale")]);
        assert_eq!(score(&report), 100.0, "{report:#}");
    }
    let report = graded_on_files(&[("a.py", "print(end=__file__[:0])"), ("out.txt", "ok\n")]);
    assert_eq!(score(&report), 0.0, "a submitted file passed for a written one");
}

#[test]
fn a_program_finds_the_data_file_that_was_submitted_with_it() {
    let scanner =
        java("System.out.println(new Scanner(new java.io.File(\"data/word.txt\")).next());");
    for file in [
        ("a.py", "import os\nprint(open(os.path.join('data', 'word.txt')).read())"),
        #[cfg(unix)]
        (
            "a.c",
            "#include <stdio.h>\nint main(void) { char w[9]; puts(fgets(w, 9, fopen(\"data/word.txt\", \"r\"))); }",
        ),
        ("Main.java", &scanner),
        #[cfg(unix)]
        ("a.php", "<?php echo @file_get_contents('data/word.txt');"),
    ] {
        assert_prints_ok("", &[file, ("data/word.txt", "ok")]);
    }
    assert_prints_ok(
        "",
        &[("main.py", "exec(open('part.py').read())"), ("part.py", "print('ok')")],
    );
    let resumes = "import os\nprint('resumed' if os.path.exists('saved.txt') else 'ok')";
    assert_prints_ok("", &[("a.py", resumes), ("saved.txt", "")]);
}

#[cfg(unix)]
#[test]
fn a_stored_run_is_not_reused_after_a_package_changes() {
    let (home, spec) =
        (folder(&[("a/a.py", "import course\nprint(course.WORD)")]), spec("", ["one"]));
    let score_after = |script: &str| {
        run(Command::new("sh").args(["-ec", script]).current_dir(home.path())).exits(0);
        let mut command = crate::support::whymark();
        command.arg("check").arg(spec.path()).arg(home.path().join("a"));
        score(&report_of(command.env("PATH", home.path().join("env/bin"))))
    };
    let in_packages = "cd env/lib/python3.[0-9][0-9]/site-packages";
    assert_eq!(score_after("python3 -m venv --without-pip env; chmod a+rx ."), 0.0);
    let install = format!("{in_packages}; mkdir course; echo 'WORD = \"ok\"' > course/__init__.py");
    assert_eq!(score_after(&install), 100.0);
    assert_eq!(score_after(&format!("{in_packages}; echo 'WORD = 1' > course/__init__.py")), 0.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_damaged_toolchain_cache_is_rebuilt() {
    let (cache, spec) = (tempfile::TempDir::new().unwrap(), spec("", ["one"]));
    let work = folder(&[("Main.java", java_printing_ok_if("true"))]);
    let damage =
        "chmod u+w java-*/archive.jsa
                  dd if=/dev/zero of=\"$(ls java-*/archive.jsa)\" bs=64k seek=16 count=64 conv=notrunc
                  sed -i 's/\"version\":\"/&9/' *.json";
    let grade =
        || report_of(check_command(spec.path(), work.path()).env("WHYMARK_CACHE", cache.path()));
    let before = grade();
    let has_archive = || {
        let mut files = walkdir::WalkDir::new(cache.path()).into_iter().flatten();
        files.any(|file| file.file_name() == "archive.jsa")
    };
    assert!(!has_archive(), "one check cannot repay it");
    assert_eq!((score(&grade()), has_archive()), (100.0, true));
    run(Command::new("sh").args(["-ec", damage]).current_dir(cache.path().join("toolchains")))
        .exits(0);
    let after = grade();
    assert_eq!((score(&after), &after["language"]), (100.0, &before["language"]));
}
