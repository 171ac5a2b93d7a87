//! When a run is warm and when it is fresh. Warm runs search; fresh runs have the last word.
//!
//! [`WarmOrFresh`] decides for one run, and [`check`] for a search.

mod recheck;
mod sample;
mod shortcut_switch;

pub use crate::warm_or_fresh::{WarmFallback, WarmOrFresh};
pub use recheck::{Event, Observer, Setting};
pub use shortcut_switch::Shortcuts;

use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::evidence::Evidence;
use banrye_engine::search::judging::Judging;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::{Outcome, search};
use recheck::Rechecked;

pub struct Searched {
    pub outcome: Outcome<Case>,
    pub warm: bool,
    pub warm_fallback: Option<WarmFallback>,
    /// A failure that only a warm run showed.
    pub seen_warm: Option<(Case, Failure)>,
    /// A time-out that a little more time cures.
    pub near_miss: Option<(Case, Failure)>,
    pub evidence: Evidence,
    /// Some of the inputs that passed, each with whether its answer was checked.
    pub sample: Vec<(Case, bool)>,
}

/// Searches warm where the programs allow it, and otherwise starts again fresh.
pub fn check(setting: Setting<'_>, plan: &Plan, monitor: &Monitor) -> Result<Searched, Error> {
    let Setting {
        inputs,
        judge,
        solution,
        shortcuts,
        ..
    } = setting;
    let judging = Judging {
        judge,
        subjects: &[solution],
        batch: 1,
    };
    let mut seen_warm: Option<(Case, Failure)> = None;
    let (mut outcome, kept) = shortcuts.with_second_chance(|| {
        loop {
            let witness = seen_warm.as_ref().map(|(input, _)| input.clone());
            let test = Rechecked::new(&judging, setting, plan.jobs, monitor, witness);
            let ended = search(inputs, &test, plan, monitor);
            let (is_void, difference, kept) = test.finish();
            if !is_void || monitor.is_interrupted() {
                return Ok((ended?.requiring_enough_judged()?, kept));
            }
            if difference.is_some() {
                solution.host.cool(WarmFallback::Differed);
                shortcuts.forbid();
                seen_warm = difference;
            }
            tracing::debug!(why = ?solution.host.warm_fallback(), "starting again, with fresh runs");
        }
    })?;
    // It may have been the answer that was wrong when warm.
    let seen_warm = seen_warm.filter(|(input, failure)| {
        let answer = judge
            .expect(input, RunMode::Final)
            .ok()
            .and_then(|it| it.answer);
        answer.map(|answer| judge.show(&answer)) == failure.expected
    });
    let (corpus, stored) = (std::mem::take(&mut outcome.corpus), inputs.supply().stored);
    Ok(Searched {
        outcome,
        warm: solution.host.is_warm(),
        warm_fallback: solution.host.warm_fallback().cloned(),
        seen_warm,
        near_miss: kept.near_miss,
        evidence: kept.evidence,
        sample: sample::for_sanitizers(&corpus, stored as usize),
    })
}
