//! What is made once for each JDK and kept in the cache: our own classes, and the archive.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use super::jvm::{COMMON_OPTIONS, Jvm, JvmConfig, describe_failure};
use super::{archive, compiler};
use crate::digest::Digest;
use crate::disk;
use crate::languages::build::{self, BuildContext, build_budget};
use crate::languages::records;
use crate::model::{Fault, Files};
use crate::sandbox::{Access, Collect, End, Place, Stage, tool_path};

const SOURCES: [(&str, &str); 14] = [
    ("Case.java", include_str!("whymark/Case.java")),
    ("Channel.java", include_str!("whymark/Channel.java")),
    ("CompileServer.java", include_str!("whymark/CompileServer.java")),
    ("CaseServer.java", include_str!("whymark/CaseServer.java")),
    ("EqualsProbe.java", include_str!("whymark/EqualsProbe.java")),
    ("FixedHashes.java", include_str!("whymark/FixedHashes.java")),
    ("JdkFileManager.java", include_str!("whymark/JdkFileManager.java")),
    ("Literal.java", include_str!("whymark/Literal.java")),
    ("Loader.java", include_str!("whymark/Loader.java")),
    ("OpenFiles.java", include_str!("whymark/OpenFiles.java")),
    ("Output.java", include_str!("whymark/Output.java")),
    ("TestServer.java", include_str!("whymark/TestServer.java")),
    ("TypedInput.java", include_str!("whymark/TypedInput.java")),
    ("CrashReporter.java", include_str!("whymark/CrashReporter.java")),
];
const CLASSES_FILE: &str = "classes";

/// Whether this process found the cache empty. One command can have several pools.
static IS_FIRST_USE: AtomicBool = AtomicBool::new(false);

pub struct Support {
    /// Under `server/`.
    classes: Files,
    archive: Option<PathBuf>,
}

impl Support {
    /// A JVM in a new sandbox, not started yet.
    pub fn open(&self, context: &BuildContext, config: JvmConfig) -> Result<Jvm, Fault> {
        // Windows confines nothing, and could not delete a link while another JVM had the file open.
        let shared_files = self.archive.iter().filter(|_| !cfg!(windows)).cloned().collect();
        let access = Access { shared_files, ..context.toolchain.access.clone() };
        let sandbox = context.resources.confinement.open(&access)?;
        let archive = self.archive.as_ref().map(|path| match cfg!(windows) {
            true => tool_path(path).display().to_string(),
            false => sandbox.path(Place::Shared, archive::FILE),
        });
        let option = archive.map(|path| format!("-XX:SharedArchiveFile={path}"));
        Ok(Jvm::new(context, sandbox, &self.classes, config, option))
    }

    pub fn load_or_create(context: &BuildContext) -> Result<Support, Fault> {
        let mut key = Digest::default();
        key.add_json(&SOURCES).add_json(&archive::TRAINING).add(COMMON_OPTIONS);
        for tool in context.toolchain.tools.values() {
            key.add(&tool.stamp);
        }
        let name = format!("toolchains/java-{:.24}", key.hex());
        let folder = context.resources.cache.as_ref().map(|cache| cache.join(name));
        let Some(folder) = folder.filter(|folder| fs::create_dir_all(folder).is_ok()) else {
            return Ok(Support { classes: compile_support_classes(context)?, archive: None });
        };
        let classes = load_or_make(&folder, load_classes, || store_classes(context, &folder))?;
        // A single check on an empty cache, as in CI, would never repay the archive. A class does,
        // and so does a cache that has outlived a command.
        let will_repay = context.resources.expects_many_builds.load(Ordering::Relaxed)
            || !IS_FIRST_USE.load(Ordering::Relaxed);
        let archive = match will_repay {
            true => load_or_make(&folder, archive::load, || {
                Ok(archive::create(context, &classes, &folder))
            })?,
            false => None,
        };
        Ok(Support { classes, archive })
    }
}

fn load_or_make<T>(
    folder: &Path,
    load: fn(&Path) -> Option<T>,
    make: impl FnOnce() -> Result<T, Fault>,
) -> Result<T, Fault> {
    if let Some(stored) = load(folder) {
        return Ok(stored);
    }
    // Another whymark may be making the same files. Without the lock, both do, and both are right.
    let lock = fs::File::create(folder.join("lock"));
    let _ = lock.as_ref().map(fs::File::lock);
    load(folder).map_or_else(make, Ok)
}

/// The last record holds a digest of the others, so damage is noticed.
fn load_classes(folder: &Path) -> Option<Files> {
    let stored = fs::read(folder.join(CLASSES_FILE)).ok()?;
    let records = records::read(&stored);
    let (last, classes) = records.split_last()?;
    let files = classes.iter().map(|class| (class.text(0).into_owned(), class.bytes(1).into()));
    (last.text(0) == checksum(&stored[..classes.last()?.end])).then(|| files.collect())
}

fn store_classes(context: &BuildContext, folder: &Path) -> Result<Files, Fault> {
    IS_FIRST_USE.store(true, Ordering::Relaxed);
    let (classes, mut stored) = (compile_support_classes(context)?, Vec::new());
    classes.iter().for_each(|(name, bytes)| records::write(&mut stored, [name.as_bytes(), bytes]));
    let checksum = checksum(&stored);
    records::write(&mut stored, [checksum]);
    let _ = disk::replace(&folder.join(CLASSES_FILE), &stored);
    Ok(classes)
}

fn checksum(classes: &[u8]) -> String {
    Digest::default().add(classes).hex()
}

fn compile_support_classes(context: &BuildContext) -> Result<Files, Fault> {
    let mut sandbox = context.open_sandbox()?;
    let files = SOURCES.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    sandbox.stage(&Stage { files, folders: vec!["server".into()], ..Stage::default() });
    let options = compiler::config().options;
    let mut command = build::command(&format!(
        "{{tool}} {COMMON_OPTIONS} {options} com.sun.tools.javac.Main -proc:none -XDstringConcat=inline -d server"
    ));
    command.extend(SOURCES.map(|(name, _)| name.to_owned()));
    let mut launch = context.launch(&command, &sandbox, &[]);
    // Java 8 keeps its compiler in a jar.
    let tools_jar = launch.path.first().map(|bin| bin.join("../lib/tools.jar")).unwrap_or_default();
    launch.environment.insert("CLASSPATH".into(), tools_jar.to_string_lossy().into_owned());
    let mut outcome = sandbox.run(launch, &build_budget(), Collect::Everything)?;
    if outcome.end != End::Exited(0) {
        return Err(Fault(format!(
            "Java's compiler does not work ({}); install a whole JDK, and run `whymark doctor`",
            describe_failure(&outcome)
        )));
    }
    outcome.files.retain(|name, _| name.starts_with("server/"));
    Ok(outcome.files)
}
