//! Grading a whole class.
