//! The match-3 assignment.
