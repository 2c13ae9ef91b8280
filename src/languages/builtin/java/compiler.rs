//! Compiling with `CompileServer.java`.

use std::ops::Range;

use super::class_file::Class;
use super::classes::Classes;
use super::jvm::{Jvm, JvmConfig};
use crate::languages::build::{BuildResult, CompileError, build_budget, compiler_killed};
use crate::languages::plan::BuildPlan;
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Files, Location};
use crate::sandbox::{Collect, End, Stage};
use crate::text;

/// As many as `javac` shows.
const MAX_SHOWN_ERRORS: usize = 100;

pub fn config() -> JvmConfig {
    let options = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms160m -Xmn128m -Xmx1g -Xss8m \
        -XX:+UseTransparentHugePages"
        .into();
    JvmConfig {
        class: "CompileServer",
        options,
        allows_old_locale_data: false,
        budget: build_budget(),
    }
}

/// The instructor's jars, which stay open in the server from one student's build to the next.
#[derive(Default)]
pub struct Library {
    pub own: Files,
    /// Absolute paths.
    pub system: Vec<String>,
}

impl Library {
    pub fn class_path(&self) -> Vec<String> {
        self.own.keys().chain(&self.system).cloned().collect()
    }
}

/// One error of `javac`.
pub struct Diagnostic {
    pub file: String,
    /// Its key in the compiler's table of messages, such as `compiler.err.cant.resolve`.
    pub code: String,
    line: u32,
    column: usize,
    /// In UTF-16 units from the start of the file, as is `span`.
    position: usize,
    span: Range<usize>,
    message: String,
}

impl Diagnostic {
    /// The name that could not be found in `source`, which is the text of its file.
    pub fn unresolved_name<'s>(&self, source: &'s str) -> Option<&'s str> {
        let words = source[self.span_in(source)].rsplit(|c: char| !is_name_part(c));
        words.filter(|_| self.is_unresolved()).find(|word| !word.is_empty())
    }

    fn is_unresolved(&self) -> bool {
        self.code.starts_with("compiler.err.cant.resolve")
    }

    /// It is about names or types. An error of syntax may only follow from an earlier one.
    fn is_about_meaning(&self) -> bool {
        let kinds = ["cant.", "prob.found.req", "non-static.", "report.access"];
        let code = self.code.trim_start_matches("compiler.err.");
        kinds.iter().any(|kind| code.starts_with(kind))
    }

    /// Whether the name that could not be found is called with arguments.
    pub fn is_about_a_call(&self) -> bool {
        self.code.split('.').any(|part| part == "args")
    }

    /// The name that the message ends with, which for some codes is a type that nothing else gives.
    pub fn last_argument(&self) -> &str {
        self.first_line().rsplit(|c: char| !is_name_part(c)).next().unwrap_or_default()
    }

    fn first_line(&self) -> &str {
        self.message.lines().next().unwrap_or_default()
    }

    pub fn headline(&self) -> String {
        // Such as `symbol: method size()`.
        let second = self.message.lines().nth(1).filter(|_| self.is_unresolved());
        let symbol = second.and_then(|line| line.split_once(':'));
        let symbol = symbol.map(|(_, symbol)| format!(" ({})", symbol.trim())).unwrap_or_default();
        text::excerpt(&format!("{}{symbol}", self.first_line()), 200)
    }

    /// The byte of the file's text that it points at.
    pub fn offset_in(&self, source: &str) -> usize {
        byte_offset(source, self.position)
    }

    /// The bytes of the expression or declaration that it is about.
    pub fn span_in(&self, source: &str) -> Range<usize> {
        let start = byte_offset(source, self.span.start);
        start..byte_offset(source, self.span.end).max(start)
    }
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '$'
}

fn byte_offset(source: &str, utf16_offset: usize) -> usize {
    let mut units = 0;
    let is_past = |(_, c): &(usize, char)| {
        units += c.len_utf16();
        units > utf16_offset
    };
    source.char_indices().find(is_past).map_or(source.len(), |(at, _)| at)
}

/// The classes, or else the errors in the sources.
pub type Compiled = Result<Vec<Class>, Vec<Diagnostic>>;

/// `instructors` are the spec's jars.
pub fn compile(
    server: &mut Jvm,
    files: &Files,
    plan: &BuildPlan,
    instructors: &Files,
) -> BuildResult<Classes> {
    let mut jars = files.clone();
    jars.retain(|path, jar| path.ends_with(".jar") && is_library(jar));
    jars.extend(instructors.clone());
    let sources = || plan.sources.iter().filter_map(|path| files.get_key_value(path));
    let mut attempt = |jars: &Files| -> BuildResult<Classes> {
        Ok(match request(server, sources(), jars, &Library::default())? {
            Ok(Ok(classes)) => Ok(Classes::new(classes, files, plan, jars)),
            Ok(Err(errors)) => Err(compile_error(&Vec::from_iter(&errors), files)),
            Err(limit) => Err(limit),
        })
    };
    // A jar may be the student's own stale build, so jars are used only if the build fails without them.
    match attempt(&Files::new())? {
        Err(failure) if !jars.is_empty() && !failure.exceeded_limit => attempt(&jars),
        compiled => Ok(compiled),
    }
}

