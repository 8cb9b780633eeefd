//! Geometry and mesh output, clocks, hints, and debug names.

use super::prelude::*;
use crate::spirv::Scope;

static GEOMETRY: StageLimit = StageLimit::only(Stages::GEOMETRY);
static TASK: StageLimit = StageLimit::only(Stages::TASK_EXT);
static MESH: StageLimit = StageLimit::only(Stages::MESH_EXT);

const NAMED: Marks = Marks::ANYTHING.or(Marks::FORWARD);

pub const TABLE: Table = table! { Op:
    Nop | Source | SourceContinued | SourceExtension | String | ModuleProcessed | NoLine => UNCHECKED.taking(Marks::TYPE.or(Marks::UNTYPED)),
    Name => rule(name).taking(NAMED),
    MemberName => rule(|s| super::annotation::check_member(s, 1)).taking(NAMED),
    Line => rule(|s| s.expect_def(1, &[Op::String])).taking(Marks::TYPE.or(Marks::UNTYPED)),
    EmitVertex | EndPrimitive => UNCHECKED.only_in(&GEOMETRY),
    EmitStreamVertex | EndStreamPrimitive => needs(&[of(INT).constant()]).only_in(&GEOMETRY),
    EmitMeshTasksEXT => needs(&[of(UINT32), of(UINT32), of(UINT32), by(task_payload)]).only_in(&TASK).with_pointers(),
    SetMeshOutputsEXT => needs(&[of(UINT32), of(UINT32)]).only_in(&MESH),
    IsHelperInvocationEXT => gives(of(BOOL), &[]).only_in(&FRAGMENT_ONLY),
    ReadClockKHR => gives(by(super::conversion::uint64_or_pair), &[by(clock_scope)]),
    AssumeTrueKHR => needs(&[of(BOOL)]),
    ExpectKHR => gives(of(Class::INT.or(Class::BOOL).and(LANES)), &[SAME, SAME]),
    SizeOf => UNCHECKED.taking(Marks::TYPE.or(Marks::UNTYPED)),
};

/// The reference counts a name among the uses of a value.
#[inline(always)]
fn name(s: &Site) -> Check {
    if s.cx.storage_only == Contents::NONE { Ok(()) } else { s.expect_computable(1, s.ty(1)) }
}

fn task_payload(s: &Site, word: usize) -> Check {
    s.expect_def(word, &[Op::Variable])?;
    s.expect_storage(word, &[StorageClass::TaskPayloadWorkgroupEXT], Rule::PointerStorage)
}

fn clock_scope(s: &Site, word: usize) -> Check {
    let Some(scope) = super::sync::scope(s, word)? else { return Ok(()) };
    let is_fit = matches!(scope, Scope::Subgroup | Scope::Device)
        || !(s.cx.vulkan || s.cx.opencl)
        || (s.cx.opencl && scope == Scope::Workgroup);
    require!(
        is_fit,
        s.at(word),
        Rule::ScopeEnvironment.vuid(4652),
        "{} has no clock of the scope {scope}",
        s.cx.options.target
    );
    Ok(())
}
