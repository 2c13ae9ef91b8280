//! Where a kit's students get whymark with pip.

use std::fs;
use std::path::Path;

use crate::disk;
use crate::model::{AuthorError, Files};
use crate::text;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// The most that GitHub takes in one file.
const MAX_BYTES: u64 = 100 << 20;
/// Each system, and what its wheels have in their names.
const SYSTEMS: [(&str, &str); 3] =
    [("Windows", "-win_"), ("macOS", "-macosx_"), ("Linux", "linux")];

#[derive(Default)]
pub struct Wheels {
    files: Files,
    /// A page that links to wheels, or one wheel's address.
    address: Option<String>,
}

impl Wheels {
    /// `source` is a web address, a wheel, or a folder of wheels.
    pub fn read(source: &str) -> Result<Wheels, AuthorError> {
        if source.starts_with("https://") || source.starts_with("http://") {
            // In a requirements file, these would start another option or read the environment.
            if source.contains(|c: char| !c.is_ascii_graphic() || "\"'\\$".contains(c)) {
                let error = AuthorError::new(
                    "the address of the wheels has a space or a special character",
                );
                return Err(error.help("percent-encode it, as in %20 for a space"));
            }
            return Ok(Wheels { address: Some(source.to_owned()), ..Wheels::default() });
        }
        let prefix = format!("whymark-{VERSION}-");
        let inside = fs::read_dir(source).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut files = Files::new();
        for path in inside.chain([Path::new(source).to_owned()]) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            if name.starts_with(&prefix) && name.ends_with(".whl") {
                files.insert(name.into_owned(), disk::read_up_to(&path, MAX_BYTES)?.into());
            }
        }
        if files.is_empty() {
            let error = AuthorError::new(format!("{source} has no wheel of whymark {VERSION}"));
            return Err(error.help(format!(
                "give a folder with files named {prefix}*.whl; docs/install.md says how to make them"
            )));
        }
        Ok(Wheels { files, address: None })
    }

    /// The wheels, and the requirements file that goes beside them.
    pub fn kit_files(&self) -> Files {
        // Without --no-index, pip would take whatever somebody has put on PyPI under this name.
        // It reads the `.` as the folder of this file.
        let links = self.address.iter().map(|address| format!("--find-links {address}\n"));
        let requirements =
            format!("--no-index\n--find-links .\n{}whymark>={VERSION}\n", String::from_iter(links));
        let mut files = self.files.clone();
        files.insert("requirements.txt".to_owned(), requirements.into());
        files
    }

    /// A sentence, if students on some system have nothing to install.
    pub fn gap(&self) -> Option<String> {
        let has_wheel = |tag: &str| self.files.keys().any(|name| name.contains(tag));
        let lacking = SYSTEMS.iter().filter(|(_, tag)| self.address.is_none() && !has_wheel(tag));
        let lacking: Vec<&str> = lacking.map(|(system, _)| *system).collect();
        (!lacking.is_empty()).then(|| {
            let systems = text::list(&lacking, "or");
            format!("It has no wheel for {systems}. Students there can install whymark by pip only if --wheels gives one.")
        })
    }
}
