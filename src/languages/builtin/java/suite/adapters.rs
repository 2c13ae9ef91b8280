//! The classes that join `TestServer.java` to a version of JUnit. They are compiled once for each
//! set of jars, and kept in the cache.

use std::path::Path;

use super::super::compiler::{Library, compile_error};
use super::super::services::Services;
use super::class_path::file_of;
use super::jars::Version;
use crate::digest::Digest;
use crate::disk;
use crate::languages::build::{BuildContext, BuildResult, stored_object};
use crate::languages::records;
use crate::languages::toolchain::runner_version;
use crate::model::{Bytes, Fault, Files};

/// By their paths in a folder of the class path.
pub fn class_files(
    context: &BuildContext,
    versions: &[&Version],
    library: &Library,
) -> Result<Files, Fault> {
    let source = |it: &&Version| (format!("whymark/{}.java", it.adapter), it.source.into());
    let sources: Files = versions.iter().map(source).collect();
    let mut key = Digest::default();
    key.add(runner_version()).add_json(&context.toolchain.tools);
    sources.values().chain(library.own.values()).for_each(|contents| _ = key.add(contents));
    for jar in &library.system {
        key.add(disk::read(Path::new(jar)).unwrap_or_default());
    }
    let key = format!("{:.32}", key.hex());
    let stored = stored_object(context, &key, || compile(context, &sources, library))?;
    let stored = stored.map_err(|error| {
        Fault(format!("these jars of JUnit are too old or incomplete ({})", error.headline))
    })?;
    let file = |it: &records::Record| (it.text(0).into_owned(), it.bytes(1).into());
    Ok(records::read(&stored).iter().map(file).collect())
}

/// A record of path and contents for each class.
fn compile(context: &BuildContext, sources: &Files, library: &Library) -> BuildResult<Bytes> {
    let classes = match Services::of(context).compile_tests(context, sources, library)? {
        Err(limit) => return Ok(Err(limit)),
        Ok(Ok(classes)) => classes,
        Ok(Err(errors)) => return Ok(Err(compile_error(&Vec::from_iter(&errors), sources))),
    };
    let mut stored = Vec::new();
    for class in &classes {
        records::write(&mut stored, [file_of(class).as_bytes(), &class.bytes]);
    }
    Ok(Ok(stored.into()))
}
