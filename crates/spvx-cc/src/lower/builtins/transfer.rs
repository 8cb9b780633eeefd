//! `vload`, `vstore` and the copies between global and local memory.

use super::conversion::{Rounding, half_bits, half_from_bits};
use super::{Call, Reference};
use crate::diagnostic::Result;
use crate::lower::Lowerer;
use crate::lower::number::Num;
use crate::lower::object::Val;
use crate::tree::{GLOBAL_FENCE, LOCAL_FENCE};
use crate::types::Number;
use spvx::spirv::BuiltIn;

impl<'e> Lowerer<'e> {
    pub(super) fn transfer(&mut self, call: &Call<'e>) -> Result<Option<Val<'e>>> {
        let (e, name) = (self.e, call.name);
        let is_half = name.contains("_half");
        // Only the aligned forms give three lanes the room of four.
        let is_aligned = name.starts_with("vloada") || name.starts_with("vstorea");
        let step = |ty: Number| if is_aligned { ty.lanes.next_power_of_two() } else { ty.lanes };
        Ok(Some(match (name, &call.numbers[..], &call.references[..], call.result) {
            (_, &[index], [source], Some(ty)) if name.starts_with("vload") => {
                let place = self.referenced(source, Some((index, step(ty))))?;
                let loaded =
                    self.load_number(&place, if is_half { Number::unsigned(2).with_lanes(ty.lanes) } else { ty })?;
                Val::Number(if is_half { half_from_bits(loaded) } else { loaded })
            }
            (_, &[value, index], [target], None) if name.starts_with("vstore") => {
                let place = self.referenced(target, Some((index, step(value.ty))))?;
                let rounding = Rounding::of(name).unwrap_or(Rounding::NearestEven);
                self.store_number(&place, if is_half { half_bits(value, rounding) } else { value })?;
                Val::Void
            }
            ("async_work_group_copy", &[count, event], [target, source], _) => {
                self.copy_together(target, source, count, [e.uint(1); 2]).map(|()| Val::Number(event))?
            }
            ("async_work_group_strided_copy", &[count, stride, event], [target, source], _) => {
                let strides = [e.uint(1), stride.to(Number::UINT)];
                let strides = if target.is_local { strides } else { [strides[1], strides[0]] };
                self.copy_together(target, source, count, strides).map(|()| Val::Number(event))?
            }
            ("wait_group_events", ..) => self.fence(true, LOCAL_FENCE | GLOBAL_FENCE).map(|()| Val::Void)?,
            ("prefetch", ..) => Val::Void,
            _ => return Ok(None),
        }))
    }

    /// Each work-item of the group copies its share of the elements.
    fn copy_together(
        &mut self,
        target: &Reference<'e>,
        source: &Reference<'e>,
        count: Num<'e>,
        strides: [Num<'e>; 2],
    ) -> Result {
        let (first, step) =
            (self.system_value(BuiltIn::LocalInvocationIndex)?, self.local_size()?.reduce(|a, b| a * b));
        self.count(first, count.to(Number::UINT), step, |this, index| {
            let from = this.referenced(source, Some((index * strides[1], 1)))?;
            let (to, value) =
                (this.referenced(target, Some((index * strides[0], 1)))?, this.load(&from, source.pointee)?);
            this.store(&to, target.pointee, &value)
        })
    }
}
