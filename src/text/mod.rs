//! The one place where bytes become text, and where text is made safe to show.

mod decode;
mod pieces;
mod shell;
mod show;
mod words;
mod yaml;

pub use decode::{Encoding, decode, legacy_readings, output, printed_bytes, unify_line_ends};
pub use pieces::{decimals, is_number, is_word, pieces};
pub use shell::quoted;
pub use show::{excerpt, strip_colour, visible};
pub use words::{count, duration, list, nearest, size, some_of};
pub use yaml::{read_yaml, yaml_as_json};
