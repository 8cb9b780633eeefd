//! The identity of types and constants, and layout.

use crate::tools::{assert_reference_accepts, listing};
use crate::{built, with_main};
use spvx::analysis::LayoutRule::{self, Base, Extended, Scalar};
use spvx::build::{Builder, Member, Options, Sign, Type};
use spvx::operands;
use spvx::spirv::{AddressingModel, Decoration, Op, StorageClass};
use spvx::target::Target;

#[test]
fn equal_types_and_constants_are_one() {
    let mut b = Builder::new(Target::Universal1_6);
    let (uint, float) = (b.u32(), b.f32());
    assert_eq!(b.declare_type(Op::TypeInt, operands![32, 0]), uint);
    assert_eq!(b.array(float, 4), b.array(float, 4));
    assert_eq!(b.constant(7u32), b.constant_of(uint, 7));
    assert_eq!(b.constant(7u32), b.op(Op::Constant, uint, operands![7]));
    assert_ne!(b.constant(7u32), b.constant(7i32));
    assert_ne!(b.constant(0f32), b.constant(-0f32));
    let seven = b.constant(7u32);
    assert_ne!(b.spec_constant(0, seven), b.spec_constant(1, seven));
    let many: Vec<_> = (0..5000u64).map(|value| b.constant(value << 20)).collect();
    assert!((0..5000u64).all(|value| b.constant(value << 20) == many[value as usize]));
    b.finish().unwrap();
}

#[test]
fn decorations_are_part_of_a_type_in_any_order() {
    let mut b = Builder::new(Target::Universal1_6);
    let float = b.f32();
    let array = b.array(float, 4);
    let [four, sixteen] = [4, 16].map(|stride| b.decorated(array, (Decoration::ArrayStride, stride)));
    assert!(four != array && four != sixteen);
    assert_eq!((b.laid_out(array, Base), b.laid_out(array, Extended)), (four, sixteen));
    let member = |first, second| [Member::new("x", float).with(first).with(second)];
    let one = b.structure("S", member(Decoration::Flat, Decoration::Invariant));
    assert_eq!(one, b.structure("S", member(Decoration::Invariant, Decoration::Flat)));
    assert_ne!(one, b.structure("S", member(Decoration::Flat, Decoration::Flat)));
    assert_ne!(one, b.structure("T", member(Decoration::Flat, Decoration::Invariant)));
}

#[test]
fn literals_take_the_form_of_their_type() {
    let text = listing(&built(Target::Vulkan1_2, |b| {
        let (half, byte, short) = (b.float(16), b.int(8, Sign::Unsigned), b.int(16, Sign::Signed));
        _ = (b.constant_of(half, 0.1), b.constant_of(byte, -1), b.constant_of(short, 0xFFFE), b.constant(-3i64));
    }));
    for literal in ["%half 0x1.998p-4", "%uchar 255", "%short -2", "%long -3"] {
        assert!(text.contains(literal), "{literal} in {text}");
    }
}

#[test]
fn each_rule_gives_its_offsets() {
    let offsets = |rule| {
        let mut b = Builder::new(Target::Vulkan1_3);
        let float = b.f32();
        let [vec2, vec3] = [2, 3].map(|lanes| b.vector(float, lanes));
        let (floats, mat3x2, inner) = (b.array(float, 2), b.matrix(vec2, 3), b.structure("", [float]));
        let members = [float, vec3, float, floats, mat3x2, inner].map(Member::from);
        let last = [
            Member::from(mat3x2).with(Decoration::RowMajor),
            float.into(),
            Member::from(float).with((Decoration::Offset, 256)),
        ];
        let block = b.block("", members.into_iter().chain(last), rule);
        (
            (0..9).map(|member| b.member_offset(block, member).unwrap()).collect::<Vec<_>>(),
            b.footprint(block, rule).size,
        )
    };
    assert_eq!(offsets(Extended), (vec![0, 16, 28, 32, 64, 112, 128, 160, 256], 272));
    assert_eq!(offsets(Base), (vec![0, 16, 28, 32, 40, 64, 80, 112, 256], 272));
    assert_eq!(offsets(Scalar), (vec![0, 4, 16, 20, 28, 52, 56, 80, 256], 260));
}

