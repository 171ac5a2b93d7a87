//! Turns the indexes of one batch into inputs, and runs them. Each input depends only on the seed,
//! its index and the corpus as it stood before the batch.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use crate::input::drawn::{Counts, Request};
use crate::input::{Supplied, case_seed};
use crate::judge::{AnswerDigest, RunMode};
use crate::search::Trial;
use crate::search::corpus::{Corpus, Entry};
use crate::search::costs::{Costs, band_of};
use crate::search::monitor::Monitor;
use crate::search::parallel::Target;
use crate::search::plan::{CaseKind, Plan};
use crate::search::schedule::Schedule;
use crate::search::shrink::Counterexample;
use crate::search::stages::{Row, Stage};
use crate::search::tally::{Skipped, Tally};
use crate::sync::locked;
use crate::{Error, NoVerdict, ablation};

/// The fresh requests with which a climb begins. After them, every other one is fresh.
const STARTS: u64 = 40;
/// Only one in so many mutations that change the answer is bisected, in up to so many runs.
const BISECT_EVERY: u64 = 12;
pub(super) const LONGEST_BISECTION: u64 = 64;
/// An input of up to so many bytes has little else to vary, so it is bisected four times as often.
const SHORT_INPUT: usize = 24;

pub(super) struct Batch<'a, I> {
    pub row: Row,
    pub plan: &'a Plan,
    pub monitor: &'a Monitor,
    pub schedule: &'a Schedule,
    pub first_serial: u64,
    /// The inputs to change. The rarest come first, or for a climb the best.
    pub parents: &'a [Arc<Entry<I>>],
    /// The best requests of a smaller budget, with which a climb's turn begins.
    pub promoted: &'a [Request],
    pub skips_repeats: bool,
    /// Where costly inputs are to be passed over.
    pub costs: Option<&'a Mutex<Costs>>,
    pub may_bisect: &'a (dyn Fn() -> bool + Sync),
    /// How many cases in a row have brought nothing new.
    pub stale: &'a AtomicU64,
}

/// What one worker has done in a batch.
pub(super) struct Done<I> {
    pub tally: Tally,
    pub kept: Corpus<I>,
    /// The position of each run of a bisection.
    pub further_runs: Vec<u64>,
}

impl<I> Default for Done<I> {
    fn default() -> Self {
        Self {
            tally: Tally::default(),
            kept: Corpus::default(),
            further_runs: Vec::new(),
        }
    }
}

/// Why a search ends before its cases do.
pub(super) enum Stop<I> {
    Failed(Box<Counterexample<I>>),
    Error(Error),
}

impl<I> From<Error> for Stop<I> {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

/// Where an input came from.
struct Source {
    kind: CaseKind,
    family: Option<usize>,
    request: Option<Request>,
}

impl Source {
    const DRAWN: Self = Self {
        kind: CaseKind::Drawn,
        family: None,
        request: None,
    };
}

/// One position of a batch, on one worker.
pub(super) struct Attempt<'a, I> {
    pub batch: &'a Batch<'a, I>,
    pub target: Target<'a, I>,
    pub position: u64,
    pub done: &'a mut Done<I>,
}

