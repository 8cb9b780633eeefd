//! Chooses host types whose bytes lie as a shader's do.

use super::identifiers::{Scope, field, type_name};
use super::{Error, Fault};
use crate::analysis::MatrixLayout;
use crate::analysis::evaluate::{ScalarKind, ScalarType};
use crate::limits::{MAX_HOST_PARTS, MAX_HOST_SIZE};
use crate::reflect::{Length, Member, Name, Reflection, TypeIndex, TypeKind};
use crate::spirv::StorageClass;
use hashbrown::{HashMap, HashSet};
use std::fmt;

/// A type on the host: arrays of a number or a record.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Host {
    pub leaf: Leaf,
    /// From the innermost array out.
    pub lengths: Vec<u64>,
    pub size: u64,
    alignment: u64,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Leaf {
    /// An integer, `f32` or `f64`.
    Number(ScalarType),
    Record(String),
}

/// As Rust spells it.
impl fmt::Display for Leaf {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Leaf::Number(number) => number.fmt(f),
            Leaf::Record(name) => name.fmt(f),
        }
    }
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Field {
    pub name: String,
    pub offset: u64,
    pub ty: Host,
    pub is_padding: bool,
    /// What the type does not tell. It holds no text of the module.
    pub note: Option<String>,
}

/// A structure without hidden padding. It has no fields if its block is only a runtime array.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Record {
    pub name: String,
    pub fields: Vec<Field>,
    pub size: u64,
    pub is_packed: bool,
    pub constants: Vec<(&'static str, u64)>,
}

/// Each comes after those that it uses.
pub enum Item {
    Record(Record),
    /// The name for an element of a runtime array.
    Alias(String, Host),
}

impl Host {
    /// What the host has no type for is held as its bits.
    fn number(ty: ScalarType) -> Host {
        let kind = match (ty.kind, ty.width) {
            (ScalarKind::Signed, _) | (ScalarKind::Float(None), 32 | 64) => ty.kind,
            _ => ScalarKind::Unsigned,
        };
        match ty.width {
            8 | 16 | 32 | 64 => {
                let size = ty.size().into();
                Host { leaf: Leaf::Number(ScalarType { kind, ..ty }), lengths: Vec::new(), size, alignment: size }
            }
            _ => Host::unsigned(8).times(ty.size().into()),
        }
    }

    fn unsigned(width: u32) -> Host {
        Host::number(ScalarType { kind: ScalarKind::Unsigned, width })
    }

    fn times(mut self, length: u64) -> Host {
        self.lengths.push(length);
        Host { size: self.size.saturating_mul(length), ..self }
    }
}

/// How many bytes a host type may take.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Room {
    AtMost(u64),
    /// It is an element of an array with this stride.
    Exactly(u64),
}

impl Room {
    fn bytes(self) -> u64 {
        let (Room::AtMost(bytes) | Room::Exactly(bytes)) = self;
        bytes
    }
}

#[derive(Default)]
struct Plan {
    items: Vec<Item>,
    names: Scope,
    /// The name that each record got, by the record with the name that it wanted, and its runtime array's element.
    records: HashMap<(Record, Option<Host>), String>,
    parts: usize,
}

struct Planner<'a> {
    plan: &'a mut Plan,
    module: &'a Reflection,
    known: HashMap<(TypeIndex, Option<MatrixLayout>, Room), Host>,
    /// Names for the structures that have none.
    hints: HashMap<TypeIndex, &'a Name>,
    /// The constants of push blocks.
    ranges: HashMap<TypeIndex, (u32, u32)>,
    pending: Vec<TypeIndex>,
    /// The structure and member at work.
    place: (TypeIndex, Option<u32>),
}

pub fn plan<'a>(modules: impl IntoIterator<Item = &'a Reflection>) -> Result<Vec<Item>, Error> {
    let mut plan = Plan::default();
    for (index, module) in modules.into_iter().enumerate() {
        let buffers = module.bindings.iter().filter_map(|binding| Some((binding.block?.ty, &binding.name)));
        let named: Vec<_> = buffers.chain(module.push_blocks.iter().map(|block| (block.ty, &block.name))).collect();
        let others = module
            .entry_points
            .iter()
            .flat_map(|entry| entry.heap_uses.iter().filter_map(|used| used.block).chain(entry.shader_record));
        let mut planner = Planner {
            plan: &mut plan,
            module,
            known: HashMap::new(),
            pending: named.iter().map(|&(ty, _)| ty).chain(others.map(|block| block.ty)).collect(),
            hints: named.into_iter().rev().collect(),
            ranges: module.push_blocks.iter().map(|block| (block.ty, (block.offset, block.size))).collect(),
            place: (TypeIndex(0), None),
        };
        planner.run().map_err(|fault| {
            let (ty, member) = planner.place;
            let member = member.map_or(String::new(), |member| format!(".{}", module.path_name(ty, &[member])));
            Error { module: index, place: format!("`{}{member}`", module.type_name(ty)), fault }
        })?;
    }
    Ok(plan.items)
}

