//! The functions that probes call: `v` notes a value, `c` a condition, `e` the end of a statement and,
//! in Python, `l` each item of a loop. They are put into the file itself, so that any build takes them.

use crate::syntax::{Dialect, SourceTree};

pub const MARK: &str = "@@whymark ";
/// Each runtime has this number too.
pub const MAX_EVENTS: usize = 6000;

pub struct Runtime {
    pub code: String,
    /// The offset that it goes at.
    pub place: usize,
    /// What the names of its functions begin with.
    pub prefix: String,
}

impl Runtime {
    /// `number` tells this file's copy from another's.
    pub fn of(tree: &SourceTree, number: usize) -> Option<Runtime> {
        let (end, class) = (tree.text.len(), format!("WhymarkProbes{number}"));
        let (code, place, prefix) = match tree.dialect {
            Dialect::C => (include_str!("probes.h").to_owned(), 0, "whymark_".to_owned()),
            Dialect::JavaScript => {
                (format!("\n{}", include_str!("probes.cjs")), end, "whymark_".to_owned())
            }
            Dialect::Java => {
                let code = include_str!("WhymarkProbes.java").replace("WhymarkProbes", &class);
                (format!("\n{code}"), end, class + ".")
            }
            Dialect::Python => {
                let first = tree.line_start(tree.root().first_free_offset()?);
                (include_str!("probes.py").to_owned(), first, "_whymark_".to_owned())
            }
            Dialect::Php | Dialect::Rust => return None,
        };
        Some(Runtime { code, place, prefix })
    }
}
