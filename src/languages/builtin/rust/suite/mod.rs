//! The tests of `cargo test`, built by `rustc` alone and run by Rust's own harness, one in each process.

mod build;
mod package;
mod run;

use crate::languages::suite::{self, Framework, Marks, Packages, with_replacements};
use crate::syntax::{ParsedFile, declarations};

pub static CARGO: Framework = Framework {
    name: "cargo",
    language: Some("rust"),
    recognizes: |path, code| {
        path.ends_with(".rs")
            && declarations(&ParsedFile::new(path, code)).iter().any(|it| it.is_test)
    },
    companions: &[package::MANIFEST],
    packages: |_, _| Packages::default(),
    subjects: package::subjects,
    arrange: suite::by_path,
    build: |context| build::build(context, false),
    marks: Marks { enable_skipped: Some(enable_skipped), ..Marks::NONE },
    plain: Some(&PLAIN),
    embedded: None,
};

static PLAIN: Framework = suite::plain("plain cargo", "rust", |it| build::build(it, true));

/// Without `#[ignore]`. One in a `cfg_attr` has a condition, and stays.
fn enable_skipped(parsed: &ParsedFile) -> String {
    let text = parsed.text();
    let is_ignore = |node: &tree_sitter::Node<'_>| {
        let name = node.named_child(0).and_then(|attribute| attribute.named_child(0));
        node.kind() == "attribute_item" && name.is_some_and(|it| &text[it.byte_range()] == "ignore")
    };
    with_replacements(
        text,
        parsed.nodes().filter(is_ignore).map(|it| (it.byte_range(), "")).collect(),
    )
}
