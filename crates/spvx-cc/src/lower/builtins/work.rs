//! Work-item functions, barriers and fences.

use super::Call;
use crate::diagnostic::Result;
use crate::lower::Lowerer;
use crate::lower::number::Num;
use crate::lower::object::Val;
use crate::tree::{GLOBAL_FENCE, LOCAL_FENCE};
use crate::types::Number;
use spvx::operands;
use spvx::spirv::{BuiltIn, MemorySemantics, Op, Scope};

impl<'e> Lowerer<'e> {
    pub(super) fn work_item(&mut self, call: &Call<'e>) -> Result<Option<Val<'e>>> {
        let (dimension, ty) = match (call.name, &call.numbers[..], call.result) {
            ("barrier" | "mem_fence" | "read_mem_fence" | "write_mem_fence", &[flags], None) => {
                self.fence(call.name == "barrier", flags.known().unwrap_or(LOCAL_FENCE | GLOBAL_FENCE))?;
                return Ok(Some(Val::Void));
            }
            ("get_work_dim", [], _) => return Ok(Some(Val::Number(self.host_setting("work_dim", &[3])[0]))),
            (_, &[dimension], Some(ty)) if dimension.ty == Number::UINT => (dimension, ty),
            _ => return Ok(None),
        };
        let (all, beyond) = match call.name {
            "get_global_id" if self.program.calls("get_global_offset") => {
                (self.system_value(BuiltIn::GlobalInvocationId)? + self.global_offset(), 0)
            }
            "get_global_id" => (self.system_value(BuiltIn::GlobalInvocationId)?, 0),
            "get_local_id" => (self.system_value(BuiltIn::LocalInvocationId)?, 0),
            "get_group_id" => (self.system_value(BuiltIn::WorkgroupId)?, 0),
            "get_global_offset" => (self.global_offset(), 0),
            "get_num_groups" => (self.system_value(BuiltIn::NumWorkgroups)?, 1),
            "get_local_size" => (self.local_size()?, 1),
            "get_global_size" => (self.system_value(BuiltIn::NumWorkgroups)? * self.local_size()?, 1),
            _ => return Ok(None),
        };
        let value = match dimension.known() {
            Some(known @ 0..3) => all.lane(known as u32),
            Some(_) => dimension.of(beyond),
            None => dimension.below(3).select(all.lane_at(dimension.min(2)), beyond),
        };
        Ok(Some(Val::Number(value.to(ty))))
    }

    fn global_offset(&mut self) -> Num<'e> {
        self.e.vector(&self.host_setting("global_offset", &[0; 3]))
    }

    pub(super) fn local_size(&mut self) -> Result<Num<'e>> {
        self.frame.depends_on_entry = true;
        self.expect_workgroups()
    }

    fn expect_workgroups(&self) -> Result<Num<'e>> {
        let Some(size) = self.entry.workgroup_size else {
            refuse!(self.at, "`{}` is no kernel, so it has no work-items", self.program[self.entry.function].name)
        };
        Ok(size)
    }

    pub(super) fn system_value(&mut self, builtin: BuiltIn) -> Result<Num<'e>> {
        self.expect_workgroups()?;
        let lanes = if builtin == BuiltIn::LocalInvocationIndex { 1 } else { 3 };
        Ok(self.e.build(Number::UINT.with_lanes(lanes), |_, ty| {
            let b = &mut *self.e.b();
            let variable = b.builtin(builtin, ty);
            b.load(variable)
        }))
    }

    pub(super) fn fence(&mut self, is_barrier: bool, flags: i128) -> Result {
        use MemorySemantics as M;
        let covered = [(LOCAL_FENCE, M::WorkgroupMemory), (GLOBAL_FENCE, M::UniformMemory)];
        let mut semantics = covered.iter().filter(|row| flags & row.0 != 0).fold(0, |all, row| all | row.1.0);
        if semantics != 0 {
            semantics |= M::AcquireRelease.0;
            semantics |= if self.options.vulkan_memory_model { M::MakeAvailable.0 | M::MakeVisible.0 } else { 0 };
        }
        if is_barrier {
            self.expect_workgroups()?;
            self.e.b().statement(Op::ControlBarrier, operands![Scope::Workgroup, Scope::Workgroup, M(semantics)]);
        } else if semantics != 0 {
            let scope = if flags & GLOBAL_FENCE != 0 { self.device_scope() } else { Scope::Workgroup };
            self.e.b().statement(Op::MemoryBarrier, operands![scope, M(semantics)]);
        }
        Ok(())
    }
}
