//! Everything that is known when a search ends. A verdict rests on this alone.

use crate::jury::note::{Grounds, Review};
use crate::task::{About, Task};
use crate::usage_error::UsageError;
use banrye_engine::Error;
use banrye_engine::input::Supply;
use banrye_engine::input::case::Case;
use banrye_engine::input::quantity::{Amount, Extent, Quantity};
use banrye_engine::search::evidence::Evidence;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_engine::search::shrink::Counterexample;

/// How many generated inputs show whether a disagreement with a lone reference is common.
pub const GENERATED_SAMPLE: u64 = 200;
/// A reference that a judge has accepted can be wrong only on rare inputs. So many failures in the
/// sample are too many for that.
pub const COMMON_FAILURES: u64 = 5;

#[derive(Clone)]
pub struct Record {
    pub about: About,
    pub supply: Supply,
    pub plan: Plan,
    /// Whether the user named the one input.
    pub is_named: bool,
    /// Whether the problem's author has labelled the subject as wrong.
    pub is_known_wrong: bool,
    pub compile_error: Option<String>,
    pub outcome: Outcome<Case>,
    /// What speaks for and against the outcome's finding.
    pub grounds: Grounds,
    /// `None` for a built-in solver or a problem's own reference, which need no evidence.
    pub program: Option<ProgramRecord>,
}

/// What a search has shown of a program, besides its outcome.
#[derive(Clone, Default)]
pub struct ProgramRecord {
    pub is_warm: bool,
    pub evidence: Evidence,
    /// The problem's, which `evidence` knows by their index.
    pub quantities: Vec<Quantity>,
    /// The counts that stayed low in inputs as large as the constraints allow.
    pub held_by_rules: Vec<usize>,
    /// Whether it is known to pass the problem's stored tests, which the search left out.
    pub has_passed_stored: bool,
    pub has_printed: bool,
    pub is_own_reference: bool,
    pub review: Review,
    /// A failure that only a warm run showed.
    pub unrepeated: Option<Counterexample<Case>>,
    /// A time-out that a little more time cures.
    pub near_miss: Option<Counterexample<Case>>,
    /// An overflow on an input whose answer nothing checked.
    pub unchecked_overflow: Option<Counterexample<Case>>,
    /// Whether a sanitizer objects to what it does on the finding. An overflow does not count,
    /// since many leave the answer right.
    pub trips_sanitizer: bool,
    /// Whether it contradicts a stored answer, which the finding may have been shrunk from.
    pub fails_stored_answer: bool,
    /// The distinct inputs that it fails on, among the generators' first [`GENERATED_SAMPLE`].
    pub generated_failures: u64,
    /// Whether the judge has accepted it, which is all that speaks for an archive's reference too.
    pub was_accepted: bool,
    /// A runtime that might be fast enough for the finding, and why it cannot be tried.
    pub untried_runtime: Option<(&'static str, String)>,
}

/// How far the inputs that passed went in one quantity.
#[derive(Clone, Copy, Debug)]
pub struct Reached<'a> {
    pub quantity: &'a Quantity,
    pub extent: Extent,
    pub checked_high: Option<Amount>,
}

impl Reached<'_> {
    /// Whether it is a count that stayed below half of its bound.
    pub fn is_far_from_bound(&self) -> bool {
        let is_far = |most: Amount| 2.0 * self.extent.high.as_f64() < most.as_f64();
        self.quantity.count.is_some() && self.extent.most.is_some_and(is_far)
    }
}

impl Record {
    /// Before any case has run.
    pub fn new(task: &dyn Task, plan: &Plan) -> Self {
        Self {
            about: task.about().clone(),
            supply: task.inputs().supply(),
            plan: plan.clone(),
            is_named: false,
            is_known_wrong: false,
            compile_error: None,
            outcome: Outcome::default(),
            grounds: Grounds::default(),
            program: None,
        }
    }

    /// It is an error if the options left no case to run.
    pub fn with_outcome(self, outcome: Outcome<Case>) -> Result<Self, Error> {
        let is_cut =
            outcome.interrupted || outcome.is_out_of_time || outcome.stopped_helper.is_some();
        if outcome.cases == 0 && !is_cut && outcome.found.is_none() {
            let problem = self.about.problem;
            return Err(UsageError::NoCases { problem }.into());
        }
        Ok(Self { outcome, ..self })
    }

    /// Whether more time would have brought more cases.
    pub fn is_endless(&self) -> bool {
        self.supply.draws || !self.supply.families.is_empty()
    }
}

impl ProgramRecord {
    /// In the order of the input.
    pub fn reached(&self) -> impl Iterator<Item = Reached<'_>> {
        self.evidence.reach.iter().filter_map(|(&index, reach)| {
            Some(Reached {
                quantity: self.quantities.get(index)?,
                extent: reach.extent,
                checked_high: reach.checked_high,
            })
        })
    }

    pub fn is_unreached(&self, quantity: usize) -> bool {
        self.unreached().any(|it| it.extent.quantity == quantity)
    }

    /// The counts that the rules would let go much further.
    pub fn unreached(&self) -> impl Iterator<Item = Reached<'_>> {
        let is_held = |it: &Reached<'_>| self.held_by_rules.contains(&it.extent.quantity);
        (self.reached()).filter(move |it| it.is_far_from_bound() && !is_held(it))
    }
}
