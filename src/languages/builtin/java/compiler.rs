//! Compiling with `CompileServer.java`.

use super::classes::Classes;
use super::jvm::{Jvm, JvmConfig};
use crate::languages::build::{BuildResult, CompileError, build_budget, compiler_killed};
use crate::languages::plan::BuildPlan;
use crate::languages::records::{self, Record};
use crate::model::{Files, Location};
use crate::sandbox::{Collect, End, Stage};
use crate::text;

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

pub fn compile(server: &mut Jvm, files: &Files, plan: &BuildPlan) -> BuildResult<Classes> {
    let mut jars = files.clone();
    jars.retain(|path, _| path.ends_with(".jar") && !path.contains("wrapper"));
    // A jar may be the student's own stale build, so jars are used only if the build fails without them.
    let mut compiled = compile_with(server, files, plan, Files::new())?;
    if !jars.is_empty() && compiled.as_ref().is_err_and(|failure| !failure.exceeded_limit) {
        compiled = compile_with(server, files, plan, jars)?;
    }
    Ok(compiled)
}

fn compile_with(
    server: &mut Jvm,
    files: &Files,
    plan: &BuildPlan,
    jars: Files,
) -> BuildResult<Classes> {
    let mut request = Vec::new();
    records::write(&mut request, jars.keys());
    for (path, text) in plan.sources.iter().filter_map(|path| files.get_key_value(path)) {
        records::write(&mut request, [path.as_bytes(), text]);
    }
    let stage = Stage { files: jars, ..Stage::default() };
    let outcome = server.serve(&stage, request, &build_budget(), Collect::Nothing)?;
    let records = records::read(&outcome.reports);
    let of_kind = |kind: &'static str| records.iter().filter(move |record| record.kind() == kind);
    match (&outcome.end, of_kind("finished").next()) {
        (End::Limit(cause), _) => Ok(Err(CompileError::limit(*cause)?)),
        (End::Answered { .. }, Some(finished)) if finished.text(1) == "true" => {
            Ok(Ok(Classes::new(of_kind("class").collect(), files, plan, &stage.files)))
        }
        (End::Answered { .. }, _) => {
            let errors: Vec<&Record> = of_kind("error").collect();
            if errors.is_empty() || of_kind("gave-up").next().is_some() {
                server.discard();
            }
            Ok(Err(compile_error(&errors, files)))
        }
        _ => Err(compiler_killed()),
    }
}

/// Formats the errors as `javac` does. Each holds a path, a line, a column and a message.
fn compile_error(errors: &[&Record], files: &Files) -> CompileError {
    let mut failure = CompileError::default();
    for error in errors {
        let (file, message) = (error.text(1).into_owned(), error.text(4));
        let (headline, more) = message.split_once('\n').unwrap_or((&message, ""));
        let line: u32 = error.text(2).parse().unwrap_or(1);
        if failure.headline.is_empty() {
            let symbol = more.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
            let symbol = symbol.map(|symbol| format!(" ({})", symbol.trim())).unwrap_or_default();
            failure.headline = text::excerpt(&format!("{headline}{symbol}"), 200);
            failure.location =
                files.contains_key(&file).then(|| Location { file: file.clone(), line });
        }
        failure.log += &format!("{file}:{line}: error: {headline}\n");
        let source =
            files.get(&file).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        if let Some(shown) =
            source.lines().nth((line as usize).saturating_sub(1)).filter(|shown| shown.len() < 400)
        {
            let column = error.text(3).parse().unwrap_or(1usize).min(4000);
            failure.log += &format!("{}\n{:>column$}\n", expand_tabs(shown), "^");
        }
        more.lines().for_each(|line| failure.log.extend([line, "\n"]));
        failure.files.insert(file);
    }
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
