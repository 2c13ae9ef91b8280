//! Everything about a class that is not one submission.
