//! Signs that a drawn input obeys the rules as they were given, but not the statement.

use std::time::Duration;

use super::JuryJudge;
use crate::jury::note::LaxSign;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::{CaseClass, Inputs, Slot};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::compare::tokens;
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_run::End;
use banrye_run::runner::Job;

/// A finding may come before the reference has met many inputs, so it is given some more.
const PROBES: u64 = 64;
const PROBING_TIME: Duration = Duration::from_millis(1500);
/// The size of an input this short is not why anything fails on it.
const SHORT_INPUT: usize = 200;

/// They need no library, which some compilers lack.
const TRAP_OVERFLOW: [&str; 2] = [
    "-fsanitize=signed-integer-overflow",
    "-fsanitize-undefined-trap-on-error",
];

impl JuryJudge {
    /// A sum or a product that has wrapped passes the very check that should refuse it. Asking takes
    /// a build, so it is done only where the input's numbers could overflow together.
    fn validator_overflows_on(&self, found: &Case) -> bool {
        let numbers = tokens(&found.text).filter(|it| it.iter().any(u8::is_ascii_digit));
        let could_overflow = numbers.map(|it| it.len() - 1).sum::<usize>() >= 8;
        let validator = self
            .authored
            .validity
            .validator
            .as_ref()
            .filter(|_| could_overflow);
        let helper = validator.and_then(|it| it.helper(RunMode::Quick).ok());
        helper.filter(|it| it.is_c_family()).is_some_and(|helper| {
            let trapping = helper.variant(|it| it.flags.extend(TRAP_OVERFLOW.map(String::from)));
            let job = Job {
                arguments: &trapping.arguments(&[]),
                ..Job::on(&found.text)
            };
            trapping
                .run(job, RunMode::Final)
                .is_ok_and(|run| matches!(run.end, End::Signalled(_)))
        })
    }

    /// Why a finding may be no input of the problem, if there is a sign of that.
    pub fn lax_sign(
        &self,
        inputs: &(dyn Inputs<Case> + Sync),
        found: &Case,
        failure: &Failure,
    ) -> Option<LaxSign> {
        if !found.origin.is_drawn() {
            return None;
        }
        if self.authored.has_guessed_rules() {
            return Some(LaxSign::GuessedRules);
        }
        let is_large = found.text.len() > SHORT_INPUT || failure.verdict == Verdict::TimeLimit;
        if found.origin.size_is_open() && is_large && failure.verdict != Verdict::WrongAnswer {
            return Some(LaxSign::OpenSize);
        }
        if self.validator_overflows_on(found) {
            return Some(LaxSign::ValidatorOverflows);
        }
        let is_unanswered = failure.expected.is_none();
        let Some(reference) = self.references.first() else {
            let is_unjudged = is_unanswered && failure.verdict != Verdict::WrongAnswer;
            return (is_unjudged
                && !self.rules_are_the_users
                && self.authored.validity.stated.is_none())
            .then_some(LaxSign::NoReference);
        };
        let file = reference.helper.name().to_owned();
        if is_unanswered && reference.has_refused() {
            return Some(LaxSign::ReferenceRefuses { file });
        }
        if is_unanswered
            && !matches!(found.origin, Origin::Remembered { .. })
            && reference.has_answered_far_larger_than(found)
        {
            return Some(LaxSign::ReferenceCannotAnswer { file });
        }

        let failure_of_reference =
            || reference.failure_on_drawn_input((2 * found.text.len()).max(10 * SHORT_INPUT));
        let monitor = &self.authored.context.monitor;
        let started = monitor.clock();
        for index in (0..PROBES).filter(|&index| {
            inputs.supply().draws && inputs.class_of_drawn(0, index) == CaseClass::Small
        }) {
            if failure_of_reference().is_some() || monitor.since(started) > PROBING_TIME {
                break;
            }
            if let Ok(probe) = inputs.case(Slot::Drawn { seed: 0, index }) {
                // A failure is on the record.
                let _ = reference.ask(&probe.input, RunMode::Quick);
            }
        }
        failure_of_reference().map(|failure| LaxSign::ReferenceFailsOnOthers { failure })
    }
}
