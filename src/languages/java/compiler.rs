//! Compiling with the shared compile server.

use std::collections::{BTreeMap, BTreeSet};

use super::jvm::{Jvm, Setting};
use super::{data, runner};
use crate::languages::build::{self, Rejection, Site};
use crate::languages::crash;
use crate::languages::project::{file_name, folder, java::package_of};
use crate::languages::records::{self, Record};
use crate::model::{Bytes, Fault, Files, Location};
use crate::sandbox::{Collect, End, Stage, lock};
use crate::text;

/// Code that mentions one of these can tell a shared JVM from its own, or can change it for later
/// cases. Each of its cases gets a JVM to itself.
const UNSHAREABLE: [&str; 17] = [
    "FileDescriptor",
    "/dev/std",
    "/dev/fd",
    "inheritIO",
    "ProcessBuilder",
    "getRuntime",
    "setProperty",
    "setProperties",
    "getProperties",
    "setDefault",
    "deleteOnExit",
    "setSecurityManager",
    "sun.",
    "inheritedChannel",
    "ThreadGroup",
    "java.util.logging",
    "setAccessible",
];

/// A compiled submission.
pub struct Classes {
    /// What the driver loads: the bundle `classes`, and resources and jars under `files/`.
    pub installed: Files,
    /// The file that each class came from.
    pub sources: BTreeMap<String, String>,
    /// The folder that `main` runs in.
    pub project: Files,
    /// Those of its files that the code names, which a constructor may want to read.
    pub data: Files,
    pub can_share_a_jvm: bool,
}

pub fn setting() -> Setting {
    let options = "-XX:+UseSerialGC -XX:TieredStopAtLevel=1 -Xms160m -Xmn128m -Xmx1g -Xss8m \
        -XX:+UseTransparentHugePages"
        .into();
    Setting { class: "CompileServer", options, any_locale_data: false, budget: build::budget() }
}

pub fn compile(site: &Site) -> Result<Result<Classes, Rejection>, Fault> {
    let (shared, kit) = (&site.pool.java, super::kit(site)?);
    let _turn = shared.compiler_slots.take();
    let _slot = site.pool.slots.take();
    let idle = lock(&shared.idle_compilers).pop();
    let is_cold = idle.is_none();
    let mut server = idle.map_or_else(|| Jvm::open(site, kit, setting()), Ok)?;
    server.warm_up();
    if is_cold {
        runner::start_spare(site, kit, runner::likely_setting(site));
    }
    let compiled = ask(&mut server, &site.files, &site.plan.sources)?;
    lock(&shared.idle_compilers).push(server);
    Ok(compiled)
}

pub fn ask(
    server: &mut Jvm,
    files: &Files,
    sources: &[String],
) -> Result<Result<Classes, Rejection>, Fault> {
    let is_jar = |path: &str| path.ends_with(".jar") && !path.contains("wrapper");
    let jars: Files = files
        .iter()
        .filter(|(path, _)| is_jar(path))
        .map(|(p, b)| (p.clone(), b.clone()))
        .collect();
    let sources: Vec<(&String, &Bytes)> =
        sources.iter().filter_map(|path| files.get_key_value(path)).collect();
    // A jar may be the student's own stale build, so jars are brought in only when they are missed.
    let mut compiled = compile_with(server, files, &sources, Files::new())?;
    if !jars.is_empty() && compiled.as_ref().is_err_and(|rejection| !rejection.passed_limit) {
        compiled = compile_with(server, files, &sources, jars)?;
    }
    Ok(compiled)
}

fn compile_with(
    server: &mut Jvm,
    files: &Files,
    sources: &[(&String, &Bytes)],
    jars: Files,
) -> Result<Result<Classes, Rejection>, Fault> {
    let mut request = Vec::new();
    records::write(&mut request, jars.keys());
    sources.iter().for_each(|(path, text)| records::write(&mut request, [path.as_bytes(), text]));
    let stage = Stage { files: jars, ..Stage::default() };
    let outcome = server.turn(&stage, request, &build::budget(), Collect::Nothing)?;
    let records = records::read(&outcome.reports);
    let of_kind = |kind: &'static str| records.iter().filter(move |record| record.kind() == kind);
    match (&outcome.end, of_kind("finished").next()) {
        (End::Limit(cause), _) => Ok(Err(Rejection::limit(*cause))),
        (End::Answered { .. }, Some(finished)) if finished.text(1) == "true" => {
            Ok(Ok(bundle(of_kind("class").collect(), files, sources, &stage.files)))
        }
        (End::Answered { .. }, _) => {
            let errors: Vec<&Record> = of_kind("error").collect();
            if errors.is_empty() || of_kind("gave-up").next().is_some() {
                server.retire();
            }
            Ok(Err(rejection(&errors, files)))
        }
        _ => Err(crash::killed_from_outside()),
    }
}

