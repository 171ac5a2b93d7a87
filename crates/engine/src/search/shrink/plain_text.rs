//! The shrinker on plain text, with closures for the validator and the fault.

use std::cmp::Ordering;
use std::time::Duration;

use crate::Error;
use crate::input::edit::Passes;
use crate::input::text;
use crate::input::{Inputs, Shrinkable, Text};
use crate::judge::RunMode;
use crate::judge::verdict::{Failure, Verdict};
use crate::search::monitor::Monitor;
use crate::search::parallel::Runner;
use crate::search::plan::Plan;
use crate::search::shrink::{Counterexample, Shrinker};
use crate::search::tally::Tally;
use crate::search::{Test, Trial};

/// Shrinks a failing text, calling `fails` at most `runs` times.
pub fn shrink_text(
    text: &[u8],
    is_valid: impl Fn(&[u8]) -> bool,
    fails: impl Fn(&[u8]) -> bool,
    runs: u64,
) -> Vec<u8> {
    let (inputs, test, monitor) = (Validated(is_valid), Failing(fails), Monitor::default());
    let plan = Plan {
        shrink_time: Duration::MAX,
        shrink_runs: runs,
        ..Plan::new(0)
    };
    let first = Counterexample::new(text.into(), failure());
    let mut shrinker = Shrinker::new(
        Runner::on_this_thread(&inputs, &test, &monitor),
        &plan,
        first,
    );
    shrinker.shrink().expect("nothing here can halt");
    shrinker.into_best().input.to_vec()
}

fn failure() -> Failure {
    Failure::new(Verdict::WrongAnswer, None, String::new())
}

struct Failing<F>(F);

impl<F: Fn(&[u8]) -> bool> Test<Text> for Failing<F> {
    fn run(&self, input: &Text, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        Ok(if self.0(input) {
            Trial::Failed(failure().into())
        } else {
            Trial::Passed(None)
        })
    }
}

struct Validated<V>(V);

impl<V: Fn(&[u8]) -> bool> Shrinkable<Text> for Validated<V> {
    fn compare(&self, left: &Text, right: &Text) -> Ordering {
        text::compare(left, right)
    }

    fn passes(&self) -> Passes<'_, Text> {
        text::passes(&self.0)
    }

    fn is_valid(&self, candidate: &Text) -> Result<bool, Error> {
        Ok(self.0(candidate))
    }
}

impl<V: Fn(&[u8]) -> bool> Inputs<Text> for Validated<V> {}
