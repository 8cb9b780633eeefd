//! Gives types the offsets and strides that buffers need.

use super::error::Result;
use super::type_table::instructions;
use super::{Builder, Decorator, Member, Type, Value};
use crate::analysis::{Footprint, LayoutRule};
use crate::spirv::{Decoration, Id, Op, StorageClass};

/// A type, a rule, and whether its matrices are row-major.
pub type Key = (Type, LayoutRule, bool);

#[derive(Clone, Copy)]
pub struct Placed {
    ty: Type,
    footprint: Footprint,
    /// Of a matrix, or of the matrices in an array.
    matrix_stride: Option<u32>,
}

impl Builder<'_> {
    /// `ty` with offsets and strides by `rule`, at every depth: another type, if it is an array or a structure.
    ///
    /// A member keeps an `Offset` or `RowMajor` that it was given.
    #[track_caller]
    pub fn laid_out(&mut self, ty: Type, rule: LayoutRule) -> Type {
        self.run("laid_out", |b| Ok(b.lay_out((ty, rule, false))?.ty))
    }

    /// A [laid-out](Builder::laid_out) structure with the `Block` decoration, for a buffer or push constants.
    #[track_caller]
    pub fn block<'a>(
        &mut self,
        name: &str,
        members: impl IntoIterator<Item: Into<Member<'a>>>,
        rule: LayoutRule,
    ) -> Type {
        self.run("block", |b| {
            let plain = b.make_structure(name, members)?;
            let block = b.make_decorated(plain, &Decoration::Block.into())?;
            Ok(b.lay_out((block, rule, false))?.ty)
        })
    }

    /// The size, with trailing padding, and the alignment of `ty` under `rule`. A runtime array counts as empty.
    #[track_caller]
    pub fn footprint(&mut self, ty: Type, rule: LayoutRule) -> Footprint {
        self.run("footprint", |b| {
            let known = b.types.len();
            let footprint = b.lay_out((ty, rule, false))?.footprint;
            b.types[known..].iter_mut().filter(|info| info.origin.0 != Id::NONE).for_each(|info| info.is_draft = true);
            Ok(footprint)
        })
    }

    /// The `Offset` of a structure's member.
    pub fn member_offset(&self, structure: Type, member: u32) -> Option<u32> {
        member_decorations(&self.info_or_none(structure).attached).find_map(|(index, decoration, value)| {
            (index == member && decoration == Decoration::Offset).then_some(value)
        })
    }

    /// Recurses no deeper than types may nest.
    fn lay_out(&mut self, key @ (ty, rule, row_major): Key) -> Result<Placed> {
        if let Some(&placed) = self.layouts.get(&key) {
            return Ok(placed);
        }
        // To ask for the scalar layout is to say that the device has it.
        self.options.validation.scalar_block_layout |= rule == LayoutRule::Scalar;
        let info = self.info(ty)?;
        let (bytes, lanes, element) = (info.width / 8, info.lanes, info.element);
        let plain = |size, alignment| Placed { ty, footprint: Footprint { size, alignment }, matrix_stride: None };
        let placed = match info.op {
            _ if info.origin.0 != Id::NONE => self.lay_out((info.origin, rule, row_major))?,
            Op::TypeInt | Op::TypeFloat | Op::TypeVector if bytes != 0 => {
                plain(checked(u64::from(bytes) * u64::from(lanes))?, rule.vector_alignment(bytes, lanes))
            }
            Op::TypeMatrix if bytes != 0 => {
                let rows = self.info(element)?.lanes;
                let (vectors, lanes) = if row_major { (rows, lanes) } else { (lanes, rows) };
                let alignment = rule.extend(rule.vector_alignment(bytes, lanes));
                let stride = round_up(u64::from(bytes) * u64::from(lanes), alignment)?;
                Placed {
                    matrix_stride: Some(stride),
                    ..plain(checked(u64::from(stride) * u64::from(vectors))?, alignment)
                }
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR if info.storage == StorageClass::PhysicalStorageBuffer => {
                plain(8, 8)
            }
            Op::TypeArray | Op::TypeRuntimeArray => self.lay_out_array(key, element)?,
            Op::TypeStruct => self.lay_out_structure(ty, rule)?,
            _ => return Err(misuse!("{} has no layout in memory", self.describe(ty))),
        };
        let place = self.def(placed.ty).place as usize;
        if placed.ty != ty && self.types[place].origin.0 == Id::NONE && self.info(ty)?.origin.0 == Id::NONE {
            self.types[place].origin = ty;
            self.mark_draft(ty);
        }
        self.layouts.insert(key, placed);
        Ok(placed)
    }

    fn lay_out_array(&mut self, (array, rule, row_major): Key, element: Type) -> Result<Placed> {
        let part = self.lay_out((element, rule, row_major))?;
        let alignment = rule.extend(part.footprint.alignment);
        let (mut words, mut attached) = (self.key_of(array), self.info(array)?.attached.to_vec());
        let given = instructions(&attached)
            .find(|words| words[2..].first() == Some(&Decoration::ArrayStride.0) && words[0] as u16 == Op::Decorate.0);
        let stride = given.map_or(round_up(part.footprint.size.into(), alignment), |words| Ok(words[3]))?;
        ensure!(
            stride >= part.footprint.size && stride % alignment == 0,
            "a stride of {stride} does not suit the elements"
        );
        // A specialization constant counts with its default.
        let length = words.get(3).map_or(Some(0), |&length| self.default_value(Value(Id(length))));
        let length = length
            .ok_or_else(|| misuse!("the length of {} is not known, so it has no layout", self.describe(array)))?;
        words[2] = part.ty.0.0;
        self.attach(&mut attached, None, &(Decoration::ArrayStride, stride).into())?;
        let footprint = Footprint { size: checked(length.saturating_mul(stride.into()))?, alignment };
        Ok(Placed { ty: self.intern_type(&mut words, attached)?, footprint, ..part })
    }

    fn lay_out_structure(&mut self, structure: Type, rule: LayoutRule) -> Result<Placed> {
        let (mut words, mut attached) = (self.key_of(structure), self.info(structure)?.attached.to_vec());
        let mut given = vec![(None, false); words.len() - 2];
        for (index, decoration, value) in member_decorations(&attached) {
            match decoration {
                Decoration::Offset => given[index as usize].0 = Some(value),
                Decoration::RowMajor => given[index as usize].1 = true,
                _ => {}
            }
        }
        let (mut end, mut alignment) = (0, rule.extend(1));
        for ((index, word), (offset, row_major)) in (0..).zip(&mut words[2..]).zip(given) {
            let part = self.lay_out((Type(Id(*word)), rule, row_major))?;
            let offset = offset.map_or(round_up(end, part.footprint.alignment), Ok)?;
            ensure!(
                u64::from(offset) >= end,
                "member {index} is at offset {offset}, but the one before it ends at {end}"
            );
            (*word, end) = (part.ty.0.0, u64::from(offset) + u64::from(part.footprint.size));
            alignment = alignment.max(part.footprint.alignment);
            let matrix = part.matrix_stride.map(|stride| {
                let order = if row_major { Decoration::RowMajor } else { Decoration::ColMajor };
                [Decorator::from(order), (Decoration::MatrixStride, stride).into()]
            });
            for decorator in matrix.iter().flatten().chain([&(Decoration::Offset, offset).into()]) {
                self.attach(&mut attached, Some(index), decorator)?;
            }
        }
        let footprint = Footprint { size: round_up(end, alignment)?, alignment };
        Ok(Placed { ty: self.intern_type(&mut words, attached)?, footprint, matrix_stride: None })
    }
}

/// The member, the decoration and the first operand of each `OpMemberDecorate`.
fn member_decorations(attached: &[u32]) -> impl Iterator<Item = (u32, Decoration, u32)> {
    let on_members = instructions(attached).filter(|words| words[0] as u16 == Op::MemberDecorate.0);
    on_members.map(|words| (words[2], Decoration(words[3]), words.get(4).copied().unwrap_or(0)))
}

fn round_up(bytes: u64, alignment: u32) -> Result<u32> {
    checked(bytes.next_multiple_of(alignment.into()))
}

fn checked(bytes: u64) -> Result<u32> {
    u32::try_from(bytes).map_err(|_| misuse!("the type takes {bytes} bytes, more than an offset can express"))
}
