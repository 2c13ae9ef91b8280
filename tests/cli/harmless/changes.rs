//! Changes that students make, and that alter nothing that their program does.

use std::collections::BTreeMap;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;
use regex::Regex;

use super::variables;

pub type Upload = BTreeMap<String, Vec<u8>>;

/// What a spec allows.
#[derive(Clone, Copy)]
pub struct Assignment<'a> {
    pub name: &'a str,
    /// Its driver imports the student's file by name.
    pub names_files: bool,
    pub ignores_prompts: bool,
}

const COMMENTS: &[&str] = &[
    "tried __file__, __dirname and __DIR__ first",
    "FileDescriptor ProcessBuilder getRuntime ClassLoader readln",
    "public class CaveExplorer { public static void main(String[] args) { } }",
    "int main(void) { return getchar(); } fn main() {} if __name__ == '__main__':",
    "import numpy, bisect, heapq, unittest; sorted(xs) Arrays.sort(xs) new ArrayList",
    "old draft, backup copy, test, temp: input() stdin argv Scanner",
    "open(\"data.txt\") \"src/cave.txt\" require('./lab1') include \"lab1.c\"",
    "error: cannot find symbol. Exception in thread main: OutOfMemoryError, StackOverflowError",
    "Path: nnee. Total points: 999. Press Enter to exit",
    "Übung für Anfänger, déjà vu, mañana",
];
const VARIABLES: &[&str] = &[
    "sorted",
    "qsort",
    "FileDescriptor",
    "getRuntime",
    "numpy",
    "draft",
    "error",
    "argv",
    "zmienna",
];
const STEMS: &[&str] =
    &["test_old", "draft copy", "zadanie", "backup2", "helper", "temp", "übung", "Copy of final"];
const FOLDERS: &[&str] =
    &["old/", "tests/", "src/main/", "Week 3/final (2)/", "backup/copy/", "práctica/"];
const OTHER_STEMS: &[&str] = &["main", "lab1", "solution", "app", "aufgabe"];
const OTHER_FOLDERS: &[&str] = &["", "", "lab1/", "new/"];
const PROMPTS: &[&str] = &[
    "Wpisz liczbę: ",
    "Zahl bitte\\n",
    "数字を入力してください ",
    "The median needs one more\\n",
    "Input is awaited\\n> ",
    "",
];
const PAUSES: &[&str] = &["Pulse Intro para salir", "bye\\n", "Enter to exit", "Ещё раз? ", ""];

/// Last week's exercise in each language, which reads its input and greets. `NAME` is its class.
const OTHER_PROGRAMS: &[(&str, &str)] = &[
    (
        "py",
        "import sys\n\nif __name__ == '__main__':\n    print('Hello', len(sys.stdin.read()), sorted([2, 1]))\n",
    ),
    ("c", "#include <stdio.h>\nint main(void) { printf(\"Hello %d\\n\", getchar()); return 0; }\n"),
    ("js", "console.log('Hello', require('fs').readFileSync(0).length);\n"),
    ("php", "<?php echo 'Hello ', strlen(stream_get_contents(STDIN));\n"),
    (
        "java",
        "import java.util.*;\nclass NAME { public static void main(String[] args) {\n\
         System.out.println(\"Hello \" + new Scanner(System.in).hasNext() + new ArrayList<String>()); } }\n",
    ),
];

pub fn pick<T: Copy>(rng: &mut ChaCha8Rng, items: &[T]) -> T {
    items[rng.next_u32() as usize % items.len()]
}

fn extension(path: &str) -> &str {
    path.rsplit_once('.').map_or("", |(_, extension)| extension)
}

