//! Copies the entry points, and all that they reach, from clang's syntax tree into a [`Program`].

mod attributes;
mod expression;
mod fixed;
mod implicit;
mod initializer;
mod printed;
mod statement;
mod types;

use crate::clang::{Cursor, File, Identity, Unit, node};
use crate::diagnostic::Result;
use crate::tree::{Function, FunctionId, Location, Program, RecordId, Variable, VariableId};
use crate::types::{Space, Type};
use printed::Printed;
use spvx::limits::kernels::MAX_DEPTH;
use std::collections::{BTreeSet, HashMap, HashSet};

struct Reader<'a, 'u> {
    unit: &'u Unit,
    program: &'a mut Program,
    is_library: bool,
    files: HashMap<File, u32>,
    records: HashMap<Identity, RecordId>,
    variables: HashMap<Identity, VariableId>,
    functions: HashMap<Identity, FunctionId>,
    /// The functions whose bodies are yet to be read.
    pending: Vec<(FunctionId, Cursor<'u>)>,
    /// The bits of the scalar variables that are constant for clang and for the module.
    known: HashMap<VariableId, u64>,
    /// The variables whose values are known not to depend on a specialization constant.
    checked: HashSet<Identity>,
    /// About the declaration that is being read.
    printed: Printed,
    depth: u32,
}

/// Reads the entry points that `wanted` names, or all if it is empty.
pub fn entry_points(unit: &Unit, program: &mut Program, wanted: &[String]) -> Result {
    let mut reader = Reader::new(unit, program, false);
    for cursor in definitions(unit).filter(|cursor| wanted.is_empty() || wanted.contains(&cursor.name())) {
        let head = printed::Head::of(&cursor.printed(false));
        if head.is_kernel || reader.attributes(cursor)?.execution_model.is_some() {
            let id = reader.function(cursor)?;
            let function = &mut reader.program[id];
            match head.workgroup_size {
                Some(None) => refuse!(function.at, "write the workgroup size as three numbers"),
                Some(size) => function.attributes.workgroup_size = size,
                None => {}
            }
            reader.program.entry_points.push(id);
        }
    }
    reader.read_bodies()?;
    for cursor in unit.declarations() {
        if cursor.kind() != node::FUNCTION || reader.functions.contains_key(&cursor.identity()) {
            reader.check_fixed_places(cursor, false)?;
        }
    }
    let names: Vec<_> = program.entry_points.iter().map(|&id| &program[id].name).collect();
    if let Some(missing) = wanted.iter().find(|name| !names.contains(name)) {
        refuse!(Location::default(), "the source has no kernel named `{missing}`");
    }
    if names.is_empty() {
        refuse!(Location::default(), "the source has no kernel; mark a function with `kernel`");
    }
    Ok(())
}

/// Reads those of the built-in functions `names` that the library's unit defines.
pub fn library(unit: &Unit, program: &mut Program, names: &BTreeSet<String>) -> Result<Vec<(String, FunctionId)>> {
    let (mut reader, mut found) = (Reader::new(unit, program, true), Vec::new());
    for cursor in definitions(unit) {
        if let Some(name) = cursor.name().strip_prefix("spvx_").filter(|name| names.contains(*name)) {
            found.push((name.to_owned(), reader.function(cursor)?));
        }
    }
    reader.read_bodies().map(|()| found)
}

fn definitions(unit: &Unit) -> impl Iterator<Item = Cursor<'_>> {
    unit.declarations().into_iter().filter(|&cursor| cursor.kind() == node::FUNCTION && body(cursor).is_some())
}

