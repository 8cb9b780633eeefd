//! The name of every rule, what it demands, and how to mend a module that breaks it.

use std::fmt;

/// What a broken rule leaves in doubt, and so which later faults are its consequences.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Reach {
    /// The instruction cannot be read, or names what does not exist.
    Shape,
    /// The instruction, or a block, is not where later checks need it.
    Place,
    /// A declaration is wrong, and so is all that is built on it.
    Declaration,
    /// The stated type of the result may be what is wrong.
    Result,
    /// Nothing else.
    Local,
}

macro_rules! rules {
    ($($rule:ident $name:literal $reach:ident [$($vuid:literal),*] $demand:literal $remedy:literal;)*) => {
        /// A rule of the validator. Its [name](Rule::name) is stable.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Rule {
            $(#[doc = $demand] $rule,)*
        }

        impl Rule {
            /// Every rule.
            pub const ALL: &[Rule] = &[$(Rule::$rule),*];

            /// The name that findings show and `--allow` takes.
            pub const fn name(self) -> &'static str {
                match self { $(Rule::$rule => $name,)* }
            }

            /// What the rule demands.
            pub const fn demand(self) -> &'static str {
                match self { $(Rule::$rule => $demand,)* }
            }

            /// How a module that breaks it is usually mended.
            pub const fn remedy(self) -> &'static str {
                match self { $(Rule::$rule => $remedy,)* }
            }

            /// The numbers of the VUIDs that it reports, but for those of single built-ins.
            #[doc(hidden)]
            pub const fn vuid_numbers(self) -> &'static [u16] {
                match self { $(Rule::$rule => &[$($vuid),*],)* }
            }

            pub(super) const fn reach(self) -> Reach {
                match self { $(Rule::$rule => Reach::$reach,)* }
            }
        }
    };
}

impl Rule {
    /// The rule with this name.
    pub fn named(name: &str) -> Option<Rule> {
        Rule::ALL.iter().copied().find(|rule| rule.name() == name)
    }

    /// False for the rules that the other checks rely on: past a breach, those could not run.
    pub const fn can_be_allowed(self) -> bool {
        !matches!(self.reach(), Reach::Shape | Reach::Place)
    }

    pub(super) fn is_about_capabilities(self) -> bool {
        matches!(self, Rule::Capability | Rule::TypeCapability)
    }
}

impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

include!("rule_list.rs");
