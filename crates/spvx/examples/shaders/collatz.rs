//! A compute shader, or an OpenCL kernel, that replaces each number by the steps of its Collatz sequence.

use spvx::analysis::LayoutRule;
use spvx::binary::Module;
use spvx::build::{BuildError, Builder, Comparison, Function, Member, Options, Sign, Value};
use spvx::operands;
use spvx::spirv::{AddressingModel, BuiltIn, ExecutionMode, ExecutionModel, StorageClass};

/// `uint steps(uint n) { uint count = 0; for (; n > 1; count++) n = n & 1 ? 3 * n + 1 : n >> 1; return count; }`
fn steps(b: &mut Builder) -> Function {
    let uint = b.u32();
    let [zero, one, three] = [0u32, 1, 3].map(|value| b.constant(value));
    let function = b.begin_function(uint, &[uint]);
    b.name(function, "steps");
    let (start, next_n, next_count) = (b.parameter(0), b.forward(uint), b.forward(uint));
    let carried = b.begin_loop_with(&[(start, next_n), (zero, next_count)], &[]);
    let (n, count) = (carried[0], carried[1]);
    let goes_on = b.compare(Comparison::Greater, Sign::Unsigned, n, one);
    b.break_unless(goes_on);

    let low_bit = b.and(n, one);
    let is_odd = b.compare(Comparison::Equal, Sign::Unsigned, low_bit, one);
    b.begin_if(is_odd);
    let tripled = b.mul(n, three);
    let odd = (b.add(tripled, one), b.current_label());
    b.begin_else();
    let even = (b.shift_right(Sign::Unsigned, n, one), b.current_label());
    b.end_if();
    let following = b.phi(uint, &[odd, even]);
    b.resolve(next_n, following);

    b.begin_continuing();
    let counted = b.add(count, one);
    b.resolve(next_count, counted);
    b.end_loop();
    b.ret_value(count);
    b.end_function();
    function
}

/// The x of the global invocation id, whose components have `bits`.
fn invocation(b: &mut Builder, bits: u32) -> Value {
    let component = b.int(bits, Sign::Unsigned);
    let ty = b.vector(component, 3);
    let id = b.builtin(BuiltIn::GlobalInvocationId, ty);
    let id = b.load(id);
    b.extract(id, &[0])
}

/// The numbers are a kernel's argument, behind an address in the push constants, or at set 0, binding 0.
pub fn compute(options: Options<'static>) -> Result<Module<'static>, BuildError> {
    let mut b = Builder::with_options(options);
    let steps = steps(&mut b);
    let (void, uint, addressing) = (b.void(), b.u32(), b.options().addressing);
    let (main, slot);
    if b.options().is_kernel() {
        let pointer = b.pointer(StorageClass::CrossWorkgroup, uint);
        main = b.begin_function(void, &[pointer]);
        let (numbers, index) =
            (b.parameter(0), invocation(&mut b, if addressing == AddressingModel::Physical32 { 32 } else { 64 }));
        slot = b.offset(numbers, index);
        b.entry_point(ExecutionModel::Kernel, main, "main");
    } else {
        main = b.begin_function(void, &[]);
        let array = b.runtime_array(uint);
        let block = b.block("Numbers", [Member::new("values", array)], LayoutRule::Base);
        let numbers = if addressing == AddressingModel::PhysicalStorageBuffer64 {
            let address = b.pointer(StorageClass::PhysicalStorageBuffer, block);
            let constants = b.block("Arguments", [Member::new("numbers", address)], LayoutRule::Base);
            let constants = b.global(StorageClass::PushConstant, constants, None);
            let address = b.member(constants, 0);
            b.load(address)
        } else {
            b.descriptor(0, 0, StorageClass::StorageBuffer, block)
        };
        let (values, index) = (b.member(numbers, 0), invocation(&mut b, 32));
        slot = b.access_chain(values, &[index]);
        b.entry_point(ExecutionModel::GLCompute, main, "main");
        b.execution_mode(main, ExecutionMode::LocalSize, operands![64, 1, 1]);
    }
    let number = b.load(slot);
    let count = b.call(steps, &[number]);
    b.store(slot, count);
    b.end_function();
    b.finish()
}
