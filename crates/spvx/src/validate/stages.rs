//! Sets of stages, and the record of which instruction limits each function to which.

use super::report::Cause;
use super::rule::Rule;
use super::site::Site;
use crate::diagnostic::one_of;
use crate::spirv::ExecutionModel as Model;
use std::cell::{Cell, RefCell};
use std::fmt;

/// A set of execution models, and of other traits of an entry point that can forbid an instruction.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Stages(u32);

const MODELS: [Model; 17] = [
    Model::Vertex,
    Model::TessellationControl,
    Model::TessellationEvaluation,
    Model::Geometry,
    Model::Fragment,
    Model::GLCompute,
    Model::Kernel,
    Model::TaskNV,
    Model::MeshNV,
    Model::TaskEXT,
    Model::MeshEXT,
    Model::RayGenerationKHR,
    Model::IntersectionKHR,
    Model::AnyHitKHR,
    Model::ClosestHitKHR,
    Model::MissKHR,
    Model::CallableKHR,
];

impl Stages {
    pub const NONE: Stages = Stages(0);
    /// Every model, one newer than the list included.
    pub const ALL: Stages = Stages((2 << MODELS.len()) - 1);
    pub const VERTEX: Stages = Stages::of(Model::Vertex);
    pub const TESS_CONTROL: Stages = Stages::of(Model::TessellationControl);
    pub const TESS_EVALUATION: Stages = Stages::of(Model::TessellationEvaluation);
    pub const TESSELLATION: Stages = Stages::TESS_CONTROL.or(Stages::TESS_EVALUATION);
    pub const GEOMETRY: Stages = Stages::of(Model::Geometry);
    pub const FRAGMENT: Stages = Stages::of(Model::Fragment);
    pub const COMPUTE: Stages = Stages::of(Model::GLCompute);
    pub const KERNEL: Stages = Stages::of(Model::Kernel);
    pub const TASK_EXT: Stages = Stages::of(Model::TaskEXT);
    pub const MESH_EXT: Stages = Stages::of(Model::MeshEXT);
    pub const TASK: Stages = Stages::of(Model::TaskNV).or(Stages::TASK_EXT);
    pub const MESH: Stages = Stages::of(Model::MeshNV).or(Stages::MESH_EXT);
    /// The shader stages that run in workgroups.
    pub const WORKGROUP: Stages = Stages::COMPUTE.or(Stages::TASK).or(Stages::MESH);
    pub const RAY_GENERATION: Stages = Stages::of(Model::RayGenerationKHR);
    pub const INTERSECTION: Stages = Stages::of(Model::IntersectionKHR);
    pub const ANY_HIT: Stages = Stages::of(Model::AnyHitKHR);
    pub const CLOSEST_HIT: Stages = Stages::of(Model::ClosestHitKHR);
    pub const MISS: Stages = Stages::of(Model::MissKHR);
    pub const CALLABLE: Stages = Stages::of(Model::CallableKHR);
    pub const HIT: Stages = Stages::INTERSECTION.or(Stages::ANY_HIT).or(Stages::CLOSEST_HIT);
    /// The stages that may trace a ray.
    pub const TRACING: Stages = Stages::RAY_GENERATION.or(Stages::CLOSEST_HIT).or(Stages::MISS);
    pub const RAY: Stages = Stages::HIT.or(Stages::TRACING).or(Stages::CALLABLE);

    /// A compute, task or mesh stage without a `DerivativeGroup` mode.
    pub const NO_DERIVATIVE_GROUP: Stages = Stages(1 << 24);
    pub const NO_INTERLOCK: Stages = Stages(1 << 25);
    pub const MAXIMAL_RECONVERGENCE: Stages = Stages(1 << 26);

    pub const fn of(model: Model) -> Stages {
        let mut index = 0;
        while index < MODELS.len() && MODELS[index].0 != model.0 {
            index += 1;
        }
        Stages(1 << index)
    }

    pub const fn or(self, other: Stages) -> Stages {
        Stages(self.0 | other.0)
    }

    pub const fn without(self, other: Stages) -> Stages {
        Stages(self.0 & !other.0)
    }

    pub const fn intersects(self, other: Stages) -> bool {
        self.0 & other.0 != 0
    }
}

impl fmt::Display for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&one_of(MODELS.into_iter().filter(|&model| self.intersects(Stages::of(model)))))
    }
}

/// The entry points that must not reach an instruction.
pub struct StageLimit {
    pub refused: Stages,
    pub cause: Cause,
    /// What is limited, if not the instruction as such.
    pub what: &'static str,
}

impl StageLimit {
    pub const fn only(stages: Stages) -> StageLimit {
        StageLimit::not(Stages::ALL.without(stages))
    }

    pub const fn not(refused: Stages) -> StageLimit {
        StageLimit { refused, cause: Cause { rule: Rule::Stage, vuid: 0 }, what: "" }
    }

    pub const fn nor(self, refused: Stages) -> StageLimit {
        StageLimit { refused: self.refused.or(refused), ..self }
    }

    pub const fn because(self, what: &'static str, vuid: u16) -> StageLimit {
        StageLimit { what, cause: self.cause.rule.vuid(vuid), ..self }
    }
}

/// The limits that were met, in the order of the module.
#[derive(Default)]
pub struct StageLimits {
    /// Each with the offset of its instruction.
    pub met: RefCell<Vec<(usize, &'static StageLimit)>>,
    /// Where those of the current function start.
    function_start: Cell<usize>,
}

impl StageLimits {
    pub fn enter_function(&self) {
        self.function_start.set(self.met.borrow().len());
    }
}

impl Site<'_> {
    /// Limits the current function. Only the first instruction with each limit is kept.
    pub fn limit_stages(&self, limit: &'static StageLimit) {
        let limits = &self.cx.stage_limits;
        let mut met = limits.met.borrow_mut();
        let is_new = met[limits.function_start.get()..].iter().all(|&(_, other)| !std::ptr::eq(other, limit));
        if is_new && self.cx.function.get() != 0 {
            met.push((self.offset(), limit));
        }
    }
}
