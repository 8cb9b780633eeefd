//! Vulkan's identifiers for its rules.

use super::Rule;
use std::fmt;

#[rustfmt::skip]
mod generated {
    include!("generated/vuids.rs");
}

/// A Vulkan valid usage id, such as `VUID-StandaloneSpirv-None-04633`.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Vuid(usize);

impl Vuid {
    pub(super) fn from_number(number: u16) -> Option<Vuid> {
        generated::ROWS.binary_search_by_key(&number, |row| row.0).ok().map(Vuid)
    }

    /// The id with this full name or final number, if the validator can report it.
    pub fn find(name: &str) -> Option<Vuid> {
        let vuid = Vuid::from_number(name.rsplit('-').next()?.parse().ok()?)?;
        ((!name.contains('-') || vuid.name() == name) && vuid.rules().next().is_some()).then_some(vuid)
    }

    /// The full name.
    pub fn name(self) -> &'static str {
        self.line().0
    }

    /// What the Vulkan specification demands; `None` if the id is newer than the registry that spvx was built from.
    pub fn demand(self) -> Option<&'static str> {
        Some(self.line().1).filter(|text| !text.is_empty())
    }

    /// The rules under which it is reported.
    pub fn rules(self) -> impl Iterator<Item = Rule> {
        let number = generated::ROWS[self.0].0;
        let of_built_in = super::whole::built_in_rule(number);
        Rule::ALL
            .iter()
            .copied()
            .filter(move |rule| rule.vuid_numbers().contains(&number) || of_built_in == Some(*rule))
    }

    fn line(self) -> (&'static str, &'static str) {
        let line = generated::TEXT[generated::ROWS[self.0].1 as usize..].lines().next().unwrap_or_default();
        line.split_once(' ').unwrap_or((line, ""))
    }
}

impl fmt::Display for Vuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl fmt::Debug for Vuid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