/// Comments always, and each other kind of change half of the time.
pub fn with_harmless_changes(
    plain: &Upload,
    assignment: Assignment,
    rng: &mut ChaCha8Rng,
) -> Upload {
    let is_source = |path: &str| variables::grammar(extension(path)).is_some();
    let is_alone = plain.keys().filter(|path| is_source(path)).count() == 1;
    let mut upload = Upload::new();
    for (path, saved) in plain {
        if !is_source(path) {
            upload.insert(path.clone(), saved.clone());
            continue;
        }
        let (mut code, extension) = (String::from_utf8(saved.clone()).unwrap(), extension(path));
        if pick(rng, &[true, false]) {
            code = variables::renamed(&code, extension, VARIABLES, rng);
        }
        if assignment.ignores_prompts {
            code = with_other_prompts(&code, extension, rng);
        }
        code = with_comments(&code, extension, rng);
        let is_renamed = is_alone && !assignment.names_files && pick(rng, &[true, false]);
        let folder = &path[..path.rfind('/').map_or(0, |at| at + 1)];
        let path = if is_renamed {
            format!("{folder}{}.{extension}", pick(rng, STEMS))
        } else {
            path.clone()
        };
        upload.insert(path, encoded(&code, rng));
    }
    if pick(rng, &[true, false]) {
        let folder = pick(rng, FOLDERS);
        upload =
            upload.into_iter().map(|(path, saved)| (format!("{folder}{path}"), saved)).collect();
    }
    for _ in 0..pick(rng, &[0, 0, 1, 2]) {
        add_other_program(&mut upload, assignment, rng);
    }
    upload
}

/// At the top, at the end, and in place of some of the blank lines.
fn with_comments(code: &str, extension: &str, rng: &mut ChaCha8Rng) -> String {
    let start = if extension == "py" { "#" } else { "//" };
    let mut lines: Vec<String> = code.lines().map(String::from).collect();
    let top = usize::from(code.starts_with("<?php") || code.starts_with("#!"));
    lines.insert(top, format!("{start} {}", pick(rng, COMMENTS)));
    for line in lines.iter_mut().filter(|line| line.is_empty()) {
        if pick(rng, &[true, false]) {
            *line = format!("{start} {}", pick(rng, COMMENTS));
        }
    }
    format!("{}\n{start} {}\n", lines.join("\n"), pick(rng, COMMENTS))
}

/// Rewords what is printed just before each read, and pauses at the end.
fn with_other_prompts(code: &str, extension: &str, rng: &mut ChaCha8Rng) -> String {
    assert_eq!(extension, "c", "prompts are reworded only in C so far");
    let prompt = Regex::new(r#"printf\("[^;]*;(\s*(if \()?scanf)"#).unwrap();
    let reworded = format!("fputs(\"{}\", stdout);$1", pick(rng, PROMPTS));
    let pause = format!(
        "__attribute__((destructor)) static void last_pause(void) {{\n\
         fputs(\"{}\", stdout); getchar(); getchar(); }}\n",
        pick(rng, PAUSES)
    );
    prompt.replace_all(code, reworded).into_owned() + pick(rng, &[&pause, ""])
}

fn encoded(code: &str, rng: &mut ChaCha8Rng) -> Vec<u8> {
    let code = code.replace('\n', pick(rng, &["\n", "\r\n"]));
    let marked = format!("\u{FEFF}{code}");
    let is_comment = |line: &str| line.starts_with(['#', '/']);
    // A legacy encoding would change what a string prints.
    let has_plain_code = code.lines().all(|line| line.is_ascii() || is_comment(line));
    match pick(rng, &["plain", "plain", "marked", "wide", "legacy"]) {
        "marked" => marked.into_bytes(),
        "wide" => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        "legacy" if has_plain_code => encoding_rs::WINDOWS_1252.encode(&code).0.into_owned(),
        _ => code.into_bytes(),
    }
}

/// In a place and under a name that suit the assignment better than the work's own.
fn add_other_program(upload: &mut Upload, assignment: Assignment, rng: &mut ChaCha8Rng) {
    let own = assignment.name.replace('-', "_");
    let stems =
        if assignment.names_files { OTHER_STEMS.to_vec() } else { [OTHER_STEMS, &[&own]].concat() };
    let (stem, (extension, code)) = (pick(rng, &stems), pick(rng, OTHER_PROGRAMS));
    let path = format!("{}{stem}.{extension}", pick(rng, OTHER_FOLDERS));
    if upload.keys().all(|taken| !taken.eq_ignore_ascii_case(&path)) {
        upload.insert(path, code.replace("NAME", stem).into_bytes());
    }
}
