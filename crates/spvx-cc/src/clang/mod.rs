//! A safe view of libclang. All of the crate's `unsafe` code is in this module.

mod api;
mod kinds;

pub use kinds::{form, node, unary};

use crate::tree::SourceFile;
use crate::{Diagnostic, Error, Place, Severity};
use api::{Api, Handle};
use std::ffi::{CStr, CString, c_int};
use std::ptr::null_mut;

/// Calls libclang with handles that belong to `$unit`.
macro_rules! call {
    ($unit:expr, $function:ident($($argument:expr),*)) => {{
        let function = $unit.api.$function;
        // SAFETY: each handle came from the unit, which the borrow keeps alive, and each pointer is to a live local.
        #[allow(unused_unsafe, clippy::macro_metavars_in_unsafe)]
        unsafe { function($($argument),*) }
    }};
}

/// A parsed file.
pub struct Unit {
    api: &'static Api,
    index: Handle,
    raw: Handle,
}

/// A declaration, statement or expression.
#[derive(Clone, Copy)]
pub struct Cursor<'u> {
    unit: &'u Unit,
    raw: api::Cursor,
}

/// A type, with its qualifiers.
#[derive(Clone, Copy)]
pub struct ClangType<'u> {
    unit: &'u Unit,
    raw: api::Type,
}

/// Tells a unit's files apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct File(Handle);

/// Tells a unit's declarations apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Identity(usize);

/// The value of a constant expression.
pub enum Evaluated {
    Integer(i64),
    Float(f64),
}

const VISIT_NEXT: c_int = 1;

extern "C" fn collect_field(cursor: api::Cursor, all: Handle) -> c_int {
    // SAFETY: both callers pass a vector that outlives the visit.
    unsafe { &mut *all.cast::<Vec<api::Cursor>>() }.push(cursor);
    VISIT_NEXT
}

extern "C" fn collect_child(cursor: api::Cursor, _parent: api::Cursor, all: Handle) -> c_int {
    collect_field(cursor, all)
}

impl Unit {
    /// Parses the first of `files`, each a path with the contents to take for it.
    pub fn parse(files: &[(&str, &[u8])], arguments: &[String]) -> Result<Unit, Error> {
        let api = api::load().map_err(Error::Setup)?;
        let c_string = |text: &str| CString::new(text).map_err(|_| Error::Setup(format!("{text:?} holds a NUL")));
        let mut unit = Unit { api, index: null_mut(), raw: null_mut() };
        let folders = unit.header_folders();
        let arguments = arguments.iter().chain(&folders).map(|text| c_string(text)).collect::<Result<Vec<_>, _>>()?;
        let arguments: Vec<_> = arguments.iter().map(|text| text.as_ptr()).collect();
        let paths = files.iter().map(|file| c_string(file.0)).collect::<Result<Vec<_>, _>>()?;
        let unsaved = paths.iter().zip(files).map(|(path, (_, contents))| api::UnsavedFile {
            path: path.as_ptr(),
            contents: contents.as_ptr(),
            length: contents.len() as _,
        });
        let unsaved: Vec<_> = unsaved.collect();
        unit.index = call!(unit, clang_createIndex(0, 0));
        let (path, count, file_count) = (paths[0].as_ptr(), arguments.len() as c_int, unsaved.len() as u32);
        unit.raw = call!(
            unit,
            clang_parseTranslationUnit(unit.index, path, arguments.as_ptr(), count, unsaved.as_ptr(), file_count, 0)
        );
        if unit.raw.is_null() {
            return Err(Error::Setup(format!("clang could not parse {}", files[0].0)));
        }
        Ok(unit)
    }

    /// libclang looks for its own headers beside itself, but Linux distributions move it away from them.
    fn header_folders(&self) -> [String; 2] {
        let version = self.string(call!(self, clang_getClangVersion()));
        let major = version.split(|c: char| !c.is_ascii_digit()).find(|part| !part.is_empty()).unwrap_or_default();
        [format!("/usr/lib/llvm-{major}/lib"), "/usr/lib".into()]
            .map(|it| format!("-idirafter{it}/clang/{major}/include"))
    }

