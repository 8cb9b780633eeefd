//! Works out the capabilities and extensions that the grammar asks for.

use super::Builder;
use super::buffer::Home;
use super::encode::Trust;
use super::error::Result;
use super::type_table::Narrow;
use crate::binary::{Section, push_string};
use crate::grammar::{EnumerantInfo, Gate, Grammar, Import, InstructionInfo, OperandKind};
use crate::spirv::{AddressingModel, BuiltIn, Capability, Id, MemoryModel, Op, Scope};

/// What the module has used so far.
pub struct Needs<'g> {
    /// By row of the grammar's gates.
    is_passed: Vec<bool>,
    gates: Vec<Gate<'g>>,
    capabilities: Vec<Capability>,
    extensions: Vec<String>,
    pub imports: Vec<(Id, Import)>,
    /// Whether any type is narrow.
    pub has_narrow: bool,
    /// The narrow numbers that are declared, that are computed with, and that some storage capability covers.
    pub narrow_declared: Narrow,
    pub narrow_computed: Narrow,
    pub narrow_stored: Narrow,
    /// Built-ins whose capability depends on the stage.
    pub layer_builtins: Vec<BuiltIn>,
    /// Storage classes that came with requirements of their own, or that the grammar may not know.
    pub intrinsic_storage: Vec<(crate::spirv::StorageClass, Trust)>,
}

impl Needs<'_> {
    pub fn new(grammar: &Grammar) -> Self {
        Needs {
            is_passed: vec![false; grammar.tables().gates.len()],
            gates: Vec::with_capacity(8),
            capabilities: Vec::with_capacity(8),
            extensions: Vec::new(),
            imports: Vec::new(),
            has_narrow: false,
            narrow_declared: 0,
            narrow_computed: 0,
            narrow_stored: 0,
            layer_builtins: Vec::new(),
            intrinsic_storage: Vec::new(),
        }
    }
}

impl<'g> Builder<'g> {
    /// Declares a capability that the builder cannot infer, or settles a choice between several.
    pub fn capability(&mut self, capability: Capability) {
        self.need(capability);
    }

    /// Declares an extension that the builder cannot infer, or settles a choice between several.
    #[track_caller]
    pub fn extension(&mut self, name: &str) {
        self.run("extension", |b| b.emit_known(Op::Extension, None, &[name.into()]));
    }

    pub(super) fn need(&mut self, capability: Capability) {
        if !self.needs.capabilities.contains(&capability) {
            self.needs.capabilities.push(capability);
            self.exceeds_grammar |= self.capability_gate(capability).is_none();
        }
    }

    pub(super) fn need_extension(&mut self, name: &str) {
        if !self.has_extension(name) {
            self.needs.extensions.push(name.to_owned());
        }
    }

    fn has_extension(&self, name: &str) -> bool {
        self.needs.extensions.iter().any(|held| held == name)
    }

    #[inline]
    pub(super) fn pass_instruction(&mut self, info: InstructionInfo<'g>, trust: Trust) -> Result {
        if self.needs.is_passed[usize::from(info.row.gate)] || trust == Trust::WithRequirements {
            return Ok(());
        }
        self.pass(info.row.gate, info.gate(), info.name())
    }

