//! Turns specialization constants into plain ones.

use super::groups::ungrouped;
use super::{Result, TransformError, is_continuation};
use crate::analysis::Analysis;
use crate::analysis::evaluate::{Composite, Constants, Evaluated, Reason, SpecId, Specialization, Unset, Value};
use crate::binary::{IdMap, Instruction, InstructionBuf, Module};
use crate::edit::Editor;
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::spirv::{Decoration as D, Id, Op};
use crate::validate;
use hashbrown::HashMap;

/// A computed composite that nests deeper than this stays an operation.
const MAX_DEPTH: usize = 64;

/// Freezes the constants that `values` name, and folds all that then has a value. With [`Unset::Default`] the
/// other constants are frozen at their defaults; with [`Unset::Open`] they can still be specialized.
///
/// An operation without a defined value, such as a division by zero, stays as it is.
pub fn specialize<'a>(module: &Module<'a>, values: &Specialization, unset: Unset) -> Result<Module<'a>> {
    let original = module;
    let module = &*ungrouped(original, |analysis, target| analysis.is_constant(target))?;
    let analysis = Analysis::new(module);
    let spec_ids = module.decorations().filter(|annotation| annotation.decoration == D::SpecId);
    let is_scalar = |id| matches!(module.def(id).op(), Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse);
    let mut present: Vec<_> = spec_ids
        .filter(|annotation| is_scalar(annotation.target))
        .map(|annotation| SpecId(annotation.value()))
        .collect();
    present.sort_unstable();
    present.dedup();
    if let Some(id) = values.ids().find(|id| present.binary_search(id).is_err()) {
        return Err(TransformError::NoSpecConstant { id, present });
    }
    let constants = Constants::new(&analysis, values, unset).map_err(TransformError::Specialization)?;
    let mut folder = Folder {
        module,
        constants,
        editor: Editor::new(module),
        is_frozen: module.id_map(),
        made: HashMap::new(),
        composites: HashMap::new(),
    };
    for instruction in
        module.constants().filter(|constant| !is_continuation(module.instruction_at(constant.end()).op()))
    {
        if let Some(mut plain) = folder.fold(instruction, unset)? {
            plain.operands[1] = instruction.word(2);
            folder.editor.replace(instruction, &plain);
            folder.is_frozen.set(instruction.id(2), true);
        }
    }
    const OF_OPERATIONS: [D; 7] = [
        D::SpecId,
        D::NoSignedWrap,
        D::NoUnsignedWrap,
        D::NoContraction,
        D::FPFastMathMode,
        D::FPRoundingMode,
        D::SaturatedConversion,
    ];
    for annotation in module.decorations().filter(|annotation| OF_OPERATIONS.contains(&annotation.decoration)) {
        if folder.is_frozen.get(annotation.target) {
            folder.editor.remove(annotation.instruction);
        }
    }
    let specialized = folder.editor.finish()?;
    check(original, &specialized)?;
    Ok(specialized)
}

/// A value can break a rule that holds only for plain constants, as a length of zero does.
fn check(before: &Module, after: &Module) -> Result<()> {
    // The most lenient options, as the module's environment is not known.
    let options = validate::Options {
        skip_block_layout: true,
        before_hlsl_legalization: true,
        relax_struct_store: true,
        ..Default::default()
    };
    match validate::validate(after, &options) {
        Err(report) if validate::validate(before, &options).is_ok() => {
            Err(TransformError::InvalidSpecialization { finding: report.to_string() })
        }
        _ => Ok(()),
    }
}

struct Folder<'m, 'a> {
    module: &'m Module<'a>,
    constants: Constants<'m>,
    editor: Editor<'m, 'a>,
    is_frozen: IdMap<bool>,
    /// The constants that were added as parts, by their opcode and operands.
    made: HashMap<(Op, Vec<u32>), Id>,
    composites: HashMap<Composite, Option<InstructionBuf>>,
}

