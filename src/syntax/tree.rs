//! Parsing and walking with tree-sitter, in time and memory linear in the text.

use std::cell::Cell;
use std::collections::VecDeque;
use std::ops::ControlFlow;

use parking_lot::Mutex;
use tree_sitter::{Language, Node, ParseOptions, ParseState, Parser, Tree};

/// A tree takes about a hundred times the memory of its text.
const MAX_BYTES: usize = 512 << 10;
/// The text is handed over in pieces, so that reading it again and again uses up the budget.
const CHUNK_BYTES: usize = 256;
/// The parser's work between two reports of progress, counted in chunks read.
const STEP_COST: usize = 8;
/// Python's grammar can overrun a buffer, and abort, from 384 levels of indentation.
const MAX_INDENT: usize = 380;
/// Several stages read the same few files, so the trees of this many small ones are kept.
const MAX_RECENT: usize = 8;
const MAX_RECENT_BYTES: usize = 16 << 10;

/// Nothing if the text is too large, or so broken that error recovery would take quadratic time.
/// Work is counted and not timed, so that every machine gives the same answer.
pub fn parse(language: &Language, text: &str) -> Option<Tree> {
    static RECENT: Mutex<VecDeque<(Language, String, Tree)>> = Mutex::new(VecDeque::new());
    if let Some((.., tree)) = RECENT.lock().iter().find(|it| it.0 == *language && it.1 == text) {
        return Some(tree.clone());
    }
    let tree = parse_afresh(language, text)?;
    if (1..=MAX_RECENT_BYTES).contains(&text.len()) {
        let mut recent = RECENT.lock();
        recent.truncate(MAX_RECENT - 1);
        recent.push_front((language.clone(), text.to_owned(), tree.clone()));
    }
    Some(tree)
}

fn parse_afresh(language: &Language, text: &str) -> Option<Tree> {
    if text.len() > MAX_BYTES || (language.name() == Some("python") && is_too_indented(text)) {
        return None;
    }
    let budget = Cell::new(20_000 + 2 * text.len());
    let spend = |cost| budget.replace(budget.get().saturating_sub(cost)) > 0;
    let mut read = |at: usize, _| {
        let rest = text.as_bytes().get(at..).filter(|_| spend(1)).unwrap_or_default();
        &rest[..rest.len().min(CHUNK_BYTES)]
    };
    let mut progress = |_: &ParseState| {
        if spend(STEP_COST) { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    };
    let mut parser = Parser::new();
    parser.set_language(language).ok()?;
    let options = ParseOptions::new().progress_callback(&mut progress);
    parser.parse_with_options(&mut read, None, Some(options)).filter(|_| spend(0))
}

/// Counts as Python's grammar does: a tab is 8 columns, and a backslash continues the indentation.
fn is_too_indented(text: &str) -> bool {
    let (mut width, mut is_continued) = (0, false);
    text.bytes().any(|byte| {
        match byte {
            b' ' => width += 1,
            b'\t' => width += 8,
            b'\\' => {}
            b'\r' | b'\n' if is_continued => {}
            _ => width = 0,
        }
        is_continued = byte == b'\\' || (is_continued && byte == b'\r');
        width > MAX_INDENT
    })
}

/// Every node, parents first, without recursion.
pub fn nodes(tree: &Tree) -> impl Iterator<Item = Node<'_>> {
    let mut cursor = tree.walk();
    std::iter::successors(Some(tree.root_node()), move |_| {
        if !cursor.goto_first_child() {
            while !cursor.goto_next_sibling() {
                cursor.goto_parent().then_some(())?;
            }
        }
        Some(cursor.node())
    })
}
