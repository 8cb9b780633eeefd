//! Which memory has an explicit layout in Vulkan, and whether its offsets and strides keep the rules.

use crate::analysis::{Footprint, Layout, LayoutRule, MatrixLayout, MemberLayout, OpaqueLayouts};
use crate::spirv::{BuiltIn, Decoration as D, StorageClass as S};
use crate::target::Target;
use crate::validate::report::{Cause, Fault, Reported};
use crate::validate::rules::prelude::*;
use crate::validate::rules::{chain_operands, data_type};
use crate::validate::structure::Code;
use foldhash::fast::FixedState;
use hashbrown::HashSet;
use std::cell::LazyCell;

const LAYOUT_DECORATIONS: [D; 9] = [
    D::Block,
    D::BufferBlock,
    D::Offset,
    D::OffsetIdEXT,
    D::ArrayStride,
    D::ArrayStrideIdEXT,
    D::MatrixStride,
    D::RowMajor,
    D::ColMajor,
];

/// A type at some place in a buffer. Only the place within 16 bytes matters.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Placed {
    ty: Id,
    rule: LayoutRule,
    offset: u8,
    matrix: MatrixLayout,
}

struct Checker<'a> {
    cx: &'a Context<'a>,
    layout: &'a LazyCell<Layout<'a>, &'a dyn Fn() -> Layout<'a>>,
    is_relaxed: bool,
    placed: HashSet<Placed, FixedState>,
    bare: HashSet<Id, FixedState>,
    pending: Vec<Placed>,
    members: Vec<MemberLayout>,
}

pub fn check(cx: &Context, code: &Code) {
    let is_relaxed = cx.options.relax_block_layout || cx.options.target != Target::Vulkan1_0;
    let measure = || {
        let bindless = cx
            .has(Capability::BindlessTextureNV)
            .then(|| cx.module.globals().find(|other| other.op() == Op::SamplerImageAddressingModeNV));
        let handle = bindless.flatten().map(|mode| Footprint { size: mode.word(1) / 8, alignment: mode.word(1) / 8 });
        let descriptors = cx.options.descriptors;
        let opaque =
            handle.map_or(descriptors, |handle| OpaqueLayouts { image: handle, sampler: handle, ..descriptors });
        Layout::new(cx, opaque, cx.pointer_width() / 8, is_relaxed)
    };
    let layout = LazyCell::new(&measure as &dyn Fn() -> _);
    let mut checker = Checker {
        cx,
        layout: &layout,
        is_relaxed,
        placed: HashSet::default(),
        bare: HashSet::default(),
        pending: Vec::new(),
        members: Vec::new(),
    };
    for &offset in &code.globals {
        _ = checker.check_variable(&cx.at_offset(offset as usize).at(2));
    }
    for &offset in code.aggregate_locals.iter().filter(|_| cx.version > Version::V1_4) {
        _ = checker.check_variable(&cx.at_offset(offset as usize).at(2));
    }
    // These pointers need no variable.
    if cx.has_any(&[Capability::PhysicalStorageBufferAddresses, Capability::UntypedPointersKHR]) {
        cx.module.instructions().for_each(|instruction| _ = checker.check_instruction(&cx.at(instruction)));
    }
}

impl<'a> Checker<'a> {
    fn check_variable(&mut self, s: &Site) -> Check {
        let (cx, storage, data) = (self.cx, S(s.word(3)), data_type(self.cx, s.instruction));
        let is_untyped = s.op() == Op::UntypedVariableKHR;
        let is_heap = || {
            matches!(
                cx.decorations.value(s.id(2), D::BuiltIn).map(BuiltIn),
                Some(BuiltIn::SamplerHeapEXT | BuiltIn::ResourceHeapEXT)
            )
        };
        let is_block = cx.decorated(data.id, D::Block);

        super::interface::check_untyped_workgroup(s, data)?;
        let is_descriptor = matches!(storage, S::StorageBuffer | S::Uniform | S::UniformConstant);
        let data = if is_descriptor { self.without_descriptor_array(s, data, is_untyped)? } else { data };
        match storage {
            _ if is_untyped => self.require_layout(s, storage, data),
            S::StorageBuffer | S::Uniform | S::PushConstant => self.require_layout(s, storage, data),
            S::Workgroup if is_block => self.require_layout(s, storage, data),
            S::UniformConstant if is_heap() => self.require_layout(s, storage, data),
            S::Workgroup | S::UniformConstant => self.forbid_layout(s, storage, data),
            S::Function | S::Private if cx.version > Version::V1_4 => self.forbid_layout(s, storage, data),
            _ => Ok(()),
        }
    }

