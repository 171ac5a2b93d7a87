//! Inputs from a proptest strategy.

use std::any::type_name;
use std::cell::RefCell;
use std::rc::Rc;

use proptest::prelude::Rng;
use proptest::strategy::{Just, Strategy, ValueTree};
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use super::functions::{Make, Material};
use crate::recipe::{Randomness, Step, seed_of};
use banrye_engine::input::case_seed;

const LONGEST_FILLER: usize = 1 << 17;

pub(super) fn values_of<'a, S: Strategy + 'a>(name: String, strategy: S) -> Make<'a, S::Value> {
    let mut last: Option<(Randomness, Vec<Step>, S::Tree)> = None;
    Box::new(move |material| {
        let Material::Walk(seed, steps) = material else {
            return None;
        };
        // Shrinking mostly asks for one step more than it did last.
        let (taken, mut tree) = match last.take() {
            Some((known, taken, tree)) if known == seed && steps.starts_with(&taken) => {
                (taken.len(), tree)
            }
            _ => match strategy.new_tree(&mut runner(&seed, &name, &strategy)) {
                Ok(tree) => (0, tree),
                Err(reason) => panic!("the strategy gave up: {reason}"),
            },
        };
        for step in &steps[taken..] {
            let has_moved = match step {
                Step::Simplify => tree.simplify(),
                Step::Complicate => tree.complicate(),
            };
            has_moved.then_some(())?;
        }
        Some(last.insert((seed, steps.to_vec(), tree)).2.current())
    })
}

fn seeded(seed: u64) -> TestRng {
    let key = [0, 1].map(|half| case_seed(seed, half).to_le_bytes());
    TestRng::from_seed(RngAlgorithm::XorShift, key.as_flattened())
}

/// Saved findings rest on this, and on what it calls.
fn runner<S: Strategy>(randomness: &Randomness, name: &str, strategy: &S) -> TestRunner {
    let rng = match randomness {
        Randomness::Seed(seed) => seeded(*seed),
        Randomness::Stream(bytes) => match filler(name, strategy) {
            Some(filler) => {
                TestRng::from_seed(RngAlgorithm::PassThrough, &[bytes, &*filler].concat())
            }
            None => seeded(seed_of(bytes)),
        },
    };
    TestRunner::new_with_rng(Config::default(), rng)
}

/// Random bytes to follow a fuzzer's, if there can be enough. Proptest hangs once they run out, and
/// each alternative that it passes over splits off half of those that are left.
fn filler<S: Strategy>(name: &str, strategy: &S) -> Option<Rc<[u8]>> {
    const PROBES: u8 = 200;
    const MARGIN: usize = 16;
    type Known = ((String, &'static str), Option<Rc<[u8]>>);
    // Under a fuzzer a `Diff` is built anew for every input.
    thread_local!(static KNOWN: RefCell<Vec<Known>> = const { RefCell::new(Vec::new()) });
    let measure = || {
        let for_a_split = bytes_drawn(&Just(()).prop_perturb(|(), _| ()), 0)?.1;
        let need = |probe| {
            let (used, for_splits) = bytes_drawn(strategy, probe)?;
            let splits = for_splits.checked_div(for_a_split)?.min(20);
            (MARGIN * used.max(16))
                .checked_mul(1 << splits)
                .filter(|&it| it <= LONGEST_FILLER)
        };
        let length = (0..PROBES).try_fold(0, |most, probe| Some(need(probe)?.max(most)))?;
        let mut filler = vec![0; length];
        seeded(0).fill_bytes(&mut filler);
        Some(filler.into())
    };
    KNOWN.with_borrow_mut(|known| {
        let is_own = |it: &Known| (&*it.0.0, it.0.1) == (name, type_name::<S>());
        let place = known.iter().position(is_own).unwrap_or_else(|| {
            known.push(((name.into(), type_name::<S>()), measure()));
            known.len() - 1
        });
        known[place].1.clone()
    })
}

/// For one value, and for splits. Those are not recorded, but the same stream shows how many there were.
fn bytes_drawn(strategy: &impl Strategy, probe: u8) -> Option<(usize, usize)> {
    let recorder = || TestRng::from_seed(RngAlgorithm::Recorder, &[probe; 32]);
    let (mut runner, mut same) = (
        TestRunner::new_with_rng(Config::default(), recorder()),
        recorder(),
    );
    strategy.new_tree(&mut runner).ok()?;
    let (used, next) = (runner.bytes_used().len(), runner.rng().next_u32());
    let words = (0..LONGEST_FILLER).position(|_| same.next_u32() == next)?;
    Some((used, (4 * words).saturating_sub(used)))
}
