//! What is made once for each JDK: our own classes, and a class-data archive that halves the time
//! that the compiler takes to start.

use std::fs;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::compiler;
use super::driver::{self, DEFAULT_STACK, OVERHEAD, Request};
use super::jvm::{COMMON_OPTIONS, Jvm, JvmConfig};
use crate::digest::Digest;
use crate::languages::build::{self, BuildContext, build_budget};
use crate::languages::plan::BuildPlan;
use crate::languages::records;
use crate::model::{Fault, Files, Limits};
use crate::sandbox::{Access, Collect, End, Place, Stage};
use crate::{disk, text};

const ARCHIVE: &str = "archive.jsa";

const SOURCES: [(&str, &str); 11] = [
    ("Case.java", include_str!("whymark/Case.java")),
    ("Channel.java", include_str!("whymark/Channel.java")),
    ("CompileServer.java", include_str!("whymark/CompileServer.java")),
    ("Driver.java", include_str!("whymark/Driver.java")),
    ("JdkFileManager.java", include_str!("whymark/JdkFileManager.java")),
    ("Literal.java", include_str!("whymark/Literal.java")),
    ("Loader.java", include_str!("whymark/Loader.java")),
    ("Output.java", include_str!("whymark/Output.java")),
    ("TestDriver.java", include_str!("whymark/TestDriver.java")),
    ("TypedInput.java", include_str!("whymark/TypedInput.java")),
    ("CrashReporter.java", include_str!("whymark/CrashReporter.java")),
];
const TRAINING: (&str, &str) = ("Training.java", include_str!("Training.java"));

pub struct Support {
    /// Under `driver/`.
    classes: Files,
    archive: Option<PathBuf>,
}

impl Support {
    /// A JVM in a new sandbox, not started yet.
    pub fn open(&self, context: &BuildContext, config: JvmConfig) -> Result<Jvm, Fault> {
        let shared_files = self.archive.iter().cloned().collect();
        let access = Access { shared_files, ..context.toolchain.access.clone() };
        let sandbox = context.resources.confinement.open(&access)?;
        let archive = self.archive.as_ref().map(|_| sandbox.path(Place::Shared, ARCHIVE));
        let option = archive.map(|path| format!("-XX:SharedArchiveFile={path}"));
        Ok(Jvm::new(context, sandbox, &self.classes, config, option))
    }

    pub fn load_or_create(context: &BuildContext) -> Result<Support, Fault> {
        let mut key = Digest::default();
        key.add_json(&SOURCES).add_json(&TRAINING).add(COMMON_OPTIONS);
        for tool in context.toolchain.tools.values() {
            key.add(&tool.stamp);
        }
        let folder = context
            .resources
            .cache
            .as_ref()
            .map(|cache| cache.join(format!("toolchains/java-{:.24}", key.hex())));
        let Some(folder) = folder.filter(|folder| fs::create_dir_all(folder).is_ok()) else {
            return Ok(Support { classes: compile_support_classes(context)?, archive: None });
        };
        if let Some(support) = Support::load(&folder) {
            return Ok(support);
        }
        // Another whymark may be making the same files. Without the lock, both do, and both are right.
        let lock = fs::File::create(folder.join("lock"));
        let _ = lock.as_ref().map(fs::File::lock);
        if let Some(support) = Support::load(&folder) {
            return Ok(support);
        }
        let classes = compile_support_classes(context)?;
        let _ = fs::remove_file(folder.join(ARCHIVE));
        let archive = make_archive(context, &classes, &folder);
        let mut stored = Vec::new();
        classes
            .iter()
            .for_each(|(name, bytes)| records::write(&mut stored, [name.as_bytes(), bytes]));
        let crc = archive.as_ref().and_then(|path| file_checksum(path)).unwrap_or_default();
        let checksum = checksum(&stored, &crc);
        records::write(&mut stored, [checksum]);
        let _ = disk::replace(&folder.join("classes"), &stored);
        Ok(Support { classes, archive })
    }

    /// The last record holds a digest of the others and of the archive, so damage is noticed.
    fn load(folder: &Path) -> Option<Support> {
        let stored = fs::read(folder.join("classes")).ok()?;
        let records = records::read(&stored);
        let (last, classes) = records.split_last()?;
        let archive = folder.join(ARCHIVE);
        let crc = file_checksum(&archive).unwrap_or_default();
        (last.text(0) == checksum(&stored[..classes.last()?.end], &crc)).then(|| Support {
            classes: classes
                .iter()
                .map(|class| (class.text(0).into_owned(), class.bytes(1).into()))
                .collect(),
            archive: (!crc.is_empty()).then_some(archive),
        })
    }
}

/// A CRC, because the archive is large and is read by every command that runs Java.
fn file_checksum(path: &Path) -> Option<String> {
    let mut crc = flate2::CrcWriter::new(io::sink());
    let mut file = BufReader::with_capacity(1 << 16, fs::File::open(path).ok()?);
    let length = io::copy(&mut file, &mut crc).ok()?;
    Some(format!("{length} {}", crc.crc().sum()))
}