    #[inline]
    fn check_instruction(&mut self, s: &Site) -> Check {
        let cx = self.cx;
        let result = cx.ty(s.result_type().unwrap_or_default());
        let (pointer, data) = match s.op() {
            Op::BufferPointerEXT if result.op == Op::TypePointer => (result, cx.ty(result.element)),
            _ if result.op == Op::TypePointer && result.storage() == Some(S::PhysicalStorageBuffer) => {
                (result, cx.ty(result.element))
            }
            _ if !cx.has(Capability::UntypedPointersKHR) => return Ok(()),
            Op::Load if s.ty(3).op == Op::TypeUntypedPointerKHR => {
                (s.ty(3), self.without_descriptor_array(s, result, true)?)
            }
            Op::Store if s.ty(1).op == Op::TypeUntypedPointerKHR => {
                (s.ty(1), self.without_descriptor_array(s, s.ty(2), true)?)
            }
            Op::UntypedArrayLengthKHR => (s.ty(4), s.declared(3)),
            op if matches!(chain_operands(op), Some((4, _))) => {
                (result, self.without_descriptor_array(s, s.declared(3), true)?)
            }
            _ => return Ok(()),
        };
        self.require_layout(s, pointer.storage().unwrap_or_default(), data)
    }

    /// An array of descriptors is not in memory. Through an untyped pointer, only an array of blocks is one.
    fn without_descriptor_array<'s>(
        &self,
        s: &Site<'s>,
        data: &'s Type,
        is_untyped: bool,
    ) -> Result<&'s Type, Reported> {
        let cx = s.cx;
        if !data.is_array() || (is_untyped && !cx.is_block(data.element)) {
            return Ok(data);
        }
        let has_stride = cx.decorated(data.id, D::ArrayStride) || cx.decorated(data.id, D::ArrayStrideIdEXT);
        require!(!has_stride, s, Rule::LayoutForbidden.vuid(10684), "{} is an array of descriptors, so it has no stride", cx.name(data.id); see(cx.module.def(data.id), "declared here"));
        Ok(cx.ty(data.element))
    }

    fn forbid_layout(&mut self, s: &Site, storage: S, data: &Type) -> Check {
        let cx = self.cx;
        let (mut next, mut pending) = (Some(data), Vec::new());
        while let Some(ty) = next.take().or_else(|| pending.pop()) {
            let is_private = matches!(ty.storage(), Some(S::Function | S::Private)) && cx.version > Version::V1_4;
            let has_parts = ty.is_array()
                || ty.op == Op::TypeStruct
                || (ty.op == Op::TypePointer && (is_private || ty.storage() == Some(S::UniformConstant)));
            // Only a type that leads on to others is worth remembering.
            let is_shallow = ty.is_array() && self.cx.ty(ty.element).op < Op::TypeArray;
            if !has_parts || !(is_shallow || self.bare.insert(ty.id)) {
                continue;
            }
            if let Some(applied) =
                cx.decorations.of(ty.id).iter().find(|applied| LAYOUT_DECORATIONS.contains(&applied.decoration))
            {
                let message = format_args!(
                    "{storage} memory has no explicit layout, but {} is decorated {}",
                    cx.name(ty.id),
                    applied.decoration
                );
                s.fault(Rule::LayoutForbidden.vuid(10684), message)
                    .see_word(cx.module.instruction_at(applied.offset()), 0, "decorated here")
                    .report()?;
            }
            next = Some(cx.ty(ty.element));
            pending.extend(cx.members(ty.id).map(|member| cx.ty(member)).filter(|member| member.op >= Op::TypeArray));
        }
        Ok(())
    }

    fn require_layout(&mut self, root: &Site, storage: S, data: &Type) -> Check {
        let options = self.cx.options;
        let rule = match storage {
            _ if options.skip_block_layout => return Ok(()),
            S::Workgroup if options.workgroup_scalar_block_layout => LayoutRule::Scalar,
            S::Uniform | S::StorageBuffer | S::PushConstant | S::UniformConstant | S::PhysicalStorageBuffer
                if options.scalar_block_layout =>
            {
                LayoutRule::Scalar
            }
            S::Uniform if !options.uniform_buffer_standard_layout && !self.cx.decorated(data.id, D::BufferBlock) => {
                LayoutRule::Extended
            }
            _ => LayoutRule::Base,
        };
        self.pending.clear();
        self.placed.reserve(if self.placed.is_empty() { 14 } else { 0 });
        self.visit(Placed { ty: data.id, rule, offset: 0, matrix: MatrixLayout::default() });
        while let Some(placed) = self.pending.pop() {
            let ty = self.cx.ty(placed.ty);
            let blame = Blame { root, storage, rule };
            _ = if ty.op == Op::TypeStruct {
                self.check_struct(placed, &blame)
            } else {
                self.check_array(ty, placed, &blame)
            };
        }
        Ok(())
    }

    fn visit(&mut self, mut placed: Placed) {
        let ty = self.cx.ty(placed.ty);
        // Only a relaxed vector cares where it lies.
        placed.offset = if self.is_relaxed && placed.rule != LayoutRule::Scalar { placed.offset % 16 } else { 0 };
        if (ty.is_array() || ty.op == Op::TypeStruct) && self.placed.insert(placed) {
            self.pending.push(placed);
        }
    }

    fn check_struct(&mut self, placed: Placed, blame: &Blame) -> Check {
        let (cx, layout, rule) = (self.cx, self.layout, placed.rule);
        let mut members = std::mem::take(&mut self.members);
        members.clear();
        members.extend(layout.members(placed.ty));
        members.sort_by_key(|member| member.offset.unwrap_or(u32::MAX));
        let mut previous: Option<(u32, u64)> = None;
        for (position, member) in members.iter().enumerate() {
            let (ty, index, s) = (cx.ty(member.ty), member.index, cx.at_def(placed.ty).at(member.index as usize + 2));
            let fail = |rule: Rule, message: std::fmt::Arguments| {
                blame.fault(&s, rule, format_args!("{} {message}", member_name(cx, placed.ty, index)))
            };
            let has_matrix = cx.ty(ty.without_arrays()).op == Op::TypeMatrix;
            let needs = [
                (!member.has_offset, "an Offset"),
                (has_matrix && !member.has_majorness, "RowMajor or ColMajor"),
                (has_matrix && member.matrix.stride == 0, "a MatrixStride"),
            ];
            if let Some((_, what)) = needs.iter().find(|(is_missing, _)| *is_missing) {
                fail(Rule::LayoutMissing, format_args!("needs {what}")).report()?;
            }
            // To the reference, the highest offset stands for one that is not known.
            let Some(offset) = member.offset.filter(|&offset| offset != u32::MAX) else { continue };
            let (alignment, size) = (layout.member_alignment(ty, rule, member.matrix), layout.size(ty, member.matrix));
            if ty.op == Op::TypeRuntimeArray && position + 1 != members.len() {
                blame
                    .fault(
                        &s,
                        Rule::RuntimeArray.vuid(4680),
                        format_args!("a runtime array must have the highest offset of its structure"),
                    )
                    .report()?;
            }
            if offset % alignment != 0 {
                let vuid = descriptor_vuid(ty.op);
                let message = format_args!(
                    "{} is at offset {offset}, but it must be aligned to {alignment}",
                    member_name(cx, placed.ty, index)
                );
                blame.fault(&s, Rule::LayoutAlignment.vuid(vuid), message).report()?;
            }
            if let Some((other, end)) = previous.filter(|&(_, end)| end > offset.into()) {
                let message = format_args!(
                    "is at offset {offset}, within {} or its padding, which ends at {end}",
                    member_name(cx, placed.ty, other)
                );
                let stated =
                    cx.decorations.find_on_member(placed.ty, other, D::Offset).map_or(0, |applied| applied.offset());
                fail(Rule::LayoutOverlap, message)
                    .see_word(cx.module.instruction_at(stated), 4, "the other member")
                    .report()?;
            }
            let within = (u64::from(placed.offset) + u64::from(offset)) % 16;
            if ty.is(Class::VECTOR)
                && self.is_relaxed
                && rule != LayoutRule::Scalar
                && within != 0
                && within + size > 16
            {
                fail(
                    Rule::LayoutStraddle,
                    format_args!("is a {size}-byte vector that starts {within} bytes past a 16-byte boundary"),
                )
                .report()?;
            }
            if has_matrix {
                self.check_matrix(cx.ty(ty.without_arrays()), member.matrix, rule, &fail)?;
            }
            self.visit(Placed {
                ty: ty.id,
                rule,
                offset: within as u8,
                matrix: if has_matrix { member.matrix } else { MatrixLayout::default() },
            });
            let is_padded = rule != LayoutRule::Scalar && matches!(ty.op, Op::TypeArray | Op::TypeStruct);
            let end = size.saturating_add(offset.into()).min(u64::MAX / 2);
            previous = Some((index, if is_padded { end.next_multiple_of(alignment.into()) } else { end }));
        }
        self.members = members;
        Ok(())
    }

    fn check_matrix<'f>(
        &self,
        ty: &Type,
        matrix: MatrixLayout,
        rule: LayoutRule,
        fail: &impl Fn(Rule, std::fmt::Arguments) -> Fault<'f>,
    ) -> Check {
        let lanes = if matrix.row_major { ty.lanes } else { self.cx.ty(ty.element).lanes };
        let (stride, alignment, size) =
            (matrix.stride, self.layout.alignment(ty, rule, matrix), u64::from(lanes) * u64::from(ty.width / 8));
        if stride % alignment != 0 || u64::from(stride) < size {
            fail(
                Rule::LayoutStride,
                format_args!(
                    "has a MatrixStride of {stride}, but it must be a multiple of {alignment} and at least {size}"
                ),
            )
            .report()?;
        }
        Ok(())
    }

    fn check_array(&mut self, ty: &Type, placed: Placed, blame: &Blame) -> Check {
        let (cx, layout, s) = (self.cx, self.layout, self.cx.at_def(ty.id));
        if !cx.decorated(ty.id, D::ArrayStride) && !cx.decorated(ty.id, D::ArrayStrideIdEXT) {
            blame.fault(&s, Rule::LayoutMissing, format_args!("{} needs an ArrayStride", s.shown(1))).report()?;
        }
        let Some(stride) = layout.stride(ty.id) else { return Ok(()) };
        let (alignment, size) =
            (layout.alignment(ty, placed.rule, placed.matrix), layout.size(cx.ty(ty.element), placed.matrix).max(1));
        if stride % alignment != 0 || u64::from(stride) < size {
            let message = format_args!(
                "{} has an ArrayStride of {stride}, but it must be a multiple of {alignment} and at least {size}",
                s.shown(1)
            );
            blame.fault(&s, Rule::LayoutStride, message).report()?;
        }
        // After this many elements their places within 16 bytes repeat.
        let distinct = 16 >> stride.trailing_zeros().min(4);
        for index in 0..layout.length(ty).unwrap_or(1).clamp(1, distinct) {
            self.visit(Placed {
                ty: ty.element,
                offset: (u64::from(placed.offset) + index * u64::from(stride)) as u8,
                ..placed
            });
        }
        Ok(())
    }
}

