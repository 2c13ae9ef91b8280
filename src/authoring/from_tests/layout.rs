//! Telling a course folder's tests, solution, starter and other files apart.

use std::collections::BTreeSet;
use std::path::Path;

use itertools::Itertools;

use super::build_files::BuildFiles;
use super::conventions::{self, FRAMEWORK_FILES};
use crate::languages::paths::{distinct_name, extension, file_name, folder, stem, words};
use crate::languages::{self, Framework, mentioned_words};
use crate::model::{AuthorError, Bytes, Files, Visibility};
use crate::spec::suites::runner_visibility;
use crate::syntax::{self, DeclarationKind, Dialect, ImportKind, ParsedFile, declarations};
use crate::text;

/// In order of how sure a sign each is.
const SOLUTION_WORDS: [&str; 9] =
    ["solution", "solutions", "soln", "sol", "reference", "exemplar", "answer", "model", "example"];
const STARTER_WORDS: [&str; 6] = ["starter", "skeleton", "template", "stub", "handout", "student"];
const BUILD_TOOLS: [&str; 9] =
    ["make", "cmake", "cc", "gcc", "g++", "clang", "clang++", "javac", "rustc"];
const HIDDEN_WORDS: [&str; 3] = ["hidden", "private", "secret"];
const HELPER_WORDS: [&str; 7] = ["test", "tests", "helper", "helpers", "util", "utils", "conftest"];

/// Each file is at the path that it gets in the new folder, or within the solution or the starter.
#[derive(Default)]
pub struct Layout {
    pub tests: Files,
    pub support: Files,
    /// Those of `support` that only hidden tests use.
    pub hidden_support: BTreeSet<String>,
    /// Those of `tests` in which every test is hidden.
    pub secret_tests: BTreeSet<String>,
    pub solution: Files,
    /// The folder or the file that the solution was taken from.
    pub solution_source: String,
    pub starter: Files,
    /// The solution's files that the starter has too, unchanged. They are among `support`.
    pub given: Vec<String>,
    /// The starter's files come from a folder that is named as one.
    pub has_named_starter: bool,
    framework_of_headers: Option<&'static Framework>,
    pub jars: Files,
    pub build_files: BuildFiles,
    /// The tests need the flags of `build_files`.
    pub uses_flags: bool,
    /// `[submission] build`.
    pub build: Option<String>,
    pub requirements: Vec<String>,
    /// What the course's runner gives the tests that declare none.
    pub visibility: Option<Visibility>,
    /// The tests that are marked as skipped are to be run.
    pub runs_skipped: bool,
}

impl Layout {
    /// `None` for a folder that has no tests.
    pub fn read(top: &Path, mut rest: Files) -> Result<Option<Layout>, AuthorError> {
        let written = conventions::normalize(&mut rest);
        let (framework, users) = users_of_frameworks(&rest);
        let is_test =
            |path: &String, saved: &mut Bytes| users.contains(path) && declares_tests(path, saved);
        let tests: Files = rest.extract_if(.., is_test).collect();
        let Some(language) = tests.keys().next().map(|path| extension(path)) else {
            return Ok(None);
        };
        let mut layout = Layout { tests, framework_of_headers: framework, ..Layout::default() };
        let all = rest.clone().into_iter().chain(layout.tests.clone()).collect();
        layout.visibility = layout.framework().and_then(|it| runner_visibility(&all, it));
        let jars =
            rest.extract_if(.., |path, _| path.ends_with(".jar") && !path.contains("wrapper"));
        layout.jars = jars.map(|(path, saved)| (file_name(&path).to_owned(), saved)).collect();
        let name = layout.framework().and_then(|it| it.language).unwrap_or_default();
        layout.build_files = BuildFiles::read(&rest, name, !layout.jars.is_empty());
        let requirements = rest.iter().filter(|(path, _)| file_name(path) == "requirements.txt");
        layout.requirements =
            requirements.flat_map(|(_, saved)| packages(&text::decode(saved))).collect();

        let mut solution = layout.take_solution(&mut rest, &language);
        if layout.solution.is_empty() && language == "py" {
            solution = layout.take_other_work(&mut rest);
        }
        if layout.solution.is_empty() {
            let error = AuthorError::new(format!("{} has tests, but no solution", top.display()));
            return Err(error.help("put a right solution in a folder named `solution`"));
        }
        // The solution's folder may have its own copies of the tests.
        let outside = |path: &String| solution.is_empty() || !path.starts_with(&solution);
        if layout.tests.keys().any(outside) {
            layout.tests.retain(|path, _| outside(path));
        }
        layout.take_starter(&mut rest, &written);
        layout.support = layout.support_of(layout.tests.clone(), rest);
        layout.strip_common_folder(&solution);
        layout.support.extend(
            layout
                .given
                .iter()
                .filter_map(|path| Some((path.clone(), layout.solution.get(path)?.clone()))),
        );
        let mut visible = layout.tests.clone();
        visible.retain(|path, _| !is_hidden(path));
        let shared = layout.support_of(visible, layout.support.clone());
        layout.hidden_support =
            layout.support.keys().filter(|path| !shared.contains_key(*path)).cloned().collect();
        Ok(Some(layout))
    }

