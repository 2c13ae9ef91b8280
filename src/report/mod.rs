//! Drawing reports. Nothing here computes a grade.

pub mod html;
