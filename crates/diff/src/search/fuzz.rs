//! The libFuzzer adaptor. Inputs run on the fuzzer's own thread, where it sees their coverage, so
//! here the watcher is the forked process.

use std::cell::{Cell, RefCell};
use std::process::ExitStatus;
use std::rc::Rc;
use std::sync::atomic::Ordering::Relaxed;
use std::{io, process, thread};

use banrye_engine::search::Trial;
use banrye_engine::search::tally::Tally;

use super::report::Symptom;
use super::target::Target;
use super::worker_jobs::plan_of_one_worker;
use super::{Conclusion, Wanted, progress};
use crate::guard::calls::Calls;
use crate::guard::meter::{Ending, Loss, Meter, POLL};
use crate::guard::{self, relaunch};
use crate::recipe::Recipe;
use crate::sys::{self, Process};

/// With this many inputs rejected and none judged, fuzzing on would only look like a pass.
const MOST_REJECTED: u32 = 500_000;

/// What outlasts a target, which is built anew for every input.
struct Session {
    key: (String, &'static str),
    /// `None` in a test, where no fuzzer is at work and each input can have a worker.
    calls: Option<Calls>,
    /// `None` once an input has been judged.
    rejected: Cell<Option<u32>>,
}

thread_local! {
    static SESSIONS: RefCell<Vec<Rc<Session>>> = const { RefCell::new(Vec::new()) };
}

/// Compares on one input. Before the first of a name and `instance`, it calls `replay_stored`.
/// The error is the message to panic with.
pub(crate) fn run(
    target: &dyn Target,
    instance: &'static str,
    data: &[u8],
    replay_stored: &dyn Fn() -> Option<Conclusion>,
) -> Result<(), String> {
    let (name, recipe) = (target.name(), target.recipe_of(data));
    let is_own = |it: &&Rc<Session>| (&*it.key.0, it.key.1) == (name, instance);
    let session = match SESSIONS.with_borrow(|all| all.iter().find(is_own).cloned()) {
        Some(session) => session,
        None => {
            replay_stored().map_or(Ok(()), |it| it.into_result(name).map(drop))?;
            let calls = relaunch::test_program()
                .is_none()
                .then(|| start_watcher(target));
            let session = Rc::new(Session {
                key: (name.into(), instance),
                calls: calls
                    .transpose()
                    .map_err(|error| format!("{name}: cannot start a watcher: {error}"))?,
                rejected: Cell::new(Some(0)),
            });
            SESSIONS.with_borrow_mut(|all| all.push(Rc::clone(&session)));
            session
        }
    };
    let Some(calls) = &session.calls else {
        return follow_up(target, &recipe);
    };
    calls.begin_case(&recipe);
    match progress::trial(target, &recipe, &mut Tally::default())
        .map_err(|error| format!("{name}: {error}"))?
    {
        Trial::Passed(_) => session.rejected.set(None),
        Trial::Skipped(_) => session
            .rejected
            .update(|count| count.map(|count| count + 1)),
        Trial::Failed(failure) => {
            // The watcher's copy of the process is from before the failure, which may have spoilt this one.
            if !hand_over(calls) {
                follow_up(target, &recipe)?;
                return Err(unrepeated(target, &recipe, &Symptom::from(&*failure)));
            }
            return Err(format!("{name}: the report is above"));
        }
    }
    match session.rejected.get() {
        Some(MOST_REJECTED) => Err(format!(
            "{name}: no usable input in {MOST_REJECTED}; make the generator build valid inputs directly"
        )),
        _ => Ok(()),
    }
}

fn follow_up(target: &dyn Target, recipe: &Recipe) -> Result<(), String> {
    let conclusion = super::run(target, &plan_of_one_worker(0), Wanted::ReportOf(recipe));
    conclusion.into_result(target.name()).map(drop)
}

fn unrepeated(target: &dyn Target, recipe: &Recipe, symptom: &Symptom) -> String {
    let input = guard::call(|| target.describe(recipe)).ok().flatten();
    let rows = super::report::rows(
        input.as_ref().map(|it| &*it.0),
        symptom.expected.as_deref(),
        &symptom.got,
        false,
    );
    format!(
        "{}: {} failed\n{}\n  It did not fail a second time, so it depends on more than this input.",
        target.name(),
        target.name_of(symptom.role),
        rows.join("\n"),
    )
}

/// Has the watcher look into the last case, and tells whether it has reported a failure.
fn hand_over(calls: &Calls) -> bool {
    let header = calls.header();
    header.has_failed.store(true, Relaxed);
    while header.has_started.load(Relaxed) && !header.has_finished.load(Relaxed) {
        thread::sleep(POLL);
    }
    header.has_reported.load(Relaxed)
}

/// Forks a process that reports the case on which this one hangs or fails.
fn start_watcher(target: &dyn Target) -> io::Result<Calls> {
    let (calls, fuzzer) = (Calls::new(&sys::scratch_file()?)?, process::id());
    let (header, limits) = (calls.header(), target.limits());
    let watch = || {
        let mut meter = Meter::new(&calls, fuzzer);
        let hang = loop {
            thread::sleep(2 * POLL);
            let hang = meter.poll(&|role| limits.time_of(role));
            if hang.is_some() || header.has_failed.load(Relaxed) || sys::parent_id() != fuzzer {
                break hang;
            }
        };
        let last = Loss::at_any_time(&calls, Ending::Crash(ExitStatus::default()));
        let recipe = &hang.as_ref().unwrap_or(&last).recipe;
        let result = recipe.as_ref().map_or(Ok(()), |it| follow_up(target, it));
        if let Err(report) = &result {
            sys::announce(report);
        }
        header.has_reported.store(result.is_err(), Relaxed);
        header.has_finished.store(true, Relaxed);
        if let Some(loss) = hang.filter(|_| sys::parent_id() == fuzzer) {
            sys::announce(&format!(
                "{}: {} {}",
                target.name(),
                target.name_of(loss.role),
                loss.cause()
            ));
            // A fuzzer takes this for a crash, and keeps the bytes.
            sys::abort_process(fuzzer);
        }
    };
    if sys::CAN_FORK && limits.is_isolated {
        header.has_started.store(true, Relaxed);
        Process::fork(None, &watch)?;
        let watched = calls.clone();
        sys::before_any_crash(move || _ = hand_over(&watched));
    }
    Ok(calls)
}
