//! Inputs worth a place in a test set: the extreme, the slow, and a spread of sizes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::time::{Duration, Instant};

use crate::task::Task;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::compare::tokens;
use banrye_engine::judge::verdict::Cost;
use banrye_engine::search::corpus::{Corpus, Entry, Niche};
use banrye_engine::search::parallel::Workers;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Observation, Test, Trial};
use banrye_engine::{Error, NoVerdict};

/// The first line's first numbers are usually counts and parameters, each with bounds of its own.
const LEADING_NUMBERS: usize = 4;
const SLOW_SHAPES: usize = 4;
const OF_EACH_SIZE: u64 = 3;
/// Answers of more kinds are free text, and all count as one.
const MOST_ANSWER_KINDS: usize = 4;
/// Short inputs cost little to try, so each of their classes gives more candidates.
const OF_EACH_SHORT_SIZE: u64 = 8;
const SHORT: usize = 255;
/// Shorter runs all count as equally quick, so that noise chooses nothing.
const MEASURABLE: Duration = Duration::from_millis(50);

/// What can be at a bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Quantity {
    Length,
    Leading(usize),
    OtherValues,
    Answer,
}

/// A reason to keep an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Goal {
    /// The index of the wrong submission or the mutant that it fails.
    Wrong(usize),
    Mutant(usize),
    Slow(usize),
    Bound {
        of: Quantity,
        is_upper: bool,
    },
    Answer(AnswerKind),
    /// A class of lengths. Faults that nobody foresaw often show only between the bounds.
    Size(u32, AnswerKind),
    /// The index of a candidate, which is worth keeping if there is room.
    Variety(usize),
}

/// What an answer begins with. A fault often shows with only one of "yes" and "no".
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum AnswerKind {
    Negative,
    Zero,
    Other,
    /// By its first letter.
    Word(u8),
}

impl AnswerKind {
    fn of(answer: &[u8]) -> Self {
        match tokens(answer).next().unwrap_or_default() {
            [b'-', ..] => Self::Negative,
            b"0" => Self::Zero,
            [letter, ..] if letter.is_ascii_alphabetic() => Self::Word(*letter),
            _ => Self::Other,
        }
    }
}

fn size_class(input: &[u8]) -> u32 {
    (input.len() + 1).ilog(4)
}

impl fmt::Display for Quantity {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Length => formatter.write_str("input"),
            Self::Leading(at) => write!(
                formatter,
                "{} number",
                ["first", "second", "third", "fourth"][*at]
            ),
            Self::OtherValues => formatter.write_str("value"),
            Self::Answer => formatter.write_str("answer"),
        }
    }
}

#[derive(Clone)]
pub struct Candidate {
    pub input: Case,
    pub answer: Vec<u8>,
    pub goals: BTreeSet<Goal>,
}

/// A double alone cannot tell large integers apart.
type Number = (f64, i128);

/// How far an input goes towards each bound. More is further.
fn extremes(input: &[u8], answer: &[u8]) -> BTreeMap<Goal, Number> {
    let number = |token: &[u8]| {
        let token = str::from_utf8(token).ok().filter(|it| it.len() <= 30)?;
        let value: f64 = token.parse().ok()?;
        value
            .is_finite()
            .then(|| (value, token.parse::<i128>().unwrap_or(0)))
    };
    let first_line = input
        .split(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let leading = tokens(first_line).count().min(LEADING_NUMBERS);
    let quantity = |at| {
        if at < leading {
            Quantity::Leading(at)
        } else {
            Quantity::OtherValues
        }
    };
    let values = tokens(input)
        .enumerate()
        .map(|(at, token)| (quantity(at), number(token)));
    let others = [
        (Quantity::Length, Some((input.len() as f64, 0))),
        (Quantity::Answer, tokens(answer).next().and_then(number)),
    ];
    let mut furthest = BTreeMap::new();
    for (of, (value, exact)) in values
        .chain(others)
        .filter_map(|(of, value)| Some((of, value?)))
    {
        for (is_upper, value) in [(true, (value, exact)), (false, (-value, -exact))] {
            let known = furthest
                .entry(Goal::Bound { of, is_upper })
                .or_insert(value);
            *known = if value > *known { value } else { *known };
        }
    }
    furthest
}

fn hashed(value: impl std::hash::Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}

/// Runs only the reference, and tells a search how near each input comes to each goal.
pub struct Reference<'a>(pub &'a dyn Task);

