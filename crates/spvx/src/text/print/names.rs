//! Readable names for ids: debug names, and names made from types, values and built-ins.

use super::buffer::{BLOCK, Buffer};
use super::{DisassembleOptions, is_newer_than_grammar};
use crate::binary::{IdMap, Instruction, Module, Number, OperandFault};
use crate::grammar::OperandKind;
use crate::spirv::{BuiltIn, Decoration, FPEncoding, Id, Op};
use crate::text::literal::{self, print_integer};
use hashbrown::HashTable;
use std::borrow::Cow;
use std::hash::BuildHasher;
use std::ops::Range;

/// A longer name gives way to the id's number. It also keeps the names of nested types from doubling.
const LONGEST_NAME: usize = 256;
const PREFIX: &[u8] = b" %";

/// A unique name of letters, digits and underscores for each id, as `spirv-dis` chooses them.
pub struct Names {
    /// Each name after [`PREFIX`].
    text: Vec<u8>,
    /// The start and end in `text`, prefix included; zeros for an id without a name.
    spans: IdMap<[u32; 2]>,
    /// The names that are not simply their id's number.
    taken: HashTable<Taken>,
    hasher: foldhash::fast::RandomState,
    /// Whether a name in `taken` is a number, and so might clash with the number of another id.
    has_numerals: bool,
    /// Exact text reads every number as that id.
    exact: bool,
}

struct Taken {
    id: Id,
    hash: u32,
    /// No suffix below this is free, which keeps many ids of one name linear.
    next_suffix: u32,
}

impl Names {
    /// The friendly names of a module's ids.
    pub fn new(module: &Module) -> Names {
        Names::for_listing(module, &DisassembleOptions::default())
    }

    pub(super) fn for_listing(module: &Module, options: &DisassembleOptions) -> Names {
        let mut names = Names {
            text: Vec::with_capacity(module.words().len() * 3 + 256),
            spans: module.id_map(),
            taken: HashTable::with_capacity(if options.friendly_names { module.code_start() / 8 } else { 0 }),
            hasher: Default::default(),
            has_numerals: false,
            exact: options.exact,
        };
        let is_skipped = |instruction| {
            let error = module.operands(instruction).find_map(Result::err);
            error.is_some_and(|error| is_newer_than_grammar(&error) && error.fault != OperandFault::UnknownExtInst)
        };
        for instruction in module.instructions() {
            if options.unknown_opcodes && is_skipped(instruction) {
                continue;
            }
            let may_be_named = options.friendly_names && has_name_rule(instruction.op());
            if !(may_be_named && names.name_by_rule(module, instruction))
                && let Some(id) = instruction.result_id()
            {
                names.name_by_number(id);
            }
        }
        names.text.extend([0; BLOCK]);
        names
    }

