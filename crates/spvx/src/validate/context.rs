//! What rules may know about the module. It holds facts and the log, and no rules.

use super::Options;
use super::report::Log;
use super::site::Site;
use super::stages::StageLimits;
use crate::analysis::{Analysis, Contents, Type};
use crate::binary::{EntryPoint, HEADER_WORDS, Instruction, LiteralString, Mode, Module};
use crate::grammar::{Import, OperandKind};
use crate::spirv::{
    AddressingModel, Capability, Decoration, ExecutionMode, Id, MemoryModel, Op, StorageClass, Version,
};
use crate::target::Api;
use crate::text::Names;
use std::cell::{Cell, OnceCell, RefCell};

pub struct Context<'m> {
    analysis: Analysis<'m>,
    pub options: &'m Options,
    pub version: Version,
    pub vulkan: bool,
    pub opencl: bool,
    /// Whether the `Shader` capability is declared.
    pub shader: bool,
    pub addressing: AddressingModel,
    pub memory_model: Option<MemoryModel>,
    /// The 8- and 16-bit types that the module may store but not compute with.
    pub storage_only: Contents,
    /// Whether the rules for logical pointers apply.
    pub logical_pointers: bool,
    /// Whether any entry point has `MaximallyReconvergesKHR`.
    pub reconverges: bool,
    /// Sorted by function, and otherwise in order.
    pub entry_points: Vec<EntryPoint<'m>>,
    /// Sorted likewise.
    modes: Vec<Mode<'m>>,
    capabilities: Capabilities,
    /// Sorted.
    extensions: Vec<LiteralString<'m>>,
    /// The offset of the `OpFunction` or `OpGraphARM` that is being walked, or zero.
    pub function: Cell<usize>,
    /// The offset of the `OpLabel` of the block that is being walked.
    pub block: Cell<usize>,
    pub stage_limits: StageLimits,
    pub caches: super::rules::Caches,
    pub log: RefCell<Log>,
    names: OnceCell<Names>,
}

impl<'m> std::ops::Deref for Context<'m> {
    type Target = Analysis<'m>;

    #[inline]
    fn deref(&self) -> &Analysis<'m> {
        &self.analysis
    }
}

impl<'m> Context<'m> {
    /// Collects the declarations that rules depend on wherever they stand, so that one out of place is one fault.
    pub fn new(module: &'m Module<'m>, options: &'m Options) -> Self {
        let mut capabilities = Capabilities { low: [0; 128], high: Vec::new() };
        let (mut extensions, mut entry_points, mut modes, mut models) = (Vec::new(), Vec::new(), Vec::new(), None);
        let analysis = Analysis::observing(
            module,
            #[inline(always)]
            |instruction| match instruction.op() {
                Op::Capability => capabilities.declare(module, Capability(instruction.word(1))),
                Op::ConditionalCapabilityINTEL => capabilities.declare(module, Capability(instruction.word(2))),
                Op::Extension => extensions.push(instruction.string(1)),
                Op::ConditionalExtensionINTEL => extensions.push(instruction.string(2)),
                Op::EntryPoint | Op::ConditionalEntryPointINTEL => entry_points.extend(EntryPoint::read(instruction)),
                Op::ExecutionMode | Op::ExecutionModeId => modes.extend(Mode::read(instruction)),
                Op::MemoryModel => _ = models.get_or_insert((instruction.word(1), instruction.word(2))),
                _ => {}
            },
        );
        entry_points.sort_by_key(|entry: &EntryPoint| entry.function);
        modes.sort_by_key(|mode: &Mode| mode.function);
        extensions.sort_unstable_by(|a: &LiteralString, b| a.bytes().cmp(&b.bytes()));
        let shader = capabilities.has(Capability::Shader);
        let unless =
            |capability, contents| if shader && !capabilities.has(capability) { contents } else { Contents::NONE };
        let addressing = models.map_or(AddressingModel::Logical, |(addressing, _)| AddressingModel(addressing));
        Context {
            analysis,
            options,
            version: module.header().version,
            vulkan: options.target.api() == Api::Vulkan,
            opencl: options.target.api() == Api::OpenCl,
            shader,
            addressing,
            memory_model: models.map(|(_, model)| MemoryModel(model)),
            storage_only: unless(Capability::Int8, Contents::INT_8)
                .or(unless(Capability::Int16, Contents::INT_16))
                .or(unless(Capability::Float16, Contents::FLOAT_16)),
            logical_pointers: matches!(addressing, AddressingModel::Logical | AddressingModel::PhysicalStorageBuffer64)
                && models.is_some()
                && !options.relax_logical_pointer
                && !options.before_hlsl_legalization,
            reconverges: modes.iter().any(|mode| mode.mode == ExecutionMode::MaximallyReconvergesKHR),
            entry_points,
            modes,
            capabilities,
            extensions,
            function: Cell::new(0),
            block: Cell::new(0),
            stage_limits: StageLimits::default(),
            caches: Default::default(),
            log: RefCell::default(),
            names: OnceCell::new(),
        }
    }

