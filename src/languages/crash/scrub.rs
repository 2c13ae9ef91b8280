//! Removing what differs from run to run from a tool's output.

use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};

use crate::model::Bytes;
use crate::sandbox::{Place, Sandbox};

const ESCAPED_IN_URL: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'%');

/// Removes a sandbox's own paths from text.
pub struct Scrubber {
    /// Each spelling of the folders that hold the program.
    folders: Vec<String>,
    temp: Vec<String>,
}

impl Scrubber {
    pub fn new(sandbox: &Sandbox) -> Scrubber {
        let spelt = |place| sandbox.aliases(place).into_iter().flat_map(spellings);
        let folders = spelt(Place::Work).chain(spelt(Place::Program)).collect();
        Scrubber { folders, temp: spelt(Place::Temp).collect() }
    }

    pub fn text(&self, text: &str) -> String {
        let text = self.folders.iter().fold(text.to_owned(), |text, at| text.replace(at, ""));
        self.temp.iter().fold(text, |text, temp| without_temporary_files(&text, temp))
    }

    pub fn stderr(&self, bytes: &Bytes) -> Bytes {
        let scrub = |text| without_thread_ids(&self.text(text)).into();
        std::str::from_utf8(bytes).map_or_else(|_| bytes.clone(), scrub)
    }
}

/// How a folder may be printed: in a URL, as it is and, on Windows, with `/` or in a string literal.
fn spellings(folder: String) -> Vec<String> {
    if folder.starts_with('/') {
        return vec![format!("file://{folder}"), folder];
    }
    let slashed = folder.replace('\\', "/");
    let url = format!("file:///{}", utf8_percent_encode(&slashed, ESCAPED_IN_URL));
    vec![url.replace('~', "%7E"), url, slashed, folder.replace('\\', r"\\"), folder]
}

fn without_temporary_files(text: &str, folder: &str) -> String {
    let mut pieces = text.split(folder);
    let mut scrubbed = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let in_name =
            |c: char| c.is_alphanumeric() || "._-/".contains(c) || c == '\\' && folder.ends_with(c);
        scrubbed.extend(["(a temporary file)", piece.trim_start_matches(in_name)]);
    }
    scrubbed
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_folder_is_removed_however_it_is_spelt() {
        let spelt = |place: &str| spellings(format!(r"C:\Users\Łukasz Ñ\{place}\"));
        let scrubber = Scrubber { folders: spelt("work"), temp: spelt("temp") };
        for (printed, expected) in [
            (r"at C:\Users\Łukasz Ñ\work\a.js:3", "at a.js:3"),
            ("C:/Users/Łukasz Ñ/work/lib/a.py", "lib/a.py"),
            (r"No file 'C:\\Users\\Łukasz Ñ\\work\\a.txt'", "No file 'a.txt'"),
            ("file:///C:/Users/%C5%81ukasz%20%C3%91/work/a.mjs:1", "a.mjs:1"),
            (r"C:\Users\Łukasz Ñ\temp\x\cc1.o: bad", "(a temporary file): bad"),
        ] {
            assert_eq!(scrubber.text(printed), expected);
        }
    }
}