impl Test<Case> for Reference<'_> {
    fn run(&self, input: &Case, mode: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        let (started, time_limit) = (Instant::now(), self.0.about().rules.time);
        let expected = match self.0.judge().expect(input, mode) {
            Ok(expected) => expected,
            Err(stop) => return Trial::stopped(stop),
        };
        let time = match expected.leeway.time_share {
            0.0 => started.elapsed(),
            share => time_limit.mul_f64(share),
        };
        let mut seen = Observation {
            score: Some(0.0),
            ..Observation::checked(Cost {
                time,
                time_limit,
                ..Cost::default()
            })
        };
        if let Some(answer) = &expected.answer {
            let (text, chance) = (&input.text, hashed(input));
            let slowness = (time.as_millis() / MEASURABLE.as_millis() + 1).ilog2();
            seen.score = Some(f64::from(slowness) * 1e9 + text.len() as f64);
            seen.answer = self.0.judge().digest(answer);
            let places = if text.len() < SHORT {
                OF_EACH_SHORT_SIZE
            } else {
                OF_EACH_SIZE
            };
            let size = (
                Goal::Size(size_class(text), AnswerKind::of(answer)),
                chance % places,
            );
            let bounds = extremes(text, answer)
                .into_iter()
                .map(|it| (hashed(it.0), it.1.0));
            seen.goals = bounds.chain([(hashed(size), chance as f64)]).collect();
        }
        Ok(Trial::passed(seen))
    }
}

/// Those of the inputs that a search has kept whose answers are known, from small to large.
pub fn candidates(
    kept: &Corpus<Case>,
    task: &dyn Task,
    workers: Workers<'_>,
) -> Result<Vec<Candidate>, Error> {
    let (mut slow, mut shapes) = (kept.highest(|_| true), BTreeSet::new());
    slow.retain(|it| {
        let is_new = match &it.input.origin {
            Origin::Drawn { description, .. } => shapes.insert(description.clone()),
            _ => true,
        };
        is_new && !it.seen.goals.is_empty()
    });
    slow.truncate(SLOW_SHAPES);
    let mut entries = [
        kept.entries(1, |it| matches!(it, Niche::Goal(_))),
        slow.clone(),
    ]
    .concat();
    entries.sort_by_key(|it| (it.length, it.input.text.clone()));
    entries.dedup_by(|one, other| one.input == other.input);
    let answered = |entry: &Entry<Case>| match task.judge().expect(&entry.input, RunMode::Quick) {
        Ok(expected) => Ok(expected.answer.map(|answer| (entry.input.clone(), answer))),
        Err(NoVerdict::Skip(_)) => Ok(None),
        Err(NoVerdict::Error(error)) => Err(error),
    };
    let all = Vec::from_iter(
        workers
            .map(entries.iter(), |it| answered(it))?
            .into_iter()
            .flatten(),
    );

    let extremes = Vec::from_iter(
        all.iter()
            .map(|(input, answer)| extremes(&input.text, answer)),
    );
    let reaches = |goal: Goal, value: Number| {
        // One input is the very longest only by chance.
        let is_longest = goal
            == Goal::Bound {
                of: Quantity::Length,
                is_upper: true,
            };
        let mut others = extremes.iter().filter_map(|it| it.get(&goal));
        others.all(|&other| value >= other || (is_longest && value.0 >= 0.9 * other.0))
    };
    let kinds = BTreeSet::from_iter(all.iter().map(|it| AnswerKind::of(&it.1))).len();
    let candidate = |(at, (input, answer)): (usize, (Case, Vec<u8>))| {
        let kind = if kinds > MOST_ANSWER_KINDS {
            AnswerKind::Other
        } else {
            AnswerKind::of(&answer)
        };
        let bounds = extremes[at]
            .iter()
            .filter(|it| reaches(*it.0, *it.1))
            .map(|it| *it.0);
        let goals = bounds
            .chain(slow.iter().position(|it| it.input == input).map(Goal::Slow))
            .chain([Goal::Size(size_class(&input.text), kind), Goal::Variety(at)])
            .chain((kind != AnswerKind::Other).then_some(Goal::Answer(kind)))
            .collect();
        Candidate {
            input,
            answer,
            goals,
        }
    };
    Ok(all.into_iter().enumerate().map(candidate).collect())
}

