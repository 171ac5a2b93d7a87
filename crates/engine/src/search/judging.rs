//! Puts a subject before a judge.

use super::tally::Tally;
use super::{Observation, Skip, Test, Trial};
use crate::judge::verdict::{Cost, Failure, Verdict};
use crate::judge::{Decider, Judge, Leeway, Ruling, RunMode};
use crate::{Error, NoVerdict};

/// What is under test: it takes inputs of type `I`, and gives outputs of type `O`.
pub trait Subject<I, O>: Sync {
    fn run(&self, input: &I, leeway: Leeway, mode: RunMode) -> Result<Observed<'_, O>, Error>;
}

/// Adds what only the subject knows to a failure, given its output and the right answer.
pub(crate) type Account<'a, O> = Box<dyn FnOnce(&mut Failure, Option<O>, Option<&O>) + 'a>;

/// What happened on one input.
pub struct Observed<'a, O> {
    /// Whatever it gave, even if an accident followed.
    pub output: Option<O>,
    /// A crash or a passed limit.
    pub accident: Option<Verdict>,
    pub cost: Cost,
    pub account: Option<Account<'a, O>>,
}

impl<O> Observed<'_, O> {
    pub fn output(output: O) -> Self {
        Self {
            output: Some(output),
            accident: None,
            cost: Cost::default(),
            account: None,
        }
    }

    pub fn accident(verdict: Verdict, cause: String) -> Self {
        Self {
            output: None,
            accident: Some(verdict),
            cost: Cost::default(),
            account: Some(Box::new(|failure, _, _| failure.cause = Some(cause))),
        }
    }
}

/// Subjects that share one answer of the judge. The first to fail is the culprit.
pub struct Judging<'a, I, O> {
    pub judge: &'a dyn Judge<I, O>,
    pub subjects: &'a [&'a dyn Subject<I, O>],
    /// See [`Test::batch`].
    pub batch: usize,
}

impl<I, O, S: Subject<I, O> + ?Sized> Subject<I, O> for &S {
    fn run(&self, input: &I, leeway: Leeway, mode: RunMode) -> Result<Observed<'_, O>, Error> {
        (**self).run(input, leeway, mode)
    }
}

/// One input of an [`Judging`]. It is generic so that quick functions can be inlined.
#[inline]
pub fn examine<I, O>(
    judge: &(impl Judge<I, O> + ?Sized),
    subjects: impl Iterator<Item = impl Subject<I, O>>,
    input: &I,
    mode: RunMode,
    tally: &mut Tally,
) -> Result<Trial, NoVerdict> {
    let expected = judge.expect(input, mode)?;
    match expected.decider {
        Some(Decider::Oracle) => tally.by_oracle += 1,
        Some(Decider::SecondCheck) => tally.by_second_check += 1,
        None => {}
    }
    if let Some(kind) = expected.kind {
        tally.answer_kinds.add(kind, 1);
    }
    let answer = expected.answer.as_ref();
    let mut passed = Observation {
        is_checked: answer.is_some(),
        answer: answer.and_then(|it| judge.digest(it)),
        ..Observation::default()
    };
    for (culprit, subject) in subjects.enumerate() {
        let seen = subject.run(input, expected.leeway, mode)?;
        passed.cost = seen.cost;
        let failure = |verdict, cause| {
            let show = |output| judge.show(output);
            let actual = seen.output.as_ref().map(show).unwrap_or_default();
            Failure {
                cause,
                culprit,
                cost: seen.cost,
                ..Failure::new(verdict, answer.map(show), actual)
            }
        };
        let mut failure = if let Some(verdict) = seen.accident {
            failure(verdict, None)
        } else {
            let ruling = match (answer, &seen.output) {
                (Some(answer), Some(output)) => Some(judge.rule(input, answer, output, mode)?),
                (None, Some(output)) => judge.rule_alone(input, output, mode)?,
                (_, None) => None,
            };
            passed.is_checked |= ruling.is_some();
            match ruling {
                Some(Ruling::Rejected(reason)) => failure(Verdict::WrongAnswer, reason),
                Some(Ruling::Rounded { places }) => {
                    passed.rounding = Some((failure(Verdict::WrongAnswer, None), places).into());
                    continue;
                }
                _ => {
                    tally.other_layouts += u64::from(ruling == Some(Ruling::OtherLayout));
                    continue;
                }
            }
        };
        let vouched = answer.map_or(Ok(()), |it| {
            judge.vouch(input, it, seen.output.as_ref(), mode)
        });
        if let Some(account) = seen.account {
            account(&mut failure, seen.output, answer);
        }
        return match vouched {
            Ok(()) => Ok(Trial::Failed(Box::new(failure))),
            Err(NoVerdict::Skip(why)) => Ok(Trial::Skipped(Skip {
                dropped: (!why.acquits).then(|| Box::new(failure)),
                why,
            })),
            Err(stop) => Err(stop),
        };
    }
    tally.unchecked += u64::from(!passed.is_checked);
    Ok(Trial::passed(passed))
}

impl<I, O> Test<I> for Judging<'_, I, O> {
    fn batch(&self) -> usize {
        self.batch
    }

    fn run(&self, input: &I, mode: RunMode, tally: &mut Tally) -> Result<Trial, Error> {
        examine(self.judge, self.subjects.iter(), input, mode, tally).or_else(Trial::stopped)
    }
}

impl Trial {
    pub fn stopped(stop: NoVerdict) -> Result<Self, Error> {
        match stop {
            NoVerdict::Skip(error) => Ok(Self::skipped(error)),
            NoVerdict::Error(error) => Err(error),
        }
    }
}
