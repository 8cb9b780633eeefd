//! Evaluates constants, with or without specialization.
