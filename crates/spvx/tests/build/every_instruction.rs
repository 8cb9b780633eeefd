//! Every instruction of the grammar can be emitted, and reads back by the grammar.

use spvx::binary::Module;
use spvx::build::{Builder, Operand, Options};
use spvx::grammar::{Grammar, InstructionInfo, OperandClass, OperandInfo, Quantifier};
use spvx::operands;
use spvx::spirv::{AddressingModel, FunctionControl, Id, LinkageType, MemoryModel, Op, Version};
use spvx::target::Target;

/// The required operands, with `id` for each id.
fn sample<'g>(infos: impl Iterator<Item = OperandInfo<'g>>, id: Id, operands: &mut Vec<Operand>) {
    for info in infos.take_while(|info| info.quantifier() == Quantifier::One) {
        match info.class() {
            OperandClass::Result | OperandClass::ResultType => {}
            OperandClass::Id => operands.push(id.into()),
            OperandClass::String => operands.push("text".into()),
            OperandClass::Mask => operands.push(0.into()),
            OperandClass::Enumerant => {
                let first = Grammar::builtin().enumerants(info.kind()).next().unwrap();
                operands.push(first.value().into());
                sample(first.operands(), id, operands);
            }
            _ => operands.push(32.into()),
        }
    }
}

fn emitted(info: InstructionInfo, set: Option<&str>) -> Module<'static> {
    let version = info.gate().last_version().unwrap_or(Version::V1_6);
    let mut b = Builder::with_options(Options { version, ..Options::new(Target::Universal1_6) });
    let (void, value) = (b.void(), b.constant(2u32));
    let (uint, main) = (b.type_of(value), b.begin_function(void, &[]));
    let (mut operands, label) = (Vec::new(), b.current_label());
    let id = match info.op() {
        _ if set.is_some() => value.id(),
        Op::Branch | Op::BranchConditional | Op::Switch | Op::SelectionMerge | Op::LoopMerge => label.id(),
        Op::EntryPoint => main.id(),
        _ if info.declares_type() || info.op() == Op::TypeForwardPointer => uint.id(),
        _ => value.id(),
    };
    sample(info.operands(), id, &mut operands);
    match (set, info.op()) {
        (Some(set), _) => _ = b.ext(set, info.number(), uint, &operands),
        (_, op @ (Op::ExtInst | Op::ExtInstWithForwardRefsKHR)) => {
            let set = b.emit(Op::ExtInstImport, None, operands!["GLSL.std.450"]);
            b.op(op, uint, operands![set, 1, value]);
        }
        (_, Op::SpecConstantOp) => _ = b.spec_op(Op::Not, uint, operands![value]),
        (_, Op::MemoryModel) => b.statement(Op::MemoryModel, operands![AddressingModel::Logical, MemoryModel::GLSL450]),
        (_, Op::Function | Op::FunctionParameter | Op::FunctionEnd) => {
            let signature = b.declare_type(Op::TypeFunction, operands![void, uint]);
            let function = b.emit(Op::Function, Some(void), operands![FunctionControl::None, signature]);
            b.op(Op::FunctionParameter, uint, &[]);
            b.statement(Op::FunctionEnd, &[]);
            b.link(function, "f", LinkageType::Import);
        }
        (_, Op::Label) => _ = (b.ret(), b.emit(Op::Label, None, &[])),
        (_, op) => _ = b.emit(op, info.has_result_type().then_some(uint), &operands),
    }
    b.enter_function(main);
    b.end_function();
    Module::from_words(b.finish_unvalidated().unwrap_or_else(|error| panic!("{info:?}: {error}"))).unwrap()
}

#[test]
fn every_core_instruction() {
    for info in Grammar::builtin().instructions() {
        let module = emitted(info, None);
        let found = module
            .instructions()
            .find(|instruction| instruction.op() == info.op())
            .unwrap_or_else(|| panic!("{info:?}"));
        assert!(info.op() == Op::Switch || module.operands(found).all(|operand| operand.is_ok()), "{found:?}");
    }
}

#[test]
fn every_extended_instruction() {
    let grammar = Grammar::builtin();
    for set in grammar.sets() {
        let names = [grammar.set_name(set).to_owned(), format!("{}.100", grammar.set_name(set))];
        let name =
            names.iter().find(|name| grammar.import(name.as_bytes()) == spvx::grammar::Import::Known(set)).unwrap();
        for info in grammar.ext_instructions(set) {
            let module = emitted(info, Some(name));
            let found = module.instructions().find(|instruction| instruction.op() == Op::ExtInst).unwrap();
            assert!(
                found.word(4) == info.number() && module.operands(found).all(|operand| operand.is_ok()),
                "{info:?}"
            );
        }
    }
}
