//! Puts vectors, matrices, arrays and structures together, and takes them apart.

use super::error::Result;
use super::{Builder, Type, Value};
use crate::spirv::{Id, Op};

impl Builder<'_> {
    /// A composite of `parts`. Those of a vector may be vectors themselves.
    #[track_caller]
    pub fn construct(&mut self, ty: Type, parts: &[Value]) -> Value {
        self.run("construct", |b| {
            let info = b.info(ty)?;
            if info.op == Op::TypeVector && parts.len() > 1 {
                let mut lanes = 0;
                for &part in parts {
                    let (part_type, held) = b.typed(part)?;
                    let fits = part_type == info.element || held.op == Op::TypeVector && held.element == info.element;
                    ensure!(fits, "{} cannot be part of {}", b.describe(part_type), b.describe(ty));
                    lanes += u64::from(held.lanes);
                }
                ensure!(lanes == u64::from(info.lanes), "{} cannot be made of {lanes} components", b.describe(ty));
            } else {
                b.expect_parts(ty, parts)?;
            }
            match parts.split_first() {
                Some((&first, rest)) => b.code(Op::CompositeConstruct, Some(ty), first, rest, &[]),
                None => b.emit_known(Op::CompositeConstruct, Some(ty), &[]).map(Value),
            }
        })
    }

    /// A vector with `scalar` in each of its lanes.
    #[track_caller]
    pub fn splat(&mut self, scalar: Value, lanes: u32) -> Value {
        self.run("splat", |b| b.make_splat(scalar, lanes))
    }

    /// The part that `path` leads to.
    #[track_caller]
    pub fn extract(&mut self, composite: Value, path: &[u32]) -> Value {
        self.run("extract", |b| {
            let part = b.follow(b.typed(composite)?.0, path)?;
            b.code(Op::CompositeExtract, Some(part), composite, &[], path)
        })
    }

    /// A copy of `composite` with `part` where `path` leads.
    #[track_caller]
    pub fn insert(&mut self, composite: Value, path: &[u32], part: Value) -> Value {
        self.run("insert", |b| {
            let ty = b.typed(composite)?.0;
            b.expect_type("the part", part, b.follow(ty, path)?)?;
            b.code(Op::CompositeInsert, Some(ty), part, &[composite], path)
        })
    }

    /// The component of a vector at a computed index.
    #[track_caller]
    pub fn extract_lane(&mut self, vector: Value, index: Value) -> Value {
        self.run("extract_lane", |b| {
            let (component, _) = b.expect_index(index).and(b.components(vector))?;
            b.code(Op::VectorExtractDynamic, Some(component), vector, &[index], &[])
        })
    }

    /// A copy of `vector` with `component` at a computed index.
    #[track_caller]
    pub fn insert_lane(&mut self, vector: Value, index: Value, component: Value) -> Value {
        self.run("insert_lane", |b| {
            b.expect_index(index).and(b.expect_type("the component", component, b.components(vector)?.0))?;
            b.code(Op::VectorInsertDynamic, Some(b.type_of(vector)), vector, &[component, index], &[])
        })
    }

    /// Picks components, counting through `first` and on through `second`. One alone gives a scalar.
    #[track_caller]
    pub fn shuffle(&mut self, first: Value, second: Value, lanes: &[u32]) -> Value {
        self.run("shuffle", |b| b.make_shuffle(first, Some(second), lanes))
    }

    /// Picks components of one vector, as `v.zyx` does. One alone gives a scalar.
    #[track_caller]
    pub fn swizzle(&mut self, vector: Value, lanes: &[u32]) -> Value {
        self.run("swizzle", |b| b.make_shuffle(vector, None, lanes))
    }

    fn components(&self, vector: Value) -> Result<(Type, u32)> {
        let (ty, info) = self.typed(vector)?;
        ensure!(info.op == Op::TypeVector, "{vector} must be a vector, but is {}", self.describe(ty));
        Ok((info.element, info.lanes))
    }

    fn make_shuffle(&mut self, first: Value, second: Option<Value>, lanes: &[u32]) -> Result<Value> {
        let (component, count) = self.components(first)?;
        let (other, more) = second.map_or(Ok((component, 0)), |second| self.components(second))?;
        ensure!(component == other, "the vectors have different components");
        if let Some(lane) = lanes.iter().find(|&&lane| lane >= count.saturating_add(more)) {
            return Err(misuse!("there is no component {lane}"));
        }
        let (ty, second) = (Some(self.make_vector(component, lanes.len() as u32)?), second.unwrap_or(first));
        match *lanes {
            [lane] if lane < count => self.code(Op::CompositeExtract, ty, first, &[], &[lane]),
            [lane] => self.code(Op::CompositeExtract, ty, second, &[], &[lane - count]),
            _ => self.code(Op::VectorShuffle, ty, first, &[second], lanes),
        }
    }

    pub(super) fn make_splat(&mut self, scalar: Value, lanes: u32) -> Result<Value> {
        let ty = self.make_vector(self.typed(scalar)?.0, lanes)?;
        let rest = vec![scalar; lanes.min(u16::MAX.into()) as usize - 1];
        if lanes == 1 { Ok(scalar) } else { self.code(Op::CompositeConstruct, Some(ty), scalar, &rest, &[]) }
    }

    #[inline(always)]
    fn follow(&self, ty: Type, path: &[u32]) -> Result<Type> {
        ensure!(!path.is_empty(), "the path is empty");
        path.iter().try_fold(ty, |ty, &index| self.part(ty, Some(index.into())))
    }

    /// How many parts `ty` has, if that is fixed.
    #[inline(always)]
    fn part_count(&self, ty: Type) -> Option<u64> {
        let info = self.info_or_none(ty);
        match info.op {
            Op::TypeVector | Op::TypeMatrix | Op::TypeStruct => Some(info.lanes.into()),
            Op::TypeArray => self.integer_value(Value(Id(self.declaration(ty)[3]))),
            _ => None,
        }
    }

    /// The type of a part, whose index is given if it is known.
    #[inline(always)]
    pub(super) fn part(&self, ty: Type, index: Option<u64>) -> Result<Type> {
        let info = self.info(ty)?;
        if let Some((index, count)) = index.and_then(|index| Some((index, self.part_count(ty)?))) {
            ensure!(index < count, "{} has {count} parts, so none has the index {index}", self.describe(ty));
        }
        match (info.op, index) {
            (Op::TypeStruct, Some(index)) => Ok(Type(Id(self.declaration(ty)[2 + index as usize]))),
            (Op::TypeStruct, None) => Err(misuse!("an index into a structure must be a constant")),
            (Op::TypeArray | Op::TypeRuntimeArray, _) => Ok(info.element),
            _ if info.scalar != Op::Nop && info.scalar != info.op => Ok(info.element),
            _ => Err(misuse!("{} has no parts", self.describe(ty))),
        }
    }

    /// Checks that `parts` are exactly those of a `ty`.
    pub(super) fn expect_parts(&self, ty: Type, parts: &[Value]) -> Result {
        let (given, count) = (parts.len() as u64, self.part_count(ty));
        ensure!(
            count.map_or(given > 0, |count| count == given),
            "{} cannot be made of {given} parts",
            self.describe(ty)
        );
        (0..).zip(parts).try_for_each(|(index, &part)| self.expect_type("the part", part, self.part(ty, Some(index))?))
    }
}
