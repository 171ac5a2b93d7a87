//! A file does not say whether it was meant for CPython or for PyPy, so a time-out under the one is
//! not held against it until the other has been tried.

use std::path::Path;

use super::one_build::{TooSlow, is_too_slow};
use super::{Checked, Checking};
use crate::conclude::{Conclusion, conclude};
use crate::growth::expected_time;
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::judge::compare::tokens;
use banrye_engine::judge::verdict::Verdict;
use banrye_engine::search::shrink::{Counterexample, Smallness};
use banrye_run::language::Language;

/// No faster runtime gains this much.
const HOPELESS: u32 = 30;

fn time_out(checked: &Checked) -> Option<&Counterexample<Case>> {
    checked
        .conclusion
        .finding()
        .filter(|it| is_too_slow(&it.failure))
}

impl Checking<'_> {
    pub(super) fn check_under_best_runtime(
        &self,
        path: &Path,
        subject: &str,
    ) -> Result<Checked, Error> {
        let is_chosen = self.running.language.is_some() || self.running.compiler.is_some();
        let slow = Language::by_extension(path)
            .filter(|_| !is_chosen && self.task.about().function.is_none());
        let Some((slow, fast)) = slow.and_then(|it| Some((it, it.faster_dialect()?))) else {
            return self.check_once(path, subject, false);
        };
        let [slow_name, fast_name] = [slow, fast].map(|language| language.names[0]);
        if let Some(why) = fast.environment_error() {
            let mut checked = self.check_once(path, subject, false)?;
            if time_out(&checked).is_some_and(|it| !is_hopeless(it)) {
                let program = checked.record.program.get_or_insert_default();
                program.untried_runtime = Some((fast_name, why.to_string()));
                checked.conclusion = conclude(&checked.record);
            }
            return Ok(checked);
        }

        match self.check_once(path, subject, true) {
            Err(error) if error.cause::<TooSlow>().is_some() => {}
            Ok(checked) if time_out(&checked).is_some() => {}
            settled => return settled,
        }
        let mut faster = self.clone();
        faster.running.language = Some(fast);
        let objection = match faster.check_once(path, subject, false) {
            Ok(mut checked) => match checked.conclusion.finding().map(|it| it.failure.verdict) {
                _ if matches!(checked.conclusion, Conclusion::DoesNotCompile(_)) => {
                    "it ends in compile error".into()
                }
                None | Some(Verdict::WrongAnswer | Verdict::TimeLimit) => {
                    let note =
                        format!("It is too slow as {slow_name}, so it was run as {fast_name}.");
                    checked.notes.push(note);
                    return Ok(checked);
                }
                Some(verdict) => format!("it ends in {}", verdict.to_string().replace('_', " ")),
            },
            Err(error @ Error::CannotRun(_)) => error.to_string(),
            Err(error) => return Err(error),
        };
        let mut checked = self.check_once(path, subject, false)?;
        (checked.notes).push(format!("As {fast_name} it fares no better: {objection}."));
        Ok(checked)
    }
}

/// Whether no runtime would do: its time leaps from next to nothing to past the limit
/// within one edit, or grows so fast that it would need many times the limit.
fn is_hopeless(
    Counterexample {
        input,
        failure,
        smallness,
    }: &Counterexample<Case>,
) -> bool {
    let is_trivial = input.text.len() <= 20 && tokens(&input.text).all(|token| token.len() == 1);
    let has_leapt = matches!(
        smallness,
        Smallness::Proven { .. } | Smallness::Shrunk | Smallness::Stalled
    );
    let needed = expected_time(&failure.growth, input.text.len());
    is_trivial || has_leapt || needed.is_some_and(|it| it > failure.cost.time_limit * HOPELESS)
}
