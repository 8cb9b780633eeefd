//! Decorations, debug information, linkage and entry points.

use super::buffer::{Home, Site};
use super::encode::{Request, Trust};
use super::error::Result;
use super::handles::Kind;
use super::{Builder, Function, Operand, Requirements};
use crate::binary::Section;
use crate::grammar::{OperandClass, OperandKind};
use crate::operands;
use crate::spirv::{BuiltIn, Decoration, ExecutionMode, ExecutionModel, Id, LinkageType, Op};

/// A decoration with its operands. A [`Decoration`], a pair of one and an operand, and a [`BuiltIn`] convert to it.
#[derive(Clone, Debug)]
pub struct Decorator<'a> {
    decoration: Decoration,
    /// Most have one operand at most, and then need no allocation.
    first: Option<Operand<'a>>,
    rest: Vec<Operand<'a>>,
    intrinsic: Option<Requirements<'a>>,
}

impl<'a> Decorator<'a> {
    /// A decoration of the grammar.
    pub fn new(decoration: Decoration, operands: &[Operand<'a>]) -> Self {
        let rest = operands.get(1..).unwrap_or_default().to_vec();
        Decorator { decoration, first: operands.first().copied(), rest, intrinsic: None }
    }

    /// A decoration by number, as `spirv_decorate`. With ids it is `spirv_decorate_id`, and with strings
    /// `spirv_decorate_string`.
    pub fn intrinsic(number: u32, requires: Requirements<'a>, operands: &[Operand<'a>]) -> Self {
        Decorator { intrinsic: Some(requires), ..Decorator::new(Decoration(number), operands) }
    }
}

impl From<Decoration> for Decorator<'_> {
    fn from(decoration: Decoration) -> Self {
        Decorator::new(decoration, &[])
    }
}

impl<'a, T: Into<Operand<'a>>> From<(Decoration, T)> for Decorator<'a> {
    fn from((decoration, operand): (Decoration, T)) -> Self {
        Decorator::new(decoration, &[operand.into()])
    }
}

impl From<BuiltIn> for Decorator<'_> {
    fn from(builtin: BuiltIn) -> Self {
        (Decoration::BuiltIn, builtin).into()
    }
}

pub struct Entry {
    pub model: ExecutionModel,
    pub function: Function,
    pub name: String,
    /// The variables to list even if the code does not use them.
    pub listed: Vec<u32>,
    pub site: Site,
}

