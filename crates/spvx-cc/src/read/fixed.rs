//! Finds specialization constants in places whose value clang has fixed, where they would keep their default.

use super::Reader;
use crate::clang::{Cursor, node};
use crate::diagnostic::Result;

impl<'u> Reader<'_, 'u> {
    /// `is_fixed` tells whether `cursor` is within the length of an array or the value of an enumerator.
    pub(super) fn check_fixed_places(&mut self, cursor: Cursor<'u>, is_fixed: bool) -> Result {
        if cursor.kind() == node::NAME {
            if let Some(variable) = cursor.referenced().filter(|it| is_fixed && it.kind() == node::VARIABLE) {
                if self.attributes(variable)?.spec_id.is_some() {
                    refuse!(
                        self.locate(cursor),
                        "`{}` can be specialized, so it cannot size a type or give an enumerator its value; \
                         for local memory whose size the host sets, add a `local` pointer parameter",
                        variable.name()
                    );
                }
                let value = variable.initializer().filter(|_| self.checked.insert(variable.identity()));
                return value.map_or(Ok(()), |value| self.check_fixed_places(value, true));
            }
            return Ok(());
        }
        let children = cursor.children();
        // The expressions of a type come before the one that it is for.
        let of_type = match cursor.kind() {
            node::FIELD | node::ENUM_CONSTANT | node::PARAMETER | node::TYPEDEF => children.len(),
            node::VARIABLE => children.len().saturating_sub(usize::from(cursor.initializer().is_some())),
            node::CAST | node::COMPOUND_LITERAL => children.len().saturating_sub(1),
            _ => 0,
        };
        children
            .into_iter()
            .enumerate()
            .try_for_each(|(at, child)| self.check_fixed_places(child, is_fixed || at < of_type))
    }
}
