//! The locations and components of inputs and outputs (Vulkan, "Location and Component Assignment").

use crate::binary::EntryPoint;
use crate::spirv::{Decoration as D, ExecutionModel as Model, StorageClass as S};
use crate::validate::report::Reported;
use crate::validate::rules::data_type;
use crate::validate::rules::prelude::*;
use hashbrown::HashMap;

/// No device has this many. Higher locations are not compared.
const LOCATIONS: u64 = 4096;

/// No device has more vertex streams.
const STREAMS: usize = 4;

/// The variable in each component of each location, in one space of locations.
type Space = Vec<Id>;

struct Assignment<'a> {
    entry: Site<'a>,
    /// By input or output, patch or not, blend index, and stream.
    spaces: [Space; 8 * STREAMS],
    struct_sizes: HashMap<Id, u64, foldhash::fast::FixedState>,
}

pub fn check(cx: &Context, entry: EntryPoint) -> Check {
    if !Stages::VERTEX
        .or(Stages::TESSELLATION)
        .or(Stages::GEOMETRY)
        .or(Stages::FRAGMENT)
        .intersects(Stages::of(entry.model))
    {
        return Ok(());
    }
    let mut assignment =
        Assignment { entry: cx.at(entry.instruction), spaces: Default::default(), struct_sizes: HashMap::default() };
    let mut tiles = HashMap::new();
    for variable in entry.interface().map(|id| cx.at_def(id)).filter(|variable| variable.op().is_variable()) {
        match S(variable.word(3)) {
            S::Input | S::Output => _ = assignment.assign_variable(entry.model, &variable),
            S::TileImageEXT => {
                let (id, location, cause) = (
                    variable.id(2),
                    cx.decorations.value(variable.id(2), D::Location),
                    Rule::LocationMissing.vuid(8723),
                );
                require!(location.is_some(), variable, cause, "a tile image needs a Location");
                let other = *tiles.entry(location).or_insert(id);
                require!(other == id, variable, Rule::LocationConflict.vuid(8723), "two tile images have one Location"; see(cx.module.def(other), "the other"));
            }
            _ => {}
        }
    }
    Ok(())
}

