//! The project as a whole: its structure and its manual.

mod imports;
mod manual;
mod module_graph;
