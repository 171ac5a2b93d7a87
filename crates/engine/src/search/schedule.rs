//! Which case has which index. Case i depends only on the seed and i.

use std::ops::Range;

use super::plan::{CaseKind, Plan, Shard, first_false};
use super::tally::{Skipped, Tally};
use super::{Test, Trial};
use crate::SearchError;
use crate::input::{CaseClass, Inputs, Slot, Supplied, Supply, case_seed};
use crate::judge::RunMode;
use crate::judge::verdict::Failure;
use crate::{Error, NoVerdict};

/// More cases than any search will run.
const ENDLESS: u64 = 1 << 40;

/// Drawn cases are mostly small too, so beside them the smallest inputs wait this many turns.
const TURNS_BESIDE_DRAWING: u64 = 4;
const SPARE_DRAWS: u64 = 4;
/// A class that has no case among this many has no more.
const WIDEST_GAP: usize = 1 << 14;

/// The stored cases; then the smallest, generated and drawn ones in turn; then the bulky ones.
pub(super) struct Schedule<'a, I> {
    inputs: &'a dyn Inputs<I>,
    seed: u64,
    stored: u64,
    /// How many inputs there are in order, and which order that is.
    ordered: (u64, CaseKind),
    /// The kinds that never end.
    endless: Vec<CaseKind>,
    /// How many of those come after each input in order.
    turns: u64,
    head_start: u64,
    shard: Shard,
    /// The indexes to run, in three parts. Only the second is on the clock.
    pub parts: [Range<u64>; 3],
    /// The end of the second part, were there no budget.
    pub horizon: u64,
}

/// Which of the cases that come up are run.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Wanted {
    #[default]
    All,
    New,
    /// Until there is enough evidence.
    NewAndCheap,
}

pub(super) enum Ran<I> {
    /// It passed, or was left out for its cost.
    New,
    /// It had passed before, or could not be judged.
    NothingNew,
    Failed(I, Box<Failure>),
}

/// The cases that come last have indexes of their own, so that no budget moves the others.
const FIRST_BULKY: u64 = 2 * ENDLESS;

impl<'a, I> Schedule<'a, I> {
    pub fn new(inputs: &'a dyn Inputs<I>, plan: &Plan) -> Self {
        let uses = |kind| plan.only.is_none_or(|only| only == kind);
        let Supply {
            stored,
            bulky,
            families,
            draws,
            enumerates,
            head_start,
        } = inputs.supply();
        let [stored, bulky] =
            [stored, bulky].map(|count| count * u64::from(uses(CaseKind::Stored)));
        let ordered = if plan.only == Some(CaseKind::Sweep) {
            (
                first_false(ENDLESS, |index| inputs.nth_in_sweep(index).is_some()),
                CaseKind::Sweep,
            )
        } else {
            let is_there = |rank| {
                enumerates && uses(CaseKind::Smallest) && inputs.nth_smallest(rank).is_some()
            };
            (first_false(ENDLESS, is_there), CaseKind::Smallest)
        };
        let endless: Vec<CaseKind> = [
            (CaseKind::Generated, !families.is_empty()),
            (CaseKind::Drawn, draws),
        ]
        .into_iter()
        .filter_map(|(kind, is_there)| (is_there && uses(kind)).then_some(kind))
        .collect();
        let horizon = if endless.is_empty() {
            stored + ordered.0
        } else {
            ENDLESS
        };

        let budget = plan.cases.unwrap_or(u64::MAX);
        let first_part = stored.min(budget);
        let last_part = bulky.min(budget - first_part);
        let room = (budget - first_part - last_part) / ordered.0.max(1);
        let turns = match endless.contains(&CaseKind::Drawn) {
            // A budget with room for every input must not go on repeats of a few.
            true if room > 1 => TURNS_BESIDE_DRAWING.min(room - 1),
            true => TURNS_BESIDE_DRAWING,
            false => endless.len() as u64,
        };
        Self {
            inputs,
            shard: plan.shard,
            seed: plan.seed,
            stored,
            ordered,
            turns,
            // It must leave most of a small budget to the turns that follow.
            head_start: if endless.len() > 1 {
                head_start.min(budget / 8)
            } else {
                0
            },
            endless,
            parts: [
                0..first_part,
                stored..horizon.min(budget - last_part),
                FIRST_BULKY..FIRST_BULKY + last_part,
            ],
            horizon,
        }
    }

    /// The classes of the second part, in the order of their turns.
    pub fn classes(&self) -> Vec<CaseClass> {
        if !self.endless.contains(&CaseKind::Drawn) {
            return vec![CaseClass::Small];
        }
        let mut classes = vec![CaseClass::Small, CaseClass::Middle, CaseClass::Huge];
        if self.endless.contains(&CaseKind::Generated) {
            classes.insert(
                if self.head_start > 0 { 2 } else { 0 },
                CaseClass::Generated,
            );
        }
        classes
    }