impl<I: Clone> Attempt<'_, I> {
    #[inline]
    pub fn run(&mut self, index: u64) -> Result<(), Stop<I>> {
        let Batch { row, schedule, .. } = self.batch;
        if ablation::is_under_way() {
            tracing::debug!("a case begins");
            row.is_on();
        }
        let (kind, number) = match row.stage {
            Stage::Climb(budget) => return self.climb(index, budget),
            Stage::Polish => {
                let has_run = self.mutate(index, self.one_of_the_best(index))?;
                if !has_run {
                    self.leave_out();
                }
                return Ok(());
            }
            _ => schedule.locate(index),
        };
        if number % 8 < row.mutated
            && schedule.gives_way(kind)
            && self.mutate(index, self.any_parent(index))?
        {
            return Ok(());
        }
        match schedule.case_in(self.target.inputs, (kind, number)) {
            Ok(Supplied { input, family }) => {
                if kind == CaseKind::Drawn {
                    self.done.tally.draw_balance += if family.is_none() { 1 } else { -1 };
                }
                self.try_new(
                    input,
                    Source {
                        kind,
                        family,
                        request: None,
                    },
                )
                .map(drop)
            }
            // Where rules defeat drawing, the inputs that are known can still be changed.
            Err(NoVerdict::Skip(why)) => {
                let may_change = row.mutated > 0 && why.is_nothing_drawn();
                if !(may_change && self.mutate(!index, self.any_parent(index))?) {
                    self.skip(Skipped::one(why, kind, None));
                }
                Ok(())
            }
            Err(NoVerdict::Error(error)) => Err(error.into()),
        }
    }

    /// The `nth` random number that belongs to an index.
    fn chance(&self, index: u64, nth: u64) -> u64 {
        case_seed(case_seed(!self.batch.plan.seed, index), nth)
    }

    /// The shorter of two, or one of a rare niche: each doubling of the place is as likely.
    fn any_parent(&self, index: u64) -> Option<Arc<Entry<I>>> {
        let (parents, chance) = (self.batch.parents, |nth| self.chance(index, nth) as usize);
        let doublings = parents.len().checked_ilog2()? as usize + 2;
        let among = |nth, count: usize| &parents[chance(nth) % count.min(parents.len())];
        Some(Arc::clone(match chance(3) % 2 {
            0 => std::cmp::min_by_key(among(1, usize::MAX), among(2, usize::MAX), |it| it.length),
            _ => among(1, 1 << (chance(2) % doublings)),
        }))
    }

    /// The best is chosen as often as all the others together.
    fn one_of_the_best(&self, index: u64) -> Option<Arc<Entry<I>>> {
        let (parents, chance) = (self.batch.parents, self.chance(index, 1) as usize);
        let place = chance.checked_rem(2 * parents.len())?;
        Some(Arc::clone(&parents[place.saturating_sub(parents.len())]))
    }

    fn climb(&mut self, index: u64, budget: u64) -> Result<(), Stop<I>> {
        let Some(terrain) = self.target.inputs.terrain() else {
            self.leave_out();
            return Ok(());
        };
        let (seed, turn) = (self.batch.plan.seed, index ^ budget);
        let changed = || {
            let mut request = self.one_of_the_best(turn)?.request.clone()?;
            let one = self.chance(turn, 2);
            let counts = [
                Counts::Largest,
                Counts::OneLargest(one),
                Counts::OneHalved(one),
                Counts::OneSmall(one),
            ];
            // One step in four changes the counts, and the others the shape of a column.
            match counts.get(self.chance(turn, 3) as usize % (4 * counts.len())) {
                Some(&counts) => request.counts = counts,
                None => request.changes.push(one),
            }
            Some(request)
        };
        // Each budget has starts of its own, and only the least has the plain ones.
        let start = index
            + if self.batch.row.is_first_climb() {
                0
            } else {
                STARTS
            };
        let request = (self.batch.promoted.get(self.position as usize).cloned())
            .or_else(|| (start >= STARTS && index % 2 == 1).then(changed)?)
            .unwrap_or_else(|| terrain.start(seed ^ budget, start));
        let request = Request { budget, ..request };
        match terrain.draw(&request) {
            Ok((input, _)) => {
                let request = Some(request);
                self.try_new(
                    input,
                    Source {
                        request,
                        ..Source::DRAWN
                    },
                )?;
            }
            Err(NoVerdict::Skip(_)) => self.leave_out(),
            Err(NoVerdict::Error(error)) => return Err(error.into()),
        }
        Ok(())
    }

    /// Tells whether a valid input came of it.
    fn mutate(&mut self, index: u64, parent: Option<Arc<Entry<I>>>) -> Result<bool, Stop<I>> {
        let (inputs, literals) = (self.target.inputs, &self.batch.plan.literals);
        let Some(mutable) = inputs.mutable() else {
            return Ok(false);
        };
        let changed = parent.as_ref().map(|it| &it.input);
        let Some(child) = mutable.mutate(changed, literals, self.chance(index, 0))? else {
            return Ok(false);
        };
        let answer = self.try_new(child.clone(), Source::DRAWN)?;
        let Some(parent) = parent.filter(|parent| {
            answer
                .zip(parent.seen.answer)
                .is_some_and(|it| it.0 != it.1)
                && self.chance(index, 4).is_multiple_of(match parent.length {
                    ..=SHORT_INPUT => BISECT_EVERY / 4,
                    _ => BISECT_EVERY,
                })
                && ablation::is_on("stage", &"Bisection")
        }) else {
            return Ok(true);
        };
        // Closes in on the last input that still has the parent's answer, and the first that has not.
        let mut sides = [parent.input.clone(), child];
        for _ in (0..LONGEST_BISECTION).take_while(|_| (self.batch.may_bisect)()) {
            let Some(middle) = mutable.between(&sides[0], &sides[1])? else {
                break;
            };
            self.done.further_runs.push(self.position);
            let Some(answer) = self.judge(middle.clone(), Source::DRAWN)? else {
                break;
            };
            sides[usize::from(Some(answer) != parent.seen.answer)] = middle;
        }
        Ok(true)
    }

    fn leave_out(&mut self) {
        self.done.tally.left_out += 1;
        self.batch.stale.fetch_add(1, Relaxed);
    }

    fn skip(&mut self, skipped: Skipped) {
        tracing::debug!(?skipped.example, "skipped a case");
        self.done.tally.add_skipped(skipped);
        self.batch.stale.fetch_add(1, Relaxed);
    }

    /// Runs an input, unless it has passed before or costs too much.
    #[inline]
    fn try_new(&mut self, input: I, source: Source) -> Result<Option<AnswerDigest>, Stop<I>> {
        let (batch, Target { inputs, test }) = (self.batch, self.target);
        if batch.skips_repeats && test.has_passed(&input) {
            self.done.tally.repeats += 1;
            batch.stale.fetch_add(1, Relaxed);
            return Ok(None);
        }
        let Some((costs, size)) =
            (batch.costs).and_then(|it| Some((it, band_of(inputs.text(&input)?))))
        else {
            return self.judge(input, source);
        };
        // An input that has its place in an order would never come again.
        let may_come_again = matches!(source.kind, CaseKind::Drawn | CaseKind::Generated);
        if may_come_again && locked(costs).passes_over(size) && ablation::is_on("special", &"costs")
        {
            self.done.tally.left_out += 1;
            batch.stale.store(0, Relaxed);
            return Ok(None);
        }
        let started = batch.monitor.clock();
        let answer = self.judge(input, source);
        locked(costs).add(size, batch.monitor.since(started));
        answer
    }

    /// Runs an input and counts it. One that passes is offered to the corpus.
    #[inline]
    fn judge(&mut self, input: I, source: Source) -> Result<Option<AnswerDigest>, Stop<I>> {
        let (batch, Target { inputs, test }) = (self.batch, self.target);
        let Source {
            kind,
            family,
            request,
        } = source;
        let seen = match test.run(&input, RunMode::Quick, &mut self.done.tally)? {
            Trial::Passed(seen) => seen,
            Trial::Failed(it) => return Err(Stop::Failed(Counterexample::new(input, *it).into())),
            Trial::Skipped(it) => {
                self.skip(Skipped::one(it.why, kind, inputs.text(&input)));
                return Ok(None);
            }
        };
        if batch.stale.load(Relaxed) > 0 {
            batch.stale.store(0, Relaxed);
        }
        self.done.tally.add_pass(kind, family);
        let Some(seen) = seen.map(|it| *it) else {
            return Ok(None);
        };
        self.done.tally.add_cost(seen.cost);
        let (answer, length) = (seen.answer, inputs.text(&input).map_or(0, <[u8]>::len));
        if length > 0 || seen.score.is_some() || !seen.goals.is_empty() {
            self.done.kept.offer(Entry {
                request: request.or_else(|| inputs.terrain()?.request_of(&input).cloned()),
                serial: (batch.first_serial + self.position) * (LONGEST_BISECTION + 1)
                    + (self.done.further_runs.iter().rev())
                        .take_while(|it| **it == self.position)
                        .count() as u64,
                input,
                seen,
                length,
            });
        }
        Ok(answer)
    }
}