    /// The name of `id`, without `%`.
    pub fn get(&self, id: Id) -> Cow<'_, str> {
        match self.name_range(id) {
            Some(range) => String::from_utf8_lossy(&self.text[range]),
            None => id.0.to_string().into(),
        }
    }

    /// The ids whose names are not their numbers, in no order.
    pub(super) fn named_ids(&self) -> impl Iterator<Item = Id> {
        self.taken.iter().map(|taken| taken.id).filter(|&id| numeral(self.get(id).as_bytes()) != Some(id))
    }

    /// Appends ` %name`.
    #[inline(always)]
    pub(super) fn put_spaced(&self, out: &mut Buffer, id: Id) {
        match self.spans.get(id) {
            [_, 0] => put_unnamed(out, id, 1, 0),
            [start, end] => out.put_from(&self.text, start as usize..end as usize),
        }
    }

    /// Appends `%name`, after the spaces that make it `width` wide.
    #[inline(always)]
    pub(super) fn put_right_aligned(&self, out: &mut Buffer, id: Id, width: usize) {
        match self.spans.get(id) {
            [_, 0] => put_unnamed(out, id, 0, width),
            [start, end] => {
                let range = start as usize + 1..end as usize;
                out.spaces(width.saturating_sub(range.len()));
                out.put_from(&self.text, range);
            }
        }
    }

    #[inline]
    fn name_range(&self, id: Id) -> Option<Range<usize>> {
        let [start, end] = self.spans.get(id);
        (end != 0).then_some(start as usize + PREFIX.len()..end as usize)
    }

    #[inline]
    fn name_by_number(&mut self, id: Id) {
        if let Some(start) = self.begin(id) {
            self.push_number(id.0);
            if self.has_numerals { self.claim(id, start) } else { self.end(id, start) }
        }
    }

    /// Names the target or result of `instruction`; false if no rule applies after all.
    #[inline(never)]
    fn name_by_rule(&mut self, module: &Module, instruction: Instruction) -> bool {
        let op = instruction.op();
        let id = instruction.result_id().unwrap_or(instruction.id(1));
        if op == Op::Decorate && Decoration(instruction.word(2)) != Decoration::BuiltIn {
            return false;
        }
        let Some(start) = self.begin(id) else { return true };
        if !self.spell(module, instruction) {
            self.text.truncate(start - PREFIX.len());
            return false;
        }
        let name = &self.text[start..];
        if name.len() > LONGEST_NAME {
            self.text.truncate(start);
            self.push_number(id.0);
        } else if self.exact && numeral(name).is_some() {
            self.text.push(b'_');
        }
        self.claim(id, start);
        true
    }

    /// Appends the name that `instruction` suggests.
    fn spell(&mut self, module: &Module, instruction: Instruction) -> bool {
        let enumerant = |kind| module.grammar().enumerant(kind, instruction.word(2)).map_or("", |info| info.name());
        let (second, third) = (instruction.word(2), instruction.word(3));
        match instruction.op() {
            Op::Name => self.push_sanitized(&instruction.string(2).bytes()),
            Op::Decorate => match built_in_name(BuiltIn(third)) {
                Some([prefix, name]) => self.push(prefix).push(name),
                None => return false,
            },
            Op::TypeVoid => self.push("void"),
            Op::TypeBool => self.push("bool"),
            Op::TypeInt => {
                let sign = if third == 0 { "u" } else { "" };
                match second {
                    8 => self.push(sign).push("char"),
                    16 => self.push(sign).push("short"),
                    32 => self.push(sign).push("int"),
                    64 => self.push(sign).push("long"),
                    width => self.push(if third == 0 { "u" } else { "i" }).push_number(width),
                }
            }
            Op::TypeFloat => match (second, instruction.get(3).map(FPEncoding)) {
                (_, Some(FPEncoding::BFloat16KHR)) => self.push("bfloat16"),
                (_, Some(FPEncoding::Float8E4M3EXT)) => self.push("fp8e4m3"),
                (_, Some(FPEncoding::Float8E5M2EXT)) => self.push("fp8e5m2"),
                (16, _) => self.push("half"),
                (32, _) => self.push("float"),
                (64, _) => self.push("double"),
                (width, _) => self.push("fp").push_number(width),
            },
            Op::TypeVector => self.push("v").push_number(third).push_name(Id(second)),
            Op::TypeMatrix => self.push("mat").push_number(third).push_name(Id(second)),
            Op::TypeArray => self.push("_arr_").push_name(Id(second)).push("_").push_name(Id(third)),
            Op::TypeRuntimeArray => self.push("_runtimearr_").push_name(Id(second)),
            Op::TypeNodePayloadArrayAMDX => self.push("_payloadarr_").push_name(Id(second)),
            Op::TypePointer => {
                self.push("_ptr_").push(enumerant(OperandKind::StorageClass)).push("_").push_name(Id(third))
            }
            Op::TypeUntypedPointerKHR => self.push("_ptr_").push(enumerant(OperandKind::StorageClass)),
            Op::TypePipe => self.push("Pipe").push(enumerant(OperandKind::AccessQualifier)),
            Op::TypeOpaque => self.push("Opaque_").push_sanitized(&instruction.string(2).bytes()),
            Op::TypeStruct => self.push("_struct_").push_number(instruction.word(1)),
            Op::ConstantTrue => self.push("true"),
            Op::ConstantFalse => self.push("false"),
            Op::Constant => {
                let Some(ty) = module.number_type(instruction.id(1)) else { return false };
                let start = self.push_name(instruction.id(1)).push("_").text.len();
                literal::print(&mut self.text, Number { ty, words: instruction.words_from(3) });
                self.text[start..].iter_mut().for_each(|c| *c = if *c == b'-' { b'n' } else { sanitize(*c) });
                self
            }
            op @ (Op::TypeEvent
            | Op::TypeDeviceEvent
            | Op::TypeReserveId
            | Op::TypeQueue
            | Op::TypePipeStorage
            | Op::TypeNamedBarrier) => self.push(op.name().unwrap_or_default().trim_start_matches("OpType")),
            _ => return false,
        };
        true
    }

    /// Starts a name for `id` unless it has one, and says where its characters start.
    #[inline]
    fn begin(&mut self, id: Id) -> Option<usize> {
        self.name_range(id).is_none().then(|| {
            self.text.extend_from_slice(PREFIX);
            self.text.len()
        })
    }

    #[inline]
    fn end(&mut self, id: Id, start: usize) {
        // Past 4 GiB of names, ids go by their numbers.
        if let Ok(end) = u32::try_from(self.text.len()) {
            self.spans.set(id, [(start - PREFIX.len()) as u32, end]);
        }
    }

    /// Ends the name at `text[start..]`, with the first suffix `_0`, `_1`, ... that makes it unique.
    fn claim(&mut self, id: Id, start: usize) {
        let base = start..self.text.len();
        let mut hash = self.hash(base.clone());
        let holder = self.holder(hash, base.clone()).map(|taken| taken.next_suffix);
        let number = numeral(&self.text[base.clone()]);
        let is_an_id =
            number.and_then(|id| self.name_range(id)).is_some_and(|name| self.text[name] == self.text[base.clone()]);
        if holder.is_some() || is_an_id {
            let (base_hash, mut suffix) = (hash, holder.unwrap_or(0));
            loop {
                self.text.truncate(base.end);
                self.push("_").push_number(suffix);
                suffix += 1;
                hash = self.hash(start..self.text.len());
                if self.holder(hash, start..self.text.len()).is_none() {
                    break;
                }
            }
            if let Some(taken) = self.holder(base_hash, base) {
                taken.next_suffix = suffix;
            }
        } else if number == Some(id) {
            return self.end(id, start);
        } else {
            self.has_numerals |= number.is_some();
        }
        self.end(id, start);
        self.taken.insert_unique(spread(hash), Taken { id, hash, next_suffix: 0 }, |taken| spread(taken.hash));
    }

    fn hash(&self, name: Range<usize>) -> u32 {
        self.hasher.hash_one(&self.text[name]) as u32
    }

    fn holder(&mut self, hash: u32, name: Range<usize>) -> Option<&mut Taken> {
        self.taken.find_mut(spread(hash), |taken| {
            let [start, end] = self.spans.get(taken.id);
            taken.hash == hash
                && self.text.get(start as usize + PREFIX.len()..end as usize) == self.text.get(name.clone())
        })
    }

    #[inline]
    fn push(&mut self, text: &str) -> &mut Self {
        self.text.extend_from_slice(text.as_bytes());
        self
    }

    #[inline]
    fn push_number(&mut self, number: u32) -> &mut Self {
        print_integer(&mut self.text, number);
        self
    }

    fn push_name(&mut self, id: Id) -> &mut Self {
        match self.name_range(id) {
            Some(range) => self.text.extend_from_within(range),
            None => print_integer(&mut self.text, id.0),
        }
        self
    }

    fn push_sanitized(&mut self, bytes: &[u8]) -> &mut Self {
        self.text.extend(bytes.iter().take(LONGEST_NAME + 1).map(|&c| sanitize(c)));
        if bytes.is_empty() { self.push("_") } else { self }
    }
}

