//! Several edits at once.

use super::{Result, Slot, Strip};
use crate::analysis::evaluate::{Specialization, Unset};
use crate::binary::Module;
use crate::spirv::ExecutionModel;

/// The flags of `spvx edit`, in the order in which they take effect. The default changes nothing.
#[derive(Clone, Debug, Default)]
pub struct Edits {
    /// For [`specialize`](super::specialize).
    pub values: Specialization,
    /// Whether the constants without a value are frozen too, at their defaults.
    pub freeze_specs: bool,
    /// For [`strip`](super::strip).
    pub strip: Strip,
    /// For [`keep_entry_point`](super::keep_entry_point).
    pub entry_point: Option<String>,
    /// Its execution model, if several have that name.
    pub model: Option<ExecutionModel>,
    /// Whether to [`prune`](super::prune).
    pub prune: bool,
    /// For [`rename_entry_points`](super::rename_entry_points).
    pub renames: Vec<(String, String)>,
    /// For [`rebind`](super::rebind).
    pub moves: Vec<(Slot, Slot)>,
    /// Whether to [`compact_ids`](super::compact_ids).
    pub compact_ids: bool,
}

impl Edits {
    /// Makes the edits.
    pub fn apply<'a>(&self, mut module: Module<'a>) -> Result<Module<'a>> {
        if self.values.ids().len() != 0 || self.freeze_specs {
            let unset = if self.freeze_specs { Unset::Default } else { Unset::Open };
            module = super::specialize(&module, &self.values, unset)?;
        }
        if self.strip != Strip::default() {
            module = super::strip(&module, self.strip)?;
        }
        if let Some(name) = &self.entry_point {
            module = super::keep_entry_point(&module, name, self.model)?;
        } else if self.prune {
            module = super::prune(&module)?;
        }
        if !self.renames.is_empty() {
            let renames: Vec<_> = self.renames.iter().map(|(old, new)| (&**old, &**new)).collect();
            module = super::rename_entry_points(&module, &renames)?;
        }
        if !self.moves.is_empty() {
            module = super::rebind(&module, &self.moves)?;
        }
        if self.compact_ids { super::compact_ids(&module) } else { Ok(module) }
    }
}