fn bundle(
    classes: Vec<&Record>,
    files: &Files,
    sources: &[(&String, &Bytes)],
    jars: &Files,
) -> Classes {
    let resources = files.iter().filter(|(path, _)| !path.ends_with(".java"));
    let mut installed: Files =
        resources.map(|(path, bytes)| (format!("files/{path}"), bytes.clone())).collect();
    let mut places: BTreeSet<String> = jars.keys().cloned().collect();
    if !installed.is_empty() {
        for (path, text) in sources {
            let root = folder(path)
                .strip_suffix(&package_of(path, text).replace('.', "/"))
                .unwrap_or(folder(path));
            places.extend([
                root.to_owned(),
                root.replace("main/java/", "main/resources/"),
                String::new(),
            ]);
        }
    }
    let mut bundle = Vec::new();
    records::write(&mut bundle, places.iter().map(|place| format!("files/{place}")));
    classes.iter().for_each(|class| records::write(&mut bundle, [class.bytes(1), class.bytes(2)]));
    installed.insert("classes".into(), bundle.into());
    let code: String = sources.iter().map(|(_, text)| String::from_utf8_lossy(text)).collect();
    let entry = sources.first().map_or("", |(path, _)| path);
    let project = data::with_copies(files, entry, &code);
    let mut data = project.clone();
    data.retain(|path, _| {
        !path.ends_with(".java") && code.contains(&format!("{}\"", file_name(path)))
    });
    Classes {
        installed,
        sources: classes
            .iter()
            .map(|class| (class.text(1).into_owned(), class.text(3).into_owned()))
            .collect(),
        project,
        data,
        can_share_a_jvm: jars.is_empty() && !UNSHAREABLE.iter().any(|word| code.contains(word)),
    }
}

/// Lays the errors out as `javac` does. Each holds a path, a line, a column and a message.
fn rejection(errors: &[&Record], files: &Files) -> Rejection {
    let mut rejection = Rejection::default();
    for error in errors {
        let (file, message) = (error.text(1).into_owned(), error.text(4));
        let (headline, more) = message.split_once('\n').unwrap_or((&message, ""));
        let line: u32 = error.text(2).parse().unwrap_or(1);
        if rejection.headline.is_empty() {
            let symbol = more.lines().find_map(|line| line.trim().strip_prefix("symbol:"));
            let symbol = symbol.map(|symbol| format!(" ({})", symbol.trim())).unwrap_or_default();
            rejection.headline = text::excerpt(&format!("{headline}{symbol}"), 200);
            rejection.location =
                files.contains_key(&file).then(|| Location { file: file.clone(), line });
        }
        rejection.log += &format!("{file}:{line}: error: {headline}\n");
        let source =
            files.get(&file).map(|bytes| String::from_utf8_lossy(bytes)).unwrap_or_default();
        if let Some(shown) =
            source.lines().nth((line as usize).saturating_sub(1)).filter(|shown| shown.len() < 400)
        {
            let column = error.text(3).parse().unwrap_or(1usize).min(4000);
            rejection.log += &format!("{}\n{:>column$}\n", expand_tabs(shown), "^");
        }
        more.lines().for_each(|line| rejection.log.extend([line, "\n"]));
        rejection.blamed.insert(file);
    }
    if errors.is_empty() {
        rejection.headline =
            "the compiler gave up, perhaps on code that is nested too deeply".into();
    }
    rejection
}

/// The compiler counts columns with a tab stop at every eighth.
fn expand_tabs(line: &str) -> String {
    let mut pieces = line.split('\t');
    let start = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(start, |done, piece| {
        format!("{done}{}{piece}", " ".repeat(8 - done.chars().count() % 8))
    })
}