    /// Gives the solution's own folder, if it has one.
    fn take_solution(&mut self, rest: &mut Files, language: &str) -> String {
        let is_work = |path: &str| {
            let dialect = |path: &str| ParsedFile::new(path, "").dialect();
            dialect(path) == dialect(&format!(".{language}"))
                && !FRAMEWORK_FILES.contains(&file_name(path))
        };
        let sources: Vec<String> = rest.keys().filter(|path| is_work(path)).cloned().collect();
        let is_named = |name: &str, word: &str| words(name).iter().any(|own| own == word);
        for word in SOLUTION_WORDS {
            let named_folder = |path: &String| {
                let mut ends = path.match_indices('/').map(|(at, _)| at);
                // `com/example/` and `src/model/` are packages.
                let end = ends.find(|at| is_named(file_name(&path[..*at]), word))?;
                (word.starts_with("sol") || word == "reference").then(|| path[..=end].to_owned())
            };
            if let Some(root) = sources.iter().filter_map(named_folder).min_by_key(String::len) {
                let own = rest.extract_if(.., |path, _| path.starts_with(&root));
                self.solution =
                    own.map(|(path, saved)| (path[root.len()..].to_owned(), saved)).collect();
                self.solution_source.clone_from(&root);
                return root;
            }
            let is_module = |path: &&String| language == "py" && is_named(stem(path), word);
            if let Some((path, saved)) =
                sources.iter().find(is_module).and_then(|path| rest.remove_entry(path))
            {
                // It is run under the name that the tests import.
                let file = Files::from([(file_name(&path).to_owned(), saved)]);
                let subjects =
                    self.framework().map(|framework| (framework.subjects)(&file, &self.tests));
                let name = subjects.into_iter().flatten().map(|subject| subject.path);
                self.solution = name.zip(file.into_values()).collect();
                self.solution_source = path;
                return String::new();
            }
        }
        let is_helper =
            |path: &str| words(path).iter().any(|word| HELPER_WORDS.contains(&word.as_str()));
        let used = reachable(&self.tests, rest);
        // Maven, Gradle and Cargo keep all the code under test in one folder.
        let top = self.build_files.top.as_deref().unwrap_or("\0");
        let code = [top, if language == "rs" { "src/" } else { "src/main/" }].concat();
        let is_own = |path: &String| {
            is_work(path) && (path.starts_with(&code) || used.contains(path) && !is_helper(path))
        };
        let is_marker = |path: &String| {
            stem(path) == "__init__"
                && used.iter().any(|u| is_own(u) && u.starts_with(folder(path)))
        };
        self.solution = rest.extract_if(.., |path, _| is_own(path) || is_marker(path)).collect();
        self.solution_source =
            text::some_of(&Vec::from_iter(self.solution.keys().map(String::as_str)), 3);
        String::new()
    }

    /// For Python tests of work in another language, which Gradescope's script may build.
    fn take_other_work(&mut self, rest: &mut Files) -> String {
        let is_work = |path: &str| languages::is_code(path) && extension(path) != "py";
        let counts = rest.keys().filter(|path| is_work(path)).counts_by(|path| extension(path));
        let Some((_, language)) = counts.into_iter().map(|(name, count)| (count, name)).max()
        else {
            return String::new();
        };
        let root = self.take_solution(rest, &language);
        if root.is_empty() {
            self.solution.extend(rest.extract_if(.., |path, _| is_work(path)));
            self.solution_source =
                text::some_of(&Vec::from_iter(self.solution.keys().map(String::as_str)), 3);
        }
        let script =
            rest.get("run_autograder").map(|saved| text::decode(saved)).unwrap_or_default();
        let builds =
            |line: &&str| line.split(' ').next().is_some_and(|word| BUILD_TOOLS.contains(&word));
        let lines = script.lines().map(str::trim).filter(builds).join(" && ");
        self.build = (!lines.is_empty()).then_some(lines);
        root
    }

