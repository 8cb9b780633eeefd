//! Emits any instruction of the grammar into its section.

use super::buffer::Home;
use super::encode::{Encoded, Request, Trust};
use super::error::Result;
use super::handles::{ANYWHERE, Def, Kind, NOWHERE};
use super::{Builder, Function, Operand, Type, Value};
use crate::binary::{LiteralString, Section};
use crate::grammar::tables::Declares;
use crate::grammar::{ExtSet, Import};
use crate::limits::MAX_INSTRUCTION_WORDS;
use crate::spirv::{AddressingModel, Capability, ExecutionModel, GlslStd450, Id, MemoryModel, Op, OpenClStd};
use crate::spirv::{StorageClass, Version};

impl Builder<'_> {
    /// Emits any instruction, and gives its result, or [`Id::NONE`] if it has none.
    ///
    /// `operands` are those after the result, and are checked against the grammar. What belongs outside
    /// functions goes to its section; the rest goes to the current block.
    #[track_caller]
    pub fn emit(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Id {
        self.run("emit", |b| b.emit_known(op, ty, operands))
    }

    /// As [`Builder::emit`], for an instruction that gives a value.
    #[track_caller]
    pub fn op(&mut self, op: Op, ty: Type, operands: &[Operand]) -> Value {
        self.run("op", |b| b.emit_known(op, Some(ty), operands).map(Value))
    }

    /// As [`Builder::emit`], for an instruction without a result.
    #[track_caller]
    pub fn statement(&mut self, op: Op, operands: &[Operand]) {
        self.run("statement", |b| b.submit(Request { has_result: false, ..b.request(op, None, operands) }).map(drop));
    }

    /// An instruction of the extended set that is imported as `set`.
    #[track_caller]
    pub fn ext(&mut self, set: &str, number: impl Into<u32>, ty: Type, operands: &[Operand]) -> Value {
        self.run("ext", |b| b.emit_ext(set, number.into(), ty, operands, Trust::None, None))
    }

    /// An instruction of `GLSL.std.450`.
    #[track_caller]
    pub fn glsl(&mut self, instruction: GlslStd450, ty: Type, operands: &[Operand]) -> Value {
        self.run("glsl", |b| b.emit_ext("GLSL.std.450", instruction.0, ty, operands, Trust::None, None))
    }

    /// An instruction of `OpenCL.std`.
    #[track_caller]
    pub fn opencl(&mut self, instruction: OpenClStd, ty: Type, operands: &[Operand]) -> Value {
        self.run("opencl", |b| b.emit_ext("OpenCL.std", instruction.0, ty, operands, Trust::None, None))
    }

    /// A stand-in for a value of the current function that is not yet computed, as a loop's `OpPhi` needs.
    #[track_caller]
    pub fn forward(&mut self, ty: Type) -> Value {
        self.run("forward", |b| {
            b.info(ty)?;
            b.function_info()?;
            b.forwards.values.push((b.site, b.cursor.function.0, None));
            Ok(Value(b.define(Def { ty, ..Def::new(Kind::Forward, Op::Nop, b.forwards.values.len() - 1) })))
        })
    }

    /// Makes every use of `forward`, earlier or later, a use of `value`.
    #[track_caller]
    pub fn resolve(&mut self, forward: Value, value: Value) {
        self.run("resolve", |b| {
            let (place, def) = (b.place_of(forward, Kind::Forward)?, b.def(value));
            let (_, function, earlier) = b.forwards.values[place];
            ensure!(earlier.is_none(), "{forward} is resolved already");
            ensure!(def.kind != Kind::Forward, "{value} is itself a forward value");
            ensure!(def.kind != Kind::Local || def.place == function.0, "{value} belongs to another function");
            b.expect_type("the value", value, b.def(forward).ty)?;
            b.uses.extend(def.is_tracked.then_some((function, value.0)));
            b.forwards.values[place].2 = Some(value);
            Ok(())
        });
    }

    pub(super) fn emit_known(&mut self, op: Op, ty: Option<Type>, operands: &[Operand]) -> Result<Id> {
        self.submit(self.request(op, ty, operands))
    }

    /// The request for an instruction where it belongs.
    pub(super) fn request<'a>(&self, op: Op, ty: Option<Type>, operands: &'a [Operand<'a>]) -> Request<'a> {
        let is_local = |operand: &Operand| {
            operand.bits(crate::binary::NumberType::U32).ok() == Some(StorageClass::Function.0.into())
        };
        let home = match (op, Section::of(op, self.options.grammar)) {
            _ if op.is_variable() && operands.first().is_some_and(is_local) => Home::Frames,
            _ if op.is_ext_inst() => self.home_of_ext(operands),
            (Op::GraphARM | Op::GraphEntryPointARM, _) => Home::Trailer,
            (Op::Line | Op::NoLine, _) if self.cursor.is_open => Home::CODE,
            (_, Section::Code) if self.in_graph => Home::Trailer,
            (_, section) => Home::Section(section),
        };
        Request { op, ty, has_result: self.options.grammar.result_word(op) != 0, operands, home, trust: Trust::None }
    }

    fn home_of_ext(&self, operands: &[Operand]) -> Home {
        const IN_BLOCKS: [&str; 7] = [
            "DebugScope",
            "DebugNoScope",
            "DebugDeclare",
            "DebugValue",
            "DebugLine",
            "DebugNoLine",
            "DebugFunctionDefinition",
        ];
        let grammar = self.options.grammar;
        let [Operand::Id(set), number, ..] = *operands else { return Home::CODE };
        match self.import_of(set).unwrap_or(Import::Unknown) {
            Import::Known(set @ (ExtSet::ShaderDebugInfo | ExtSet::OpenClDebugInfo | ExtSet::DebugInfo)) => {
                let number = number.bits(crate::binary::NumberType::U32).unwrap_or(u64::MAX) as u32;
                let in_block =
                    grammar.ext_instruction(set, number).is_some_and(|info| IN_BLOCKS.contains(&info.name()));
                if in_block { Home::CODE } else { Home::DECLARATIONS }
            }
            // After the functions, so that it may refer to them.
            import if self.in_graph || grammar.is_non_semantic(import) && self.cursor.function.0 == Id::NONE => {
                Home::Trailer
            }
            _ => Home::CODE,
        }
    }

    pub(super) fn emit_ext(
        &mut self,
        set: &str,
        number: u32,
        ty: Type,
        operands: &[Operand],
        trust: Trust,
        home: Option<Home>,
    ) -> Result<Value> {
        let set = self.emit_known(Op::ExtInstImport, None, &[set.into()])?;
        let operands = [&[set.into(), number.into()], operands].concat();
        let request = self.request(Op::ExtInst, Some(ty), &operands);
        self.submit(Request { trust, home: home.unwrap_or(request.home), ..request }).map(Value)
    }

    pub(super) fn import_of(&self, id: Id) -> Result<Import> {
        let found = self.needs.imports.iter().find(|import| import.0 == id);
        found.map(|import| import.1).ok_or_else(|| misuse!("{id} is not an imported set"))
    }

    pub(super) fn submit(&mut self, request: Request) -> Result<Id> {
        let mut encoded = self.encode(request)?;
        let id = self.route(request, &mut encoded);
        self.scratch = encoded.words;
        id
    }

    /// The instructions that give a module its structure change the builder's own record of it.
    fn route(&mut self, request: Request, encoded: &mut Encoded) -> Result<Id> {
        let string = |words: &[u32]| LiteralString::read(words).unwrap_or_default().text().into_owned();
        match (request.op, &encoded.words[1..]) {
            (Op::Capability, &[capability]) => self.need(Capability(capability)),
            (Op::Extension, name) => self.need_extension(&string(name)),
            (Op::MemoryModel, &[addressing, model]) => {
                let given = (AddressingModel(addressing), MemoryModel(model));
                ensure!(
                    given == (self.options.addressing, self.options.memory_model),
                    "the `Options` name another memory model"
                );
            }
            (Op::EntryPoint, &[model, function, ref rest @ ..]) => {
                let listed = &rest[LiteralString::read(rest).unwrap_or_default().word_count()..];
                self.add_entry_point(ExecutionModel(model), Function(Id(function)), &string(rest), listed)?;
            }
            (Op::Function, &[result, _, control, signature]) => {
                let function = self.make_function(Type(Id(signature)), control)?;
                ensure!(
                    self.info(Type(Id(signature)))?.element.0.0 == result,
                    "the result type is not that of the function type"
                );
                self.switch_to(function)?;
                return Ok(function.0);
            }
            (Op::FunctionParameter, _) => return self.next_parameter(request.ty.unwrap_or_default()).map(Id::from),
            (Op::Label, _) => {
                let label = self.make_own_label()?;
                return self.enter_block(label).map(|()| label.0);
            }
            (Op::FunctionEnd, _) => self.leave_function()?,
            _ if self.options.grammar.row(request.op).declares == Declares::Type
                || request.op == Op::TypeForwardPointer =>
            {
                return self.intern_type(&mut encoded.words, Default::default()).map(Id::from);
            }
            _ => return self.place(request, encoded),
        }
        Ok(Id::NONE)
    }

    fn place(&mut self, request: Request, encoded: &mut Encoded) -> Result<Id> {
        let (Request { op, home, has_result, .. }, words) = (request, &mut encoded.words);
        let is_constant = self.options.grammar.row(op).declares == Declares::Constant;
        let is_spec = is_constant && self.options.grammar.text(self.options.grammar.row(op).name).starts_with("OpSpec");
        let ty = request.ty.unwrap_or_default();
        let is_made_once = match home {
            _ if op == Op::Constant && words.len() <= 5 => {
                let bits = words[3..].iter().rev().fold(0, |bits, &word| bits << 32 | u64::from(word));
                return self.make_number(ty, bits).map(Id::from);
            }
            Home::Section(Section::Annotations) => op != Op::DecorationGroup,
            Home::Section(section) if section <= Section::ExecutionModes => true,
            _ => matches!(op, Op::String | Op::Undef) || is_constant && (!is_spec || op == Op::SpecConstantComposite),
        };
        match home {
            Home::CODE => self.expect_open_block()?,
            Home::Frames => self.start_body()?,
            Home::Section(Section::Annotations) => self.check_decorated(words)?,
            _ => {}
        }
        let id = if has_result { self.next_id() } else { Id::NONE };
        if is_made_once {
            if let Some(earlier) = self.interner.get(words) {
                return Ok(earlier);
            }
            self.interner.insert(words, id);
        }
        if has_result {
            words[1 + usize::from(request.ty.is_some())] = id.0;
        }
        let offset = self.buffers[home].push(self.site, op, &words[1..]);

        let in_function = matches!(home, Home::CODE | Home::Frames);
        let mut is_tracked = op.is_variable() && !in_function;
        for &word in &encoded.special {
            if self.def(Id(words[word])).kind == Kind::Forward {
                self.forwards.uses.push((home, offset + word));
            } else {
                self.uses.push((if in_function { self.cursor.function.0 } else { id }, Id(words[word])));
                is_tracked |= !in_function;
            }
        }
        let narrow = self.info_or_none(ty).narrow;
        if has_result {
            let (kind, place, cleared_for) = match (in_function, request.ty) {
                (true, _) => (Kind::Local, self.cursor.function.0.0 as usize, self.cursor.function.0),
                (false, None) => (Kind::Other, offset, NOWHERE),
                _ if is_spec => (Kind::SpecConstant, offset, ANYWHERE),
                _ if is_constant || op == Op::Undef => (Kind::Constant, offset, ANYWHERE),
                _ => (Kind::Global, offset, ANYWHERE),
            };
            let cleared_for = if is_tracked || narrow != 0 { NOWHERE } else { cleared_for };
            self.define(Def { ty, cleared_for, is_tracked, ..Def::new(kind, op, place) });
        }
        self.imply_from_instruction(words, ty, narrow | encoded.narrow);
        match (op, home) {
            (Op::ExtInstImport, _) => {
                self.note_import(id, &LiteralString::read(&words[2..]).unwrap_or_default().text())
            }
            (Op::GraphARM | Op::GraphEndARM, _) => self.in_graph = op == Op::GraphARM,
            (_, Home::Frames) => self.add_to_frame(offset)?,
            (_, Home::CODE) => self.note_flow(op, request.operands)?,
            _ => {}
        }
        Ok(id)
    }

    fn note_import(&mut self, id: Id, name: &str) {
        self.needs.imports.push((id, self.options.grammar.import(name.as_bytes())));
        if name.starts_with("NonSemantic.") && self.options.version < Version::V1_6 {
            self.need_extension("SPV_KHR_non_semantic_info");
        } else if name.starts_with("SPV_") {
            self.need_extension(name);
        }
    }

    /// The quick way into the current block, for a helper that knows its instruction to have the right shape
    /// and no requirements. Anything unusual about the operands takes the general way.
    #[inline(always)]
    pub(super) fn code(
        &mut self,
        op: Op,
        ty: Option<Type>,
        first: Value,
        rest: &[Value],
        literals: &[u32],
    ) -> Result<Value> {
        let count = 2 * usize::from(ty.is_some()) + 1 + rest.len() + literals.len();
        let is_plain = self.cursor.is_open
            && count < MAX_INSTRUCTION_WORDS
            && (!self.needs.has_narrow || ty.is_none_or(|ty| self.info_or_none(ty).narrow == 0))
            && self.clear(first)
            && rest.iter().all(|&value| self.clear(value));
        if !is_plain {
            return self.general_code(op, ty, first, rest, literals);
        }
        let (id, function) = (self.next_id(), self.cursor.function.0);
        let buffer = &mut self.buffers[Home::CODE];
        let tail = |index: usize| {
            rest.get(index).map_or_else(|| literals.get(index - rest.len()).copied().unwrap_or(0), |value| value.0.0)
        };
        match ty {
            Some(ty) if count <= 5 => {
                buffer.push_short(self.site, op, [ty.0.0, id.0, first.0.0, tail(0), tail(1)], count)
            }
            None if count <= 2 => buffer.push_short(self.site, op, [first.0.0, tail(0), 0, 0, 0], count),
            _ => {
                buffer.open(self.site, op, count);
                let head = ty.map(|ty| [ty.0.0, id.0]).into_iter().flatten().chain([first.0.0]);
                buffer.words.extend(head.chain((0..rest.len() + literals.len()).map(tail)));
            }
        }
        let Some(ty) = ty else { return Ok(Value::default()) };
        Ok(Value(self.define(Def { ty, cleared_for: function, ..Def::new(Kind::Local, op, function.0 as usize) })))
    }

    /// As [`Builder::code`], for an instruction that has requirements if its result is a pointer.
    #[inline(always)]
    pub(super) fn code_of_any_type(&mut self, op: Op, ty: Type, first: Value, rest: &[Value]) -> Result<Value> {
        if self.info_or_none(ty).op == Op::TypePointer {
            return self.general_code(op, Some(ty), first, rest, &[]);
        }
        self.code(op, Some(ty), first, rest, &[])
    }

    #[inline(never)]
    pub(super) fn general_code(
        &mut self,
        op: Op,
        ty: Option<Type>,
        first: Value,
        rest: &[Value],
        literals: &[u32],
    ) -> Result<Value> {
        let values = [&first].into_iter().chain(rest).map(|&value| value.into());
        let operands: Vec<Operand> = values.chain(literals.iter().map(|&word| word.into())).collect();
        self.emit_known(op, ty, &operands).map(Value)
    }

    /// Whether the current function may use `value` with nothing more to check.
    #[inline(always)]
    pub(super) fn clear(&mut self, value: Value) -> bool {
        let cleared_for = self.def(value).cleared_for;
        cleared_for == self.cursor.function.0 || cleared_for == ANYWHERE || self.track(value)
    }

    /// Notes the current function's first use of a global variable or a function.
    fn track(&mut self, value: Value) -> bool {
        let (def, function) = (self.def(value), self.cursor.function.0);
        let is_plain = def.is_tracked && self.info_or_none(def.ty).narrow == 0;
        if is_plain {
            self.uses.push((function, value.0));
            self.defs[value.0.0 as usize].cleared_for = function;
        }
        is_plain
    }
}
