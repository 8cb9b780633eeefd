//! Lowers entry points: their execution modes, and how their arguments arrive.

use super::Lowerer;
use super::facts::{RootKey, Signature};
use super::function::Frame;
use super::number::Num;
use super::root::Role;
use crate::diagnostic::Result;
use crate::tree::{Argument, Function, FunctionId, VariableId};
use crate::types::Type;
use spvx::operands;
use spvx::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel};
use spvx::target::Target;
use std::collections::BTreeSet;

/// The entry point that is being lowered.
pub struct Entry<'e> {
    pub function: FunctionId,
    /// In stages that have workgroups.
    pub workgroup_size: Option<Num<'e>>,
    /// The set and binding of each descriptor.
    pub descriptors: BTreeSet<(u32, u32)>,
    /// The locations that the next input and the next output take, unless they name one.
    pub next_locations: [u32; 2],
}

impl Entry<'_> {
    pub fn new(function: FunctionId) -> Self {
        Entry { function, workgroup_size: None, descriptors: BTreeSet::new(), next_locations: [0; 2] }
    }
}

pub fn model(function: &Function) -> ExecutionModel {
    let model = function.attributes.execution_model.map(ExecutionModel);
    model.filter(|&model| model != ExecutionModel::Kernel).unwrap_or(ExecutionModel::GLCompute)
}

fn has_workgroups(function: &Function) -> bool {
    use ExecutionModel as M;
    matches!(model(function), M::GLCompute | M::TaskEXT | M::MeshEXT | M::TaskNV | M::MeshNV)
}

impl<'e> Lowerer<'e> {
    /// Vulkan 1.3 lets each entry point have constants for its size. Before it there is one such size, for all.
    fn has_local_size_id(&self) -> bool {
        matches!(self.options.target, Target::Vulkan1_3 | Target::Vulkan1_4)
    }

    /// Makes the constants for the workgroup size, if an entry point needs them.
    pub(super) fn declare_workgroup_size(&mut self) -> Result {
        let entries = self.program.entry_points.iter().map(|&id| &self.program[id]).filter(|it| has_workgroups(it));
        let Some(free) = entries.clone().find(|it| it.attributes.workgroup_size.is_none()) else { return Ok(()) };
        if self.has_local_size_id() {
            self.host_setting("local_size", &[1; 3]);
            return Ok(());
        }
        let fixed: BTreeSet<_> = entries.filter_map(|it| it.attributes.workgroup_size).collect();
        if fixed.len() > 1 {
            refuse!(
                free.at,
                "`{}` leaves its workgroup size to the host, and before Vulkan 1.3 that overrides the sizes that other \
                 kernels require; give it a `reqd_work_group_size`, or compile it alone with --kernel",
                free.name
            );
        }
        let size = self.e.vector(&self.host_setting("local_size", fixed.first().unwrap_or(&[1; 3]))).value();
        self.e.b().decorate(size, BuiltIn::WorkgroupSize);
        Ok(())
    }

    pub(super) fn entry_point(&mut self, id: FunctionId) -> Result<spvx::build::Function> {
        let (e, program, source) = (self.e, self.program, &self.program[id]);
        (self.entry, self.frame, self.at) =
            (Entry::new(id), Frame::new(Signature { function: id, aims: Vec::new() }), source.at);
        if source.result != Type::Void {
            refuse!(source.at, "an entry point returns `void`; give it a pointer parameter with `spvx_output`");
        }
        let void = e.b().void();
        let function = e.b().begin_function(void, &[]);
        e.b().name(function, &source.name);
        e.b().entry_point(model(source), function, &source.name);
        if has_workgroups(source) {
            self.workgroup_size(function, source.attributes.workgroup_size);
        }
        let origins = [ExecutionMode::OriginUpperLeft, ExecutionMode::OriginLowerLeft];
        let has_mode = |mode: ExecutionMode| source.attributes.execution_modes.iter().any(|it| it.number == mode.0);
        if model(source) == ExecutionModel::Fragment && !origins.into_iter().any(has_mode) {
            e.b().execution_mode(function, origins[usize::from(self.options.is_opengl())], &[]);
        }
        let depth = [Argument::Integer(BuiltIn::FragDepth.0)];
        let mut decorations = source.parameters.iter().flat_map(|&id| &program[id].attributes.decorations);
        if decorations.any(|it| it.number == Decoration::BuiltIn.0 && it.operands == depth)
            && !has_mode(ExecutionMode::DepthReplacing)
        {
            e.b().execution_mode(function, ExecutionMode::DepthReplacing, &[]);
        }
        self.execution_modes(function, &source.attributes);
        self.mark_line();
        self.receive_arguments(source)?;
        self.check_builder()?;

        // Constants that are more than plain numbers are computed as the entry point starts, in source order.
        let variables = program.variables.iter().enumerate();
        let mut computed: Vec<_> = variables.filter_map(|(at, it)| Some((it, at, it.constant.as_ref()?))).collect();
        computed.retain(|(_, _, value)| !value.is_constant());
        computed
            .sort_by_key(|(variable, ..)| (std::cmp::Reverse(variable.at.file), variable.at.line, variable.at.column));
        computed.into_iter().try_for_each(|(_, at, value)| self.initialize(VariableId(at), value))?;

        self.body()?;
        self.describe_buffers(source);
        Ok(function)
    }

    fn workgroup_size(&mut self, function: spvx::build::Function, fixed: Option<[u32; 3]>) {
        let e = self.e;
        let lanes =
            fixed.map_or_else(|| self.host_setting("local_size", &[1; 3]), |size| size.map(|it| e.uint(it)).into());
        if fixed.is_none() && self.has_local_size_id() {
            let ids = operands![lanes[0].value(), lanes[1].value(), lanes[2].value()];
            e.b().execution_mode(function, ExecutionMode::LocalSizeId, ids);
        } else {
            let [x, y, z] = fixed.unwrap_or([1; 3]);
            e.b().execution_mode(function, ExecutionMode::LocalSize, operands![x, y, z]);
        }
        self.entry.workgroup_size = Some(e.vector(&lanes));
    }

    /// Decorates the buffers, now that it is known what is done with them.
    fn describe_buffers(&mut self, source: &Function) {
        let roots =
            source.parameters.iter().map(|&id| (self.program[id].is_restrict, self.facts.root(RootKey::Interface(id))));
        let buffers: Vec<_> =
            roots.filter(|(_, id)| self.globals.get(id).is_some_and(|it| it.role == Role::Buffer)).collect();
        let any_is_written = buffers.iter().any(|(is_restrict, id)| !is_restrict && self.written.contains(id));
        // A host may bind one buffer to several arguments.
        let may_overlap = any_is_written && buffers.iter().filter(|(is_restrict, _)| !is_restrict).count() > 1;
        for (is_restrict, id) in buffers {
            let (is_written, is_aliased) = (self.written.contains(&id), may_overlap && !is_restrict);
            let is_synchronized =
                self.program.has_global_fence && (is_written || is_aliased) || self.volatile.contains(&id);
            let decorations = [
                (!is_written, Decoration::NonWritable),
                (is_aliased, Decoration::Aliased),
                (is_restrict, Decoration::Restrict),
                (is_synchronized && !self.options.vulkan_memory_model, Decoration::Coherent),
            ];
            for (_, decoration) in decorations.into_iter().filter(|row| row.0) {
                self.e.b().decorate(self.globals[&id].variable, decoration);
            }
        }
    }
}
