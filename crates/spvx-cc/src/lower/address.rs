//! Reads and writes through buffer device addresses, where a global pointer is a plain `ulong`.

use super::Lowerer;
use super::memory::{Place, join, split};
use super::number::{Num, parts_of};
use crate::types::{Class, Number};
use spvx::build::{Operand, Value};
use spvx::operands;
use spvx::spirv::{MemoryAccess, Op, StorageClass};

impl<'e> Lowerer<'e> {
    /// The device address of a place, if it has one.
    pub(super) fn address_of(&self, place: &Place<'e>) -> Option<Num<'e>> {
        let (address, offset) = (place.address?, &place.pointer.offset);
        Some(if offset.is_zero() { address } else { address + offset.in_units(self.e, 1).to(Number::ULONG) })
    }

    pub(super) fn physical_pointer(&self, address: Num<'e>, ty: Number) -> Value {
        let (pointee, address, b) = (self.e.ty(ty), address.value(), &mut *self.e.b());
        let pointer = b.pointer(StorageClass::PhysicalStorageBuffer, pointee);
        b.op(Op::ConvertUToPtr, pointer, operands![address])
    }

    /// The pieces in which a number at a device address is accessed, each with its pointer and its flags.
    fn physical_pieces(
        &self,
        address: Num<'e>,
        place: &Place<'e>,
        ty: Number,
        publish: MemoryAccess,
    ) -> (Number, Vec<(Value, Vec<Operand<'static>>)>) {
        let is_misaligned = ty.class == Class::Bool || place.alignment < ty.bytes;
        let piece = if is_misaligned { Number::unsigned(place.alignment.min(ty.bytes)) } else { parts_of(ty).0 };
        // Without the Vulkan memory model, only this makes what is behind an address coherent.
        let is_volatile = place.is_volatile || !self.options.vulkan_memory_model && self.program.has_global_fence;
        let flags =
            self.access_flags(is_volatile, Some(place.alignment.min(piece.size())), publish, self.device_scope());
        let starts = (0..ty.bytes * ty.lanes).step_by(piece.size() as usize);
        let pointer =
            |start| self.physical_pointer(if start == 0 { address } else { address + i128::from(start) }, piece);
        (piece, starts.map(|start| (pointer(start), flags.clone())).collect())
    }

    pub(super) fn load_at_address(&self, address: Num<'e>, place: &Place<'e>, ty: Number) -> Num<'e> {
        let (piece, accesses) = self.physical_pieces(address, place, ty, MemoryAccess::MakePointerVisible);
        let load =
            |(pointer, flags): &(Value, Vec<_>)| self.e.build(piece, |_, _| self.e.b().load_with(*pointer, flags));
        join(&accesses.iter().map(load).collect::<Vec<_>>(), ty)
    }

    pub(super) fn store_at_address(&self, address: Num<'e>, place: &Place<'e>, value: Num<'e>) {
        let (piece, accesses) = self.physical_pieces(address, place, value.ty, MemoryAccess::MakePointerAvailable);
        for ((pointer, flags), part) in accesses.into_iter().zip(split(value, piece)) {
            let part = part.value();
            self.e.b().store_with(pointer, part, &flags);
        }
    }
}
