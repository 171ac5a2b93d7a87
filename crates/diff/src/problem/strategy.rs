//! The proptest adaptor.

use std::marker::PhantomData;

use proptest::strategy::{NewTree, Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use super::Problem;
use super::cases::{Cases, draw};
use crate::choices::Choices;
use banrye_engine::input::Shrinkable;
use banrye_engine::search::shrink::descent::{Candidate, Descent};

/// A proptest strategy that draws from the problem's families and shrinks as a search does. It
/// needs the feature `proptest`.
///
/// ```
/// use banrye::problems::win_rate::WinRate;
///
/// proptest::proptest!(|(record in banrye::strategy::<WinRate>())| {
///     assert!(record.wins() <= record.games());
/// });
/// ```
pub fn strategy<P: Problem>() -> impl Strategy<Value = P::Input> {
    Generated::<P>(PhantomData)
}

#[derive(Debug)]
struct Generated<P>(PhantomData<fn(P)>);

impl<P: Problem> Strategy for Generated<P> {
    type Tree = Tree<P>;
    type Value = P::Input;

    fn new_tree(&self, runner: &mut TestRunner) -> NewTree<Self> {
        // Through a strategy, since proptest's `rand` need not be this crate's.
        let seed = proptest::num::u64::ANY.new_tree(runner)?.current();
        Ok(Tree {
            best: draw::<P>(&mut Choices::from_seed(seed)).0,
            on_trial: None,
            descent: Descent::default(),
        })
    }
}

struct Tree<P: Problem> {
    best: P::Input,
    /// The candidate that proptest is testing.
    on_trial: Option<Candidate<P::Input>>,
    descent: Descent,
}

impl<P: Problem> Tree<P> {
    fn offer_next(&mut self) -> bool {
        let inputs = Cases::<P>::without_corpus();
        let passes = inputs.passes();
        loop {
            let next = self
                .descent
                .offer(&inputs, &passes, &self.best, &|| true, |all| all.next());
            self.on_trial = next.flatten();
            if self.on_trial.is_some() || !self.descent.next_pass(passes.len()) {
                return self.on_trial.is_some();
            }
        }
    }
}

impl<P: Problem> ValueTree for Tree<P> {
    type Value = P::Input;

    fn current(&self) -> P::Input {
        self.on_trial
            .as_ref()
            .map_or(&self.best, |it| &it.input)
            .clone()
    }

    /// Called when the current value fails.
    fn simplify(&mut self) -> bool {
        if let Some(failing) = self.on_trial.take() {
            self.descent.adopt(failing.mark);
            self.best = failing.input;
        }
        self.offer_next()
    }

    /// Called when the current value passes.
    fn complicate(&mut self) -> bool {
        let Some(passing) = self.on_trial.take() else {
            return false;
        };
        self.descent.reject(passing.mark);
        // With no candidate left, the step back to the best is still a change.
        self.offer_next();
        true
    }
}