impl<'m> Folder<'m, '_> {
    /// The plain constant that takes the place of `constant`, with any result id.
    fn fold(&mut self, constant: Instruction<'m>, unset: Unset) -> Result<Option<InstructionBuf>> {
        let op = match constant.op() {
            Op::SpecConstant | Op::SpecConstantTrue | Op::SpecConstantFalse | Op::SpecConstantOp => {
                let value = self.constants.value(constant.id(2));
                return if value.is_ok() { self.state(value, constant.id(1), constant, 0) } else { Ok(None) };
            }
            Op::SpecConstantComposite | Op::SpecConstantCompositeReplicateEXT
                if !constant.ids_from(3).all(|part| self.is_plain(part)) =>
            {
                return Ok(None);
            }
            Op::SpecConstantComposite => Op::ConstantComposite,
            Op::SpecConstantCompositeReplicateEXT => Op::ConstantCompositeReplicateEXT,
            Op::SpecConstantDataKHR if unset == Unset::Default => Op::ConstantDataKHR,
            Op::SpecConstantStringAMDX if unset == Unset::Default => Op::ConstantStringAMDX,
            _ => return Ok(None),
        };
        Ok(Some(InstructionBuf { op, ..constant.into() }).filter(|plain| plain.operands.len() > 1))
    }

    fn is_plain(&self, id: Id) -> bool {
        let name = self.module.def(id).op().name().unwrap_or_default();
        self.is_frozen.get(id) || name == "OpUndef" || name.starts_with("OpConstant") && name != "OpConstantSizeOfEXT"
    }

    /// The instruction that states `value`. The parts that it needs are put before `place`.
    fn state(
        &mut self,
        value: Evaluated,
        ty: Id,
        place: Instruction<'m>,
        depth: usize,
    ) -> Result<Option<InstructionBuf>> {
        let start = |op| InstructionBuf::new(op).id(ty).id(Id::NONE);
        let composite = match value {
            Ok(Value::Scalar(scalar)) => {
                return Ok(Some(match scalar.to_bool() {
                    Some(value) => start(if value { Op::ConstantTrue } else { Op::ConstantFalse }),
                    None => scalar.words().fold(start(Op::Constant), InstructionBuf::word),
                }));
            }
            Ok(Value::Composite(composite))
                if depth < MAX_DEPTH && (composite.len as usize) < MAX_INSTRUCTION_WORDS - 2 =>
            {
                composite
            }
            Err(unknown) if unknown.reason == Reason::Undefined => return Ok(Some(start(Op::Undef))),
            _ => return Ok(None),
        };
        if let Some(known) = self.composites.get(&composite) {
            return Ok(known.clone());
        }
        let mut stated = Some(start(Op::ConstantComposite));
        for (index, part) in (0..).zip(self.constants.parts(composite).collect::<Vec<_>>()) {
            let id = self.part(part, self.constants.part_type(ty, index), place, depth + 1)?;
            stated = stated.zip(id).map(|(stated, id)| stated.id(id));
            if stated.is_none() {
                break;
            }
        }
        self.composites.insert(composite, stated.clone());
        Ok(stated)
    }

    fn part(&mut self, value: Evaluated, ty: Id, place: Instruction<'m>, depth: usize) -> Result<Option<Id>> {
        if let Some(declared) = value.ok().and_then(Value::composite).and_then(Composite::declaration) {
            return Ok(self.is_plain(declared).then_some(declared));
        }
        let Some(mut stated) = self.state(value, ty, place, depth)? else { return Ok(None) };
        let key = (stated.op, stated.operands.clone());
        if let Some(&id) = self.made.get(&key) {
            return Ok(Some(id));
        }
        let id = self.editor.fresh_id()?;
        stated.operands[1] = id.0;
        self.editor.insert_before(place, &stated);
        self.made.insert(key, id);
        Ok(Some(id))
    }
}
