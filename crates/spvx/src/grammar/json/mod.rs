//! Builds a [`Grammar`] from Khronos's JSON files, or extends one at run time.
//!
//! ```
//! use spvx::grammar::{Grammar, Import};
//!
//! let json = r#"{"instructions": [{"opname": "Twirl", "opcode": 1, "operands": [{"kind": "IdRef"}]}]}"#;
//! let grammar = Grammar::builtin().with_set("Acme.Tricks", json)?;
//! let Import::Known(set) = grammar.import(b"Acme.Tricks") else { panic!("the set is known now") };
//! assert_eq!(grammar.ext_instruction(set, 1).unwrap().name(), "Twirl");
//! # Ok::<(), spvx::grammar::json::GrammarError>(())
//! ```

mod compile;
mod extend;
mod schema;

pub use super::tables::Matching;

use super::Grammar;
use std::fmt;

/// A grammar file that cannot be used.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct GrammarError(String);

impl fmt::Display for GrammarError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for GrammarError {}

/// The parts of a grammar, collected file by file.
pub struct GrammarSource {
    core: schema::File,
    sets: Vec<Set>,
    generators: Vec<(u16, String)>,
}

struct Set {
    import: String,
    matching: Matching,
    file: schema::File,
}

impl GrammarSource {
    /// Starts from the text of `spirv.core.grammar.json`.
    pub fn new(core: &str) -> Result<Self, GrammarError> {
        Ok(GrammarSource { core: parse(core)?, sets: Vec::new(), generators: Vec::new() })
    }

    /// Adds the extended set that `import` selects, from the text of its `extinst.*.json`.
    pub fn add_set(&mut self, import: &str, matching: Matching, json: &str) -> Result<(), GrammarError> {
        self.sets.push(Set { import: import.to_owned(), matching, file: parse(json)? });
        Ok(())
    }

    /// Names the tool with this half of a generator word.
    pub fn add_generator(&mut self, tool: u16, name: &str) {
        self.generators.push((tool, name.to_owned()));
    }

    /// Checks the files against each other and lays out the tables.
    pub fn compile(&self) -> Result<Grammar, GrammarError> {
        Ok(Grammar { tables: compile::compile(self)? })
    }
}

fn parse(json: &str) -> Result<schema::File, GrammarError> {
    serde_json::from_str(json).map_err(|error| GrammarError(error.to_string()))
}
