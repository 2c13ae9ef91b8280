//! The match-3 specs.
