//! Damaged modules get a verdict, never a panic, and the same one on every path through the validator.

use crate::case::Case;
use spvx::binary::Module;
use spvx::grammar::Grammar;
use spvx::target::Target;
use spvx::validate::{Options, validate};

#[test]
fn damaged_examples_are_judged_alike_with_and_without_the_common_paths() {
    // With a grammar that is not the built-in one, every instruction takes the general path.
    let (copy, mut random, mut refused) = (Grammar::builtin().clone(), fastrand::Rng::with_seed(3), 0);
    let rounds = std::env::var("SPVX_MUTANTS").map_or(100, |count| count.parse().unwrap());
    for (case, module) in Case::all().iter().map(|case| (case, case.module(false))) {
        for _ in 0..rounds {
            let mut words = module.words().to_vec();
            for _ in 0..random.u32(1..4) {
                let (index, other) = (random.usize(3..words.len()), words[random.usize(5..words.len())]);
                let opcode = words[index] & !0xFFFF | random.u32(..420);
                words[index] = random
                    .choice([0, 1, u32::MAX, other, other, opcode, random.clone().u32(..48), words[index] ^ 1])
                    .unwrap();
            }
            let options = Options::new(if random.bool() { case.target } else { *random.choice(Target::ALL).unwrap() });
            let judge = |grammar| validate(&Module::from_words_with(words[..].into(), grammar)?, &options);
            let outcome = judge(Grammar::builtin());
            refused += usize::from(outcome.is_err());
            assert_eq!(outcome, judge(&copy), "{words:?}");
        }
    }
    assert!(refused > 50 * rounds);
}
