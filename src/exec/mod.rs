//! Running one process under limits and confinement.
