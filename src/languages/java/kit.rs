//! What is made once for each JDK: our own classes, and a class-data archive that halves the time
//! that the compiler takes to start.

use std::fs;
use std::path::{Path, PathBuf};

use super::jvm::{COMMON_OPTIONS, Jvm};
use super::{compiler, runner};
use crate::digest::Digest;
use crate::languages::build::{self, Site};
use crate::languages::{recipe, records};
use crate::model::{Fault, Files, Limits};
use crate::sandbox::{Collect, End, Place, Stage};
use crate::{disk, text};

pub const ARCHIVE: &str = "archive.jsa";

const SOURCES: [(&str, &str); 8] = [
    ("Case.java", include_str!("whymark/Case.java")),
    ("Channel.java", include_str!("whymark/Channel.java")),
    ("CompileServer.java", include_str!("whymark/CompileServer.java")),
    ("Driver.java", include_str!("whymark/Driver.java")),
    ("Library.java", include_str!("whymark/Library.java")),
    ("Loader.java", include_str!("whymark/Loader.java")),
    ("Output.java", include_str!("whymark/Output.java")),
    ("Witness.java", include_str!("whymark/Witness.java")),
];
const TRAINING: (&str, &str) = ("Training.java", include_str!("Training.java"));

pub struct Kit {
    /// Under `driver/`.
    pub classes: Files,
    pub archive: Option<PathBuf>,
}

impl Kit {
    pub fn obtain(site: &Site) -> Result<Kit, Fault> {
        let mut key = Digest::default();
        key.add_json(&SOURCES).add_json(&TRAINING).add(COMMON_OPTIONS);
        for tool in site.toolchain.tools.values() {
            key.add(&tool.stamp);
        }
        let folder = site
            .pool
            .cache
            .as_ref()
            .map(|cache| cache.join(format!("toolchains/java-{:.24}", key.hex())));
        let Some(folder) = folder.filter(|folder| fs::create_dir_all(folder).is_ok()) else {
            return Ok(Kit { classes: compile_own(site)?, archive: None });
        };
        if let Some(kit) = Kit::load(&folder) {
            return Ok(kit);
        }
        // Another whymark may be making the same kit. Without the lock, both do, and both are right.
        let lock = fs::File::create(folder.join("lock"));
        let _ = lock.as_ref().map(fs::File::lock);
        if let Some(kit) = Kit::load(&folder) {
            return Ok(kit);
        }
        let classes = compile_own(site)?;
        let archive = make_archive(site, &classes, &folder);
        let mut stored = Vec::new();
        classes
            .iter()
            .for_each(|(name, bytes)| records::write(&mut stored, [name.as_bytes(), bytes]));
        let size = archive.as_ref().and_then(|path| size_of(path)).unwrap_or_default();
        let seal = seal(&stored, &size);
        records::write(&mut stored, [seal]);
        let _ = disk::replace(&folder.join("classes"), &stored);
        Ok(Kit { classes, archive })
    }

    /// The last record holds a digest of the others and the archive's size, so damage is noticed.
    fn load(folder: &Path) -> Option<Kit> {
        let stored = fs::read(folder.join("classes")).ok()?;
        let records = records::read(&stored);
        let (last, classes) = records.split_last()?;
        let archive = folder.join(ARCHIVE);
        let size = size_of(&archive).unwrap_or_default();
        (last.text(0) == seal(&stored[..classes.last()?.end], &size)).then(|| Kit {
            classes: classes
                .iter()
                .map(|class| (class.text(0).into_owned(), class.bytes(1).into()))
                .collect(),
            archive: (!size.is_empty()).then_some(archive),
        })
    }
}

fn size_of(path: &Path) -> Option<String> {
    Some(fs::metadata(path).ok()?.len().to_string())
}

fn seal(classes: &[u8], archive_size: &str) -> String {
    Digest::default().add(classes).add(archive_size).hex()
}

fn compile_own(site: &Site) -> Result<Files, Fault> {
    let mut sandbox = site.open()?;
    let files = SOURCES.iter().map(|&(name, text)| (name.to_owned(), text.into())).collect();
    sandbox.stage(&Stage { files, folders: vec!["driver".into()], ..Stage::default() });
    let mut command = recipe::command(&format!(
        "{{tool}} {COMMON_OPTIONS} -XX:+UseSerialGC -XX:TieredStopAtLevel=1 com.sun.tools.javac.Main -XDstringConcat=inline -d driver"
    ));
    command.extend(SOURCES.map(|(name, _)| name.to_owned()));
    let mut launch = site.launch(&command, &sandbox, 0);
    // Java 8 keeps its compiler in a jar.
    let tools_jar = launch.path.first().map(|bin| bin.join("../lib/tools.jar")).unwrap_or_default();
    launch.environment.insert("CLASSPATH".into(), tools_jar.to_string_lossy().into_owned());
    let mut outcome = sandbox.run(launch, &build::budget(), Collect::Everything)?;
    if outcome.end != End::Exited(0) {
        let said = text::output(&[&outcome.stderr[..], &outcome.stdout[..]].concat());
        return Err(Fault(format!(
            "Java's compiler does not work ({}); install a whole JDK, and run `whymark doctor`",
            text::excerpt(said.trim(), 300)
        )));
    }
    outcome.files.retain(|name, _| name.starts_with("driver/"));
    Ok(outcome.files)
}

/// Compiles and runs a typical program, then archives the JDK's classes that this loaded. Only our
/// own code runs here. Any failure just means doing without an archive.
fn make_archive(site: &Site, classes: &Files, folder: &Path) -> Option<PathBuf> {
    let trainee = |setting| {
        Some(Jvm::for_training(site, site.pool.confinement.open_trusted().ok()?, classes, setting))
    };
    let sources = Files::from([(TRAINING.0.to_owned(), TRAINING.1.into())]);
    let mut compiler = trainee(compiler::setting())?;
    let compiled = compiler::ask(&mut compiler, &sources, &[TRAINING.0.to_owned()]).ok()?.ok()?;
    let mut drivers = Vec::new();
    for quick in [true, false] {
        let mut driver = trainee(runner::setting(&Limits::default(), quick))?;
        runner::train(&mut driver, &compiled).ok()?;
        drivers.push(driver);
    }

    let mut list = String::new();
    for jvm in drivers.iter_mut().chain([&mut compiler]) {
        // A request that cannot be read ends the JVM in good order, which completes its list.
        jvm.turn(&Stage::default(), Vec::new(), &build::budget(), Collect::Nothing).ok()?;
        let loaded = fs::read_to_string(jvm.sandbox.path(Place::Lent, jvm.setting.class)).ok()?;
        // Ids clash between two lists, and only classes of other loaders, which have a source, need them.
        let lines =
            loaded.lines().filter(|line| !line.contains(" source: ") && !line.contains("whymark"));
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
    let launch = site.launch(&recipe::command(&command), &sandbox, 0);
    let outcome = sandbox.run(launch, &build::budget(), Collect::Nothing).ok()?;
    (outcome.end == End::Exited(0)).then_some(())?;
    let draft = tempfile::NamedTempFile::new_in(folder).ok()?.into_temp_path();
    fs::copy(sandbox.path(Place::Work, ARCHIVE), &draft).ok()?;
    draft.persist(folder.join(ARCHIVE)).ok()?;
    Some(folder.join(ARCHIVE))
}
