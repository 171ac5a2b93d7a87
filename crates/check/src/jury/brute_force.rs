//! Runs a reference for the sake of a guess at the rules, and spends little time on that.

use std::cell::{Cell, RefCell};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::helper::{Helper, HelperContext, REFUSAL, timed_out};
use crate::formats::description::Description;
use banrye_engine::input::size::Size;
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_rules::guess::{BruteForce, Reply};
use banrye_run::End;
use banrye_run::limits::Limits;
use banrye_run::runner::Job;
use banrye_run::sys::INTERRUPTED;

const FOR_ONE_RUN: Duration = Duration::from_millis(300);
const FOR_ALL_RUNS: Duration = Duration::from_secs(3);
const MOST_TIME_OUTS: usize = 3;

/// `guess` gets the problem's first reference, if it can be built. The search says why it cannot.
pub fn with_brute_force<T>(
    parts: &Description,
    guess: impl FnOnce(Option<&BruteForce<'_>>) -> T,
) -> T {
    let monitor = Arc::new(Monitor::interrupted_by(&INTERRUPTED));
    let context = Arc::new(HelperContext::new(parts, monitor, 1));
    let helper = parts.references.first().map(|it| Helper::new(it, &context));
    let Some(helper) = helper.filter(|it| it.build_for_preview().is_ok()) else {
        return guess(None);
    };
    let limits = Limits {
        time: FOR_ONE_RUN,
        sleep: FOR_ONE_RUN,
        ..context.limits
    };
    let (spent, time_outs) = (Cell::new(Duration::ZERO), RefCell::new(Vec::<Size>::new()));
    guess(Some(&|input| {
        let size = Size::of(input);
        let is_beyond = time_outs.borrow().iter().any(|it| it.is_within(size));
        if is_beyond || spent.get() > FOR_ALL_RUNS || time_outs.borrow().len() >= MOST_TIME_OUTS {
            return None;
        }
        let job = Job {
            arguments: &helper.arguments(&[]),
            ..Job::on(input)
        };
        let started = Instant::now();
        let run = helper.run_within(job, &limits, RunMode::ShortLimit).ok()?;
        spent.update(|it| it + started.elapsed());
        match run.end {
            End::Exited(0) => Some(Reply::Answer(run.stdout)),
            End::Exited(REFUSAL) => None,
            _ if timed_out(&run) => {
                time_outs.borrow_mut().push(size);
                None
            }
            _ => Some(Reply::Crash),
        }
    }))
}
