//! Every rule has an example that breaks it alone, and a twin that is valid.

use crate::case::Case;
use spvx::binary::Module;
use spvx::target::Target;
use spvx::validate::{Limits, Options, Report, Rule, validate};
use std::io::Write;
use std::process::{Command, Stdio};

pub fn rules_of(outcome: Result<(), Report>) -> Vec<Rule> {
    outcome.err().into_iter().flat_map(|report| report.findings).map(|finding| finding.rule).collect()
}

/// The rules that no text can break, each with a faulty and a sound outcome.
fn beyond_text() -> Vec<(Rule, [Result<(), Report>; 2])> {
    let module = Case::parse("-: %s = OpTypeStruct %uint %uint").module(false);
    let check = |words: &[u32]| validate(&Module::from_words(words)?, &Options::default());
    let patched = |index: usize, word: u32| {
        let mut words = module.words().to_vec();
        words[index] = word;
        check(&words)
    };
    let members =
        |struct_members| Options { limits: Limits { struct_members, ..Limits::default() }, ..Options::default() };
    let nested = |depth: u32| {
        let types: String = (1..=depth).map(|level| format!("%s{level} = OpTypeStruct %s{}, ", level - 1)).collect();
        let options = Options { limits: Limits { struct_depth: u32::MAX, ..Limits::default() }, ..Options::default() };
        validate(&Case::parse(&format!("-: %s0 = OpTypeStruct, {types}")).module(false), &options)
    };
    let (bound, deepest) = (module.header().bound, spvx::limits::MAX_STRUCT_DEPTH);
    vec![
        (Rule::Framing, [check(&module.words()[..6]), check(module.words())]),
        (Rule::Header, [patched(1, 0x0001_0700), patched(1, 0x0001_0500)]),
        (Rule::IdBound, [patched(3, bound - 1), patched(3, bound + 1)]),
        (
            Rule::TargetVersion,
            [Target::Vulkan1_2, Target::Vulkan1_3].map(|target| validate(&module, &Options::new(target))),
        ),
        (Rule::UniversalLimit, [1, 2].map(|limit| validate(&module, &members(limit)))),
        (Rule::ToolLimit, [deepest, deepest - 1].map(nested)),
    ]
}

#[test]
fn each_example_breaks_its_rule_and_no_other() {
    let mut wrong = String::new();
    for case in Case::all() {
        let (faulty, sound) = (case.validate(true), case.validate(false));
        if rules_of(faulty.clone()) != [Rule::named(&case.rule).expect("a case names a rule")] || sound.is_err() {
            let show =
                |outcome: Result<(), Report>| outcome.map_or_else(|report| report.to_string(), |()| "valid".into());
            wrong += &format!("{}\n  faulty: {}\n  sound: {}\n", case.rule, show(faulty), show(sound));
        }
    }
    assert!(wrong.is_empty(), "{wrong}");
    for (rule, outcomes) in beyond_text() {
        assert_eq!(outcomes.map(rules_of), [vec![rule], vec![]]);
    }
}

#[test]
fn every_rule_has_an_example() {
    let mut shown: Vec<Rule> = Case::all().iter().filter_map(|case| Rule::named(&case.rule)).collect();
    shown.extend(beyond_text().iter().map(|(rule, _)| *rule));
    assert_eq!(Rule::ALL.iter().filter(|rule| !shown.contains(rule)).collect::<Vec<_>>(), [] as [&Rule; 0]);
}

#[test]
fn allowing_a_rule_makes_its_example_valid_and_hides_no_other() {
    let cases = Case::all();
    for (case, other) in cases.iter().zip(cases.iter().cycle().skip(7)) {
        let rule = Rule::named(&case.rule).unwrap();
        let check =
            |case: &Case| validate(&case.module(true), &Options { allowed: vec![rule], ..Options::new(case.target) });
        assert_eq!(rules_of(check(case)).contains(&rule), !rule.can_be_allowed(), "{rule}");
        assert!(other.rule == case.rule || check(other).is_err(), "{rule} hides {}", other.rule);
    }
}

#[test]
#[ignore = "needs spirv-val"]
fn the_reference_agrees_on_each_example() {
    let is_accepted = |case: &Case, is_faulty| {
        let mut command = Command::new("spirv-val");
        command.args(["--target-env", case.target.name(), "-"]).stdin(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().expect("spirv-val is on the PATH");
        child.stdin.take().unwrap().write_all(&case.module(is_faulty).to_bytes()).unwrap();
        child.wait().unwrap().success()
    };
    let cases = Case::all();
    let verdicts = cases.iter().map(|case| (&case.rule, is_accepted(case, true), is_accepted(case, false)));
    assert_eq!(verdicts.filter(|&(_, faulty, sound)| faulty || !sound).collect::<Vec<_>>(), []);
}
