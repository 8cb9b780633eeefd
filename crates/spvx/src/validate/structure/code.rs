//! What the walk notes for the rules that span functions.

use crate::binary::Module;
use crate::spirv::Id;

#[derive(Default)]
pub struct Code {
    /// The offsets of every `OpFunction` and `OpFunctionCall`.
    pub calls: Vec<u32>,
    /// The first use of each global variable in each function, in order.
    pub uses: Vec<Use>,
    /// The offsets of the global variables.
    pub globals: Vec<u32>,
    /// The offsets of the local variables that hold more than a scalar, vector or matrix.
    pub aggregate_locals: Vec<u32>,
    pub local_count: usize,
    /// Whether an instruction makes a pointer by selection, or any other way that makes it variable.
    pub has_variable_pointers: bool,
    /// Whether instructions are unknown or out of place, so that functions and their uses cannot be trusted.
    pub is_incomplete: bool,
}

impl Code {
    pub fn new(module: &Module) -> Code {
        let room = (module.instruction_count() / 8).clamp(8, 64);
        Code {
            calls: Vec::with_capacity(room),
            uses: Vec::with_capacity(room),
            globals: Vec::with_capacity(room),
            ..Code::default()
        }
    }
}

#[derive(Clone, Copy)]
pub struct Use {
    pub variable: Id,
    pub offset: u32,
}

/// The offsets of a block's label, merge instruction and terminator; zero where it has none.
#[derive(Clone, Copy)]
pub struct BlockSpan {
    pub label: u32,
    pub merge: u32,
    pub terminator: u32,
}
