//! Running the binary and reading what it says.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const PYTHON: &str = if cfg!(windows) { "python" } else { "python3" };
/// Java code whose bytecode gives each case a JVM of its own.
pub const NEEDS_OWN_JVM: &str = "\nclass Own { Object in = java.io.FileDescriptor.in; }\n";

/// A path in the project.
pub fn project(path: &str) -> PathBuf {
    // A test that was built on Linux for Windows knows it without a drive.
    std::path::absolute(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// Whether a file, or a file in a folder, is in Python, Java or JavaScript.
pub fn is_in_portable_language(path: &Path) -> bool {
    let mut files = walkdir::WalkDir::new(path).into_iter().map(Result::unwrap);
    files.any(|file| {
        [".py", ".java", ".js"].iter().any(|end| file.file_name().to_string_lossy().ends_with(end))
    })
}

pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

pub fn write(path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
    fs::create_dir_all(path.as_ref().parent().unwrap()).unwrap();
    fs::write(path, contents).unwrap();
}

/// A temporary folder that holds these files.
pub fn folder<C: AsRef<[u8]>>(files: &[(&str, C)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, contents) in files {
        write(folder.path().join(name), contents);
    }
    folder
}

/// The binary, with a cache that the tests share so that toolchains are prepared once.
pub fn whymark() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_whymark"));
    let cache = std::env::var_os("WHYMARK_TEST_CACHE").map(PathBuf::from);
    command.env(
        "WHYMARK_CACHE",
        cache.unwrap_or(Path::new(env!("CARGO_TARGET_TMPDIR")).join("cache")),
    );
    command.env("NO_COLOR", "1").env_remove("GITHUB_STEP_SUMMARY").stdin(Stdio::null());
    command
}

/// The binary, with Catch2 and with the Python that has pytest first on its path. On other systems it is first already.
pub fn with_pytest() -> Command {
    let mut command = whymark();
    if cfg!(target_os = "linux") {
        let tools = project("target/tools/bin");
        assert!(tools.join("pytest").exists(), "run scripts/install-tools");
        command.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
        let prefixes = ["2", "3"].map(|version| project(&format!("target/tools/catch2-{version}")));
        command.env("CMAKE_PREFIX_PATH", std::env::join_paths(prefixes).unwrap());
    }
    command
}

#[derive(Debug)]
pub struct Ran {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Ran {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:#?}"))
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Ran {
        assert_eq!(self.code, code, "\n{}\n{}", self.stdout, self.stderr);
        self
    }
}

pub fn run(command: &mut Command) -> Ran {
    let output = command.output().unwrap();
    Ran {
        code: output.status.code().unwrap_or(-1),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// `whymark check SPEC PATH --no-cache`, ready for more flags.
pub fn check_command(spec: impl AsRef<Path>, submission: impl AsRef<Path>) -> Command {
    let mut command = whymark();
    command.arg("check").arg(spec.as_ref()).arg(submission.as_ref()).arg("--no-cache");
    command
}

/// The JSON report of a fresh run.
pub fn check(spec: impl AsRef<Path>, submission: impl AsRef<Path>) -> Value {
    run(check_command(spec, submission).args(["--format", "json"])).json()
}

#[track_caller]
pub fn score(report: &Value) -> f64 {
    report["score"].as_f64().unwrap_or_else(|| panic!("ungraded: {}", report["fault"]))
}

/// The codes of the named mistakes, sorted.
pub fn codes(report: &Value) -> Vec<&str> {
    let mistakes = report["mistakes"].as_array().unwrap();
    let mut codes: Vec<&str> = mistakes.iter().map(|m| m["code"].as_str().unwrap()).collect();
    codes.sort_unstable();
    codes
}

/// The item with this name among the report's `cases` or `criteria`.
#[track_caller]
pub fn named<'a>(report: &'a Value, list: &str, name: &str) -> &'a Value {
    let found = report[list].as_array().unwrap().iter().find(|item| item["name"] == name);
    found.unwrap_or_else(|| panic!("no {name} among the {list}"))
}

/// A program that only starts whymark, for bundles. The debug build is too large for one.
pub fn launcher() -> &'static Path {
    static BUILT: std::sync::LazyLock<PathBuf> = std::sync::LazyLock::new(|| {
        let source = format!(
            "#include <unistd.h>
const char *mark = \"whymark {} release mark\";
            int main(int count, char **words) {{ return execv({:?}, words); }}",
            env!("CARGO_PKG_VERSION"),
            env!("CARGO_BIN_EXE_whymark")
        );
        let (sources, place) = (folder(&[("a.c", source)]), Path::new(env!("CARGO_TARGET_TMPDIR")));
        // Tests in other processes may be reading the last copy.
        let new = tempfile::NamedTempFile::new_in(place).unwrap().into_temp_path();
        run(Command::new("cc").arg(sources.path().join("a.c")).arg("-o").arg(&new)).exits(0);
        new.persist(place.join("launcher")).unwrap();
        place.join("launcher")
    });
    &BUILT
}

/// Just the header of a Linux program, since packing the real one takes seconds.
pub fn small_binary() -> [u8; 64] {
    let mut header = [0; 64];
    header[..24].copy_from_slice(b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0\x02\0\x3E\0\x01\0\0\0");
    header
}

/// The seeds of a property test that runs programs: one, or as many as `WHYMARK_TEST_SEEDS` says.
pub fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("WHYMARK_TEST_SEEDS").map_or(1, |count| count.parse().unwrap())
}
