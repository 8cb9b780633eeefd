//! The maths functions: from the library, or the device's own where precision is not asked for.

use super::Call;
use crate::diagnostic::Result;
use crate::library::working_size;
use crate::lower::Lowerer;
use crate::lower::number::Num;
use crate::lower::object::Val;
use crate::tree::FunctionId;
use crate::types::Number;
use spvx::spirv::GlslStd450 as Glsl;
use std::f64::consts::{LOG2_10, LOG10_2};

fn instruction(name: &str) -> Option<Glsl> {
    Some(match name {
        "sin" => Glsl::Sin,
        "cos" => Glsl::Cos,
        "tan" => Glsl::Tan,
        "exp" => Glsl::Exp,
        "exp2" | "exp10" => Glsl::Exp2,
        "log" => Glsl::Log,
        "log2" | "log10" => Glsl::Log2,
        "powr" => Glsl::Pow,
        "sqrt" => Glsl::Sqrt,
        "rsqrt" => Glsl::InverseSqrt,
        _ => return None,
    })
}

/// Whether relaxed maths takes the device's function in place of the library's.
pub fn has_native_form(name: &str) -> bool {
    instruction(name).is_some()
}

fn native<'e>(name: &str, arguments: &[Num<'e>]) -> Option<Num<'e>> {
    Some(match (name, arguments) {
        ("divide", &[x, y]) => x / y,
        ("recip", &[x]) => x.of(1.0) / x,
        ("exp10", &[x]) => (x * LOG2_10).glsl(Glsl::Exp2, &[]),
        ("log10", &[x]) => x.glsl(Glsl::Log2, &[]) * LOG10_2,
        (_, [first, rest @ ..]) => first.glsl(instruction(name)?, rest),
        _ => return None,
    })
}

impl<'e> Lowerer<'e> {
    pub(super) fn maths(&mut self, call: &Call<'e>) -> Result<Option<Val<'e>>> {
        let (Some(first), Some(ty)) = (call.numbers.first().filter(|it| it.ty.is_float()), call.result) else {
            return Ok(None);
        };
        let (name, size) = (crate::library::precise_name(call.name), working_size(first.ty.bytes));
        let function = |name: String| self.program.library.get(&(name, size)).copied();
        let Some(main) = function(name.into()) else {
            let is_relaxed = self.options.fast_math && has_native_form(name) || name != call.name;
            let name = name.strip_prefix("native_").or(is_relaxed.then_some(name));
            return Ok(name.and_then(|name| native(name, &call.numbers)).map(Val::Number));
        };
        if self.program[main].parameters.len() != call.numbers.len() {
            return Ok(None);
        }
        if let ([target], Some(second)) = (&call.references[..], function(format!("{name}_second")))
            && let Some(stored) = target.pointee.number()
        {
            let (place, value) = (self.referenced(target, None)?, self.by_lane(second, &call.numbers, stored)?);
            self.store_number(&place, value)?;
        }
        let value = match (name, first.ty.bytes, &call.numbers[..]) {
            // These depend on the format, so they cannot be computed as floats alone.
            ("nextafter", 2, &[x, y]) => next_half(x, y),
            ("fract", 2, _) => {
                let value = self.by_lane(main, &call.numbers, ty)?;
                value.equals(1.0).select(value.of(1.0 - 2f64.powi(-11)), value)
            }
            _ => self.by_lane(main, &call.numbers, ty)?,
        };
        Ok(Some(Val::Number(value)))
    }

    fn by_lane(&mut self, function: FunctionId, arguments: &[Num<'e>], ty: Number) -> Result<Num<'e>> {
        let (program, mut lanes) = (self.program, Vec::new());
        for index in 0..ty.lanes {
            let values = arguments.iter().zip(&program[function].parameters).filter_map(|(argument, &parameter)| {
                Some(Val::Number(argument.lane(index % argument.ty.lanes).to(program[parameter].ty.number()?)))
            });
            if let Val::Number(result) = self.call_with(function, values.collect())? {
                lanes.push(result.to(ty.lane()));
            }
        }
        Ok(self.e.vector(&lanes))
    }
}

fn next_half<'e>(x: Num<'e>, y: Num<'e>) -> Num<'e> {
    let bits = x.bits();
    let stepped = x.below(y).equals(x.above(0.0)).select(bits + 1, bits - 1);
    let next = x.equals(0.0).select(y.bits() & 0x8000 | 1, stepped).reinterpret(x.ty);
    (x.is_nan() | y.is_nan()).select(x + y, x.equals(y).select(y, next))
}
