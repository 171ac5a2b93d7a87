//! Decides, from outside a worker, when a call has taken too long.

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::calls::{CallSlot, Calls, Role};
use crate::recipe::Recipe;
use crate::sys::{self, Activity};

pub(crate) const POLL: Duration = Duration::from_millis(5);
/// How long every thread must have waited for another, to call it a deadlock.
const DEADLOCK_TIME: Duration = Duration::from_millis(25);

/// A call that did not return.
pub(crate) struct Loss {
    pub role: Role,
    pub recipe: Option<Recipe>,
    pub ending: Ending,
}

#[derive(Clone, Copy)]
pub(crate) enum Ending {
    /// With the limit that it passed.
    Hang(Duration),
    Deadlock,
    Crash(ExitStatus),
}

impl Loss {
    fn in_slot(calls: &Calls, slot: Option<&CallSlot>, ending: Ending) -> Self {
        Self {
            role: slot.and_then(|it| it.call().1).unwrap_or(Role::Generator),
            recipe: slot.and_then(|slot| calls.recipe_in(slot)),
            ending,
        }
    }

    /// The call that was under way, or else the last case.
    pub fn at_any_time(calls: &Calls, ending: Ending) -> Self {
        let busy = calls.slots().iter().find(|slot| slot.call().1.is_some());
        Self::in_slot(calls, busy.or(calls.slots().first()), ending)
    }

    pub fn cause(&self) -> String {
        match self.ending {
            Ending::Hang(limit) => {
                format!("timed out: no answer within the time limit of {limit:?}")
            }
            Ending::Deadlock => "timed out: every thread waits for another".into(),
            Ending::Crash(status) => sys::describe_crash(status),
        }
    }
}

#[derive(Clone, Default)]
struct Timing {
    call: u64,
    asleep: Duration,
    awake: Duration,
    processor_time_at_start: Option<Duration>,
}

impl Timing {
    /// Counts the time that the call ran or slept, but not the time that it waited for a processor.
    fn charge(&mut self, passed: Duration, activity: Option<&Activity>) -> Duration {
        // A longer gap means that the watcher stood still, as when both are suspended.
        let watched = passed.min(4 * POLL);
        let Some(activity) = activity else {
            self.awake += watched;
            return self.awake;
        };
        match activity.is_asleep {
            true => self.asleep += watched,
            false => self.awake += passed,
        }
        let start = *(self.processor_time_at_start).get_or_insert(activity.processor_time);
        self.asleep
            + self
                .awake
                .min(activity.processor_time.saturating_sub(start))
    }
}

pub(crate) struct Meter<'a> {
    calls: &'a Calls,
    process: u32,
    timings: Vec<Timing>,
    started: Instant,
    polled: Duration,
    deadlocked_since: Option<Duration>,
    /// Whether a call was seen to sleep, or may have.
    pub has_waited: bool,
}

impl<'a> Meter<'a> {
    pub fn new(calls: &'a Calls, process: u32) -> Self {
        Self {
            calls,
            process,
            timings: Vec::new(),
            started: Instant::now(),
            polled: Duration::ZERO,
            deadlocked_since: None,
            has_waited: false,
        }
    }

    /// Sleeps for a small part of the time so far, so that a short job is not kept waiting.
    pub(super) fn pause(&self) {
        std::thread::sleep((self.started.elapsed() / 32).min(POLL));
    }

    pub(super) fn is_deadlocked(&self) -> bool {
        (self.deadlocked_since).is_some_and(|since| self.polled - since > DEADLOCK_TIME)
    }

    /// A call that has passed its role's limit.
    pub fn poll(&mut self, limit_of: &dyn Fn(Role) -> Duration) -> Option<Loss> {
        let (now, calls) = (self.started.elapsed(), self.calls);
        let passed = Some(now - self.polled).filter(|&passed| passed >= POLL)?;
        self.polled = now;

        let slots = calls.slots();
        self.timings.resize(slots.len(), Timing::default());
        let stands = |(slot, timing): (&CallSlot, &Timing)| slot.call().0 == timing.call;
        let any_stands = slots.is_empty() || slots.iter().zip(&self.timings).any(stands);
        let activity = any_stands.then(|| sys::activity(self.process)).flatten();
        let is_deadlocked = activity.as_ref().is_some_and(|it| it.is_deadlocked);
        self.deadlocked_since = is_deadlocked.then(|| self.deadlocked_since.unwrap_or(now));

        for (slot, timing) in slots.iter().zip(&mut self.timings) {
            let (call, role) = slot.call();
            let Some(role) = role.filter(|_| call == timing.call) else {
                *timing = Timing {
                    call,
                    ..Timing::default()
                };
                continue;
            };
            self.has_waited |= activity.as_ref().is_none_or(|it| it.is_asleep);
            if timing.charge(passed, activity.as_ref()) > limit_of(role) {
                let loss = Loss::in_slot(calls, Some(slot), Ending::Hang(limit_of(role)));
                // The case is that of this call only if the call is still on once it has been read.
                return (slot.call().0 == call).then_some(loss);
            }
        }
        None
    }
}
