//! `spvx explain`.

use crate::failure::{Failure, Outcome};
use crate::output;
use spvx::diagnostic::nearest;
use spvx::validate::{Rule, Vuid};
use std::path::Path;

#[derive(clap::Args)]
pub struct Args {
    /// The name of a rule, or a VUID by name or number [default: list the rules]
    rule: Option<String>,
}

pub fn run(args: Args) -> Outcome {
    let text = match args.rule.as_deref().map(|name| name.trim_matches(['[', ']'])) {
        None => Rule::ALL.iter().map(|rule| format!("{rule:28}{}\n", rule.demand())).collect(),
        Some(name) => match Vuid::find(name) {
            Some(vuid) => explain_vuid(vuid),
            None if name.starts_with("VUID-") => return Err(Failure::usage(format!("spvx does not check {name:?}"))),
            None => explain_rule(parse_rule(name).map_err(Failure::usage)?),
        },
    };
    output::write(Path::new("-"), text.as_bytes())
}

pub fn parse_rule(name: &str) -> Result<Rule, String> {
    Rule::named(name).ok_or_else(|| match nearest(name, Rule::ALL.iter().map(|rule| rule.name())) {
        Some(near) => format!("there is no rule {name:?}; did you mean `{near}`?"),
        None => format!("there is no rule {name:?}; `spvx explain` lists them"),
    })
}

fn explain_rule(rule: Rule) -> String {
    let fixed =
        if rule.can_be_allowed() { "" } else { "\nOther checks rely on this rule, so `--allow` does not take it.\n" };
    format!("{rule}\n\n{}\n\nTo mend it: {}\n{fixed}", rule.demand(), rule.remedy())
}

fn explain_vuid(vuid: Vuid) -> String {
    let demand = vuid.demand().map(|demand| format!("{demand}\n\n")).unwrap_or_default();
    let rules: Vec<String> =
        vuid.rules().map(|rule| format!("It is checked by the rule {}", explain_rule(rule))).collect();
    format!("{vuid}\n\n{demand}{}", rules.join("\n"))
}
