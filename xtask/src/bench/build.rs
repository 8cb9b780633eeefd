//! Times the builder beside rspirv's, on the same modules, from nothing to words.

use anyhow::{Result, ensure};
use rspirv::binary::Assemble;
use rspirv::spirv as rs;
use spvx::binary::Module;
use spvx::build::{Builder, Comparison, Sign};
use spvx::operands;
use spvx::spirv::{ExecutionMode, ExecutionModel, Op, StorageClass};
use spvx::target::Target;
use std::hint::black_box;

#[derive(clap::Args)]
pub struct Args {
    /// The best of this many rounds counts
    #[arg(long, default_value_t = 10)]
    rounds: u32,
}

/// Each statement is `{ v = tile[i]; if (v.x < c) tile[i] = v * v + v; }`, with a constant of its own choice.
#[derive(Clone, Copy)]
pub struct Workload {
    pub functions: u32,
    pub statements: u32,
    pub constants: u32,
    /// Whether rspirv's user looks each constant up first, as spvx always does.
    pub shares: bool,
}

pub fn run(args: Args) -> Result<()> {
    let workloads = [
        ("A small shader", Workload { functions: 2, statements: 10, constants: 8, shares: false }),
        ("A large shader", Workload { functions: 20, statements: 40, constants: 64, shares: false }),
        ("1,000 functions", Workload { functions: 1000, statements: 10, constants: 64, shares: false }),
        ("100,000 constants", Workload { functions: 1, statements: 1, constants: 100_000, shares: true }),
        (
            "100,000 constants, rspirv not sharing",
            Workload { functions: 1, statements: 1, constants: 100_000, shares: false },
        ),
    ];
    println!(
        "| Module | Instructions | rspirv, µs | spvx, µs | Ratio | Validated, µs | Ratio |\n|---|--:|--:|--:|--:|--:|--:|"
    );
    for (name, workload) in workloads {
        let (module, peer_words) = (ours(workload).finish()?, theirs(workload)?);
        ensure!(opcodes(&module) == opcodes(&Module::from_words(peer_words)?), "the builders make different modules");
        let [peer, plain, validated] = super::best_times(
            args.rounds,
            [
                &mut || theirs(workload).map(|words| _ = black_box(words)),
                &mut || Ok(_ = black_box(ours(workload).finish_unvalidated()?)),
                &mut || Ok(_ = black_box(ours(workload).finish()?)),
            ],
        )?
        .map(|time| time.as_secs_f64() * 1e6);
        let count = module.instruction_count();
        println!(
            "| {name} | {count} | {peer:.1} | {plain:.1} | {:.1}x | {validated:.1} | {:.1}x |",
            peer / plain,
            peer / validated
        );
    }
    Ok(())
}

fn opcodes(module: &Module) -> Vec<Op> {
    let mut opcodes: Vec<_> = module.instructions().map(|instruction| instruction.op()).collect();
    opcodes.sort();
    opcodes
}

pub fn ours(Workload { functions, statements, constants, .. }: Workload) -> Builder<'static> {
    let mut b = Builder::new(Target::Vulkan1_3);
    let (void, uint, float) = (b.void(), b.u32(), b.f32());
    let vec4 = b.vector(float, 4);
    let array = b.array(vec4, 64);
    let (tile, index) = (b.global(StorageClass::Workgroup, array, None), b.constant(1u32));
    let limits: Vec<_> = (0..constants).map(|value| b.constant(value as f32)).collect();
    let mut callees = Vec::new();
    for _ in 0..functions {
        callees.push(b.begin_function(void, &[uint]));
        let index = b.parameter(0);
        for statement in 0..statements {
            let pointer = b.access_chain(tile, &[index]);
            let value = b.load(pointer);
            let x = b.extract(value, &[0]);
            let is_low = b.compare(Comparison::Less, Sign::Signed, x, limits[(statement % constants) as usize]);
            b.begin_if(is_low);
            let square = b.mul(value, value);
            let sum = b.add(square, value);
            b.store(pointer, sum);
            b.end_if();
        }
        b.end_function();
    }
    let main = b.begin_function(void, &[]);
    callees.into_iter().for_each(|callee| _ = b.call(callee, &[index]));
    b.end_function();
    b.entry_point(ExecutionModel::GLCompute, main, "main");
    b.execution_mode(main, ExecutionMode::LocalSize, operands![64, 1, 1]);
    b
}

/// rspirv is told every type.
fn theirs(Workload { functions, statements, constants, shares }: Workload) -> Result<Vec<u32>> {
    let mut b = rspirv::dr::Builder::new();
    b.capability(rs::Capability::Shader);
    b.memory_model(rs::AddressingModel::Logical, rs::MemoryModel::GLSL450);
    let (void, boolean, uint, float) = (b.type_void(), b.type_bool(), b.type_int(32, 0), b.type_float(32, None));
    let (vec4, length, index) = (b.type_vector(float, 4), b.constant_bit32(uint, 64), b.constant_bit32(uint, 1));
    let array = b.type_array(vec4, length);
    let [to_array, to_vec4] = [array, vec4].map(|ty| b.type_pointer(None, rs::StorageClass::Workgroup, ty));
    let tile = b.variable(to_array, None, rs::StorageClass::Workgroup, None);
    let (callee_type, main_type) = (b.type_function(void, [uint]), b.type_function(void, []));
    let mut made = std::collections::HashMap::new();
    let mut constant = |bits| match shares {
        true => *made.entry((float, bits)).or_insert_with(|| b.constant_bit32(float, bits)),
        false => b.constant_bit32(float, bits),
    };
    let limits: Vec<_> = (0..constants).map(|value| constant((value as f32).to_bits())).collect();
    let mut callees = Vec::new();
    for _ in 0..functions {
        callees.push(b.begin_function(void, None, rs::FunctionControl::NONE, callee_type)?);
        let index = b.function_parameter(uint)?;
        b.begin_block(None)?;
        for statement in 0..statements {
            let pointer = b.access_chain(to_vec4, None, tile, [index])?;
            let value = b.load(vec4, None, pointer, None, [])?;
            let x = b.composite_extract(float, None, value, [0])?;
            let is_low = b.f_ord_less_than(boolean, None, x, limits[(statement % constants) as usize])?;
            let (then, merge) = (b.id(), b.id());
            b.selection_merge(merge, rs::SelectionControl::NONE)?;
            b.branch_conditional(is_low, then, merge, [])?;
            b.begin_block(Some(then))?;
            let square = b.f_mul(vec4, None, value, value)?;
            let sum = b.f_add(vec4, None, square, value)?;
            b.store(pointer, sum, None, [])?;
            b.branch(merge)?;
            b.begin_block(Some(merge))?;
        }
        b.ret()?;
        b.end_function()?;
    }
    let main = b.begin_function(void, None, rs::FunctionControl::NONE, main_type)?;
    b.begin_block(None)?;
    for callee in callees {
        b.function_call(void, None, callee, [index])?;
    }
    b.ret()?;
    b.end_function()?;
    b.entry_point(rs::ExecutionModel::GLCompute, main, "main", [tile]);
    b.execution_mode(main, rs::ExecutionMode::LocalSize, [64, 1, 1]);
    Ok(b.module().assemble())
}