    #[inline]
    pub fn function(&self) -> Instruction<'m> {
        self.module.instruction_at(self.function.get())
    }

    pub fn block(&self) -> Instruction<'m> {
        self.module.instruction_at(self.block.get())
    }

    /// Whether a capability is declared, outright or by implication.
    #[inline]
    pub fn has(&self, capability: Capability) -> bool {
        self.capabilities.has(capability)
    }

    #[inline]
    pub fn has_any(&self, capabilities: &[Capability]) -> bool {
        capabilities.iter().any(|&capability| self.has(capability))
    }

    pub fn has_extension(&self, name: &str) -> bool {
        self.extensions.binary_search_by(|extension| (*extension.bytes()).cmp(name.as_bytes())).is_ok()
    }

    /// Whether a pointer into `storage` may be selected, returned or stored.
    pub fn allows_variable_pointer(&self, storage: Option<StorageClass>) -> bool {
        match storage {
            Some(StorageClass::StorageBuffer) => self.has(Capability::VariablePointersStorageBuffer),
            Some(StorageClass::Workgroup) => self.has(Capability::VariablePointers),
            _ => false,
        }
    }

    pub fn relaxes_logical_pointers(&self) -> bool {
        self.options.relax_logical_pointer || self.options.before_hlsl_legalization
    }

    /// The bits of a pointer that has a bit pattern.
    pub fn pointer_width(&self) -> u32 {
        if self.addressing == AddressingModel::Physical32 { 32 } else { 64 }
    }

    /// The execution modes of the entry points that run `function`.
    pub fn modes_of(&self, function: Id) -> &[Mode<'m>] {
        let rest = &self.modes[self.modes.partition_point(|mode| mode.function < function)..];
        &rest[..rest.partition_point(|mode| mode.function == function)]
    }

    /// The entry points that run `function`.
    pub fn entry_points_of(&self, function: Id) -> impl Iterator<Item = EntryPoint<'m>> + Clone {
        let rest = &self.entry_points[self.entry_points.partition_point(|entry| entry.function < function)..];
        rest.iter().copied().take_while(move |entry| entry.function == function)
    }

    pub fn mode(&self, function: Id, mode: ExecutionMode) -> Option<Mode<'m>> {
        self.modes_of(function).iter().copied().find(|other| other.mode == mode)
    }

    #[inline]
    pub fn decorated(&self, id: Id, decoration: Decoration) -> bool {
        self.decorations.has(id, decoration)
    }

    /// Whether `id` is decorated `Block` or `BufferBlock`.
    #[inline]
    pub fn is_block(&self, id: Id) -> bool {
        self.decorated(id, Decoration::Block) || self.decorated(id, Decoration::BufferBlock)
    }

    /// The element of an array, or else the type itself.
    #[inline]
    pub fn without_array<'t>(&'t self, ty: &'t Type) -> &'t Type {
        if ty.is_array() { self.ty(ty.element) } else { ty }
    }

    /// The element or pointee of `ty`, if it is declared before `ty`. Following these always ends.
    pub fn element(&self, ty: &Type) -> Option<&Type> {
        let element = self.ty(ty.element);
        (element.exists() && self.module.definition_offset(element.id) < self.module.definition_offset(ty.id))
            .then_some(element)
    }

    /// The length of an `OpTypeArray`, unless a specialization constant decides it.
    pub fn array_length(&self, array: &Type) -> Option<u64> {
        self.integer(self.module.def(array.id).id(3)).filter(|_| array.op == Op::TypeArray)
    }

    /// The value of a 32-bit integer constant that cannot be specialized.
    #[inline]
    pub fn word_constant(&self, id: Id) -> Option<u32> {
        self.integer(id).filter(|_| self.type_of(id).width == 32).map(|value| value as u32)
    }

    /// The set that `instruction` calls into, if it is an extended instruction.
    #[inline]
    pub fn set_of(&self, instruction: Instruction) -> Option<Import> {
        instruction.op().is_ext_inst().then(|| self.module.import(instruction.id(3)))?
    }

    #[inline]
    pub fn at<'a>(&'a self, instruction: Instruction<'a>) -> Site<'a> {
        Site::new(self, instruction)
    }

    /// The definition of `id`, with its result marked.
    pub fn at_def(&self, id: Id) -> Site<'_> {
        let definition = self.module.def(id);
        self.at(definition).at(definition.result_word().unwrap_or(0))
    }

    pub fn at_offset(&self, offset: usize) -> Site<'_> {
        self.at(self.module.instruction_at(if offset < HEADER_WORDS { 0 } else { offset }))
    }

    /// The module as a whole.
    pub fn at_module(&self) -> Site<'_> {
        self.at(Instruction::NONE)
    }

    pub fn names(&self) -> &Names {
        self.names.get_or_init(|| Names::new(self.module))
    }

    /// `id` as the disassembler shows it.
    #[cold]
    pub fn name(&self, id: Id) -> String {
        format!("%{}", self.names().get(id))
    }
}

struct Capabilities {
    low: [u64; 128],
    /// Only a grammar that was loaded at run time has values this high.
    high: Vec<Capability>,
}

impl Capabilities {
    #[inline]
    fn has(&self, capability: Capability) -> bool {
        match self.low.get(capability.0 as usize / 64) {
            Some(bits) => bits >> (capability.0 % 64) & 1 != 0,
            None => self.high.contains(&capability),
        }
    }

    fn declare(&mut self, module: &Module, capability: Capability) {
        let (mut next, mut pending) = (Some(capability), Vec::new());
        while let Some(capability) = next.take().or_else(|| pending.pop()) {
            let info = module.grammar().enumerant(OperandKind::Capability, capability.0);
            let Some(info) = info.filter(|_| !self.has(capability)) else { continue };
            match self.low.get_mut(capability.0 as usize / 64) {
                Some(bits) => *bits |= 1 << (capability.0 % 64),
                None => self.high.push(capability),
            }
            let mut implied = info.gate().capabilities();
            // The reference follows a later grammar, in which `Int64ImageEXT` implies `Int64` and not `Shader`.
            next = implied
                .next()
                .map(|first| if capability == Capability::Int64ImageEXT { Capability::Int64 } else { first });
            pending.extend(implied);
        }
    }
}
