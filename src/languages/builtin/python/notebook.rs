//! What running a notebook's cells takes.

use crate::languages::build::Overhead;
use crate::model::Files;
use crate::syntax::notebook::is_script;

pub const MODULES: [(&str, &str); 2] = [
    ("whymark_notebook.py", include_str!("whymark_notebook.py")),
    ("whymark_ipython.py", include_str!("whymark_ipython.py")),
];

/// Gives Python the time limit of a cell.
pub const LIMIT_OPTION: &str = "-Xwhymark_cell_seconds={seconds}";

/// A kernel's own memory, the processes of `!` commands, and a few cells that use all their time.
pub const OVERHEAD: Overhead = Overhead { extra_limits: 4, ..Overhead::new(300, 96, 8) };

pub fn is_among(files: &Files) -> bool {
    files.values().any(|saved| is_script(saved))
}
