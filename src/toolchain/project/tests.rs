//! Choosing what to build.
