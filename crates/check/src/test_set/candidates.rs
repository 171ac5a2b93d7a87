//! Inputs worth a place in a test set: the extreme, the slow, and a spread of sizes.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::Mutex;
use std::time::{Duration, Instant};

use crate::task::Task;
use banrye_engine::Error;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::compare::tokens;
use banrye_engine::judge::verdict::Cost;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Observation, Test, Trial};
use banrye_engine::sync::locked;

/// The first line's first numbers are usually counts and parameters, each with bounds of its own.
const LEADING_NUMBERS: usize = 4;
const SLOW_SHAPES: usize = 4;
const OF_EACH_SIZE: usize = 3;
/// Answers of more kinds are free text, and all count as one.
const MOST_ANSWER_KINDS: usize = 4;
/// Where there are few classes of lengths, each gives more candidates, up to this many in all.
const SPREAD: usize = 16;
const SHORT: usize = 255;
/// Shorter runs all count as equally quick, so that noise chooses nothing.
const MEASURABLE: Duration = Duration::from_millis(50);

/// What can be at a bound.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Quantity {
    Length,
    Leading(usize),
    OtherValues,
    Answer,
}

/// A reason to keep an input.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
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

/// Passes every input of a search, and keeps the few that stand out.
pub struct Collector<'a> {
    task: &'a dyn Task,
    kept: Mutex<Kept>,
}

/// Ties go to the longer input, and then by hash, so that the order of the runs does not matter.
type Rank = (usize, [u8; 32]);

#[derive(Default)]
struct Kept {
    at_bounds: BTreeMap<Goal, ((Number, Rank), Candidate)>,
    /// One for each shape, the slowest first.
    slow: Vec<((u32, Rank), String, Candidate)>,
    by_size: BTreeMap<(u32, AnswerKind), BTreeMap<[u8; 32], Candidate>>,
    slowest: Duration,
}

impl Test<Case> for Collector<'_> {
    fn batch(&self) -> usize {
        1
    }

    fn run(&self, input: &Case, mode: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        let (started, time_limit) = (Instant::now(), self.task.about().rules.time);
        let expected = match self.task.judge().expect(input, mode) {
            Ok(expected) => expected,
            Err(stop) => return Trial::stopped(stop),
        };
        let time = match expected.leeway.time_share {
            0.0 => started.elapsed(),
            share => time_limit.mul_f64(share),
        };
        if let Some(answer) = expected.answer {
            self.consider(
                Candidate {
                    input: input.clone(),
                    answer,
                    goals: BTreeSet::new(),
                },
                time,
            );
        }
        Ok(Trial::Passed(Observation::checked(Cost {
            time,
            time_limit,
            ..Cost::default()
        })))
    }
}

impl<'a> Collector<'a> {
    pub fn new(task: &'a dyn Task) -> Self {
        Self {
            task,
            kept: Mutex::default(),
        }
    }

    fn consider(&self, candidate: Candidate, time: Duration) {
        let text = &candidate.input.text;
        let rank: Rank = (text.len(), blake3::hash(text).into());
        let shape = match &candidate.input.origin {
            Origin::Drawn { description, .. } => description.to_string(),
            _ => format!("{:?}", rank.1),
        };
        let (extremes, kept) = (extremes(text, &candidate.answer), &mut *locked(&self.kept));
        for (goal, value) in extremes {
            if kept
                .at_bounds
                .get(&goal)
                .is_none_or(|(best, _)| (value, rank) > *best)
            {
                kept.at_bounds
                    .insert(goal, ((value, rank), candidate.clone()));
            }
        }
        kept.slowest = kept.slowest.max(time);
        let slowness = (
            (time.as_millis() / MEASURABLE.as_millis() + 1).ilog2(),
            rank,
        );
        kept.slow.push((slowness, shape, candidate.clone()));
        kept.slow.sort_by_key(|it| Reverse(it.0));
        let mut shapes = BTreeSet::new();
        kept.slow
            .retain(|it| shapes.len() < SLOW_SHAPES && shapes.insert(it.1.clone()));
        let class = (size_class(text), AnswerKind::of(&candidate.answer));
        let most = if text.len() < SHORT {
            SPREAD
        } else {
            OF_EACH_SIZE
        };
        let alike = kept.by_size.entry(class).or_default();
        alike.insert(rank.1, candidate);
        if alike.len() > most {
            alike.pop_last();
        }
    }

    /// The candidates from small to large, and the longest that the reference took.
    pub fn finish(self) -> (Vec<Candidate>, Duration) {
        let Kept {
            at_bounds,
            slow,
            by_size,
            slowest,
        } = std::mem::take(&mut *locked(&self.kept));
        let kinds = BTreeSet::from_iter(by_size.keys().map(|it| it.1));
        let kind_of = |answer: &[u8]| match kinds.len() {
            ..=MOST_ANSWER_KINDS => AnswerKind::of(answer),
            _ => AnswerKind::Other,
        };
        let mut spread = BTreeMap::<_, BTreeMap<_, _>>::new();
        for (hash, it) in by_size.into_values().flatten() {
            let class = (size_class(&it.input.text), kind_of(&it.answer));
            spread.entry(class).or_default().insert(hash, it);
        }
        let of_each = OF_EACH_SIZE.max(SPREAD.div_ceil(spread.len().max(1)));
        let mut all: Vec<Candidate> = (slow.iter().map(|it| it.2.clone()))
            .chain(at_bounds.values().map(|it| it.1.clone()))
            .chain(
                spread
                    .into_values()
                    .flat_map(|it| it.into_values().take(of_each)),
            )
            .collect();
        all.sort_by_key(|it| (it.input.text.len(), it.input.text.clone()));
        all.dedup_by(|one, other| one.input == other.input);
        for (
            at,
            Candidate {
                input,
                answer,
                goals,
            },
        ) in all.iter_mut().enumerate()
        {
            let reaches = |(goal, value): &(Goal, Number)| {
                let best = at_bounds.get(goal).map(|it| it.0.0);
                // One input is the very longest only by chance.
                let is_nearly_longest = *goal
                    == Goal::Bound {
                        of: Quantity::Length,
                        is_upper: true,
                    }
                    && best.is_some_and(|best| value.0 >= 0.9 * best.0);
                is_nearly_longest || best == Some(*value)
            };
            goals.extend(
                extremes(&input.text, answer)
                    .into_iter()
                    .filter(reaches)
                    .map(|it| it.0),
            );
            goals.extend(
                slow.iter()
                    .position(|it| it.2.input == *input)
                    .map(Goal::Slow),
            );
            let kind = kind_of(answer);
            goals.extend([Goal::Size(size_class(&input.text), kind), Goal::Variety(at)]);
            goals.extend((kind != AnswerKind::Other).then_some(Goal::Answer(kind)));
        }
        (all, slowest)
    }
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