    pub fn framework(&self) -> Option<&'static Framework> {
        let texts: Vec<_> =
            self.tests.iter().map(|(path, saved)| (path, text::decode(saved))).collect();
        languages::frameworks()
            .find(|it| texts.iter().any(|(path, code)| (it.recognizes)(path, code)))
            .or(self.framework_of_headers)
    }

    /// Other versions of the solution's files are never support. One may be what students start from.
    /// One that is the same there is given to them, unless they are known to have `written` it.
    fn take_starter(&mut self, rest: &mut Files, written: &BTreeSet<String>) {
        let mut unchanged = Files::new();
        for (path, solved) in self
            .solution
            .iter()
            .filter(|(path, _)| syntax::is_source(path) && stem(path) != "__init__")
        {
            let versions: Files = rest
                .extract_if(.., |other, _| distinct_name(other) == distinct_name(path))
                .collect();
            let is_named = |path: &str| {
                words(folder(path)).iter().any(|word| STARTER_WORDS.contains(&word.as_str()))
            };
            let named = versions.iter().find(|(path, _)| is_named(path));
            let starter = named.or(versions.iter().next().filter(|_| versions.len() == 1));
            self.has_named_starter |= named.is_some();
            if let Some((_, saved)) = starter {
                let own = if saved == solved { &mut unchanged } else { &mut self.starter };
                own.insert(path.clone(), saved.clone());
            }
        }
        // A crate is compiled whole, from the student's own files.
        let is_given = |path: &&String| !written.contains(*path) && !path.ends_with(".rs");
        if !self.starter.is_empty() {
            self.given = unchanged.keys().filter(is_given).cloned().collect();
            self.starter.extend(unchanged);
        }
    }

    /// Those of the files that these tests or the solution use.
    fn support_of(&self, mut users: Files, mut rest: Files) -> Files {
        users.extend(
            self.solution.iter().map(|(path, saved)| (format!("solution/{path}"), saved.clone())),
        );
        let companions = self.framework().map_or(&[][..], |framework| framework.companions);
        let is_companion = |path: &str| {
            (companions.contains(&file_name(path)) || self.build.is_some() && path == "Makefile")
                && self.tests.keys().any(|test| test.starts_with(folder(path)))
        };
        users.extend(
            rest.iter()
                .filter(|(path, _)| is_companion(path))
                .map(|(p, saved)| (p.clone(), saved.clone())),
        );
        let used = reachable(&users, &rest);
        let texts: Vec<String> = users
            .values()
            .chain(used.iter().map(|path| &rest[path]))
            .map(|saved| text::decode(saved))
            .collect();
        let is_data = |path: &str| {
            let parent = file_name(folder(path).trim_end_matches('/'));
            let is_named =
                |name: &str| !name.is_empty() && texts.iter().any(|code| code.contains(name));
            let is_in_named_folder = ["\"", "/", "'"]
                .iter()
                .any(|end| !parent.is_empty() && is_named(&format!("\"{parent}{end}")));
            let is_snapshot = path.contains("__snapshots__/") || path.contains("__mocks__/");
            is_snapshot
                || !syntax::is_source(path)
                    && (is_named(file_name(path))
                        || path.contains("resources/")
                        || is_in_named_folder)
        };
        let is_marker = |path: &str| {
            stem(path) == "__init__"
                && used.iter().any(|u| !folder(path).is_empty() && u.starts_with(folder(path)))
        };
        rest.retain(|path, _| {
            used.contains(path) || is_companion(path) || is_data(path) || is_marker(path)
        });
        rest
    }

    /// A folder that only wraps the assignment, such as an autograder's `src/`, is no part of any path.
    fn strip_common_folder(&mut self, solution: &str) {
        let own = self.solution.keys().filter(|path| solution.is_empty() && path.contains('/'));
        let mut paths = self.tests.keys().chain(self.support.keys()).chain(own).map(String::as_str);
        let first = if solution.is_empty() {
            paths.next().unwrap_or_default()
        } else {
            solution.trim_end_matches('/')
        };
        let mut common = folder(first).to_owned();
        for path in paths.chain(self.build_files.top.as_deref().filter(|_| solution.is_empty())) {
            while !path.starts_with(&common) {
                common = folder(common.trim_end_matches('/')).to_owned();
            }
        }
        for files in [&mut self.tests, &mut self.support, &mut self.solution, &mut self.starter] {
            let strip = |(path, saved): (String, _)| {
                (path.strip_prefix(&common).unwrap_or(&path).to_owned(), saved)
            };
            *files = std::mem::take(files).into_iter().map(strip).collect();
        }
    }
}

