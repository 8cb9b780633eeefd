//! Makes identifiers that both Rust and C accept from any names.

use hashbrown::HashMap;

/// The keywords of Rust, C and C++, and macros that compilers or the standard headers define.
const RESERVED: &str = "abstract alignas alignof and and_eq as asm assert async auto await become bitand bitor bool box \
    break case catch char class co_await co_return co_yield compl complex concept const const_cast consteval constexpr \
    constinit continue crate decltype default delete do double dyn dynamic_cast else enum errno explicit export extern \
    false far final float fn for friend gen goto i386 if imaginary impl in inline int let linux long loop macro match mod \
    move mut mutable namespace near new noexcept noreturn not not_eq nullptr offsetof operator or or_eq override priv \
    private protected pub public ref register reinterpret_cast requires restrict return self short signed sizeof static \
    static_assert static_cast stderr stdin stdout struct super switch template this thread_local throw trait true try \
    type typedef typeid typename typeof typeof_unqual union unix unsafe unsigned unsized use using virtual void volatile \
    where while xor xor_eq yield Self Default NULL EOF FILE";

/// The longest that a name is kept. Every compiler takes this many characters.
const MAX_LENGTH: usize = 120;

fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty())
}

/// `identifier`, or `fallback` for an empty one, changed if a language has a use for it.
fn escape(mut identifier: String, fallback: &str) -> String {
    identifier.truncate(MAX_LENGTH);
    if !identifier.starts_with(|c: char| c.is_ascii_alphabetic()) {
        identifier.insert_str(0, fallback);
    }
    let is_limit = ["_MAX", "_MIN", "_WIDTH"].iter().any(|suffix| identifier.ends_with(suffix));
    if is_limit || identifier.ends_with("_t") || RESERVED.split(' ').any(|word| word == identifier) {
        identifier.push('_');
    }
    identifier
}

/// A field keeps its spelling, so `light.color` becomes `light_color`.
pub fn field(name: &str, index: usize) -> String {
    let joined = words(name).collect::<Vec<_>>().join("_");
    let fallback = if joined.is_empty() { format!("member{index}") } else { "m".into() };
    escape(joined, &fallback)
}

/// A type is in camel case, so `type.light_data` becomes `TypeLightData`. It clashes with no primitive or constant.
pub fn type_name(name: &str, fallback: &str) -> String {
    escape(words(name).map(|word| word[..1].to_ascii_uppercase() + &word[1..]).collect(), fallback)
}

/// The names that are taken, each with the next number to try after it.
#[derive(Default)]
pub struct Scope(HashMap<String, u32>);

impl Scope {
    /// `wanted`, with a number after it if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        let mut name = wanted.to_owned();
        while self.0.contains_key(&name) {
            let number = self.0.entry_ref(wanted).or_insert(2);
            name = format!("{}_{number}", wanted.trim_end_matches('_'));
            *number += 1;
        }
        self.0.insert(name.clone(), 2);
        name
    }
}