    /// This shard's indexes in a range, of one class or of all.
    pub fn indexes(
        &self,
        range: Range<u64>,
        class: Option<CaseClass>,
    ) -> impl Iterator<Item = u64> + Send {
        let class = class.filter(|_| self.endless.contains(&CaseKind::Drawn));
        let class_of = |index| match self.locate(index) {
            (CaseKind::Drawn, index) => self.inputs.class_of_drawn(self.seed, index),
            (CaseKind::Generated, _) => CaseClass::Generated,
            _ => CaseClass::Small,
        };
        let mut indexes = self.shard.indexes(range);
        std::iter::from_fn(move || match class {
            None => indexes.next(),
            Some(class) => {
                (indexes.by_ref().take(WIDEST_GAP)).find(|&index| class_of(index) == class)
            }
        })
    }

    /// The kind of an index, and the case's number among that kind.
    fn locate(&self, index: u64) -> (CaseKind, u64) {
        if let Some(bulky) = index.checked_sub(FIRST_BULKY) {
            return (CaseKind::Stored, self.stored + bulky);
        }
        let Some(index) = index.checked_sub(self.stored) else {
            return (CaseKind::Stored, index);
        };
        let ((ordered, order), kinds) = (self.ordered, self.endless.len() as u64);
        if let (0, &[only]) = (ordered, &self.endless[..]) {
            return (only, index);
        }
        let (round, turn) = (index / (self.turns + 1), index % (self.turns + 1));
        let index = match round < ordered {
            true if turn == 0 => return (order, round),
            true => index - round - 1,
            false => index - ordered,
        };
        let Some(index) = index.checked_sub(self.head_start) else {
            return (CaseKind::Drawn, index);
        };
        match self.endless[(index % kinds) as usize] {
            CaseKind::Drawn => (CaseKind::Drawn, self.head_start + index / kinds),
            kind => (kind, index / kinds),
        }
    }

    pub fn case(&self, index: u64) -> Result<Supplied<I>, NoVerdict> {
        self.case_in(self.locate(index))
    }

    fn case_in(&self, (kind, index): (CaseKind, u64)) -> Result<Supplied<I>, NoVerdict> {
        let seed = self.seed;
        let in_order = match kind {
            CaseKind::Stored => return self.inputs.case(Slot::Stored(index)),
            CaseKind::Generated => return self.inputs.case(Slot::Generated { seed, index }),
            CaseKind::Drawn => return self.drawn(index),
            CaseKind::Smallest => self.inputs.nth_smallest(index),
            CaseKind::Sweep => self.inputs.nth_in_sweep(index),
        };
        Ok(in_order
            .ok_or(SearchError::GapInEnumeration { rank: index })?
            .into())
    }

    /// A draw that comes to nothing gives its turn to the generator, or else to other draws.
    fn drawn(&self, index: u64) -> Result<Supplied<I>, NoVerdict> {
        let mut case = self.inputs.case(Slot::Drawn {
            seed: self.seed,
            index,
        });
        for attempt in 0..SPARE_DRAWS {
            if !matches!(&case, Err(NoVerdict::Skip(error)) if error.is_nothing_drawn()) {
                break;
            }
            let seed = case_seed(!self.seed, attempt);
            case = self
                .inputs
                .case(if self.endless.contains(&CaseKind::Generated) {
                    Slot::Generated { seed, index }
                } else {
                    Slot::Drawn { seed, index }
                });
        }
        case
    }

    /// Runs one case and counts it, unless it fails.
    pub fn run(
        &self,
        index: u64,
        test: &dyn Test<I>,
        wanted: Wanted,
        tally: &mut Tally,
    ) -> Result<Ran<I>, Error> {
        let (kind, number) = self.locate(index);
        let skip = |example, input: Option<&I>, tally: &mut Tally| {
            tracing::debug!(?kind, number, ?example, "skipped a case");
            let drawn = u64::from(matches!(kind, CaseKind::Drawn | CaseKind::Smallest));
            tally.add_skipped(Skipped {
                count: 1,
                drawn,
                example,
                input: input.and_then(|it| self.inputs.text(it)).map(Into::into),
            });
            Ok(Ran::NothingNew)
        };
        let Supplied { input, family } = match self.case_in((kind, number)) {
            Ok(supplied) => supplied,
            Err(NoVerdict::Skip(error)) => return skip(error, None, tally),
            Err(NoVerdict::Error(error)) => return Err(error),
        };
        if kind == CaseKind::Drawn {
            tally.draw_balance += if family.is_none() { 1 } else { -1 };
        }
        if wanted != Wanted::All && test.has_passed(&input) {
            tally.repeats += 1;
            return Ok(Ran::NothingNew);
        }
        if wanted == Wanted::NewAndCheap && test.is_too_costly(&input) {
            tally.too_costly += 1;
            return Ok(Ran::New);
        }
        match test.run(&input, RunMode::Quick, tally)? {
            Trial::Passed(seen) => tally.add_cost(seen.cost),
            Trial::Failed(failure) => return Ok(Ran::Failed(input, failure)),
            Trial::Skipped(it) => return skip(it.why, Some(&input), tally),
        }
        match kind {
            CaseKind::Stored => tally.stored += 1,
            CaseKind::Smallest => tally.smallest += 1,
            CaseKind::Sweep => tally.swept += 1,
            CaseKind::Drawn if family.is_none() => tally.drawn += 1,
            CaseKind::Drawn | CaseKind::Generated => tally.families.add(family.unwrap_or(0), 1),
        }
        Ok(Ran::New)
    }
}
