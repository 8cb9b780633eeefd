//! `atomic_*` and `atom_*`, on integers of 32 and 64 bits.

use super::Call;
use crate::diagnostic::Result;
use crate::lower::Lowerer;
use crate::lower::object::Val;
use crate::types::{Class, Type};
use spvx::spirv::Op;

impl<'e> Lowerer<'e> {
    pub(super) fn atomic(&mut self, call: &Call<'e>) -> Result<Option<Val<'e>>> {
        let operation = call.name.strip_prefix("atomic_").or(call.name.strip_prefix("atom_"));
        let (Some(operation), [target]) = (operation, &call.references[..]) else { return Ok(None) };
        let &Type::Number(ty) = target.pointee else { return Ok(None) };
        let (op, values) = match (operation, &call.numbers[..]) {
            ("inc", []) => (Op::AtomicIAdd, vec![self.e.integer(ty, 1)]),
            ("dec", []) => (Op::AtomicISub, vec![self.e.integer(ty, 1)]),
            ("cmpxchg", &[expected, value]) => (Op::AtomicCompareExchange, vec![value, expected]),
            ("xchg", &[value]) => (Op::AtomicExchange, vec![value]),
            (_, [_]) if ty.is_float() => return Ok(None),
            ("add", &[value]) => (Op::AtomicIAdd, vec![value]),
            ("sub", &[value]) => (Op::AtomicISub, vec![value]),
            ("and", &[value]) => (Op::AtomicAnd, vec![value]),
            ("or", &[value]) => (Op::AtomicOr, vec![value]),
            ("xor", &[value]) => (Op::AtomicXor, vec![value]),
            ("min", &[value]) => (if ty.is_signed() { Op::AtomicSMin } else { Op::AtomicUMin }, vec![value]),
            ("max", &[value]) => (if ty.is_signed() { Op::AtomicSMax } else { Op::AtomicUMax }, vec![value]),
            _ => return Ok(None),
        };
        let emit = |this: &Self, pointer, scope, there| {
            let values: Vec<_> = values.iter().map(|value| value.reinterpret(there)).collect();
            this.atomic_instruction(op, pointer, scope, &values).reinterpret(ty)
        };
        let place = self.referenced(target, None)?;
        if let Some(address) = self.address_of(&place) {
            let there = ty.with_class(Class::Unsigned);
            return Ok(Some(Val::Number(emit(
                self,
                self.physical_pointer(address, there),
                self.device_scope(),
                there,
            ))));
        }
        let old = self.in_root(&place, Some(ty), |this, access| {
            this.facts.note_atomic(access.id, ty.bytes);
            this.written.insert(access.id);
            let found = this.find(access, &|_| false)?.and_then(|path| Some((path.end.number()?, path)));
            if let Some((there, path)) = found.filter(|(there, _)| there.bytes == ty.bytes && !there.is_float()) {
                return Ok(Some(emit(this, this.chain(&access.root, &path), this.scope_of(&access.root), there)));
            }
            this.flatten(access)?;
            if this.facts.unit(access.id) != Some(ty.bytes) {
                refuse!(
                    this.at,
                    "`{}` has atomics of 32 and of 64 bits, so it must be declared with both types",
                    access.root.name
                );
            }
            Ok(Some(this.e.undefined(ty)))
        })?;
        Ok(old.map(Val::Number))
    }
}
