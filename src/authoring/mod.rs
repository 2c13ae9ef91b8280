//! What an assignment's author does: start one, import one, prove it sound, and copy it for others.

mod explicit;

pub use explicit::explicit_copy;
