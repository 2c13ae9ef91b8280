//! Finding, building, limiting and confining programs.