/// The indexes of few candidates that meet many goals. There are more than `most` only if a wrong
/// submission needs it.
pub fn cover(candidates: &[Candidate], most: usize) -> Vec<usize> {
    let weight = |goal: &Goal| match goal {
        Goal::Wrong(_) => WRONG,
        Goal::Mutant(_) | Goal::Slow(_) | Goal::Answer(_) => 6,
        Goal::Bound {
            of: Quantity::Length,
            ..
        } => 12,
        Goal::Bound { .. } => 4,
        Goal::Size(..) => 2,
        Goal::Variety(_) => 1,
    };
    const WRONG: u64 = 1 << 20;
    let (mut chosen, mut met) = (Vec::new(), BTreeSet::new());
    loop {
        let gain = |at: usize| {
            candidates[at]
                .goals
                .difference(&met)
                .map(weight)
                .sum::<u64>()
        };
        let least = if chosen.len() < most { 1 } else { WRONG };
        let class = |at: usize| size_class(&candidates[at].input.text);
        let alike = |at| chosen.iter().filter(|&&it| class(it) == class(at)).count();
        // Of equals, the last is the largest, and the likeliest to fail something unforeseen.
        let best = (0..candidates.len()).max_by_key(|&at| (gain(at), Reverse(alike(at))));
        let Some(best) = best.filter(|&at| gain(at) >= least) else {
            break;
        };
        met.extend(&candidates[best].goals);
        chosen.push(best);
    }
    // Later choices may together do all that an earlier one did.
    for at in chosen.clone() {
        let others = || chosen.iter().filter(|&&other| other != at);
        if (candidates[at].goals.iter())
            .all(|goal| others().any(|&it| candidates[it].goals.contains(goal)))
        {
            chosen.retain(|&other| other != at);
        }
    }
    chosen.sort_by_key(|&at| candidates[at].input.text.len());
    chosen
}

#[cfg(test)]
mod tests {
    use super::Goal::{Mutant, Wrong};
    use super::*;

    #[test]
    fn a_cover_has_nothing_to_spare_and_leaves_no_wrong_submission_out() {
        let covered = |sets: &[&[Goal]], most| {
            let candidate = |(at, goals): (usize, &&[Goal])| Candidate {
                input: Case::new(vec![b'1'; at], Origin::Exact),
                answer: Vec::new(),
                goals: goals.iter().copied().collect(),
            };
            cover(
                &sets.iter().enumerate().map(candidate).collect::<Vec<_>>(),
                most,
            )
        };
        let [a, b, c, d, e, f] = [0, 1, 2, 3, 4, 5].map(Mutant);
        assert_eq!(
            covered(&[&[a, b, c, d], &[a, b, e], &[c, d, f], &[]], 15),
            [1, 2]
        );
        assert_eq!(covered(&[&[Wrong(0)], &[a, b], &[Wrong(1)]], 1), [0, 2]);
    }
}
