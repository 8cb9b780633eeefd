//! Reads inputs and outputs, and assigns their locations (Vulkan, "Location and Component Assignment").

use super::{Global, Reader};
use crate::analysis::Applied;
use crate::reflect::error::Budget;
use crate::reflect::{Error, Format, Interpolation, Name, Stages, TypeIndex, TypeKind, Variable};
use crate::spirv::{BuiltIn, Decoration, Id, StorageClass};

impl Reader<'_, '_> {
    /// Appends `global` to `list`.
    pub fn variable(
        &mut self,
        global: Global,
        stage: Stages,
        is_used: bool,
        list: &mut Vec<Variable>,
    ) -> Result<(), Error> {
        let (analysis, Global { id, data, .. }) = (self.analysis, global);
        let (decorations, outer) = (&analysis.decorations, analysis.ty(data));
        let is_arrayed = outer.is_array() && self.is_per_vertex(global, stage);
        let ty = self.ty(if is_arrayed { outer.element } else { data })?;
        let variable = list.push_mut(plain(id, self.globals.name(id), ty, is_used));
        variable.per_vertex = is_arrayed.then(|| self.length(data));
        self.describe(variable, decorations.own(id));
        let structure = self.out.without_arrays(ty);
        let members = self.out.members(structure);
        self.budget.charge((members.len() + 1) * Budget::RECORD)?;
        if members.is_empty() {
            return Ok(());
        }
        let (mut next, mut inner) = (variable.location, Vec::with_capacity(members.len()));
        for (member, index) in members.iter().zip(0..) {
            let part = inner.push_mut(Variable {
                location: next,
                interpolation: variable.interpolation,
                is_centroid: variable.is_centroid,
                is_per_sample: variable.is_per_sample,
                is_per_patch: variable.is_per_patch,
                is_per_primitive: variable.is_per_primitive,
                ..plain(id, member.name.clone(), member.ty, is_used)
            });
            self.describe(part, decorations.of_member(self.out[structure].id, index));
            next = part.location.and_then(|location| location.checked_add(part.locations?));
        }
        variable.location = inner.iter().filter_map(|member| member.location).min();
        if inner.iter().all(|member| member.built_in.is_some()) {
            variable.locations = Some(0);
        }
        variable.members = inner;
        Ok(())
    }

    /// Whether the outer array of a variable has an element for each vertex or primitive.
    fn is_per_vertex(&self, Global { id, data, storage, .. }: Global, stage: Stages) -> bool {
        let (decorations, leaf) = (&self.analysis.decorations, self.analysis.ty(data).leaf);
        let has = |decoration| decorations.has(id, decoration) || decorations.any_member_has(leaf, decoration);
        let built_in = || decorations.value(id, Decoration::BuiltIn).map(BuiltIn);
        match (stage, storage) {
            (Stages::TESSELLATION_CONTROL, _) | (Stages::TESSELLATION_EVALUATION, StorageClass::Input) => {
                !has(Decoration::Patch)
                    && !matches!(built_in(), Some(BuiltIn::TessLevelOuter | BuiltIn::TessLevelInner))
            }
            (Stages::GEOMETRY, StorageClass::Input) => true,
            (Stages::MESH, StorageClass::Output) => built_in() != Some(BuiltIn::PrimitiveIndicesNV),
            (Stages::FRAGMENT, StorageClass::Input) => has(Decoration::PerVertexKHR),
            _ => false,
        }
    }

    #[inline]
    fn describe(&self, variable: &mut Variable, decorations: &[Applied]) {
        let mut counted = variable.ty;
        for &applied in decorations {
            match applied.decoration {
                Decoration::Location => variable.location = Some(applied.value),
                Decoration::BuiltIn => variable.built_in = Some(BuiltIn(applied.value)),
                Decoration::Component => variable.component = applied.value,
                Decoration::Index => variable.index = applied.value,
                Decoration::Flat => variable.interpolation = Interpolation::Flat,
                Decoration::NoPerspective => variable.interpolation = Interpolation::NoPerspective,
                Decoration::PerVertexKHR | Decoration::ExplicitInterpAMD => {
                    variable.interpolation = Interpolation::Explicit
                }
                Decoration::Centroid => variable.is_centroid = true,
                Decoration::Sample => variable.is_per_sample = true,
                Decoration::Patch => variable.is_per_patch = true,
                Decoration::PerPrimitiveEXT => variable.is_per_primitive = true,
                Decoration::UserSemantic => variable.semantic = self.string(applied),
                // The dimension of the views takes no locations either.
                Decoration::PerViewNV if let TypeKind::Array { element, .. } = self.out[variable.ty].kind => {
                    counted = element
                }
                _ => {}
            }
        }
        (variable.location, variable.locations) = match variable.built_in {
            Some(_) => (None, Some(0)),
            None => (variable.location, self.out[counted].locations),
        };
        variable.format = match self.out[self.out.without_arrays(counted)].kind {
            TypeKind::Scalar(component) => Format::of(component, 1),
            TypeKind::Vector { component, lanes } | TypeKind::Matrix { component, rows: lanes, .. } => {
                Format::of(component, lanes)
            }
            _ => None,
        };
    }
}

/// A variable without decorations.
#[inline]
fn plain(id: Id, name: Name, ty: TypeIndex, is_used: bool) -> Variable {
    Variable {
        id,
        name,
        ty,
        per_vertex: None,
        location: None,
        locations: None,
        component: 0,
        index: 0,
        format: None,
        built_in: None,
        interpolation: Interpolation::Smooth,
        is_centroid: false,
        is_per_sample: false,
        is_per_patch: false,
        is_per_primitive: false,
        is_used,
        semantic: Name::default(),
        members: Vec::new(),
    }
}
