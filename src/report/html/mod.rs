//! Pages that need no server, network or other file.

mod badge;
mod code;
mod common;
mod diff;
mod drawing;
mod finding;
mod highlight;
mod results;
mod staff;
mod student;

pub use code::{FlaggedLine, flagged_lines};
pub use common::{Escaper, STYLE};
pub use highlight::highlight;
pub use results::results;
pub use staff::{class, pair};
pub use student::{criterion_remark, student};
