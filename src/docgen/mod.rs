//! Draws the schemas and three reference pages in docs/ from the code. Each has a test that fails
//! when its file is stale, and rewrites it under `UPDATE_SCHEMAS=1 cargo test --lib docgen`.

mod codes;
mod files;
mod flags;
mod keys;
mod markdown;
mod meanings;
mod schemas;
