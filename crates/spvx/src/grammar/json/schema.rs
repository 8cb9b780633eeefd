//! The parts of Khronos's grammar format that spvx reads.

use serde::Deserialize;

#[derive(Deserialize)]
pub struct File {
    /// Only a core grammar has one.
    pub magic_number: Option<serde::de::IgnoredAny>,
    pub instructions: Vec<Instruction>,
    #[serde(default)]
    pub operand_kinds: Vec<Kind>,
}

#[derive(Deserialize)]
pub struct Instruction {
    pub opname: String,
    pub opcode: u32,
    #[serde(default)]
    pub class: String,
    #[serde(default)]
    pub operands: Vec<Operand>,
    #[serde(flatten)]
    pub common: Common,
}

#[derive(Deserialize)]
pub struct Kind {
    pub kind: String,
    pub category: String,
    #[serde(default)]
    pub enumerants: Vec<Enumerant>,
    #[serde(default)]
    pub bases: Vec<String>,
}

#[derive(Deserialize)]
pub struct Enumerant {
    pub enumerant: String,
    pub value: Value,
    #[serde(default)]
    pub parameters: Vec<Operand>,
    #[serde(flatten)]
    pub common: Common,
}

/// Masks give their values as hexadecimal strings.
#[derive(Deserialize)]
#[serde(untagged)]
pub enum Value {
    Number(u32),
    Text(String),
}

impl Value {
    pub fn parse(&self) -> Option<u32> {
        match self {
            Value::Number(number) => Some(*number),
            Value::Text(text) => match text.strip_prefix("0x") {
                Some(digits) => u32::from_str_radix(digits, 16).ok(),
                None => text.parse().ok(),
            },
        }
    }
}

#[derive(Deserialize)]
pub struct Operand {
    pub kind: String,
    #[serde(default)]
    pub name: String,
    #[serde(default)]
    pub quantifier: String,
}

/// The keys that instructions and enumerants share.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Common {
    pub aliases: Vec<String>,
    pub capabilities: Vec<String>,
    pub extensions: Vec<String>,
    pub version: Option<String>,
    pub last_version: Option<String>,
}
