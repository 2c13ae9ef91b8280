//! Finding, building and running a submission in its own language.
