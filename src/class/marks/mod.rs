//! The marks that staff gave on the marking page.

mod book;
mod comments;
mod number_keys;
mod resolve;

pub use book::{MarkBook, Version};
pub use comments::{anchor, placed_comments};
pub use resolve::hand_marks;