    /// Gives nothing for an intrinsic's enumerant that the grammar does not know.
    pub(super) fn pass_enumerant(
        &mut self,
        kind: OperandKind,
        value: u32,
        trust: Trust,
    ) -> Result<Option<EnumerantInfo<'g>>> {
        let grammar = self.options.grammar;
        let declared =
            self.needs.intrinsic_storage.iter().find(|row| kind == OperandKind::StorageClass && row.0.0 == value);
        let trust = declared.map_or(trust, |row| row.1);
        let Some(info) = grammar.enumerant(kind, value) else {
            ensure!(
                trust != Trust::None,
                "{value} is not a {} of the grammar; declare it as an intrinsic",
                grammar.kind_name(kind)
            );
            self.exceeds_grammar = true;
            return Ok(None);
        };
        match kind {
            OperandKind::Scope if value == Scope::Device.0 && self.options.memory_model == MemoryModel::Vulkan => {
                self.need(Capability::VulkanMemoryModelDeviceScope);
            }
            OperandKind::BuiltIn if matches!(BuiltIn(value), BuiltIn::Layer | BuiltIn::ViewportIndex) => {
                self.needs.layer_builtins.push(BuiltIn(value));
            }
            _ => {}
        }
        if !self.needs.is_passed[usize::from(info.row.gate)] && trust != Trust::WithRequirements {
            self.pass(info.row.gate, info.gate(), info.name())?;
        }
        Ok(Some(info))
    }

    fn pass(&mut self, row: u16, gate: Gate<'g>, name: &str) -> Result {
        let version = self.options.version;
        if let Some(last) = gate.last_version() {
            ensure!(version <= last, "{name} was removed after SPIR-V {last}, and the module is {version}");
        }
        if let Some(first) = gate.first_version().filter(|&first| version < first && gate.extensions().len() == 0) {
            let is_extended =
                |capability| self.capability_gate(capability).is_some_and(|gate| gate.extensions().len() > 0);
            ensure!(gate.capabilities().any(is_extended), "{name} needs SPIR-V {first}, and the module is {version}");
        }
        let mut capabilities = gate.capabilities();
        let (kind, other) = if self.options.is_kernel() { ("kernel", "shaders") } else { ("shader", "kernels") };
        ensure!(
            capabilities.len() == 0 || capabilities.any(|capability| !self.is_foreign(capability)),
            "{name} is for {other}, and the module is a {kind}"
        );
        self.needs.is_passed[usize::from(row)] = true;
        self.needs.gates.push(gate);
        Ok(())
    }

    fn capability_gate(&self, capability: Capability) -> Option<Gate<'g>> {
        self.options.grammar.enumerant(OperandKind::Capability, capability.0).map(EnumerantInfo::gate)
    }

    /// `capabilities` and all that they imply.
    fn closure(&self, mut capabilities: Vec<Capability>) -> Vec<Capability> {
        let mut next = 0;
        while let Some(&capability) = capabilities.get(next) {
            next += 1;
            for implied in self.capability_gate(capability).into_iter().flat_map(Gate::capabilities) {
                capabilities.extend((!capabilities.contains(&implied)).then_some(implied));
            }
        }
        capabilities
    }

    /// Whether `capability` would turn a kernel into a shader, or the reverse, where the target has only one.
    fn is_foreign(&self, capability: Capability) -> bool {
        self.options.target().api() != crate::target::Api::Universal && self.is_other_kind(capability)
    }

    fn is_other_kind(&self, capability: Capability) -> bool {
        let other = if self.options.is_kernel() { Capability::Shader } else { Capability::Kernel };
        let is_unaddressed = capability == Capability::Addresses && !self.options.is_kernel();
        is_unaddressed
            || capability == other
            || capability != Capability::Shader && self.closure(vec![capability]).contains(&other)
    }

    /// Settles every choice, and writes the capabilities, the extensions and the memory model.
    pub(super) fn write_preamble(&mut self) -> Result {
        let (addressing, memory_model, version) =
            (self.options.addressing, self.options.memory_model, self.options.version);
        self.needs
            .capabilities
            .insert(0, if self.options.is_kernel() { Capability::Kernel } else { Capability::Shader });
        match addressing {
            AddressingModel::Physical32 | AddressingModel::Physical64 => self.need(Capability::Addresses),
            _ => _ = self.pass_enumerant(OperandKind::AddressingModel, addressing.0, Trust::None)?,
        }
        if memory_model == MemoryModel::Vulkan {
            self.need(Capability::VulkanMemoryModel);
        }
        self.imply_from_module();

        // What leaves no choice comes first, and may settle the rest.
        let mut gates = std::mem::take(&mut self.needs.gates);
        gates.sort_by_key(|gate| gate.capabilities().len());
        let mut held = self.closure(self.needs.capabilities.clone());
        for gate in &gates {
            if gate.capabilities().any(|capability| held.contains(&capability)) {
                continue;
            }
            let cost = |&capability: &Capability| {
                let own = self.capability_gate(capability).filter(|gate| !gate.is_core_in(version));
                let extension =
                    own.map(|gate| gate.extensions().map(|name| self.extension_cost(name)).min().unwrap_or(u8::MAX));
                (self.is_other_kind(capability), extension)
            };
            if let Some(capability) = gate.capabilities().min_by_key(cost) {
                self.need(capability);
                held.push(capability);
                held = self.closure(held);
            }
        }
        gates.extend(self.needs.capabilities.iter().filter_map(|&capability| self.capability_gate(capability)));
        gates.retain(|gate| !gate.is_core_in(version));
        gates.sort_by_key(|gate| gate.extensions().len());
        for gate in gates {
            if let Some(name) = gate.extensions().min_by_key(|name| self.extension_cost(name)) {
                self.need_extension(name);
            }
        }

        let capabilities = &self.needs.capabilities;
        for (index, capability) in capabilities.iter().enumerate() {
            if !capabilities[..index].contains(capability) {
                self.buffers[Home::Section(Section::Capabilities)].push(self.site, Op::Capability, &[capability.0]);
            }
        }
        for name in &self.needs.extensions {
            self.scratch.clear();
            push_string(&mut self.scratch, name.as_bytes());
            self.buffers[Home::Section(Section::Extensions)].push(self.site, Op::Extension, &self.scratch);
        }
        self.buffers[Home::Section(Section::MemoryModel)].push(
            self.site,
            Op::MemoryModel,
            &[addressing.0, memory_model.0],
        );
        Ok(())
    }

    /// Prefers an extension that the module has, and then the one that most devices will.
    fn extension_cost(&self, name: &str) -> u8 {
        let ranks = [self.has_extension(name), name.starts_with("SPV_KHR_"), name.starts_with("SPV_EXT_"), true];
        ranks.iter().take_while(|&&holds| !holds).count() as u8
    }
}
