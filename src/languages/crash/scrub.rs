//! Removing what differs from run to run from a tool's output.

use crate::model::Bytes;
use crate::sandbox::{Place, Sandbox};

/// Removes a sandbox's own paths from text.
pub struct Scrubber {
    folders: [String; 2],
    temp: String,
}

impl Scrubber {
    pub fn new(sandbox: &Sandbox) -> Scrubber {
        let folders = [Place::Work, Place::Program].map(|place| sandbox.path(place, ""));
        Scrubber { folders, temp: sandbox.path(Place::Temp, "") }
    }

    pub fn text(&self, text: &str) -> String {
        let without = |text: String, folder: &String| {
            text.replace(&format!("file://{folder}"), "").replace(folder, "")
        };
        let text = self.folders.iter().fold(text.to_owned(), without);
        let mut pieces = text.split(&self.temp);
        let mut scrubbed = pieces.next().unwrap_or_default().to_owned();
        for piece in pieces {
            let in_name = |c: char| c.is_alphanumeric() || "._-/".contains(c);
            scrubbed.extend(["(a temporary file)", piece.trim_start_matches(in_name)]);
        }
        scrubbed
    }

    pub fn stderr(&self, bytes: &Bytes) -> Bytes {
        let scrub = |text| without_thread_ids(&self.text(text)).into();
        std::str::from_utf8(bytes).map_or_else(|_| bytes.clone(), scrub)
    }
}

/// Removes the number from lines such as `thread 'main' (1234) panicked`.
fn without_thread_ids(text: &str) -> String {
    let scrub = |line: &str| {
        let (name, rest) = line.strip_prefix("thread '")?.split_once("' (")?;
        let rest = rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix(')')?;
        Some(format!("thread '{name}'{rest}"))
    };
    text.split_inclusive('\n').map(|line| scrub(line).unwrap_or_else(|| line.to_owned())).collect()
}
