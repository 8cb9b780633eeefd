//! Extends a finished grammar with a newer core or another extended set.

use super::compile::Compiler;
use super::{GrammarError, Matching, parse, schema};
use crate::grammar::{ExtSet, Grammar, Import};

impl Grammar {
    /// This grammar with the instructions and enumerants of a `spirv.core.grammar.json`.
    ///
    /// The file may be whole or hold only what is new. Where both have a number, the file's definition holds.
    pub fn with_core(&self, json: &str) -> Result<Grammar, GrammarError> {
        self.add_core(&parse(json)?)
    }

    /// This grammar with the extended set that modules import as `import`. It replaces a known set of that name.
    pub fn with_set(&self, import: &str, json: &str) -> Result<Grammar, GrammarError> {
        let known = match self.import(import.as_bytes()) {
            Import::Known(set) if self.tables.sets[usize::from(set.0)].matching != Matching::Loose => Some(set),
            _ => None,
        };
        self.add_set(known, import, Matching::Exact, &parse(json)?)
    }

    /// As [`Grammar::with_core`] if the file has a `magic_number`, and otherwise as [`Grammar::with_set`].
    ///
    /// Khronos's format does not say how a set is imported, so that is taken from `file_name`:
    /// `extinst.acme.tricks.grammar.json` serves the imports that start with `Acme.Tricks`, in any case and
    /// with any punctuation.
    pub fn with_file(&self, file_name: &str, json: &str) -> Result<Grammar, GrammarError> {
        let file = parse(json)?;
        if file.magic_number.is_some() {
            return self.add_core(&file);
        }
        let name = file_name.to_ascii_lowercase();
        let stem = name.trim_start_matches("extinst.").trim_end_matches(".json").trim_end_matches(".grammar");
        // Some of Khronos's file names end in a revision that the import name lacks.
        let names = [letters(stem), letters(stem.trim_end_matches(".100"))];
        let known = self.sets().find(|&set| names.contains(&letters(self.set_name(set))));
        self.add_set(known, stem, Matching::Loose, &file)
    }

    fn add_core(&self, file: &schema::File) -> Result<Grammar, GrammarError> {
        let mut compiler = Compiler::extending(&self.tables);
        compiler.core(file)?;
        Ok(Grammar { tables: compiler.finish()? })
    }

    fn add_set(
        &self,
        replaced: Option<ExtSet>,
        import: &str,
        matching: Matching,
        file: &schema::File,
    ) -> Result<Grammar, GrammarError> {
        if letters(import).is_empty() || import.contains(char::is_control) {
            return Err(GrammarError(format!("{import:?} is no name for an extended set")));
        }
        let mut compiler = Compiler::extending(&self.tables);
        match replaced.map(|set| (usize::from(set.0), self.tables.sets[usize::from(set.0)])) {
            Some((index, row)) => compiler.set(index, self.text(row.import), row.matching, file)?,
            None => compiler.set(self.tables.sets.len(), import, matching, file)?,
        }
        Ok(Grammar { tables: compiler.finish()? })
    }
}

fn letters(name: &str) -> String {
    name.chars().filter(char::is_ascii_alphanumeric).map(|c| c.to_ascii_lowercase()).collect()
}
