//! Recovers from a declaration's printed form what libclang's cursors leave out.
//!
//! Cursors do not tell the letters of a swizzle, which parts of a `for` are missing, or the operands of attributes.
//! The source's tokens cannot tell either where macros made the code, but clang prints a declaration with its macros
//! expanded. This lists those facts in source order, and the reader takes each as it meets the node. If the two do not
//! agree to the end, the declaration is refused.

use std::collections::VecDeque;

pub const OUT_OF_STEP: &str = "a swizzle here cannot be told from a conversion; put its vector in a variable first";

/// Words that are followed by parentheses whose contents the reader does not visit.
const UNVISITED: [&str; 9] = [
    "sizeof",
    "vec_step",
    "_Alignof",
    "__alignof",
    "typeof",
    "__builtin_offsetof",
    "__attribute__",
    "_Static_assert",
    "static_assert",
];

/// A swizzle may follow at once: clang prints `(int4)(2).x` as `(int4)2.x`.
fn number_length(text: &str) -> usize {
    let is_part = |at: usize, c: char| match c {
        '.' => !text[..at].contains('.') && !text[at + 1..].starts_with(|c| "xyzwrgbasSlheo".contains(c)),
        '+' | '-' => text[..at].ends_with(['e', 'E']),
        _ => c.is_ascii_alphanumeric(),
    };
    text.char_indices().find(|&(at, c)| !is_part(at, c)).map_or(text.len(), |(at, _)| at)
}

/// Splits C into words, numbers, quoted literals, `->` and single marks.
pub fn tokens(text: &str) -> Vec<&str> {
    let (mut all, mut rest) = (Vec::new(), text.trim_start());
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '$';
    while let Some(first) = rest.chars().next() {
        let mut previous = first;
        let mut end_where = |ends: &dyn Fn(char, char) -> bool| {
            let mut tail = rest.char_indices().skip(1);
            let found = tail.find(|&(_, c)| {
                let is_end = ends(previous, c);
                previous = if previous == '\\' { ' ' } else { c };
                is_end
            });
            found.map_or(rest.len(), |(at, _)| at)
        };
        let length = match first {
            '"' | '\'' => (end_where(&|before, c| c == first && before != '\\') + 1).min(rest.len()),
            '0'..='9' => number_length(rest),
            '-' if rest.starts_with("->") => 2,
            _ if is_word(first) => end_where(&|_, c| !is_word(c)),
            _ => first.len_utf8(),
        };
        all.push(&rest[..length]);
        rest = rest[length..].trim_start();
    }
    all
}

/// Splits what is within the parentheses that open `tokens` at each `separator`, and tells how many tokens that is.
pub fn group<'a, 't>(tokens: &'a [&'t str], separator: &str) -> (Vec<&'a [&'t str]>, usize) {
    let (mut parts, mut start, mut depth) = (Vec::new(), 1, 0);
    for (at, &token) in tokens.iter().enumerate() {
        match token {
            "(" | "{" => depth += 1,
            ")" | "}" => depth -= 1,
            _ => {}
        }
        if at > 0 && (depth == 0 || depth == 1 && token == separator) {
            parts.push(&tokens[start..at]);
            start = at + 1;
        }
        if depth <= 0 {
            break;
        }
    }
    (parts, start)
}

/// What the head of a function says.
pub struct Head {
    pub is_kernel: bool,
    /// Whether there is a `reqd_work_group_size`, and its numbers if they are plain.
    pub workgroup_size: Option<Option<[u32; 3]>>,
}

impl Head {
    pub fn of(text: &str) -> Head {
        let tokens = tokens(text);
        let workgroup_size = tokens.iter().position(|&token| token == "reqd_work_group_size").map(|at| {
            let numbers = group(&tokens[at + 1..], ",").0.into_iter().map(|part| part.concat().parse().ok());
            numbers.collect::<Option<Vec<u32>>>()?.try_into().ok()
        });
        Head { is_kernel: tokens.iter().any(|token| matches!(*token, "kernel" | "__kernel")), workgroup_size }
    }
}

#[derive(Default)]
pub struct Printed {
    /// The name after each `.` and `->`, but for designators.
    pub accessors: VecDeque<String>,
    /// For each `for`, whether it has a start, a test and a step.
    pub loops: VecDeque<[bool; 3]>,
    /// Whether there is a `[low ... high] =`, whose cursors look like those of `[low][high] =`.
    pub has_range_designator: bool,
}

impl Printed {
    pub fn of(text: &str) -> Printed {
        let (tokens, mut printed, mut at) = (tokens(text), Printed::default(), 0);
        let mut in_designator = false;
        while let [previous, token, next, ..] = tokens[at.min(tokens.len())..] {
            at += 1;
            match token {
                "." | "[" if matches!(previous, "{" | ",") => in_designator = true,
                "=" => in_designator = false,
                "." if in_designator && next == "." => printed.has_range_designator = true,
                "." | "->" if !in_designator && previous != "." && next != "." => {
                    printed.accessors.push_back(next.into())
                }
                "for" => {
                    let parts = group(&tokens[at + 1..], ";").0;
                    printed.loops.push_back([0, 1, 2].map(|part| parts.get(part).is_some_and(|it| !it.is_empty())));
                }
                _ if next == "(" && UNVISITED.contains(&token) => at += group(&tokens[at + 1..], "").1,
                _ => {}
            }
        }
        printed
    }

    pub fn is_used_up(&self) -> bool {
        self.accessors.is_empty() && self.loops.is_empty()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lists_accessors_and_loops_in_order() {
        let printed = Printed::of(
            r#"void f() { S s = {.a.b = v.x, [1 ... 2].c = p->lo}; for (; i < 1.E-3F;) g("a.b\\", '.', sizeof (v.y), w.s01, (int2)2.y, (float2)2.F.x); }"#,
        );
        assert_eq!(printed.accessors, ["x", "lo", "s01", "y", "x"]);
        assert_eq!(printed.loops, [[false, true, false]]);
    }

    #[test]
    fn reads_the_head() {
        let head = Head::of("__kernel void f(int kernels) __attribute__((reqd_work_group_size(8, 2, 1)))");
        assert!(head.is_kernel);
        assert_eq!(head.workgroup_size, Some(Some([8, 2, 1])));
        assert!(!Head::of("void f(int kernels)").is_kernel);
    }
}
