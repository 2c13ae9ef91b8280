//! Symptoms: relations between output and answer that hold across the failed cases.

mod catalogue;
mod find;
mod inputs;
mod numbers;
mod relations;

pub use find::find_symptoms;
