//! What a C or C++ file gives the linker, and what it asks of it.
//!
//! It is read from tokens, so that a file with errors has a place too.

use std::collections::BTreeSet;

use crate::languages::source::Source;
use crate::syntax::Kind;

/// The most tokens between a function's name and its body.
const MAX_SIGNATURE_WORDS: usize = 64;

#[derive(Default)]
pub struct Definitions {
    /// Its functions that are not `static`. A method is `List::size`.
    pub defined: BTreeSet<String>,
    /// The functions that it calls. Methods are found by their header, or by linking every file.
    pub needed: BTreeSet<String>,
}

impl Definitions {
    pub fn of(source: &Source) -> Definitions {
        let words = source.words();
        let mut found = Definitions::default();
        // For each open brace, whether it hides what is defined within. A namespace does not.
        let (mut open, mut is_static, mut in_signature) = (Vec::new(), false, false);
        for (at, &word) in words.iter().enumerate() {
            let before = |count: usize| at.checked_sub(count).map_or("", |at| words[at]);
            match word {
                "{" | "}" | ";" => {
                    if word == "{" {
                        let hides = before(2) != "namespace" && before(2) != "extern";
                        open.push(hides || open.last() == Some(&true));
                    } else if word == "}" {
                        open.pop();
                    }
                    (is_static, in_signature) = (false, false);
                }
                "static" | "inline" | "template" => is_static = true,
                _ if source.tokens[at].kind != Kind::Word || words.get(at + 1) != Some(&"(") => {}
                _ if open.last() != Some(&true) && is_definition(&words[at..]) => {
                    let is_method = before(1) == ":" && before(2) == ":";
                    let owner = if is_method { [before(3), "::"].concat() } else { String::new() };
                    if !is_static && !in_signature {
                        found.defined.insert(owner + word);
                    }
                    in_signature = true;
                }
                _ if before(1) == "." || (before(2), before(1)) == ("-", ">") => {}
                _ => drop(found.needed.insert(word.to_owned())),
            }
        }
        found
    }
}

/// Where the name is in `main(...) {`.
pub fn main_position(words: &[&str]) -> Option<usize> {
    (0..words.len()).find(|&at| words[at] == "main" && is_definition(&words[at..]))
}

fn is_definition(words: &[&str]) -> bool {
    words.get(1) == Some(&"(")
        && words.iter().take(MAX_SIGNATURE_WORDS).find(|w| ["{", ";"].contains(w)) == Some(&"{")
}
