//! Reading, viewing, editing and writing modules.

use spvx::binary::{ByteOrder, Foreign, InstructionBuf, Module, ReadError, Section, Value};
use spvx::edit::Editor;
use spvx::spirv::{Capability, Decoration, ExecutionMode, Op};

fn shader() -> Module<'static> {
    spvx::text::assemble(include_str!("../../../../examples/tint.spvasm"), &Default::default()).unwrap()
}

#[test]
fn random_instructions_come_back_byte_for_byte_from_any_alignment_and_order() {
    let mut random = fastrand::Rng::with_seed(2);
    for round in 0..2000 {
        let mut words = vec![0x0723_0203, random.u32(..), random.u32(..), random.u32(..), random.u32(..)];
        for _ in 0..random.u32(..20) {
            let count = random.u32(1..9);
            words.push(count << 16 | random.u32(..) >> random.u32(16..28));
            words.extend((1..count).map(|_| random.u32(..) >> random.u32(..32)));
        }
        let order = if random.bool() { ByteOrder::Big } else { ByteOrder::Little };
        let padded = [&[0; 3][..round % 4], &order.encode(&words)].concat();
        let bytes = &padded[round % 4..];
        let module = Module::from_bytes(bytes).unwrap();
        assert_eq!(module.words(), words);
        assert_eq!(Editor::new(&module).finish().unwrap().to_bytes(), bytes);
        module
            .instructions()
            .for_each(|instruction| assert!(module.operands(instruction).count() <= instruction.word_count()));
    }
}

#[test]
fn aligned_words_are_borrowed() {
    let words = shader().into_words();
    assert_eq!(Module::from_bytes(bytemuck::cast_slice(&words)).unwrap().words().as_ptr(), words.as_ptr());
}

#[test]
fn a_module_is_seen_by_section() {
    let module = shader();
    assert!(module.capabilities().eq([Capability::Shader]));
    let entry = module.entry_points().next().unwrap();
    assert!(entry.name == "main" && entry.interface().len() == 2);
    assert!(module.execution_modes().map(|mode| mode.mode).eq([ExecutionMode::OriginUpperLeft]));
    assert_eq!(
        module.decorations().filter(|it| it.decoration == Decoration::Offset).map(|it| it.value()).collect::<Vec<_>>(),
        [0, 16]
    );
    let counts =
        [module.debug_names().count(), module.types().count(), module.constants().count(), module.variables().count()];
    assert_eq!(counts, [7, 10, 1, 3]);
    let function = module.functions().next().unwrap();
    assert_eq!((function.id(), function.blocks().count()), (entry.function, 1));
}

#[test]
fn operands_are_typed() {
    let module = shader();
    let offset = module.instructions().filter(|instruction| instruction.op() == Op::MemberDecorate).last().unwrap();
    let values: Vec<Value> = module.operands(offset).map(|operand| operand.unwrap().value).collect();
    assert!(
        matches!(values[..], [Value::Id(_), Value::Integer(1), Value::Enumerant(info), Value::Integer(16)] if info.name() == "Offset")
    );
}

#[test]
fn edits_land_in_their_places() {
    let module = shader();
    let find = |op| module.instructions().find(|instruction| instruction.op() == op).unwrap();
    let mut editor = Editor::new(&module);
    let id = editor.fresh_id().unwrap();
    editor.append(Section::Declarations, &InstructionBuf::new(Op::TypeBool).id(id));
    editor.insert_before(find(Op::Return), &InstructionBuf::new(Op::Nop));
    editor.replace(find(Op::Return), &InstructionBuf::new(Op::Kill));
    editor.remove(find(Op::Store));
    let edited = editor.finish().unwrap();
    assert_eq!((edited.header().bound, edited.globals().last().unwrap().op()), (id.0 + 1, Op::TypeBool));
    assert!(edited.code().map(|instruction| instruction.op()).collect::<Vec<_>>().ends_with(&[
        Op::FMul,
        Op::Nop,
        Op::Kill,
        Op::FunctionEnd
    ]));
    assert_eq!(spvx::validate::validate(&edited, &Default::default()), Ok(()));
}

#[test]
fn what_is_no_module_is_named_with_its_place() {
    let bytes = shader().to_bytes();
    let error = |bytes: &[u8]| Module::from_bytes(bytes).unwrap_err();
    assert_eq!(error(b""), ReadError::Empty);
    assert_eq!(error(&bytes[..3]), ReadError::CutHeader { bytes: 3 });
    assert_eq!(error(&bytes[..29]), ReadError::CutWord { bytes: 29 });
    assert_eq!(
        error(&bytes[..32]),
        ReadError::CutInstruction { instruction: 2, offset: 28, op: Op::MemoryModel, claimed: 3, left: 1 }
    );
    assert_eq!(
        error(&[&bytes[..28], &[0; 4]].concat()),
        ReadError::ZeroWordCount { instruction: 2, offset: 28, op: Op::Nop }
    );
    for (start, foreign) in
        [(&b"#version 450\n"[..], Foreign::Glsl), (b"DXBC\0", Foreign::Dxil), (b"PK\x03\x04", Foreign::Zip)]
    {
        assert!(matches!(error(start), ReadError::NotSpirv { looks_like, .. } if looks_like == Some(foreign)));
    }
}
