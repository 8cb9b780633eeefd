//! What a variable pointer may point to (specification, 2.16.1). Facts flow from where a pointer is
//! made to wherever it may arrive: through chains, selections, calls, and variables that hold it.

use crate::spirv::StorageClass as S;
use crate::validate::rules::pointers::{base_of, makes_variable_pointer};
use crate::validate::rules::prelude::*;
use crate::validate::rules::{chain_operands, data_type, part_type};
use hashbrown::HashMap;

/// A pointer value; or with `true`, the pointers that a variable holds or a function returns.
type Node = (Id, bool);

#[derive(Clone, Copy, Default, PartialEq)]
struct Facts {
    is_variable: bool,
    /// It may point to a column or a component of a matrix.
    is_in_matrix: bool,
    /// It may point to the whole of an array of blocks.
    is_block_array: bool,
    /// A variable that it may point into, and whether there are several.
    root: Option<Id>,
    has_several_roots: bool,
}

impl Facts {
    fn join(self, other: Facts) -> Facts {
        Facts {
            is_variable: self.is_variable | other.is_variable,
            is_in_matrix: self.is_in_matrix | other.is_in_matrix,
            is_block_array: self.is_block_array | other.is_block_array,
            root: self.root.or(other.root),
            has_several_roots: self.has_several_roots
                | other.has_several_roots
                | self.root.zip(other.root).is_some_and(|(a, b)| a != b),
        }
    }
}

#[derive(Default)]
struct Flows {
    facts: HashMap<Node, Facts>,
    /// Each with whether the pointer arrives unchanged.
    edges: HashMap<Node, Vec<(Node, bool)>>,
}

fn is_logical(ty: &Type) -> bool {
    ty.storage().is_some_and(|storage| storage != S::PhysicalStorageBuffer)
}

fn is_block_array(cx: &Context, ty: &Type) -> bool {
    ty.is_array() && cx.is_block(ty.element)
}

pub fn check(cx: &Context) -> Check {
    let mut flows = Flows::default();
    let mut function = Id::NONE;
    for s in cx.module.instructions().map(|instruction| cx.at(instruction)) {
        if s.op() == Op::Function {
            function = s.id(2);
        }
        flows.add(&s, function);
    }
    flows.spread();
    cx.module.instructions().try_for_each(|instruction| flows.judge(&cx.at(instruction)))
}

impl Flows {
    fn connect(&mut self, from: Node, to: Node, is_unchanged: bool) {
        self.edges.entry(from).or_default().push((to, is_unchanged));
    }

    fn add(&mut self, s: &Site, function: Id) {
        let (cx, value) = (s.cx, |word| (s.id(word), false));
        let held_at = |word| (base_of(cx, s.id(word)).result_id().unwrap_or_default(), true);
        match s.op() {
            Op::Store if is_logical(s.ty(2)) => self.connect(value(2), held_at(1), true),
            Op::ReturnValue if is_logical(s.ty(1)) => self.connect(value(1), (function, true), true),
            Op::Variable if s.has(4) && is_logical(s.ty(4)) => self.connect(value(4), (s.id(2), true), true),
            Op::FunctionCall => {
                let later = cx
                    .module
                    .instructions_in(s.def(3).end().max(5)..usize::MAX)
                    .filter(|other| !matches!(other.op(), Op::Line | Op::NoLine));
                for (word, parameter) in
                    (4..s.word_count()).zip(later.take_while(|other| other.op() == Op::FunctionParameter))
                {
                    self.connect(value(word), (parameter.id(2), false), true);
                }
            }
            _ => {}
        }
        if s.result_type().is_none() || !is_logical(s.result()) {
            return;
        }
        let mut facts = Facts { is_variable: makes_variable_pointer(s.op()), ..Facts::default() };
        match (s.op(), chain_operands(s.op())) {
            (_, Some((base, first_index))) => {
                self.connect(value(base), value(2), !s.has(base + 1));
                let mut ty = if base == 4 { s.declared(3) } else { cx.ty(s.ty(3).pointee()) };
                for word in first_index..s.word_count() {
                    facts.is_in_matrix |= ty.op == Op::TypeMatrix;
                    ty = cx.ty(part_type(cx, ty, s.integer(word).unwrap_or(0) as usize).unwrap_or_default());
                }
            }
            (Op::Variable | Op::UntypedVariableKHR, _) => {
                facts.root = Some(s.id(2)).filter(|_| matches!(S(s.word(3)), S::StorageBuffer | S::Workgroup));
                facts.is_block_array = is_block_array(cx, data_type(cx, s.instruction));
            }
            (Op::Load, _) => self.connect(held_at(3), value(2), true),
            (Op::FunctionCall, _) => self.connect((s.id(3), true), value(2), true),
            (Op::CopyObject | Op::Select | Op::Phi, _) => {
                (3..s.word_count())
                    .filter(|&word| is_logical(s.ty(word)))
                    .for_each(|word| self.connect(value(word), value(2), true));
            }
            _ => {}
        }
        self.facts.insert(value(2), facts);
    }

    /// Each node's facts can grow only a few times, so this is linear.
    fn spread(&mut self) {
        let mut pending: Vec<Node> = self.facts.keys().copied().collect();
        while let Some(from) = pending.pop() {
            let source = self.facts[&from];
            for &(to, is_unchanged) in self.edges.get(&from).into_iter().flatten() {
                let facts = self.facts.entry(to).or_default();
                let joined = facts.join(Facts { is_block_array: source.is_block_array && is_unchanged, ..source });
                if std::mem::replace(facts, joined) != joined {
                    pending.push(to);
                }
            }
        }
    }

    fn judge(&self, s: &Site) -> Check {
        let (cx, cause) = (s.cx, Rule::VariablePointer);
        let facts = |word| self.facts.get(&(s.id(word), false)).copied().unwrap_or_default();
        let accessed = match s.op() {
            Op::ArrayLength | Op::UntypedArrayLengthKHR => {
                let word = if s.op() == Op::ArrayLength { 3 } else { 4 };
                require!(!facts(word).is_variable, s.at(word), cause, "{} cannot take a variable pointer", s.op());
                return Ok(());
            }
            Op::Load => Some((3, 1)),
            Op::Store => Some((1, 2)),
            _ => None,
        };
        if let Some((pointer, value)) =
            accessed.filter(|&(pointer, _)| s.ty(pointer).op == Op::TypeUntypedPointerKHR && facts(pointer).is_variable)
        {
            require!(
                !s.ty(value).holds(Contents::MATRIX),
                s.at(pointer),
                cause,
                "a matrix cannot be accessed through a variable pointer"
            );
        }
        if s.result_type().is_none() || !facts(2).is_variable {
            return Ok(());
        }
        let (facts, pointee) = (facts(2), cx.ty(s.result().pointee()));
        let may_mix = cx.has(Capability::VariablePointers) || !matches!(s.op(), Op::Select | Op::Phi);
        require!(may_mix || !facts.has_several_roots, s, cause, "this chooses between pointers into different buffers"; help("declare `OpCapability VariablePointers`"));
        let is_block_array = if pointee.exists() { is_block_array(cx, pointee) } else { facts.is_block_array };
        require!(!is_block_array, s, cause, "a variable pointer cannot point to an array of blocks");
        require!(
            !pointee.holds(Contents::MATRIX),
            s,
            cause,
            "a variable pointer cannot point to something that is or holds a matrix"
        );
        require!(
            !facts.is_in_matrix,
            s,
            cause,
            "a variable pointer cannot point to a column or a component of a matrix"
        );
        Ok(())
    }
}
