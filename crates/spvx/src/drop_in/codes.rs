//! The result code that SPIRV-Tools gives for each kind of finding.

use crate::binary::Module;
use crate::spirv::Op;
use crate::validate::{Finding, Rule};

/// A failure among the values of `spv_result_t`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Code {
    Internal = -1,
    InvalidPointer = -3,
    InvalidBinary = -4,
    InvalidText = -5,
    InvalidValue = -7,
    InvalidLookup = -9,
    InvalidId = -10,
    InvalidCfg = -11,
    InvalidLayout = -12,
    InvalidCapability = -13,
    InvalidData = -14,
    MissingExtension = -15,
    WrongVersion = -16,
}

impl Code {
    /// The code for a finding about `module`.
    ///
    /// SPIRV-Tools chooses among its codes check by check, so the rule and the opcode predict most of them, not all.
    pub fn of(module: &Module, finding: &Finding) -> Code {
        use Rule::*;
        let op = module.instruction_at(finding.place.as_ref().map_or(0, |place| place.offset)).op();
        let id_if = |condition| if condition { Code::InvalidId } else { Code::InvalidData };
        match finding.rule {
            Framing
            | Header
            | ToolLimit
            | UnknownOpcode
            | UnknownValue
            | UnknownSet
            | WordCount
            | UnterminatedString
            | OperandContext
            | EntryCalled
            | Recursion
            | StorageClassEnvironment
            | WorkgroupBlock => Code::InvalidBinary,
            LiteralExtension => Code::InvalidValue,
            TypeOperand if op == Op::TypeInt && finding.place.as_ref().is_some_and(|place| place.word == 3) => {
                Code::InvalidValue
            }
            TargetVersion | Version => Code::WrongVersion,
            Extension if op != Op::ExtInstImport => Code::MissingExtension,
            Capability if op == Op::SpecConstantOp => Code::InvalidId,
            Capability | CapabilityEnvironment | EntryStage => Code::InvalidCapability,
            MissingInstruction | SectionOrder | FunctionLayout | GraphLayout | MergePlacement => Code::InvalidLayout,
            BackEdge
            | BlockOrder
            | BranchTarget
            | ConstructEntry
            | ConstructExit
            | ContinueConstruct
            | EntryBlock
            | SwitchCase
            | UnstructuredSelection => Code::InvalidCfg,
            MergeBlock if op != Op::LoopMerge => Code::InvalidCfg,
            ReturnType if op == Op::Return => Code::InvalidCfg,
            UniversalLimit if op == Op::Label => Code::InvalidCfg,
            UniversalLimit if matches!(op, Op::Nop | Op::Switch | Op::TypeStruct) => Code::InvalidBinary,
            Linkage if !op.is_variable() => Code::InvalidBinary,

            ResultType | OperandType | ConstantOperand | PartCount | CompositeIndex | MatrixShape | TypeOperand
            | TypeCapability | PointerStorage | MemoryOperand | SmallTypeUse | LogicalPointer => id_if(blames_ids(op)),
            BlockMissing => id_if(op != Op::Variable),
            InterfaceSingle => id_if(op == Op::Variable),
            IdBound
            | IdKind
            | IdOrder
            | IdRedefined
            | IdUndefined
            | Dominance
            | OperandKind
            | AccessedType
            | Alignment
            | ArrayLength
            | BlockArrayAccess
            | BlockArrayStride
            | BlockNested
            | BranchOperands
            | BuiltInBlock
            | BuiltInRepeated
            | Callback
            | ChainIndex
            | Component
            | CopySize
            | DecorationConflict
            | DecorationEnvironment
            | DecorationForm
            | DecorationRepeated
            | DecorationStorage
            | DecorationTarget
            | DescriptorBinding
            | DescriptorHeap
            | EntrySignature
            | FastMath
            | ForwardPointer
            | Initializer
            | InterfaceDecoration
            | InterfaceEntry
            | InterfaceMissing
            | KernelReflection
            | LayoutAlignment
            | LayoutForbidden
            | LayoutMissing
            | LayoutOverlap
            | LayoutStraddle
            | LayoutStride
            | Linkage
            | LocationRepeated
            | LocationType
            | MemberIndex
            | MergeBlock
            | ModeRepeated
            | OpaqueMember
            | ParameterCount
            | PhiParents
            | PhiPlacement
            | PointerArgument
            | PointerInVariable
            | ReadOnly
            | ReturnType
            | RoundingMode
            | RuntimeArray
            | SampledImageUse
            | Stage
            | StoreType
            | TypePart
            | UniversalLimit
            | VariableStorage
            | VariableType => Code::InvalidId,
            _ => Code::InvalidData,
        }
    }
}

/// How late SPIRV-Tools checks a rule. It stops at the first fault, so of several findings it gives the earliest.
pub fn lateness(rule: Rule) -> usize {
    let families = [&["layout-", "block-missing", "descriptor-binding"][..], &["location-"], &["built-in-"]];
    families.iter().position(|names| names.iter().any(|name| rule.name().starts_with(name))).map_or(0, |row| row + 1)
}

/// Whether a wrong operand counts as a wrong id. In the instructions that compute, it counts as wrong data.
fn blames_ids(op: Op) -> bool {
    const FAMILIES: [&str; 20] = [
        "Constant",
        "SpecConstant",
        "Type",
        "Undef",
        "Variable",
        "Load",
        "Store",
        "Copy",
        "ArrayLength",
        "Ptr",
        "InBounds",
        "AccessChain",
        "Untyped",
        "Cooperative",
        "Function",
        "Phi",
        "Branch",
        "Switch",
        "Return",
        "VectorShuffle",
    ];
    const EXCEPTIONS: [Op; 10] = [
        Op::SpecConstantOp,
        Op::TypeSampledImage,
        Op::TypeInt,
        Op::TypeFloat,
        Op::TypeVector,
        Op::TypeMatrix,
        Op::TypeImage,
        Op::CopyObject,
        Op::PtrCastToGeneric,
        Op::UntypedImageTexelPointerEXT,
    ];
    let name = op.name().unwrap_or("Op");
    !EXCEPTIONS.contains(&op) && FAMILIES.iter().any(|family| name[2..].starts_with(family))
}