    pub fn declarations(&self) -> Vec<Cursor<'_>> {
        Cursor { unit: self, raw: call!(self, clang_getTranslationUnitCursor(self.raw)) }.children()
    }

    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let mut all = Vec::new();
        self.add_diagnostics(call!(self, clang_getDiagnosticSetFromTU(self.raw)), &mut all);
        all
    }

    fn add_diagnostics(&self, set: Handle, all: &mut Vec<Diagnostic>) {
        for index in 0..call!(self, clang_getNumDiagnosticsInSet(set)) {
            let raw = call!(self, clang_getDiagnosticInSet(set, index));
            let severity = match call!(self, clang_getDiagnosticSeverity(raw)) {
                0 => continue,
                1 => Severity::Note,
                2 => Severity::Warning,
                _ => Severity::Error,
            };
            let mut message = self.string(call!(self, clang_getDiagnosticSpelling(raw)));
            let flag = self.string(call!(self, clang_getDiagnosticOption(raw, null_mut())));
            if !flag.is_empty() {
                message += &format!(" [{flag}]");
            }
            let position = self.position(call!(self, clang_getDiagnosticLocation(raw)));
            let place = position.map(|(file, line, column)| Place::new(&self.source(file), line, column));
            all.push(Diagnostic { severity, message, place });
            self.add_diagnostics(call!(self, clang_getChildDiagnostics(raw)), all);
        }
    }

    pub fn source(&self, file: File) -> SourceFile {
        let mut length = 0;
        let start = call!(self, clang_getFileContents(self.raw, file.0, &mut length));
        // SAFETY: the unit holds that many bytes there.
        let bytes = if start.is_null() { &[] } else { unsafe { std::slice::from_raw_parts(start, length) } };
        let path = self.string(call!(self, clang_getFileName(file.0)));
        SourceFile { path, text: String::from_utf8_lossy(bytes).into_owned() }
    }

    fn position(&self, location: api::Location) -> Option<(File, u32, u32)> {
        let (mut file, mut line, mut column) = (null_mut(), 0, 0);
        call!(self, clang_getFileLocation(location, &mut file, &mut line, &mut column, null_mut()));
        (!file.is_null()).then_some((File(file), line, column))
    }

    fn string(&self, text: api::Text) -> String {
        let start = call!(self, clang_getCString(text));
        // SAFETY: the text ends in a NUL, and lives until it is disposed of below.
        let string = if start.is_null() { c"" } else { unsafe { CStr::from_ptr(start) } }.to_string_lossy().into();
        call!(self, clang_disposeString(text));
        string
    }

    fn cursors(&self, visit: impl FnOnce(Handle) -> u32) -> Vec<Cursor<'_>> {
        let mut all = Vec::<api::Cursor>::new();
        visit((&raw mut all).cast());
        all.into_iter().map(|raw| Cursor { unit: self, raw }).collect()
    }
}

impl Drop for Unit {
    fn drop(&mut self) {
        call!(self, clang_disposeTranslationUnit(self.raw));
        call!(self, clang_disposeIndex(self.index));
    }
}

/// Methods that pass `self` to one function of libclang, and wrap what it gives.
macro_rules! getters {
    ($($name:ident -> $result:ty = $function:ident, |$unit:pat_param, $raw:ident| $wrap:expr;)*) => {$(
        pub fn $name(self) -> $result {
            let ($unit, $raw) = (self.unit, call!(self.unit, $function(self.raw)));
            $wrap
        }
    )*};
}

impl<'u> Cursor<'u> {
    getters! {
        name -> String = clang_getCursorSpelling, |unit, raw| unit.string(raw);
        position -> Option<(File, u32, u32)> = clang_getCursorLocation, |unit, raw| unit.position(raw);
        ty -> ClangType<'u> = clang_getCursorType, |unit, raw| ClangType { unit, raw };
        result_type -> ClangType<'u> = clang_getCursorResultType, |unit, raw| ClangType { unit, raw };
        enum_type -> ClangType<'u> = clang_getEnumDeclIntegerType, |unit, raw| ClangType { unit, raw };
        referenced -> Option<Self> = clang_getCursorReferenced, |unit, raw| Cursor { unit, raw }.present();
        definition -> Option<Self> = clang_getCursorDefinition, |unit, raw| Cursor { unit, raw }.present();
        initializer -> Option<Self> = clang_Cursor_getVarDeclInitializer, |unit, raw| Cursor { unit, raw }.present();
        parent -> Self = clang_getCursorSemanticParent, |unit, raw| Cursor { unit, raw };
        identity -> Identity = clang_getCanonicalCursor, |_, raw| Identity(raw.data[0]);
        field_offset -> i64 = clang_Cursor_getOffsetOfField, |_, bits| bits / 8;
        unary_operator -> i32 = clang_getCursorUnaryOperatorKind, |_, kind| kind;
        binary_operator -> String = clang_getCursorBinaryOperatorKind,
            |unit, kind| unit.string(call!(unit, clang_getBinaryOperatorKindSpelling(kind)));
    }

    fn present(self) -> Option<Self> {
        (call!(self.unit, clang_Cursor_isNull(self.raw)) == 0).then_some(self)
    }

    /// One of [`node`].
    pub fn kind(self) -> i32 {
        self.raw.kind
    }

