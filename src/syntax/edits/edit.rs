//! One edit, as replacements in a text.

use std::collections::BTreeMap;
use std::ops::Range;

use super::kind::EditKind;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Change {
    pub range: Range<usize>,
    pub text: String,
}

impl Change {
    pub fn new(range: Range<usize>, text: impl Into<String>) -> Change {
        Change { range, text: text.into() }
    }
}

#[derive(Clone, Debug)]
pub struct Edit {
    pub kind: EditKind,
    /// In order, and apart from each other.
    pub changes: Vec<Change>,
    /// How likely it is to be the fix, beside other edits. The common slips have about 1.
    pub weight: f32,
    /// The lines to point at, the most telling first.
    pub lines: Vec<u32>,
    /// The first lines of the statements of which one must run for the edit to matter. Empty when
    /// it may matter anyway.
    pub statements: Vec<u32>,
    /// It holds code from another program.
    pub is_borrowed: bool,
}

/// What literals hold, and what they should.
pub type Replacements = BTreeMap<String, String>;

/// What is known of the edits that mend a named mistake.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Remedy {
    pub kinds: &'static [EditKind],
    pub replacements: Replacements,
    /// The code that works out what is wrong is also the code at fault.
    pub is_where_it_shows: bool,
    /// A whole part of the program is missing, so no small edit is searched for.
    pub needs_new_code: bool,
}

impl Remedy {
    pub fn by(kinds: &'static [EditKind]) -> Remedy {
        Remedy { kinds, ..Remedy::default() }
    }
}

/// `changes` are in order, and apart from each other.
pub fn apply<'c>(text: &str, changes: impl IntoIterator<Item = &'c Change>) -> String {
    let (mut edited, mut done) = (String::new(), 0);
    for Change { range, text: new } in changes {
        edited.extend([&text[done..range.start], new]);
        done = range.end;
    }
    edited + &text[done..]
}