impl Builder<'_> {
    /// Decorates a value or a function. The same decoration again is ignored. For types, see [`Builder::decorated`].
    #[track_caller]
    pub fn decorate<'a>(&mut self, target: impl Into<Id>, decorator: impl Into<Decorator<'a>>) {
        self.run("decorate", |b| b.apply(target.into(), &decorator.into()));
    }

    /// Gives anything a debug name.
    #[track_caller]
    pub fn name(&mut self, target: impl Into<Id>, name: &str) {
        self.run("name", |b| b.emit_known(Op::Name, None, operands![target.into(), name]));
    }

    /// An `OpString`.
    #[track_caller]
    pub fn string(&mut self, text: &str) -> Id {
        self.run("string", |b| b.emit_known(Op::String, None, operands![text]))
    }

    /// Attributes what follows in the current block to a place in a source file.
    #[track_caller]
    pub fn line(&mut self, file: &str, line: u32, column: u32) {
        self.run("line", |b| {
            let file = b.emit_known(Op::String, None, operands![file])?;
            b.emit_known(Op::Line, None, operands![file, line, column])
        });
    }

    /// Exports or imports a function or a global variable under `name`.
    #[track_caller]
    pub fn link(&mut self, target: impl Into<Id>, name: &str, linkage: LinkageType) {
        self.run("link", |b| {
            b.apply(target.into(), &Decorator::new(Decoration::LinkageAttributes, operands![name, linkage]))
        });
    }

    /// Makes `function` an entry point. Its interface is found when the module is finished.
    #[track_caller]
    pub fn entry_point(&mut self, model: ExecutionModel, function: Function, name: &str) {
        self.run("entry_point", |b| b.emit_known(Op::EntryPoint, None, operands![model, function, name]));
    }

    /// Gives an entry point an execution mode, with literals or with ids.
    #[track_caller]
    pub fn execution_mode(&mut self, function: Function, mode: ExecutionMode, operands: &[Operand]) {
        self.run("execution_mode", |b| b.add_mode(function, mode, operands, Trust::None));
    }

    pub(super) fn add_mode(
        &mut self,
        function: Function,
        mode: ExecutionMode,
        operands: &[Operand],
        trust: Trust,
    ) -> Result {
        self.place_of(function, Kind::Function)?;
        let op = if self.takes_ids(OperandKind::ExecutionMode, mode.0, operands) {
            Op::ExecutionModeId
        } else {
            Op::ExecutionMode
        };
        let operands = [operands![function, mode], operands].concat();
        self.submit(Request { trust, ..self.request(op, None, &operands) }).map(drop)
    }

    pub(super) fn add_entry_point(
        &mut self,
        model: ExecutionModel,
        function: Function,
        name: &str,
        listed: &[u32],
    ) -> Result {
        self.place_of(function, Kind::Function)?;
        let key = entry_key(model, name);
        ensure!(self.interner.get(&key).is_none(), "there is a {model} entry point named {name:?} already");
        self.interner.insert(&key, function.0);
        self.entry_points.push(Entry {
            model,
            function,
            name: name.to_owned(),
            listed: listed.to_vec(),
            site: self.site,
        });
        Ok(())
    }

    fn takes_ids(&self, kind: OperandKind, value: u32, operands: &[Operand]) -> bool {
        match self.options.grammar.enumerant(kind, value) {
            Some(info) => info.operands().any(|operand| operand.class() == OperandClass::Id),
            None => operands.iter().any(|operand| matches!(operand, Operand::Id(_))),
        }
    }

    pub(super) fn apply(&mut self, target: Id, decorator: &Decorator) -> Result {
        self.with_request(target, None, decorator, |b, request| b.submit(request).map(drop))
    }

    /// Appends a decoration to those of a type that is yet to be made.
    pub(super) fn attach(&mut self, attached: &mut Vec<u32>, member: Option<u32>, decorator: &Decorator) -> Result {
        let stand_in = self.stand_in()?;
        self.with_request(stand_in, member, decorator, |b, request| b.attach_request(attached, request))
    }

    pub(super) fn attach_name(&mut self, attached: &mut Vec<u32>, member: Option<u32>, name: &str) -> Result {
        let target = self.stand_in()?;
        match member {
            _ if name.is_empty() => Ok(()),
            Some(member) => {
                self.attach_request(attached, self.request(Op::MemberName, None, operands![target, member, name]))
            }
            None => self.attach_request(attached, self.request(Op::Name, None, operands![target, name])),
        }
    }

    /// Any id will do for a target that is then zeroed.
    fn stand_in(&mut self) -> Result<Id> {
        if self.defs.len() == 1 { self.make_type(Op::TypeVoid, &[]).map(Id::from) } else { Ok(Id(1)) }
    }

    fn attach_request(&mut self, attached: &mut Vec<u32>, request: Request) -> Result {
        let words = self.encode(request)?.words;
        attached.extend([(words.len() as u32) << 16 | words[0], 0]);
        attached.extend_from_slice(&words[2..]);
        self.scratch = words;
        Ok(())
    }

    fn with_request(
        &mut self,
        target: Id,
        member: Option<u32>,
        decorator: &Decorator,
        then: impl FnOnce(&mut Self, Request) -> Result,
    ) -> Result {
        let trust = decorator.intrinsic.map_or(Ok(Trust::None), |requires| self.merge(requires))?;
        let mut operands = Vec::with_capacity(4 + decorator.rest.len());
        operands.push(target.into());
        operands.extend(member.map(Operand::from));
        operands.push(decorator.decoration.into());
        let own = operands.len();
        operands.extend(decorator.first.iter().chain(&decorator.rest));
        let own = &operands[own..];
        let takes_strings = !own.is_empty() && own.iter().all(|operand| matches!(operand, Operand::String(_)));
        let op = match (member, takes_strings, self.takes_ids(OperandKind::Decoration, decorator.decoration.0, own)) {
            (None, true, _) => Op::DecorateString,
            (None, _, true) => Op::DecorateId,
            (None, ..) => Op::Decorate,
            (_, true, _) => Op::MemberDecorateString,
            (_, _, true) => Op::MemberDecorateIdEXT,
            _ => Op::MemberDecorate,
        };
        // The requirements of a decoration do not cover the instruction that applies it.
        if let Some(info) = self.options.grammar.instruction(op) {
            self.pass_instruction(info, Trust::None)?;
        }
        let home = Home::Section(Section::Annotations);
        then(self, Request { op, ty: None, has_result: false, operands: &operands, home, trust })
    }

    /// Types are shared, so decorating one in place would change it for all its users.
    pub(super) fn check_decorated(&mut self, words: &[u32]) -> Result {
        let (op, target) = (Op(words[0] as u16), Id(words.get(1).copied().unwrap_or(0)));
        let def = self.def(target);
        ensure!(def.kind != Kind::Type, "decorations are part of a type's identity: use `decorated` or `Member::with`");
        if op == Op::DecorateId {
            for &id in &words[3..] {
                let named = self.def(Id(id));
                let is_late_scalar = id > target.0 && matches!(named.op, Op::Constant | Op::SpecConstant);
                self.early.extend(is_late_scalar.then_some([id, named.ty.0.0]).into_iter().flatten());
            }
        }
        if op == Op::Decorate && words[2] == Decoration::LinkageAttributes.0 && def.kind == Kind::Function {
            self.functions[def.place as usize].is_import = words.last() == Some(&LinkageType::Import.0);
        }
        Ok(())
    }
}

fn entry_key(model: ExecutionModel, name: &str) -> Vec<u32> {
    let mut key = Vec::with_capacity(3 + name.len() / 4);
    key.extend([Op::EntryPoint.0.into(), model.0]);
    crate::binary::push_string(&mut key, name.as_bytes());
    key
}