    pub fn kind_name(self) -> String {
        self.unit.string(call!(self.unit, clang_getCursorKindSpelling(self.raw.kind)))
    }

    pub fn is_expression(self) -> bool {
        (node::UNEXPOSED..node::ATTRIBUTED).contains(&self.kind())
    }

    pub fn children(self) -> Vec<Self> {
        self.unit.cursors(|all| call!(self.unit, clang_visitChildren(self.raw, collect_child, all)))
    }

    /// The parameters of a function, or the arguments of a call.
    pub fn arguments(self) -> Vec<Self> {
        let count = call!(self.unit, clang_Cursor_getNumArguments(self.raw)).max(0) as u32;
        (0..count).map(|at| Cursor { raw: call!(self.unit, clang_Cursor_getArgument(self.raw, at)), ..self }).collect()
    }

    fn extent(self) -> api::Range {
        call!(self.unit, clang_getCursorExtent(self.raw))
    }

    fn start(self) -> api::Location {
        call!(self.unit, clang_getRangeStart(self.extent()))
    }

    pub fn starts_with(self, other: Self) -> bool {
        self.start() == other.start()
    }

    /// Within a macro all extents end where the macro does, so there this only compares their starts.
    pub fn has_extent_of(self, other: Self) -> bool {
        self.extent() == other.extent()
    }

    pub fn first_token(self) -> String {
        let (unit, start) = (self.unit, self.start());
        let (mut tokens, mut count) = (null_mut(), 0);
        let range = call!(unit, clang_getRange(start, start));
        call!(unit, clang_tokenize(unit.raw, range, &mut tokens, &mut count));
        if count == 0 {
            return String::new();
        }
        let text = unit.string(call!(unit, clang_getTokenSpelling(unit.raw, *tokens)));
        call!(unit, clang_disposeTokens(unit.raw, tokens, count));
        text
    }

    /// A declaration as clang prints it, with its macros expanded.
    pub fn printed(self, with_body: bool) -> String {
        const ANONYMOUS_TAG_LOCATIONS: c_int = 8;
        const TERSE_OUTPUT: c_int = 17;
        let unit = self.unit;
        let policy = call!(unit, clang_getCursorPrintingPolicy(self.raw));
        call!(unit, clang_PrintingPolicy_setProperty(policy, ANONYMOUS_TAG_LOCATIONS, 0));
        call!(unit, clang_PrintingPolicy_setProperty(policy, TERSE_OUTPUT, u32::from(!with_body)));
        let text = unit.string(call!(unit, clang_getCursorPrettyPrinted(self.raw, policy)));
        call!(unit, clang_PrintingPolicy_dispose(policy));
        text
    }

    pub fn evaluate(self) -> Option<Evaluated> {
        let result = call!(self.unit, clang_Cursor_Evaluate(self.raw));
        if result.is_null() {
            return None;
        }
        let value = match call!(self.unit, clang_EvalResult_getKind(result)) {
            1 => Some(Evaluated::Integer(call!(self.unit, clang_EvalResult_getAsLongLong(result)))),
            2 => Some(Evaluated::Float(call!(self.unit, clang_EvalResult_getAsDouble(result)))),
            _ => None,
        };
        call!(self.unit, clang_EvalResult_dispose(result));
        value
    }
}

impl<'u> ClangType<'u> {
    getters! {
        canonical -> Self = clang_getCanonicalType, |unit, raw| ClangType { unit, raw };
        pointee -> Self = clang_getPointeeType, |unit, raw| ClangType { unit, raw };
        element -> Self = clang_getElementType, |unit, raw| ClangType { unit, raw };
        name -> String = clang_getTypeSpelling, |unit, raw| unit.string(raw);
        declaration -> Cursor<'u> = clang_getTypeDeclaration, |unit, raw| Cursor { unit, raw };
        length -> i64 = clang_getNumElements, |_, length| length;
        size -> i64 = clang_Type_getSizeOf, |_, size| size;
        alignment -> u32 = clang_Type_getAlignOf, |_, alignment| alignment.max(1) as u32;
        address_space -> u32 = clang_getAddressSpace, |_, space| space;
        is_const -> bool = clang_isConstQualifiedType, |_, flag| flag != 0;
        is_volatile -> bool = clang_isVolatileQualifiedType, |_, flag| flag != 0;
        is_restrict -> bool = clang_isRestrictQualifiedType, |_, flag| flag != 0;
    }

    /// One of [`form`].
    pub fn kind(self) -> i32 {
        self.raw.kind
    }

    pub fn fields(self) -> Vec<Cursor<'u>> {
        self.unit.cursors(|all| call!(self.unit, clang_Type_visitFields(self.raw, collect_field, all)))
    }
}