fn body(function: Cursor<'_>) -> Option<Cursor<'_>> {
    function.children().pop().filter(|last| last.kind() == node::BLOCK)
}

impl<'a, 'u> Reader<'a, 'u> {
    fn new(unit: &'u Unit, program: &'a mut Program, is_library: bool) -> Self {
        Reader {
            unit,
            program,
            is_library,
            files: HashMap::new(),
            records: HashMap::new(),
            variables: HashMap::new(),
            functions: HashMap::new(),
            pending: Vec::new(),
            known: HashMap::new(),
            checked: HashSet::new(),
            printed: Printed::default(),
            depth: 0,
        }
    }

    fn locate(&mut self, cursor: Cursor) -> Location {
        let Some((file, line, column)) = cursor.position() else { return Location::default() };
        let file = *self.files.entry(file).or_insert_with(|| {
            self.program.files.push(self.unit.source(file));
            self.program.files.len() as u32 - 1
        });
        Location { file, line, column }
    }

    fn nested<T>(&mut self, at: Location, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            refuse!(at, "the code nests more than {} deep", MAX_DEPTH);
        }
        self.depth += 1;
        let outcome = read(self);
        self.depth -= 1;
        outcome
    }

    /// Reads within a function or a variable of the program's scope, in step with its printed form.
    fn within<T>(&mut self, declaration: Cursor, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        let outer = std::mem::replace(&mut self.printed, Printed::of(&declaration.printed(true)));
        let value = read(self)?;
        if !std::mem::replace(&mut self.printed, outer).is_used_up() {
            refuse!(self.locate(declaration), "{}", printed::OUT_OF_STEP);
        }
        Ok(value)
    }

    fn read_bodies(&mut self) -> Result {
        while let Some((id, cursor)) = self.pending.pop() {
            if let Some(block) = body(cursor) {
                self.program[id].body = self.within(cursor, |reader| reader.block(block))?;
            }
        }
        Ok(())
    }

    fn function(&mut self, cursor: Cursor<'u>) -> Result<FunctionId> {
        if let Some(&id) = self.functions.get(&cursor.identity()) {
            return Ok(id);
        }
        let at = self.locate(cursor);
        let function = Function {
            name: cursor.name(),
            at,
            result: self.ty(cursor.result_type(), at)?,
            parameters: cursor.arguments().into_iter().map(|it| self.variable(it)).collect::<Result<_>>()?,
            attributes: self.attributes(cursor)?,
            body: Vec::new(),
            is_library: self.is_library,
        };
        let id = FunctionId(self.program.functions.len());
        self.program.functions.push(function);
        self.functions.insert(cursor.identity(), id);
        self.pending.push((id, cursor));
        Ok(id)
    }

    /// The variable that `cursor` declares. One of the program's scope is read with its value.
    fn variable(&mut self, cursor: Cursor<'u>) -> Result<VariableId> {
        if let Some(&id) = self.variables.get(&cursor.identity()) {
            return Ok(id);
        }
        let cursor = cursor.definition().unwrap_or(cursor);
        let (at, declared) = (self.locate(cursor), cursor.ty().canonical());
        let (ty, space) = match cursor.kind() {
            node::PARAMETER => (self.value_type(declared, at)?, Space::Private),
            _ => (self.ty(declared, at)?, types::space(declared)),
        };
        let (id, attributes) = (self.add_variable(cursor.name(), at, ty, space), self.attributes(cursor)?);
        self.variables.insert(cursor.identity(), id);
        self.program[id].is_restrict = declared.is_restrict();
        self.program[id].attributes = attributes;
        match cursor.initializer() {
            Some(value) if cursor.parent().kind() != node::FUNCTION => {
                self.within(cursor, |reader| reader.define(id, cursor, value))?;
            }
            None if space == Space::Constant && self.program[id].attributes.storage_class.is_none() => {
                refuse!(at, "`{}` is declared, but never defined", cursor.name())
            }
            _ => {}
        }
        Ok(id)
    }

    fn add_variable(&mut self, name: String, at: Location, ty: Type, space: Space) -> VariableId {
        self.program.variables.push(Variable {
            name,
            at,
            ty,
            space,
            attributes: Default::default(),
            constant: None,
            is_assigned: false,
            is_address_taken: false,
            is_restrict: false,
        });
        VariableId(self.program.variables.len() - 1)
    }
}
