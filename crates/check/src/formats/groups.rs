//! A package's groups of tests, and how the grades on tests add up to a verdict and a score.

use std::ops::RangeInclusive;

use super::submission::Grade;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Total {
    Sum,
    Average,
    Least,
    Most,
    /// These points if every member passes, and otherwise none.
    AllOrNothing(f64),
}

/// Which member's failure is the group's verdict.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Blame {
    First,
    Worst,
    Nobody,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// By its place among the package's tests, with its points for a pass and for a failure.
    Test {
        at: usize,
        points: [f64; 2],
    },
    Group(Group),
}

#[derive(Clone, Debug)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub stops_at_failure: bool,
    pub blame: Blame,
    pub passes_if_any_does: bool,
    /// Whether it counts for nothing in the group around it.
    pub is_ignored: bool,
    pub total: Total,
    pub allowed_scores: RangeInclusive<f64>,
    /// The groups that must pass for this one to score.
    pub requires: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Outcome {
    pub grade: Grade,
    /// The test that the grade comes from, unless it is a pass.
    pub test: Option<usize>,
    pub score: f64,
    /// Whether every test that counts has a grade.
    is_settled: bool,
}

/// What a judge makes of one submission's grades.
pub struct Grading<'a> {
    /// Each group that the judge comes to, after those within it. The last is the whole.
    pub groups: Vec<(&'a Group, Outcome)>,
    /// By test: whether the judge comes to it.
    pub is_reached: Vec<bool>,
}

impl Group {
    pub fn new(name: String) -> Self {
        Self {
            name,
            members: Vec::new(),
            stops_at_failure: false,
            blame: Blame::First,
            passes_if_any_does: false,
            is_ignored: false,
            total: Total::Sum,
            allowed_scores: f64::NEG_INFINITY..=f64::INFINITY,
            requires: Vec::new(),
        }
    }

    /// Its own tests, without those of the groups within it.
    pub fn tests(&self) -> impl Iterator<Item = usize> {
        self.members.iter().filter_map(|member| match member {
            Member::Test { at, .. } => Some(*at),
            Member::Group(_) => None,
        })
    }

    /// Itself and every group within it.
    pub fn all(&self) -> Vec<&Self> {
        let within = self.members.iter().flat_map(|member| match member {
            Member::Test { .. } => Vec::new(),
            Member::Group(group) => group.all(),
        });
        std::iter::once(self).chain(within).collect()
    }

    /// A test with no grade earns nothing, and fails nothing.
    pub fn grade(&self, grades: &[Option<Grade>]) -> Grading<'_> {
        let mut grading = Grading {
            groups: Vec::new(),
            is_reached: vec![false; grades.len()],
        };
        self.outcome(grades, &mut grading);
        grading
    }

    fn outcome<'a>(&'a self, grades: &[Option<Grade>], grading: &mut Grading<'a>) -> Outcome {
        let mut counted = Vec::new();
        for member in &self.members {
            let outcome = match *member {
                Member::Test { at, points } => {
                    grading.is_reached[at] = true;
                    let grade = grades[at].unwrap_or(Grade::Ac);
                    Outcome {
                        grade,
                        test: (grade != Grade::Ac).then_some(at),
                        score: points[usize::from(grades[at] != Some(Grade::Ac))],
                        is_settled: grades[at].is_some(),
                    }
                }
                Member::Group(ref group) => group.outcome(grades, grading),
            };
            if !matches!(member, Member::Group(group) if group.is_ignored) {
                counted.push(outcome);
                if self.stops_at_failure && outcome.is_settled && outcome.grade != Grade::Ac {
                    break;
                }
            }
        }
        let mut failures = counted.iter().filter(|it| it.grade != Grade::Ac);
        let failed = failures.clone().count();
        let blamed = match self.blame {
            _ if self.passes_if_any_does && failed < counted.len() => None,
            Blame::First => failures.next(),
            Blame::Worst => failures.rev().max_by_key(|it| it.grade),
            Blame::Nobody => None,
        };
        let scores = counted.iter().map(|it| it.score);
        let is_barred = (grading.groups.iter())
            .any(|(group, it)| self.requires.contains(&group.name) && it.grade != Grade::Ac);
        let score = match self.total {
            _ if is_barred || counted.is_empty() => None,
            Total::Sum => Some(scores.sum()),
            Total::Average => Some(scores.sum::<f64>() / counted.len() as f64),
            Total::Least => scores.reduce(f64::min),
            Total::Most => scores.reduce(f64::max),
            Total::AllOrNothing(points) => (failed == 0).then_some(points),
        };
        let outcome = Outcome {
            grade: blamed.map_or(Grade::Ac, |it| it.grade),
            test: blamed.and_then(|it| it.test),
            score: score.unwrap_or(0.0),
            is_settled: counted.iter().all(|it| it.is_settled),
        };
        grading.groups.push((self, outcome));
        outcome
    }
}

