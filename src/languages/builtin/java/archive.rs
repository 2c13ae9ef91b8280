//! The class-data archive of a JDK, which halves the time that the compiler takes to start.

use std::fs;
use std::io::{self, BufReader};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::case_server::{self, DEFAULT_STACK, JvmRequest, OVERHEAD};
use super::compiler;
use super::jvm::{Jvm, JvmConfig};
use crate::disk;
use crate::languages::build::{self, BuildContext, build_budget};
use crate::languages::plan::BuildPlan;
use crate::model::{Files, Limits};
use crate::sandbox::{Collect, End, Place, Stage};

pub const FILE: &str = "archive.jsa";
/// Written last, so that damage is noticed. It also records that a JDK cannot make an archive.
const CHECKSUM_FILE: &str = "archive.crc";
const NO_ARCHIVE: &str = "none";
pub const TRAINING: (&str, &str) = ("Training.java", include_str!("Training.java"));

/// The outer `None` means that making one has yet to be tried, and the inner that it failed.
pub fn load(folder: &Path) -> Option<Option<PathBuf>> {
    let path = folder.join(FILE);
    let stored = fs::read_to_string(folder.join(CHECKSUM_FILE)).ok()?;
    let found = file_checksum(&path);
    (stored == found.as_deref().unwrap_or(NO_ARCHIVE)).then(|| found.map(|_| path))
}

/// Takes about as long as four checks.
pub fn create(context: &BuildContext, classes: &Files, folder: &Path) -> Option<PathBuf> {
    let path = folder.join(FILE);
    let _ = fs::remove_file(&path);
    let checksum = dump(context, classes, folder).and_then(|()| file_checksum(&path));
    let stored = checksum.as_deref().unwrap_or(NO_ARCHIVE);
    let _ = disk::replace(&folder.join(CHECKSUM_FILE), stored.as_bytes());
    checksum.map(|_| path)
}

/// A CRC, because the archive is large and is read by every command that runs Java.
fn file_checksum(path: &Path) -> Option<String> {
    let mut crc = flate2::CrcWriter::new(io::sink());
    let mut file = BufReader::with_capacity(1 << 16, fs::File::open(path).ok()?);
    let length = io::copy(&mut file, &mut crc).ok()?;
    Some(format!("{length} {}", crc.crc().sum()))
}

/// Compiles and runs a typical program, then archives the JDK's classes that this loaded. Only our
/// own code runs here. Any failure just means doing without an archive.
fn dump(context: &BuildContext, classes: &Files, folder: &Path) -> Option<()> {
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
    let request = JvmRequest { class: "Training", steps, stage, collect: Vec::new() };
    let mut servers = Vec::new();
    for for_calls in [true, false] {
        let mut server = open_traced(case_server::config(&Limits::default(), for_calls))?;
        server.sandbox.put(Place::Program, &compiled.installed);
        let (encoded, budget) =
            (request.encode(DEFAULT_STACK, &limits, false), build::run_budget(&limits, OVERHEAD));
        server.serve(&request.stage, encoded, &budget, Collect::Nothing).ok()?;
        servers.push(server);
    }

    let mut list = String::new();
    for jvm in servers.iter_mut().chain([&mut compiler]) {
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
        "{{tool}} -Xshare:dump -Xmx256m -XX:SharedClassListFile=list -XX:SharedArchiveFile={FILE}"
    );
    let launch = context.launch(&build::command(&command), &sandbox, &[]);
    let outcome = sandbox.run(launch, &build_budget(), Collect::Nothing).ok()?;
    (outcome.end == End::Exited(0)).then_some(())?;
    // Its contents alone are copied: it is read-only, and Windows would refuse to replace it.
    let mut dumped = fs::File::open(sandbox.path(Place::Work, FILE)).ok()?;
    disk::replace_with(&folder.join(FILE), |mut file| io::copy(&mut dumped, &mut file).map(drop))
        .ok()
}