fn checksum(classes: &[u8], archive_crc: &str) -> String {
    Digest::default().add(classes).add(archive_crc).hex()
}

fn compile_support_classes(context: &BuildContext) -> Result<Files, Fault> {
    let mut sandbox = context.open_sandbox()?;
    let files = SOURCES.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    sandbox.stage(&Stage { files, folders: vec!["driver".into()], ..Stage::default() });
    let mut command = build::command(&format!(
        "{{tool}} {COMMON_OPTIONS} -XX:+UseSerialGC -XX:TieredStopAtLevel=1 com.sun.tools.javac.Main -XDstringConcat=inline -d driver"
    ));
    command.extend(SOURCES.map(|(name, _)| name.to_owned()));
    let mut launch = context.launch(&command, &sandbox, &[]);
    // Java 8 keeps its compiler in a jar.
    let tools_jar = launch.path.first().map(|bin| bin.join("../lib/tools.jar")).unwrap_or_default();
    launch.environment.insert("CLASSPATH".into(), tools_jar.to_string_lossy().into_owned());
    let mut outcome = sandbox.run(launch, &build_budget(), Collect::Everything)?;
    if outcome.end != End::Exited(0) {
        let output = text::output(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
        return Err(Fault(format!(
            "Java's compiler does not work ({}); install a whole JDK, and run `whymark doctor`",
            text::excerpt(output.trim(), 300)
        )));
    }
    outcome.files.retain(|name, _| name.starts_with("driver/"));
    Ok(outcome.files)
}

/// Compiles and runs a typical program, then archives the JDK's classes that this loaded. Only our
/// own code runs here. Any failure just means doing without an archive.
fn make_archive(context: &BuildContext, classes: &Files, folder: &Path) -> Option<PathBuf> {
    let open_traced = |config: JvmConfig| {
        let sandbox = context.resources.confinement.open_trusted().ok()?;
        let list = format!("-XX:DumpLoadedClassList={}", sandbox.path(Place::Shared, config.class));
        Some(Jvm::new(context, sandbox, classes, config, Some(list)))
    };
    let sources = Files::from([(TRAINING.0.to_owned(), TRAINING.1.into())]);
    let mut compiler = open_traced(compiler::config())?;
    let compiled = compiler::compile(
        &mut compiler,
        &sources,
        &BuildPlan::with_parts(TRAINING.0, []),
        &Files::new(),
    )
    .ok()?
    .ok()?;
    let limits = Limits { time: Duration::from_secs(30), ..Limits::default() };
    let (steps, stage) = (vec![vec!["main".into()]], Stage::default());
    let request = Request { class: "Training", steps, stage, collect: Vec::new() };
    let mut drivers = Vec::new();
    for for_calls in [true, false] {
        let mut driver = open_traced(driver::config(&Limits::default(), for_calls))?;
        driver.sandbox.put(Place::Program, &compiled.installed);
        let (encoded, budget) =
            (request.encode(DEFAULT_STACK, &limits, false), build::run_budget(&limits, OVERHEAD));
        driver.serve(&request.stage, encoded, &budget, Collect::Nothing).ok()?;
        drivers.push(driver);
    }

    let mut list = String::new();
    for jvm in drivers.iter_mut().chain([&mut compiler]) {
        // A request that cannot be read makes the JVM exit normally, which completes its list.
        jvm.serve(&Stage::default(), Vec::new(), &build_budget(), Collect::Nothing).ok()?;
        let loaded = fs::read_to_string(jvm.sandbox.path(Place::Shared, jvm.config.class)).ok()?;
        // The JVM may still be exiting, so its last line can be cut short, as can the `@cp` lines that
        // newer ones add then. Ids clash between two lists, and only classes of other loaders, which
        // have a source, need them.
        let is_kept =
            |line: &&str| !["@cp", " source: ", "whymark"].iter().any(|it| line.contains(it));
        let lines = loaded.rsplit_once('\n')?.0.lines().filter(is_kept);
        lines.for_each(|line| list.extend([line.split(" id: ").next().unwrap_or_default(), "\n"]));
    }
    let mut sandbox = compiler.sandbox;
    sandbox.stage(&Stage {
        files: Files::from([("list".to_owned(), list.into())]),
        ..Stage::default()
    });
    let command = format!(
        "{{tool}} -Xshare:dump -Xmx256m -XX:SharedClassListFile=list -XX:SharedArchiveFile={ARCHIVE}"
    );
    let launch = context.launch(&build::command(&command), &sandbox, &[]);
    let outcome = sandbox.run(launch, &build_budget(), Collect::Nothing).ok()?;
    (outcome.end == End::Exited(0)).then_some(())?;
    let temporary = tempfile::NamedTempFile::new_in(folder).ok()?.into_temp_path();
    fs::copy(sandbox.path(Place::Work, ARCHIVE), &temporary).ok()?;
    temporary.persist(folder.join(ARCHIVE)).ok()?;
    Some(folder.join(ARCHIVE))
}
