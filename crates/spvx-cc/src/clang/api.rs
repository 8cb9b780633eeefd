//! Finds libclang, and declares the part of its C interface that is used.
//!
//! The `clang-sys` crate searches the file system for the library, which takes longer than compiling a kernel.
//! The system's loader is asked by name instead.

use libloading::Library;
use std::ffi::{OsString, c_char, c_int, c_longlong, c_uint, c_ulong, c_void};
use std::sync::OnceLock;

pub type Handle = *mut c_void;

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Cursor {
    pub kind: c_int,
    extra: c_int,
    pub data: [usize; 3],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Type {
    pub kind: c_int,
    pub data: [usize; 2],
}

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Text(*const c_void, c_uint);

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Location([usize; 2], c_uint);

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Range([usize; 2], c_uint, c_uint);

#[repr(C)]
#[derive(Clone, Copy)]
pub struct Token([c_uint; 4], Handle);

#[repr(C)]
pub struct UnsavedFile {
    pub path: *const c_char,
    pub contents: *const u8,
    pub length: c_ulong,
}

macro_rules! functions {
    ($($name:ident($($parameter:ty),*) $(-> $result:ty)?;)*) => {
        #[allow(non_snake_case)]
        pub struct Api {
            $(pub $name: unsafe extern "C" fn($($parameter),*) $(-> $result)?,)*
            _library: Library,
        }

        impl Api {
            fn open(name: &OsString) -> Result<Api, libloading::Error> {
                // SAFETY: the library is libclang, whose interface is stable and has these signatures.
                unsafe {
                    let library = Library::new(name)?;
                    Ok(Api { $($name: *library.get(stringify!($name).as_bytes())?,)* _library: library })
                }
            }
        }
    };
}

functions! {
    clang_getClangVersion() -> Text;
    clang_createIndex(c_int, c_int) -> Handle;
    clang_disposeIndex(Handle);
    clang_parseTranslationUnit(Handle, *const c_char, *const *const c_char, c_int, *const UnsavedFile, c_uint, c_uint) -> Handle;
    clang_disposeTranslationUnit(Handle);
    clang_getTranslationUnitCursor(Handle) -> Cursor;
    clang_getCString(Text) -> *const c_char;
    clang_disposeString(Text);

    clang_getDiagnosticSetFromTU(Handle) -> Handle;
    clang_getNumDiagnosticsInSet(Handle) -> c_uint;
    clang_getDiagnosticInSet(Handle, c_uint) -> Handle;
    clang_getChildDiagnostics(Handle) -> Handle;
    clang_getDiagnosticSeverity(Handle) -> c_int;
    clang_getDiagnosticSpelling(Handle) -> Text;
    clang_getDiagnosticOption(Handle, *mut Text) -> Text;
    clang_getDiagnosticLocation(Handle) -> Location;

    clang_getFileLocation(Location, *mut Handle, *mut c_uint, *mut c_uint, *mut c_uint);
    clang_getFileName(Handle) -> Text;
    clang_getFileContents(Handle, Handle, *mut usize) -> *const u8;
    clang_getRange(Location, Location) -> Range;
    clang_getRangeStart(Range) -> Location;
    clang_tokenize(Handle, Range, *mut *mut Token, *mut c_uint);
    clang_getTokenSpelling(Handle, Token) -> Text;
    clang_disposeTokens(Handle, *mut Token, c_uint);

    clang_visitChildren(Cursor, extern "C" fn(Cursor, Cursor, Handle) -> c_int, Handle) -> c_uint;
    clang_Cursor_isNull(Cursor) -> c_int;
    clang_getCursorSpelling(Cursor) -> Text;
    clang_getCursorKindSpelling(c_int) -> Text;
    clang_getCursorLocation(Cursor) -> Location;
    clang_getCursorExtent(Cursor) -> Range;
    clang_getCursorType(Cursor) -> Type;
    clang_getCursorResultType(Cursor) -> Type;
    clang_getCursorReferenced(Cursor) -> Cursor;
    clang_getCursorDefinition(Cursor) -> Cursor;
    clang_getCanonicalCursor(Cursor) -> Cursor;
    clang_Cursor_getVarDeclInitializer(Cursor) -> Cursor;
    clang_Cursor_getNumArguments(Cursor) -> c_int;
    clang_Cursor_getArgument(Cursor, c_uint) -> Cursor;
    clang_Cursor_getOffsetOfField(Cursor) -> c_longlong;
    clang_getCursorSemanticParent(Cursor) -> Cursor;
    clang_getCursorBinaryOperatorKind(Cursor) -> c_int;
    clang_getCursorUnaryOperatorKind(Cursor) -> c_int;
    clang_getBinaryOperatorKindSpelling(c_int) -> Text;
    clang_getEnumDeclIntegerType(Cursor) -> Type;

    clang_getCursorPrintingPolicy(Cursor) -> Handle;
    clang_PrintingPolicy_setProperty(Handle, c_int, c_uint);
    clang_PrintingPolicy_dispose(Handle);
    clang_getCursorPrettyPrinted(Cursor, Handle) -> Text;

    clang_Cursor_Evaluate(Cursor) -> Handle;
    clang_EvalResult_getKind(Handle) -> c_int;
    clang_EvalResult_getAsLongLong(Handle) -> c_longlong;
    clang_EvalResult_getAsDouble(Handle) -> f64;
    clang_EvalResult_dispose(Handle);

    clang_getCanonicalType(Type) -> Type;
    clang_getTypeSpelling(Type) -> Text;
    clang_getTypeDeclaration(Type) -> Cursor;
    clang_getPointeeType(Type) -> Type;
    clang_getElementType(Type) -> Type;
    clang_getNumElements(Type) -> c_longlong;
    clang_getAddressSpace(Type) -> c_uint;
    clang_isConstQualifiedType(Type) -> c_uint;
    clang_isVolatileQualifiedType(Type) -> c_uint;
    clang_isRestrictQualifiedType(Type) -> c_uint;
    clang_Type_getSizeOf(Type) -> c_longlong;
    clang_Type_getAlignOf(Type) -> c_longlong;
    clang_Type_visitFields(Type, extern "C" fn(Cursor, Handle) -> c_int, Handle) -> c_uint;
}

/// The versions to look for: the tested one first. Before 17, libclang does not tell operators apart.
const VERSIONS: [u32; 8] = [19, 20, 21, 22, 23, 24, 18, 17];

/// The library, which stays loaded.
pub fn load() -> Result<&'static Api, String> {
    static API: OnceLock<Result<Api, String>> = OnceLock::new();
    API.get_or_init(find).as_ref().map_err(String::clone)
}

fn find() -> Result<Api, String> {
    const ADVICE: &str = "install libclang 17 or later (on Debian and Ubuntu: `apt install clang-19 libclang-19-dev`), \
        or set SPVX_LIBCLANG to the library's file";
    if let Some(path) = std::env::var_os("SPVX_LIBCLANG") {
        return Api::open(&path).map_err(|error| format!("cannot load SPVX_LIBCLANG: {error}; {ADVICE}"));
    }
    let versioned = VERSIONS.iter().flat_map(|v| [format!("libclang-{v}.so.{v}"), format!("libclang.so.{v}.1")]);
    let plain = format!("libclang{}", std::env::consts::DLL_SUFFIX);
    let found = versioned.chain([plain]).find_map(|name| Api::open(&name.into()).ok());
    found.ok_or_else(|| format!("compiling OpenCL C needs clang, which was not found; {ADVICE}"))
}