impl Planner<'_> {
    fn run(&mut self) -> Result<(), Fault> {
        let (mut seen, mut next) = (HashSet::new(), 0);
        while let Some(&ty) = self.pending.get(next) {
            next += 1;
            if seen.insert(ty) && !self.module.members(ty).is_empty() {
                self.place = (ty, None);
                self.host(ty, None, Room::AtMost(MAX_HOST_SIZE))?;
            }
        }
        Ok(())
    }

    fn host(&mut self, ty: TypeIndex, matrix: Option<MatrixLayout>, room: Room) -> Result<Host, Fault> {
        // Room beyond the largest padding makes no difference, so it must not make another entry.
        let ample = self.module[ty].size.filter(|_| matrix.is_none()).map(|size| size.saturating_add(8));
        let key = (
            ty,
            matrix,
            if let (Room::AtMost(bytes), Some(ample)) = (room, ample) { Room::AtMost(bytes.min(ample)) } else { room },
        );
        if let Some(known) = self.known.get(&key) {
            return Ok(known.clone());
        }
        self.spend(1)?;
        let host = match self.module[ty].kind {
            TypeKind::Scalar(scalar) => Host::number(scalar),
            TypeKind::Vector { component, lanes } => Host::number(component).times(lanes.into()),
            TypeKind::Matrix { component, columns, rows } => {
                let MatrixLayout { row_major, stride } = matrix.ok_or(Fault::NoSize)?;
                let (vectors, lanes) = if row_major { (rows, columns) } else { (columns, rows) };
                let number = Host::number(component);
                let vector = number.clone().times(lanes.into());
                // Lanes, not a record, fill the stride, as math libraries expect.
                let filling = u64::from(stride).checked_div(number.size).unwrap_or(0).max(lanes.into());
                let padded = self.fit(number.times(filling), Room::Exactly(stride.into()))?;
                self.array(padded, vectors.into(), room, |_, _| Ok(vector))?
            }
            TypeKind::Array { length: Length::Unbounded, .. } => Host::unsigned(8).times(0),
            TypeKind::Array { element, length, stride } => {
                let (length, stride) = length.get().zip(stride).ok_or(Fault::NoSize)?;
                let padded = self.host(element, matrix, Room::Exactly(stride))?;
                self.array(padded, length, room, |planner, room| planner.host(element, matrix, room))?
            }
            TypeKind::Struct { .. } => self.structure(ty, room)?,
            TypeKind::Pointer { storage: StorageClass::PhysicalStorageBuffer, pointee, .. } => {
                self.pending.extend(pointee.map(|pointee| self.module.without_arrays(pointee)));
                Host::unsigned(64)
            }
            _ => return Err(Fault::NoSize),
        };
        let host = self.fit(host, room)?;
        self.known.insert(key, host.clone());
        Ok(host)
    }

    fn spend(&mut self, parts: usize) -> Result<(), Fault> {
        self.plan.parts += parts;
        if self.plan.parts > MAX_HOST_PARTS { Err(Fault::TooLarge) } else { Ok(()) }
    }

    /// Pads an element to its stride.
    fn fit(&mut self, host: Host, room: Room) -> Result<Host, Fault> {
        match room {
            _ if host.size.max(room.bytes()) > MAX_HOST_SIZE => Err(Fault::TooLarge),
            _ if host.size > room.bytes() => Err(Fault::Overlap),
            Room::Exactly(stride) if host.size < stride => {
                let name = format!("{}Stride{stride}", label(&host));
                Ok(self.declare(&name, vec![plain("value", 0, host)], room, Vec::new(), None))
            }
            _ => Ok(host),
        }
    }

    /// HLSL lets the next member start in the padding of an array's last element, which then stands alone.
    fn array(
        &mut self,
        padded: Host,
        length: u64,
        room: Room,
        last: impl FnOnce(&mut Self, Room) -> Result<Host, Fault>,
    ) -> Result<Host, Fault> {
        let (whole, head) = (padded.clone().times(length), padded.times(length.saturating_sub(1)));
        if whole.size <= room.bytes() || head.size >= room.bytes() {
            return Ok(whole);
        }
        let last = last(self, Room::AtMost(room.bytes() - head.size))?;
        let name = format!("{}Tight{length}", label(&last));
        let last = plain("last", head.size, last);
        Ok(self.declare(&name, vec![plain("first", 0, head), last], room, Vec::new(), None))
    }

    fn structure(&mut self, ty: TypeIndex, mut room: Room) -> Result<Host, Fault> {
        let (module, outer, mut names) = (self.module, self.place, Scope::default());
        let named = module
            .members(ty)
            .iter()
            .zip(0..)
            .map(|(member, index)| (member, index, names.claim(&field(&member.name, index as usize))));
        let mut members: Vec<(&Member, u32, String)> = named.collect();
        members.sort_by_key(|(member, ..)| member.offset);
        self.spend(members.len())?;
        let (mut fields, mut constants, mut element) = (Vec::new(), Vec::new(), None);
        for (position, (member, index, name)) in members.iter().enumerate() {
            self.place = (ty, Some(*index));
            let offset =
                Some(member.offset.ok_or(Fault::NoSize)?).filter(|&it| it <= MAX_HOST_SIZE).ok_or(Fault::TooLarge)?;
            let end = members.get(position + 1).and_then(|(next, ..)| next.offset).unwrap_or(room.bytes());
            let space = end.min(MAX_HOST_SIZE).checked_sub(offset).ok_or(Fault::Overlap)?;
            if let TypeKind::Array { element: part, length: Length::Unbounded, stride } = module[member.ty].kind
                && position + 1 == members.len()
            {
                let stride = stride.ok_or(Fault::NoSize)?;
                element = Some(self.host(part, member.matrix, Room::Exactly(stride))?);
                constants.extend([("RUNTIME_OFFSET", offset), ("RUNTIME_STRIDE", stride)]);
                room = Room::Exactly(offset);
            } else {
                let host = self.host(member.ty, member.matrix, Room::AtMost(space))?;
                fields.push(Field { note: note(module, member), ..plain(name, offset, host) });
            }
        }
        self.place = outer;
        if let Some(&(offset, size)) = self.ranges.get(&ty) {
            constants.extend([("RANGE_OFFSET", offset.into()), ("RANGE_SIZE", size.into())]);
        }
        let own = Some(module.struct_name(ty)).filter(|name| !name.is_empty());
        let wanted = type_name(own.or(self.hints.get(&ty).map(|name| name.as_str())).unwrap_or(""), "Struct");
        Ok(self.declare(&wanted, fields, room, constants, element))
    }

    /// Adds a record, unless an equal one is there. `element` is that of its runtime array.
    fn declare(
        &mut self,
        name: &str,
        mut fields: Vec<Field>,
        room: Room,
        constants: Vec<(&'static str, u64)>,
        element: Option<Host>,
    ) -> Host {
        // C has no empty types.
        fields.retain(|field| field.ty.size != 0);
        let element = element.filter(|element| element.size != 0);
        let end = fields.last().map_or(0, |last| last.offset + last.ty.size);
        let alignment = fields.iter().map(|field| field.ty.alignment).max().unwrap_or(1);
        let size = match room {
            Room::AtMost(bytes) if end.next_multiple_of(alignment) <= bytes => end.next_multiple_of(alignment),
            Room::AtMost(_) => end,
            Room::Exactly(bytes) => bytes,
        };
        let is_packed = size % alignment != 0 || fields.iter().any(|field| field.offset % field.ty.alignment != 0);
        let record = Record { name: name.into(), fields: with_padding(fields, size), size, is_packed, constants };
        let Plan { items, names, records, .. } = &mut *self.plan;
        let name = records.entry((record, element)).or_insert_with_key(|(record, element)| {
            let name = names.claim(&record.name);
            if record.size != 0 || !record.constants.is_empty() {
                items.push(Item::Record(Record { name: name.clone(), ..record.clone() }));
            }
            items.extend(element.clone().map(|element| Item::Alias(names.claim(&format!("{name}Element")), element)));
            name
        });
        Host {
            leaf: Leaf::Record(name.clone()),
            lengths: Vec::new(),
            size,
            alignment: if is_packed { 1 } else { alignment },
        }
    }
}

