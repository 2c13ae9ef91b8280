//! Symptoms: relations between output and answer that hold across the failed cases.

mod beside_fix;
mod catalogue;
mod find;
mod inputs;
mod numbers;
mod relations;

pub use beside_fix::agrees_with_edit;
pub use find::find_symptoms;