impl Assignment<'_> {
    fn assign_variable(&mut self, model: Model, s: &Site) -> Check {
        let (cx, id, is_output) = (s.cx, s.id(2), S(s.word(3)) == S::Output);
        let (is_patch, mut ty) = (cx.decorated(id, D::Patch), data_type(cx, s.instruction));
        // The outer array of these runs over vertices, and takes no locations.
        let is_arrayed = match model {
            Model::TessellationControl => !is_patch,
            Model::TessellationEvaluation => !is_output && !is_patch,
            Model::Geometry => !is_output,
            _ => model == Model::Fragment && !is_output && cx.decorated(id, D::PerVertexKHR),
        };
        if is_arrayed {
            ty = cx.without_array(ty);
        }
        if cx.decorated(id, D::BuiltIn) || cx.decorations.any_member_has(ty.id, D::BuiltIn) {
            return Ok(());
        }
        let second_source = cx.decorations.value(id, D::Index) == Some(1);
        let stream =
            cx.decorations.value(id, D::Stream).filter(|_| is_output && model == Model::Geometry).unwrap_or(0) as usize;
        let space = usize::from(is_output)
            | usize::from(is_patch) << 1
            | usize::from(second_source) << 2
            | (stream % STREAMS) << 3;
        if let Some(location) = cx.decorations.value(id, D::Location) {
            return self.assign(s, space, ty, location, cx.decorations.value(id, D::Component).unwrap_or(0));
        }
        require!(
            cx.decorated(ty.id, D::Block),
            s,
            Rule::LocationMissing.vuid(if ty.op == Op::TypeStruct { 4917 } else { 4916 }),
            "{} needs a Location",
            s.shown(2)
        );
        for (member, index) in cx.members(ty.id).zip(0..) {
            let value =
                |decoration| cx.decorations.find_on_member(ty.id, index, decoration).map(|applied| applied.value);
            require!(value(D::Location).is_some(), cx.at_def(ty.id).at(index as usize + 2), Rule::LocationMissing.vuid(4919), "the variable has no Location, so member {index} of its block needs one"; see(**s, "the variable"));
            self.assign(
                s,
                space,
                cx.ty(member),
                value(D::Location).unwrap_or(u32::MAX),
                value(D::Component).unwrap_or(0),
            )?;
        }
        Ok(())
    }

    fn assign(&mut self, variable: &Site, space: usize, ty: &Type, location: u32, component: u32) -> Check {
        let (cx, id) = (variable.cx, variable.id(2));
        let (count, element) = elements(cx, ty);
        let locations = self.locations(variable, element)?;
        let components = match element {
            _ if element.is(LANES) => u64::from(element.lanes) * if element.width == 64 { 2 } else { 1 },
            _ if element.is_pointer() => 2,
            _ => locations.saturating_mul(4),
        };
        let component = if element.is(LANES) || element.is_pointer() { component.into() } else { 0 };
        let starts =
            (0..count.min(LOCATIONS)).map(|index| u64::from(location).saturating_add(index.saturating_mul(locations)));
        for start in starts.take_while(|&start| start < LOCATIONS).map(|start| start * 4 + component) {
            let (slots, end) = (&mut self.spaces[space], start.saturating_add(components).min(LOCATIONS * 4));
            slots.resize(slots.len().max(end.next_multiple_of(64) as usize), Id::NONE);
            for slot in start..end {
                let other = std::mem::replace(&mut slots[slot as usize], id);
                // Before SPIR-V 1.4 an interface may list a variable twice.
                if other == id && self.entry.words_from(3).iter().filter(|&&word| word == id.0).count() > 1 {
                    return Ok(());
                }
                let (side, vuid) = if space & 1 == 1 { ("outputs", 8722) } else { ("inputs", 8721) };
                require!(
                    other == Id::NONE,
                    self.entry,
                    Rule::LocationConflict.vuid(vuid),
                    "the {side} {} and {} both take component {} of location {}",
                    cx.name(other),
                    cx.name(id),
                    slot % 4,
                    slot / 4;
                    see(cx.module.def(other), "the one"),
                    see(**variable, "the other")
                );
            }
        }
        Ok(())
    }

    /// How many locations a type that is no array takes. Structures nest no deeper than their limit.
    fn locations(&mut self, variable: &Site, ty: &Type) -> Result<u64, Reported> {
        let cx = variable.cx;
        let of_vector = |ty: &Type| if ty.width == 64 && ty.lanes > 2 { 2 } else { 1 };
        if ty.is(NUMBERS) || ty.storage() == Some(S::PhysicalStorageBuffer) {
            return Ok(of_vector(ty));
        } else if ty.op == Op::TypeMatrix {
            return Ok(of_vector(cx.ty(ty.element)) * u64::from(ty.lanes));
        } else if let Some(&size) = self.struct_sizes.get(&ty.id) {
            return Ok(size);
        }
        let s = cx.at_def(ty.id);
        require!(ty.op == Op::TypeStruct, s, Rule::LocationType, "{} cannot be passed through a location", cx.name(ty.id); see(**variable, "this variable holds it"));
        require!(!cx.decorations.any_member_has(ty.id, D::Location), s, Rule::LocationRepeated.vuid(4918), "what holds this structure has a Location, so its members cannot"; see(**variable, "the variable"));
        let mut size = 0u64;
        for member in cx.members(ty.id).map(|member| cx.ty(member)).filter(|member| member.depth < ty.depth) {
            let (count, element) = elements(cx, member);
            size = size.saturating_add(count.saturating_mul(self.locations(variable, element)?));
        }
        self.struct_sizes.insert(ty.id, size);
        Ok(size)
    }
}

/// How many innermost elements nested arrays have, and their type. A length that is not known counts as 1.
fn elements<'a>(cx: &'a Context, mut ty: &'a Type) -> (u64, &'a Type) {
    let mut count = 1u64;
    while let Some(element) = cx.element(ty).filter(|_| ty.op == Op::TypeArray) {
        (count, ty) = (count.saturating_mul(cx.array_length(ty).unwrap_or(1)), element);
    }
    (count, ty)
}
