//! Reading what a program prints, with every freedom that the handout allows.

pub mod layouts;
pub mod mentions;
pub mod reading;

use crate::text;

/// The printed text without colour codes, and with `\n` line ends.
pub fn plain(printed: &[u8]) -> String {
    // Marks such as a middle dot may come in a Windows code page, and must stay one cell wide.
    let printed = text::unify_line_ends(String::from_utf8_lossy(printed).into_owned());
    text::strip_colour(&printed).trim_start_matches('\u{FEFF}').to_owned()
}
