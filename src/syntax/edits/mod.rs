//! Small edits to source code, each the undoing of a slip that beginners make.
//!
//! Nothing here runs code or knows whether an edit is right. Each file adds one family of edits,
//! and `catalogue.rs` lists the families.

mod blocks;
mod borrow;
mod catalogue;
mod conditions;
mod edit;
mod editor;
mod expressions;
mod formats;
mod kind;
mod lists;
mod literals;
mod loops;
mod matching;
mod names;
mod operators;
mod output;
mod special_cases;
mod statements;
mod types;
mod values;
mod variables;

pub use borrow::borrowed_edits;
pub use catalogue::{mutations, own_edits};
pub use edit::{Change, Edit, Remedy, apply};
pub use editor::{Clues, Example};
pub use kind::EditKind;
pub use lists::IN_PLACE_METHODS;
pub use matching::similarity;
pub use variables::is_plain_name;
