//! The rules that need more than one instruction: of a function's blocks, of entry points, and of the module.

mod built_ins;
mod decorations;
mod entry_points;
pub mod flow;
mod interface;
mod layout;
mod locations;
mod module;
mod reach;
mod resources;
mod variable_pointers;

pub use built_ins::rule_of as built_in_rule;

use super::context::Context;

use super::structure::Code;

/// Runs after the walk. Each check goes on past the faults of the others.
pub fn check(cx: &Context, code: &Code) {
    if cx.log.borrow().is_full() {
        return;
    }
    module::check(cx, code);
    decorations::check(cx);
    if cx.vulkan {
        built_ins::check_declarations(cx);
        layout::check(cx, code);
    }
    // A missing operand or instruction would make uses appear and vanish.
    let is_whole = !code.is_incomplete && !cx.log.borrow().has_bad_shape();
    let mut reach = reach::Reach::new(cx, code);
    entry_points::check(cx, &mut reach, is_whole);
    resources::check(cx, code, &reach);
    if code.has_variable_pointers && is_whole {
        _ = variable_pointers::check(cx);
    }
}
