//! Opcodes and enumerants need their capabilities, extensions and versions.

use super::Walker;
use crate::binary::Operand;
use crate::diagnostic::one_of;
use crate::grammar::{EnumerantInfo, Gate, OperandKind, mask_parts};
use crate::spirv::{BuiltIn, Capability, Decoration, GroupOperation, Op};
use crate::validate::context::Context;
use crate::validate::report::Check;
use crate::validate::rule::Rule;
use crate::validate::site::Site;

/// The gates that opcodes have passed, and those that enumerants have. Each is judged once in a module.
#[derive(Default)]
pub struct Passed {
    opcodes: [u64; 16],
    enumerants: [u64; 16],
}

impl Passed {
    #[inline]
    pub fn has(&self, gate: u16) -> bool {
        is_set(&self.opcodes, gate)
    }

    #[inline]
    pub fn has_enumerant(&self, gate: u16) -> bool {
        gate == 0 || is_set(&self.enumerants, gate)
    }
}

#[inline]
fn is_set(bits: &[u64; 16], gate: u16) -> bool {
    bits.get(usize::from(gate / 64)).is_some_and(|bits| bits >> (gate % 64) & 1 != 0)
}

fn set(bits: &mut [u64; 16], gate: u16) {
    if let Some(bits) = bits.get_mut(usize::from(gate / 64)) {
        *bits |= 1 << (gate % 64);
    }
}

/// The capabilities that let a module declare 16-bit types, and so round to them.
pub const STORAGE_16: &[Capability] = &[
    Capability::StorageBuffer16BitAccess,
    Capability::UniformAndStorageBuffer16BitAccess,
    Capability::StoragePushConstant16,
    Capability::StorageInputOutput16,
    Capability::WorkgroupMemoryExplicitLayout16BitAccessKHR,
];

impl Walker<'_> {
    #[inline(never)]
    pub(super) fn gate_opcode(&mut self, s: &Site) -> Check {
        let Some(info) = s.cx.module.grammar().instruction(s.op()) else { return Ok(()) };
        let gate = info.gate();
        let is_amd_group = (Op::GroupIAddNonUniformAMD..=Op::GroupSMaxNonUniformAMD).contains(&s.op());
        if !(is_amd_group && s.cx.has_extension("SPV_AMD_shader_ballot")) {
            check_capabilities(s, gate, info.name())?;
        }
        // A capability vouches for the version of its instructions.
        let is_vouched_for = gate.capabilities().len() != 0 && s.op() != Op::TerminateInvocation;
        if !is_vouched_for || gate.last_version().is_some_and(|last| last < s.cx.version) {
            check_version(s, gate, info.name())?;
        }
        if !is_amd_group && s.cx.options.allowed.is_empty() {
            set(&mut self.gates.opcodes, info.row.gate);
        }
        Ok(())
    }

    pub(super) fn gate_mask(&mut self, s: &Site, operand: Operand, bits: u32) -> Check {
        let mut parts = mask_parts(bits).filter_map(|bit| s.cx.module.grammar().enumerant(operand.info.kind(), bit));
        parts.try_for_each(|info| self.gate_enumerant(s, operand, info))
    }

    #[inline]
    pub(super) fn gate_enumerant(&mut self, s: &Site, operand: Operand, info: EnumerantInfo) -> Check {
        if self.gates.has_enumerant(info.row.gate) {
            Ok(())
        } else {
            self.gate_anew(s.at(operand.word), operand.info.kind(), info)
        }
    }

    #[inline(never)]
    fn gate_anew(&mut self, s: Site, kind: OperandKind, info: EnumerantInfo) -> Check {
        if is_exempt(s.cx, kind, info.value()) {
            return Ok(());
        }
        // The capabilities in the gate of a capability are those that it implies.
        if kind != OperandKind::Capability {
            check_capabilities(&s, info.gate(), info.name())?;
        }
        check_version(&s, info.gate(), info.name())?;
        if kind != OperandKind::Capability {
            set(&mut self.gates.enumerants, info.row.gate);
        }
        Ok(())
    }
}

/// The decoration `FPRoundingMode` has no gate in the grammar, but Vulkan has it only for 16-bit storage.
pub fn check_rounding_mode(s: &Site, decoration: Decoration) -> Check {
    if decoration == Decoration::FPRoundingMode && s.cx.vulkan {
        s.at(2).expect_capability(STORAGE_16, Rule::Capability, "FPRoundingMode")?;
    }
    Ok(())
}

fn is_exempt(cx: &Context, kind: OperandKind, value: u32) -> bool {
    match kind {
        // Compilers declare these members of `gl_PerVertex` whether or not they are used.
        OperandKind::BuiltIn => {
            matches!(BuiltIn(value), BuiltIn::PointSize | BuiltIn::ClipDistance | BuiltIn::CullDistance)
        }
        OperandKind::GroupOperation => {
            value <= GroupOperation::ExclusiveScan.0
                && (cx.has(Capability::Kernel) || cx.has_extension("SPV_AMD_shader_ballot"))
        }
        _ => false,
    }
}

pub fn check_capabilities(s: &Site, gate: Gate, name: &str) -> Check {
    if gate.capabilities().len() == 0 || gate.capabilities().any(|capability| s.cx.has(capability)) {
        return Ok(());
    }
    let grammar = s.cx.module.grammar();
    let newest = s.cx.options.target.spirv_version();
    let is_reachable = |capability: &Capability| {
        grammar.enumerant(OperandKind::Capability, capability.0).is_some_and(|info| info.gate().is_reachable_in(newest))
    };
    let reachable: Vec<_> = gate.capabilities().filter(is_reachable).collect();
    if reachable.is_empty() { Ok(()) } else { s.lacks_capability(&reachable, Rule::Capability.into(), name) }
}

fn check_version(s: &Site, gate: Gate, name: &str) -> Check {
    let version = s.cx.version;
    if gate.is_core_in(version) {
        return Ok(());
    }
    if let Some(last) = gate.last_version().filter(|&last| last < version) {
        let message = format_args!("{name} was removed after SPIR-V {last}, and the module is {version}");
        return s.fault(Rule::Version, message).once_for(s.word(s.marked)).report();
    }
    if gate.extensions().any(|extension| s.cx.has_extension(extension)) {
        return Ok(());
    }
    let fault = match (gate.first_version(), gate.extensions().next()) {
        (Some(first), None) => s
            .fault(Rule::Version, format_args!("{name} needs SPIR-V {first}, but the module is {version}"))
            .once_for_name(name),
        // An enumerant without either stands under its capability, or that of its instruction.
        (None, None) if s.marked != 0 => return Ok(()),
        (None, None) => s.fault(Rule::Version, format_args!("{name} is reserved: no version or extension has it")),
        (first, Some(extension)) => {
            let or_version = first.map(|first| format!(", or SPIR-V {first}")).unwrap_or_default();
            let message = format_args!("{name} needs the extension {}{or_version}", one_of(gate.extensions()));
            s.fault(Rule::Extension, message)
                .help(format!("declare `OpExtension \"{extension}\"`"))
                .once_for_name(extension)
        }
    };
    fault.report()
}
