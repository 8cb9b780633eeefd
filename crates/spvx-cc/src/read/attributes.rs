//! Reads the `annotate` attributes that `spvx.h` makes, and aclspv's spellings of them.

use super::Reader;
use super::printed::{group, tokens};
use crate::clang::{Cursor, node};
use crate::diagnostic::Result;
use crate::tree::{Argument, Attributes, Location, Numbered};
use crate::types::{Number, Type};

fn integer(text: &str) -> Option<u32> {
    let digits = text.trim_end_matches(['u', 'U', 'l', 'L']);
    match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
        Some(hex) => u32::from_str_radix(hex, 16).ok(),
        None => u32::from_str_radix(digits, if digits.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

impl<'u> Reader<'_, 'u> {
    pub(super) fn attributes(&mut self, declaration: Cursor<'u>) -> Result<Attributes> {
        let mut all = Attributes::default();
        for annotation in declaration.children().into_iter().filter(|child| child.kind() == node::ANNOTATION) {
            let (text, at) = (annotation.name(), self.locate(declaration));
            // Other tools' annotations are theirs.
            let Some(call) = text.strip_prefix("spvx.").or(text.strip_prefix("aclspv_")) else { continue };
            let tokens = tokens(call);
            let Some((&name, rest)) = tokens.split_first() else { continue };
            let parts = group(rest, ",").0.into_iter().filter(|part| !part.is_empty());
            let arguments = parts.map(|part| self.argument(part, at)).collect::<Result<Vec<_>>>()?;
            if !all.add(name, &arguments) {
                refuse!(at, "the attribute `{text}` is unknown, or has the wrong arguments");
            }
        }
        Ok(all)
    }

    fn argument(&mut self, tokens: &[&str], at: Location) -> Result<Argument> {
        let text = tokens.concat();
        let argument = match tokens {
            ["(", inner @ .., ")"] => return self.argument(inner, at),
            ["id", "(", number, ")"] => integer(number).map(Argument::Constant),
            [quoted] if quoted.starts_with('"') => Some(Argument::String(quoted.trim_matches('"').into())),
            ["void"] => Some(Argument::Type(Type::Void)),
            [name] if !name.starts_with(|c: char| c.is_ascii_digit()) => self.named_type(name, at)?.map(Argument::Type),
            _ if text.contains('.') => text.trim_end_matches(['f', 'F']).parse().ok().map(Argument::Float),
            ["-", number] => integer(number).map(|number| Argument::Integer(number.wrapping_neg())),
            _ => integer(&text).map(Argument::Integer),
        };
        let Some(argument) = argument else {
            refuse!(at, "an attribute takes literals, macros for them and names of types, but not `{text}`")
        };
        Ok(argument)
    }

    fn named_type(&mut self, name: &str, at: Location) -> Result<Option<Type>> {
        if let Some(number) = Number::named(name) {
            return Ok(Some(Type::Number(number)));
        }
        let mut declarations = self.unit.declarations().into_iter();
        let found = declarations.find(|it| !matches!(it.kind(), node::FUNCTION | node::VARIABLE) && it.name() == name);
        found.map(|declaration| self.ty(declaration.ty(), at)).transpose()
    }
}

impl Attributes {
    /// Tells whether there is such an attribute.
    fn add(&mut self, name: &str, arguments: &[Argument]) -> bool {
        use Argument::{Integer, String};
        let numbered = |number| Numbered { number, operands: arguments[1..].to_vec() };
        match (name, arguments) {
            ("set", &[Integer(set)]) => self.set = Some(set),
            ("binding", &[Integer(binding)]) => self.binding = Some(binding),
            ("spec_id" | "specid", &[Integer(id)]) => self.spec_id = Some(id),
            ("workgroup_size" | "wrkgroup_size", &[Integer(x @ 1..), Integer(y @ 1..), Integer(z @ 1..)]) => {
                self.workgroup_size = Some([x, y, z]);
            }
            ("execution_model" | "execmodel", &[Integer(model)]) => self.execution_model = Some(model),
            ("storage_class", &[Integer(class)]) => self.storage_class = Some(class),
            ("location", &[Integer(location)]) => self.location = Some(location),
            ("decorate", &[Integer(number), ..]) => self.decorations.push(numbered(number)),
            ("execution_mode", &[Integer(number), ..]) => self.execution_modes.push(numbered(number)),
            ("type", &[Integer(opcode @ ..=0xFFFF), ..]) => self.opaque_type = Some(numbered(opcode)),
            ("instruction", &[Integer(opcode @ ..=0xFFFF)]) => self.instruction = Some((None, opcode)),
            ("instruction", [String(set), Integer(number)]) => self.instruction = Some((Some(set.clone()), *number)),
            ("literal", []) => self.is_literal = true,
            ("extension", [String(name)]) => self.extensions.push(name.clone()),
            ("capability", &[Integer(capability)]) => self.capabilities.push(capability),
            _ => return false,
        }
        true
    }
}
