//! `whymark mark`: the local server and its page.

mod causes;
mod edits;
mod other_change;
mod overview;
mod publisher;
mod refusal;
mod repair;
mod routes;
mod server;
mod session;
mod student;

pub use server::Server;
pub use session::Session;
