//! The validator: an example for every rule, what findings say, and control flow against a literal reading of its rules.

mod case;
mod findings;
mod growth;
mod mutants;
mod rules;
mod structured;