/// Why a type must have a layout.
struct Blame<'a> {
    root: &'a Site<'a>,
    storage: S,
    rule: LayoutRule,
}

impl Blame<'_> {
    #[cold]
    fn fault<'f>(&self, s: &Site<'f>, cause: impl Into<Cause>, message: std::fmt::Arguments) -> Fault<'f> {
        let rules = match self.rule {
            LayoutRule::Scalar => "scalar",
            LayoutRule::Base => "std430",
            LayoutRule::Extended => "std140",
        };
        let note = format!("this puts it in {}, under the {rules} rules", self.storage);
        s.fault(cause, message).see(self.root.instruction, note).once_for(s.offset() as u32)
    }
}

fn descriptor_vuid(op: Op) -> u16 {
    match op {
        Op::TypeSampler => 11476,
        Op::TypeImage => 11477,
        Op::TypeBufferEXT => 11478,
        Op::TypeAccelerationStructureKHR => 11479,
        Op::TypeTensorARM => 11480,
        _ => 0,
    }
}

#[cold]
fn member_name(cx: &Context, structure: Id, member: u32) -> String {
    match cx.module.debug_names().find(|name| name.target == structure && name.member == Some(member)) {
        Some(name) => format!("member {member} (\"{}\") of {}", name.name, cx.name(structure)),
        None => format!("member {member} of {}", cx.name(structure)),
    }
}