impl Grading<'_> {
    pub fn overall(&self) -> Outcome {
        self.groups.last().expect("the whole is always graded").1
    }
}

/// Whether a score is in a range, but for the rounding of its parts.
pub fn is_within(score: f64, range: &RangeInclusive<f64>) -> bool {
    const ROUNDING: f64 = 1e-6;
    (range.start() - ROUNDING..=range.end() + ROUNDING).contains(&score)
}

#[cfg(test)]
mod tests {
    use super::*;
    use Grade::{Ac, Rte, Tle, Wa};

    /// Two subtasks of two tests, for 30 and 70 points.
    fn subtasks(change: impl Fn(&mut Group)) -> Group {
        let subtask = |(name, first, points): (&str, usize, f64)| {
            let points = [points, 0.0];
            let mut group = Group {
                members: [first, first + 1]
                    .map(|at| Member::Test { at, points })
                    .into(),
                total: Total::Least,
                ..Group::new(name.into())
            };
            change(&mut group);
            Member::Group(group)
        };
        let mut whole = Group {
            members: [("easy", 0, 30.0), ("hard", 2, 70.0)].map(subtask).into(),
            ..Group::new(String::new())
        };
        change(&mut whole);
        whole
    }

    fn overall(whole: &Group, grades: [Grade; 4]) -> (Grade, Option<usize>, f64) {
        let outcome = whole.grade(&grades.map(Some)).overall();
        (outcome.grade, outcome.test, outcome.score)
    }

    #[test]
    fn each_rule_gives_its_own_verdict_and_score() {
        let grades = [Wa, Rte, Ac, Ac];
        assert_eq!(overall(&subtasks(|_| ()), grades), (Wa, Some(0), 70.0));
        let worst = subtasks(|it| it.blame = Blame::Worst);
        assert_eq!(overall(&worst, grades), (Rte, Some(1), 70.0));
        let lenient = subtasks(|it| it.passes_if_any_does = it.name.is_empty());
        assert_eq!(overall(&lenient, grades), (Ac, None, 70.0));
        let ignoring = subtasks(|it| it.is_ignored = it.name == "easy");
        assert_eq!(overall(&ignoring, [Ac, Wa, Ac, Tle]), (Tle, Some(3), 0.0));
        let chained = subtasks(|it| {
            it.requires
                .extend((it.name == "hard").then(|| "easy".into()))
        });
        assert_eq!(overall(&chained, grades).2, 0.0);
        assert_eq!(overall(&chained, [Ac; 4]).2, 100.0);
    }

    #[test]
    fn a_judge_stops_only_at_a_failure_that_is_certain() {
        let whole = subtasks(|it| it.stops_at_failure = true);
        let reached = |grades: [_; 4]| whole.grade(&grades).is_reached;
        assert_eq!(
            reached([Some(Wa), None, None, None]),
            [true, false, false, false]
        );
        assert_eq!(reached([None, Some(Wa), None, None]), [true; 4]);
    }
}