#[cold]
fn put_unnamed(out: &mut Buffer, id: Id, least_spaces: usize, width: usize) {
    let name = id.to_string();
    out.spaces(width.saturating_sub(name.len()).max(least_spaces));
    out.put(name.as_bytes());
}

/// The table takes its tag from the top bits and its slot from the bottom.
fn spread(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}

#[inline]
fn has_name_rule(op: Op) -> bool {
    (Op::TypeVoid..=Op::Constant).contains(&op)
        || matches!(op, Op::Name | Op::Decorate | Op::TypePipeStorage | Op::TypeNamedBarrier)
        || matches!(op, Op::TypeUntypedPointerKHR | Op::TypeNodePayloadArrayAMDX)
}

#[inline]
fn sanitize(c: u8) -> u8 {
    if c.is_ascii_alphanumeric() { c } else { b'_' }
}

/// The id whose number prints as `name`.
#[inline]
pub(in crate::text) fn numeral(name: &[u8]) -> Option<Id> {
    let (b"0" | [b'1'..=b'9', ..]) = name else { return None };
    literal::parse_unsigned(name).ok().map(Id)
}

/// The GLSL or OpenCL spelling of the oldest built-ins, as a prefix and a name.
fn built_in_name(built_in: BuiltIn) -> Option<[&'static str; 2]> {
    let name = built_in.name()?;
    Some(match built_in {
        BuiltIn::VertexId => ["gl_", "VertexID"],
        BuiltIn::InstanceId => ["gl_", "InstanceID"],
        BuiltIn::PrimitiveId => ["gl_", "PrimitiveID"],
        BuiltIn::InvocationId => ["gl_", "InvocationID"],
        BuiltIn::SampleId => ["gl_", "SampleID"],
        BuiltIn::NumWorkgroups => ["gl_", "NumWorkGroups"],
        BuiltIn::WorkgroupSize => ["gl_", "WorkGroupSize"],
        BuiltIn::WorkgroupId => ["gl_", "WorkGroupID"],
        BuiltIn::LocalInvocationId => ["gl_", "LocalInvocationID"],
        BuiltIn::GlobalInvocationId => ["gl_", "GlobalInvocationID"],
        BuiltIn::VertexIndex | BuiltIn::InstanceIndex | BuiltIn::BaseInstance => ["gl_", name],
        _ if built_in <= BuiltIn::LocalInvocationIndex => ["gl_", name],
        _ if built_in <= BuiltIn::SubgroupLocalInvocationId => ["", name],
        _ if (BuiltIn::SubgroupEqMask..=BuiltIn::SubgroupLtMask).contains(&built_in) => [name, "KHR"],
        _ => return None,
    })
}