fn plain(name: &str, offset: u64, ty: Host) -> Field {
    Field { name: name.into(), offset, ty, is_padding: false, note: None }
}

/// No member's identifier starts with an underscore, so those of the padding clash with none.
fn with_padding(fields: Vec<Field>, size: u64) -> Vec<Field> {
    let (mut all, mut end) = (Vec::new(), 0);
    for field in fields.into_iter().map(Some).chain([None]) {
        let start = field.as_ref().map_or(size, |field| field.offset);
        if start > end {
            all.push(Field {
                is_padding: true,
                ..plain(&format!("_pad{end}"), end, Host::unsigned(8).times(start - end))
            });
        }
        end = start + field.as_ref().map_or(0, |field| field.ty.size);
        all.extend(field);
    }
    all
}

/// A start for the name of a record that wraps `host`.
fn label(host: &Host) -> String {
    type_name(&host.lengths.iter().fold(host.leaf.to_string(), |label, length| format!("{label}x{length}")), "")
}

fn note(module: &Reflection, member: &Member) -> Option<String> {
    match module[module.without_arrays(member.ty)].kind {
        TypeKind::Pointer { .. } => Some("A buffer device address.".into()),
        TypeKind::Matrix { columns, rows, .. } => {
            let order = if member.matrix?.row_major { "row by row" } else { "column by column" };
            Some(format!("{columns} columns and {rows} rows, {order}."))
        }
        TypeKind::Scalar(number) | TypeKind::Vector { component: number, .. } => {
            (Host::number(number).leaf != Leaf::Number(number)).then(|| format!("The bits of {number}."))
        }
        _ => None,
    }
}