/// The sources that use a framework, themselves or through a header, and the framework of such a header.
fn users_of_frameworks(files: &Files) -> (Option<&'static Framework>, BTreeSet<String>) {
    let is_own =
        |path: &str| syntax::is_source(path) && !FRAMEWORK_FILES.contains(&file_name(path));
    let texts = files
        .iter()
        .filter(|(path, _)| is_own(path))
        .map(|(path, saved)| (path, text::decode(saved)))
        .collect_vec();
    let (mut of_headers, mut users) = (None, BTreeSet::new());
    for (path, code) in &texts {
        if let Some(framework) = languages::frameworks().find(|it| (it.recognizes)(path, code)) {
            users.insert((*path).clone());
            if extension(path).starts_with('h') {
                let included = format!("{}\"", file_name(path));
                users.extend(
                    texts
                        .iter()
                        .filter(|(_, code)| code.contains(&included))
                        .map(|(path, _)| (*path).clone()),
                );
                of_headers = Some(framework);
            }
        }
    }
    (of_headers, users)
}

fn declares_tests(path: &str, saved: &[u8]) -> bool {
    let code = text::decode(saved);
    let is_test = |function: &syntax::Declaration| {
        let head = &code[function.span.start
            ..function.body.as_ref().map_or(function.span.end, |body| body.start)];
        let is_marked = head.split('@').skip(1).any(|mark| {
            mark.split(['(', ' ', '\n']).next().is_some_and(|name| name.contains("Test"))
        });
        function.kind == DeclarationKind::Function
            && (function.is_test
                || is_marked
                || function.name.starts_with("test")
                    && (path.ends_with(".py") || path.ends_with(".c") || code.contains("TestCase")))
    };
    let file = ParsedFile::new(path, &code);
    declarations(&file).iter().any(is_test) || syntax::has_tests_in_helpers(&file)
}

/// The source files among `others` that `users` name, directly or through each other.
fn reachable(users: &Files, others: &Files) -> BTreeSet<String> {
    let (mut found, mut newest) = (BTreeSet::new(), users.clone());
    while !newest.is_empty() {
        let code = newest.iter().map(|(path, saved)| {
            (path.clone(), syntax::code_only(path, &text::decode(saved)).into())
        });
        let code: Files = code.collect();
        let sources = newest.iter().filter(|(path, _)| syntax::is_source(path));
        let imported = sources
            .flat_map(|(path, saved)| syntax::imports(&ParsedFile::new(path, text::decode(saved))));
        let imported =
            imported.filter(|it| it.kind != ImportKind::Named).map(|it| stem(&it.path).to_owned());
        let (imported, words) = (imported.collect::<BTreeSet<_>>(), mentioned_words(&code));
        // A test may start a program by its file's name.
        let is_started = |path: &str| {
            newest.values().any(|saved| String::from_utf8_lossy(saved).contains(file_name(path)))
        };
        let is_named = |path: &str| {
            let name = if stem(path) == "__init__" {
                file_name(folder(path).trim_end_matches('/'))
            } else {
                stem(path)
            };
            let name = if ["index", "mod"].contains(&name) && !imported.contains(name) {
                file_name(folder(path).trim_end_matches('/'))
            } else {
                name
            };
            let by_name = !name.is_empty() && words.contains(name) && !is_known_by_path(path);
            by_name
                || imported.contains(name)
                || [".py", ".js", ".cjs", ".mjs"].iter().any(|end| path.ends_with(end))
                    && is_started(path)
        };
        let named = others.iter().filter(|(path, _)| {
            syntax::is_source(path) && !found.contains(*path) && is_named(path)
        });
        newest = named.map(|(path, saved)| (path.clone(), saved.clone())).collect();
        found.extend(newest.keys().cloned());
    }
    found
}

/// In these languages a word that happens to be a file's name does not use that file.
fn is_known_by_path(path: &str) -> bool {
    matches!(ParsedFile::new(path, "").dialect(), Some(Dialect::C | Dialect::JavaScript))
}

/// The test frameworks are left out, since whymark asks for those itself.
fn packages(requirements: &str) -> Vec<String> {
    let lines = requirements.lines().map(|line| line.split(" #").next().unwrap_or(line).trim());
    let is_framework = |line: &str| {
        let name = line.split(['=', '<', '>', '~', '!', ' ', ';']).next().unwrap_or(line);
        ["pytest", "gradescope-utils"].contains(&name.to_lowercase().replace('_', "-").as_str())
    };
    lines
        .filter(|line| line.starts_with(char::is_alphanumeric) && !is_framework(line))
        .map(String::from)
        .collect()
}

pub fn is_hidden(path: &str) -> bool {
    words(path).iter().any(|word| HIDDEN_WORDS.contains(&word.as_str()))
}
