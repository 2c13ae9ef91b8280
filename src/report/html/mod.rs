//! Pages that need no server, network or other file.

mod badge;
mod chart;
mod code;
mod common;
mod diff;
mod drawing;
mod finding;
mod highlight;
mod listing;
mod pair;
mod results;
mod staff;
mod steps;
mod student;

pub use code::{FlaggedLine, flagged_lines};
pub use common::{Escaper, STYLE};
pub use listing::{CellRow, Listing};
pub use pair::pair;
pub use results::{results, verdict_label};
pub use staff::class;
pub use student::{criterion_remark, staff_report, student};
