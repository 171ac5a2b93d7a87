//! One submission's marks, and whether they are what the package expects.

use std::time::Duration;

use super::stored_tests::StoredTests;
use crate::formats::groups::{Grading, Member, is_within};
use crate::formats::submission::{Grade, Grades, Submission};

#[derive(Clone, Copy)]
pub struct Mark {
    pub grade: Grade,
    pub time: Duration,
}

impl Mark {
    /// A run may go on past the time limit, to show how far off it is.
    pub fn grade_within(self, limit: Duration) -> Grade {
        if self.time > limit {
            Grade::Tle
        } else {
            self.grade
        }
    }
}

/// Why a submission has no verdict.
#[derive(Clone)]
pub enum Setback {
    DoesNotCompile(String),
    /// This machine cannot run it.
    LeftOut(String),
    /// The checker or the interactor failed on what it printed.
    JudgeError(String),
}

/// How a submission did on one group of tests.
pub struct GroupResult {
    pub name: String,
    pub grade: Grade,
    pub score: f64,
}

pub struct Row<'a> {
    pub submission: &'a Submission,
    /// By stored test. `None` for one that was not run.
    pub marks: Vec<Option<Mark>>,
    pub setback: Option<Setback>,
    /// By the time limit. The marks are by the time at which runs were stopped.
    pub grades: Vec<Option<Grade>>,
    pub verdict: Grade,
    /// The test that the verdict comes from, or else the first that it fails.
    pub failed: Option<usize>,
    pub score: f64,
    /// The groups that hold tests, as far as the judge came.
    pub groups: Vec<GroupResult>,
    /// How it differs from what the package expects.
    pub objection: Option<String>,
}

pub(super) fn grades_within(marks: &[Option<Mark>], limit: Duration) -> Vec<Option<Grade>> {
    marks
        .iter()
        .map(|it| it.map(|it| it.grade_within(limit)))
        .collect()
}

pub(super) fn named<'a>(
    grades: &[Option<Grade>],
    grading: &Grading<'_>,
    tests: &'a StoredTests<'_>,
) -> Grades<'a> {
    let overall = grading.overall();
    let counted = (0..grades.len()).filter(|&at| !tests.is_ignored(at));
    Grades {
        by_test: counted
            .filter_map(|at| Some((&*tests.names[at], grades[at]?)))
            .collect(),
        verdict: (
            overall.test.map_or("", |at| &tests.names[at]),
            overall.grade,
        ),
    }
}

fn objection_to_scores(submission: &Submission, grading: &Grading<'_>) -> Option<String> {
    grading.groups.iter().find_map(|(group, outcome)| {
        let expected = submission
            .scores
            .iter()
            .filter(|it| it.0 == group.name)
            .map(|it| &it.1);
        let missed = expected
            .chain([&group.allowed_scores])
            .find(|it| !is_within(outcome.score, it))?;
        let place = if group.name.is_empty() {
            "in all".into()
        } else {
            format!("on {}", group.name)
        };
        Some(format!(
            "scores {} {place}, outside {} to {}",
            outcome.score,
            missed.start(),
            missed.end()
        ))
    })
}

impl<'a> Row<'a> {
    pub(super) fn new(
        submission: &'a Submission,
        mut marks: Vec<Option<Mark>>,
        setback: Option<Setback>,
        limit: Duration,
        tests: &StoredTests<'_>,
        shows_all: bool,
    ) -> Self {
        let objection_within = |marks: &[Option<Mark>], limit| {
            let grades = grades_within(marks, limit);
            let grading = tests.groups.grade(&grades);
            let of_scores =
                || objection_to_scores(submission, &grading).filter(|_| tests.package.is_scored);
            submission
                .objection(&named(&grades, &grading, tests))
                .or_else(of_scores)
        };
        // Other workers may have run past the failure at which the judge stops.
        if !shows_all {
            let is_reached = tests
                .groups
                .grade(&grades_within(&marks, Duration::MAX))
                .is_reached;
            (marks.iter_mut().zip(is_reached))
                .filter(|it| !it.1)
                .for_each(|it| *it.0 = None);
        }
        // Where only the verdict counts, problemtools allows a wrong submission the margin too.
        let has_margin = submission.must_fail()
            && submission.expects_only_a_verdict()
            && objection_within(&marks, Duration::MAX).is_none();
        let limit = if has_margin && objection_within(&marks, limit).is_some() {
            Duration::MAX
        } else {
            limit
        };
        let grades = grades_within(&marks, limit);
        let grading = tests.groups.grade(&grades);
        let overall = grading.overall();
        let with_tests = (grading.groups.iter()).filter(|it| {
            it.0.members
                .iter()
                .any(|it| matches!(it, Member::Test { .. }))
        });
        let groups = with_tests.map(|(group, it)| GroupResult {
            name: group.name.clone(),
            grade: it.grade,
            score: it.score,
        });
        Self {
            objection: objection_within(&marks, limit),
            groups: groups.collect(),
            verdict: overall.grade,
            failed: overall.test.or(grades
                .iter()
                .position(|it| it.is_some_and(|it| it != Grade::Ac))),
            score: overall.score,
            submission,
            setback,
            marks,
            grades,
        }
    }

    pub fn slowest(&self) -> Option<Duration> {
        self.marks.iter().flatten().map(|it| it.time).max()
    }

    /// Whether a run was stopped before it ended.
    pub fn was_stopped(&self) -> bool {
        self.marks.iter().flatten().any(|it| it.grade == Grade::Tle)
    }

    /// Whether it ran, and did what the package expects.
    pub fn is_as_expected(&self) -> bool {
        self.setback.is_none() && self.objection.is_none() && self.slowest().is_some()
    }

    /// What it shows to be wrong with the package, without its name.
    pub fn flaw(&self) -> Option<String> {
        match &self.setback {
            Some(Setback::DoesNotCompile(line)) => Some(format!("does not compile: {line}")),
            Some(Setback::JudgeError(why)) => Some(format!("gets a judge error {why}")),
            Some(Setback::LeftOut(_)) => None,
            None => self.objection.clone().filter(|_| self.slowest().is_some()),
        }
    }
}
