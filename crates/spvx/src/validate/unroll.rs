//! A loop that the compiler resolves when the slice is a constant.

/// Calls `visit` with each position and item until it fails. The first few calls are spelled out: the compiler
/// does not unroll a loop with a large body, even if most of that body would then fold away.
#[inline(always)]
pub fn try_each<T, E>(items: &[T], mut visit: impl FnMut(usize, &T) -> Result<(), E>) -> Result<(), E> {
    macro_rules! spell_out {
        ($($index:literal)*) => {$(
            let Some(item) = items.get($index) else { return Ok(()) };
            visit($index, item)?;
        )*};
    }
    spell_out!(0 1 2 3 4);
    for (index, item) in items.iter().enumerate().skip(5) {
        visit(index, item)?;
    }
    Ok(())
}