#[test]
fn the_steps_to_a_block_leave_no_types_behind() {
    let module = built(Target::Vulkan1_3, |b| {
        let float = b.f32();
        let (kept, array) = (b.structure("Kept", [float]), b.array(float, 2));
        let block = b.block("Block", [kept, array], Base);
        _ = (b.descriptor(0, 0, StorageClass::StorageBuffer, block), b.local(kept));
    });
    let count = |op| module.types().filter(|ty| ty.op() == op).count();
    assert_eq!((count(Op::TypeStruct), count(Op::TypeArray), module.debug_names().count()), (3, 1, 3));
}

#[test]
fn a_literal_does_not_keep_the_step_whose_id_it_equals() {
    for earlier_ids in 0..70u32 {
        let module = built(Target::Vulkan1_3, |b| {
            (0..earlier_ids).for_each(|value| _ = b.constant(value));
            let long = b.int(64, Sign::Unsigned);
            let array = b.runtime_array(long);
            let block = b.block("Block", [array], Base);
            b.descriptor(0, 0, StorageClass::StorageBuffer, block);
        });
        assert_eq!(module.types().filter(|ty| ty.op() == Op::TypeStruct).count(), 1, "{earlier_ids}");
    }
}

fn random_type(b: &mut Builder, rng: &mut fastrand::Rng, depth: u32) -> Type {
    let scalar = b.float([16, 32, 64][rng.usize(..3)]);
    match rng.u32(..if depth == 0 { 2 } else { 4 }) {
        0 => b.vector(scalar, rng.u32(1..=4)),
        1 => {
            let column = b.vector(scalar, rng.u32(2..=4));
            b.matrix(column, rng.u32(2..=4))
        }
        2 => {
            let element = random_type(b, rng, depth - 1);
            b.array(element, rng.u32(1..4))
        }
        _ => {
            let members: Vec<_> = (0..rng.u32(1..5)).map(|_| random_type(b, rng, depth - 1)).collect();
            b.structure("", members)
        }
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_reference_accepts_random_layouts() {
    let rules: [(LayoutRule, _, _); 3] = [
        (Extended, StorageClass::Uniform, "vulkan1.0"),
        (Base, StorageClass::StorageBuffer, "vulkan1.0"),
        (Scalar, StorageClass::StorageBuffer, "vulkan1.0 --scalar-block-layout"),
    ];
    for (rule, storage, flags) in rules {
        let mut rng = fastrand::Rng::with_seed(5);
        let builder = with_main(Target::Vulkan1_0, |b| {
            for binding in 0..300 {
                let members = [3, 2, 0].map(|depth| random_type(b, &mut rng, depth));
                let block = b.block("", members, rule);
                b.descriptor(0, binding, storage, block);
            }
        });
        assert_reference_accepts(&builder.finish().unwrap(), flags);
    }
}

#[test]
fn a_structure_can_point_to_itself() {
    let mut b =
        Builder::with_options(Options { addressing: AddressingModel::Physical32, ..Options::new(Target::OpenCl1_2) });
    let (pointer, uint) = (b.forward_pointer(StorageClass::CrossWorkgroup), b.u32());
    let node = b.structure("Node", [uint, pointer]);
    b.complete_pointer(pointer, node);
    assert_eq!(b.pointer(StorageClass::CrossWorkgroup, node), pointer);
    b.begin_function(pointer, &[pointer]);
    let this = b.parameter(0);
    let next = b.member(this, 1);
    let next = b.load(next);
    b.ret_value(next);
    b.end_function();
    assert!(listing(&b.finish().unwrap()).contains("OpTypeForwardPointer %_ptr_CrossWorkgroup_Node CrossWorkgroup"));
}