/// Whether it is an archive, and not the one that starts Gradle or Maven.
fn is_library(jar: &[u8]) -> bool {
    // A jar lists its entries' names uncompressed.
    let has = |package: &[u8]| jar.windows(package.len()).any(|name| name == package);
    jar.starts_with(b"PK") && !has(b"org/gradle/wrapper/") && !has(b"org/apache/maven/wrapper/")
}

/// A submission's own `jars` are opened for this build alone.
pub fn request<'s>(
    server: &mut Jvm,
    sources: impl Iterator<Item = (&'s String, &'s Bytes)>,
    jars: &Files,
    library: &Library,
) -> BuildResult<Compiled> {
    let (mut request, mut class_path) = (Vec::new(), library.class_path());
    // The adapters of a library's test framework use our own classes.
    class_path.extend((!class_path.is_empty()).then(|| "server".to_owned()));
    server.install_once(&library.own);
    records::write(&mut request, jars.keys());
    records::write(&mut request, class_path.iter().map(|entry| server.resolve(entry)));
    sources.for_each(|(path, text)| records::write(&mut request, [path.as_bytes(), text]));
    let stage = Stage { files: jars.clone(), ..Stage::default() };
    let outcome = server.serve(&stage, request, &build_budget(), Collect::Nothing)?;
    let records = records::read(&outcome.reports);
    let of_kind = |kind: &'static str| records.iter().filter(move |record| record.kind() == kind);
    let class = |record: &Record| Class {
        name: record.text(1).into(),
        bytes: record.bytes(2).into(),
        source: record.text(3).into(),
    };
    let diagnostic = |record: &Record| Diagnostic {
        file: record.text(1).into(),
        line: record.text(2).parse().unwrap_or(1),
        column: record.text(3).parse().unwrap_or(1),
        message: record.text(4).into(),
        position: record.text(5).parse().unwrap_or(0),
        span: record.text(6).parse().unwrap_or(0)..record.text(7).parse().unwrap_or(0),
        code: record.text(8).into(),
    };
    match (&outcome.end, of_kind("finished").next()) {
        (End::Limit(cause), _) => Ok(Err(CompileError::limit(*cause)?)),
        (End::Answered { .. }, Some(finished)) if finished.text(1) == "true" => {
            Ok(Ok(Ok(of_kind("class").map(class).collect())))
        }
        (End::Answered { .. }, _) => {
            let errors: Vec<Diagnostic> = of_kind("error").map(diagnostic).collect();
            if errors.is_empty() || of_kind("gave-up").next().is_some() {
                server.discard();
            }
            Ok(Ok(Err(errors)))
        }
        _ => Err(compiler_killed()),
    }
}

/// Formats the errors as `javac` does.
pub fn compile_error(errors: &[&Diagnostic], files: &Files) -> CompileError {
    let mut failure = CompileError::default();
    for error in errors.iter().take(MAX_SHOWN_ERRORS) {
        let Diagnostic { file, line, column, message, .. } = error;
        let (headline, more) = message.split_once('\n').unwrap_or((message, ""));
        if failure.headline.is_empty() {
            failure.headline = error.headline();
            failure.location = files.contains_key(file).then(|| Location::new(file.clone(), *line));
        }
        failure.log += &format!("{file}:{line}: error: {headline}\n");
        let source =
            files.get(file).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        if let Some(shown) =
            source.lines().nth((*line as usize).saturating_sub(1)).filter(|shown| shown.len() < 400)
        {
            failure.log += &format!("{}\n{:>2$}\n", expand_tabs(shown), "^", (*column).min(4000));
        }
        more.lines().for_each(|line| failure.log.extend([line, "\n"]));
        failure.files.insert(file.clone());
    }
    let alone = |error: &&Diagnostic| CompileError {
        headline: error.headline(),
        location: Some(Location::new(error.file.clone(), error.line)),
        ..CompileError::default()
    };
    failure.others = errors.iter().skip(1).filter(|it| it.is_about_meaning()).map(alone).collect();
    if errors.is_empty() {
        failure.headline = "the compiler gave up, perhaps on code that is nested too deeply".into();
    }
    failure
}

/// The compiler counts columns with a tab stop at every eighth.
fn expand_tabs(line: &str) -> String {
    let mut pieces = line.split('\t');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        format!("{done}{}{piece}", " ".repeat(8 - done.chars().count() % 8))
    })
}
