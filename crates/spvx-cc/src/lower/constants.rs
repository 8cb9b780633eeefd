//! Specialization constants: the source's own, and those through which a host sets what OpenCL's calls would.

use super::Lowerer;
use super::number::Num;
use crate::tree::{Program, Variable, VariableId};
use std::collections::{BTreeSet, HashMap};

pub struct SpecConstants<'e> {
    /// The numbers that are given out, or that the source claims.
    taken: BTreeSet<u32>,
    declared: HashMap<VariableId, Num<'e>>,
    by_name: HashMap<&'static str, Vec<Num<'e>>>,
    lengths: HashMap<(&'e str, Option<u32>), Num<'e>>,
}

impl SpecConstants<'_> {
    pub fn new(program: &Program) -> Self {
        let taken = program.variables.iter().filter_map(|variable| variable.attributes.spec_id).collect();
        SpecConstants { taken, declared: HashMap::new(), by_name: HashMap::new(), lengths: HashMap::new() }
    }
}

impl<'e> Lowerer<'e> {
    /// Without an `id` it takes the lowest that is free.
    fn new_spec_constant(&mut self, name: &str, id: Option<u32>, default: Num<'e>) -> Num<'e> {
        let taken = &mut self.spec_constants.taken;
        let id = id.or_else(|| (0..).find(|&id| taken.insert(id))).unwrap_or_default();
        self.e.build(default.ty, |_, _| {
            let b = &mut *self.e.b();
            let constant = b.spec_constant(id, default.value());
            b.name(constant, name);
            constant
        })
    }

    /// The constant that a variable is, if it has `spvx_spec_id`.
    pub(super) fn spec_constant(&mut self, id: VariableId) -> Option<Num<'e>> {
        let variable = &self.program[id];
        let (spec_id, ty) = (variable.attributes.spec_id?, variable.ty.number()?);
        if !self.spec_constants.declared.contains_key(&id) {
            let default = self.e.constant(ty, *variable.constant.as_ref()?.parts.first()?.1.lanes()?.first()?);
            let constant = self.new_spec_constant(&variable.name, Some(spec_id), default);
            self.spec_constants.declared.insert(id, constant);
        }
        self.spec_constants.declared.get(&id).copied()
    }

    /// The length of a local argument. Kernels share one of the same name, so that the name tells a host which to set.
    pub(super) fn local_length(&mut self, parameter: &'e Variable) -> Num<'e> {
        let key = (parameter.name.as_str(), parameter.attributes.spec_id);
        let known = self.spec_constants.lengths.get(&key).copied();
        let length = known.unwrap_or_else(|| self.new_spec_constant(key.0, key.1, self.e.uint(1)));
        self.spec_constants.lengths.insert(key, length);
        length
    }

    /// A `uint` called `name`, or three with `_x`, `_y` and `_z` after it. The module has them once.
    pub(super) fn host_setting(&mut self, name: &'static str, defaults: &[u32]) -> Vec<Num<'e>> {
        if let Some(setting) = self.spec_constants.by_name.get(name) {
            return setting.clone();
        }
        let (e, suffixes) = (self.e, if defaults.len() == 1 { &[""][..] } else { &["_x", "_y", "_z"] });
        let mut lane = |suffix, default| self.new_spec_constant(&format!("{name}{suffix}"), None, e.uint(default));
        let setting: Vec<_> = suffixes.iter().zip(defaults).map(|(suffix, &default)| lane(suffix, default)).collect();
        self.spec_constants.by_name.insert(name, setting.clone());
        setting
    }
}
