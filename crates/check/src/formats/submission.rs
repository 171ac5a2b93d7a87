//! A problem's example solutions, and the verdicts that they should get.

use std::collections::HashSet;
use std::fmt;
use std::ops::RangeInclusive;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::problem_program::SourceFile;

/// A verdict on one test, as packages know them, from the best to the worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Grade {
    Ac,
    Wa,
    Tle,
    Rte,
}

impl Grade {
    pub const ANY: &[Self] = &[Self::Ac, Self::Wa, Self::Tle, Self::Rte];
    pub const FAILURES: &[Self] = &[Self::Wa, Self::Tle, Self::Rte];
}

impl fmt::Display for Grade {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(&format!("{self:?}").to_uppercase())
    }
}

/// The grades that an expectation is about.
#[derive(Clone, Debug)]
pub enum Scope {
    EveryTest,
    /// The tests of these names, which reports call by the label.
    Tests(String, HashSet<String>),
    /// Only the one that becomes the submission's verdict.
    Verdict,
}

/// Every grade must be a permitted one, and some grade a required one.
#[derive(Clone, Debug)]
pub struct Expectation {
    pub scope: Scope,
    pub permitted: Vec<Grade>,
    pub required: Vec<Grade>,
}

/// How a submission did. Each grade comes with its test's name.
pub struct Grades<'a> {
    pub by_test: Vec<(&'a str, Grade)>,
    pub verdict: (&'a str, Grade),
}

impl Expectation {
    pub fn new(permitted: &[Grade], required: &[Grade]) -> Self {
        Self {
            scope: Scope::EveryTest,
            permitted: permitted.into(),
            required: required.into(),
        }
    }

    pub fn on(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    fn covered<'a>(&self, grades: &Grades<'a>) -> Vec<(&'a str, Grade)> {
        let all = grades.by_test.iter().copied();
        match &self.scope {
            Scope::EveryTest => all.collect(),
            Scope::Tests(_, names) => all.filter(|it| names.contains(it.0)).collect(),
            Scope::Verdict => vec![grades.verdict],
        }
    }

    fn forbidden<'a>(&self, covered: &[(&'a str, Grade)]) -> Option<(&'a str, Grade)> {
        (covered.iter().copied()).find(|it| !self.permitted.contains(&it.1))
    }

    fn has_required(&self, covered: &[(&str, Grade)]) -> bool {
        covered.iter().any(|it| self.required.contains(&it.1))
    }

    fn objection(&self, grades: &Grades<'_>) -> Option<String> {
        let covered = self.covered(grades);
        let listed = |grades: &[Grade]| {
            let names: Vec<_> = grades.iter().map(Grade::to_string).collect();
            names.join(" or ")
        };
        if let Some((test, grade)) = self.forbidden(&covered) {
            return Some(format!(
                "gets {grade} on {test}, not {}",
                listed(&self.permitted)
            ));
        }
        let is_met = covered.is_empty() || self.has_required(&covered);
        let place = match &self.scope {
            Scope::Tests(label, _) => format!(" of {label}"),
            _ => String::new(),
        };
        let required = listed(&self.required);
        let miss = match self.required == Grade::FAILURES {
            true => format!("fails no test{place}"),
            false => format!("should get {required}, but gets it on no test{place}"),
        };
        (!is_met).then(|| format!("{miss}; `banrye tests` looks for one"))
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: SourceFile,
    pub expectations: Vec<Expectation>,
    /// By the name of the group, which is empty for the whole.
    pub scores: Vec<(String, RangeInclusive<f64>)>,
    /// Whether the time limit must leave room for it.
    pub sets_time_limit: bool,
}

impl Submission {
    pub fn new(source: SourceFile, permitted: &[Grade], required: &[Grade]) -> Self {
        Self {
            source,
            expectations: vec![Expectation::new(permitted, required)],
            scores: Vec::new(),
            sets_time_limit: permitted == [Grade::Ac],
        }
    }

    pub fn is_accepted(&self) -> bool {
        let passes_all =
            |it: &Expectation| matches!(it.scope, Scope::EveryTest) && it.permitted == [Grade::Ac];
        self.expectations.iter().any(passes_all)
    }

    pub fn expects_only_a_verdict(&self) -> bool {
        self.expectations
            .iter()
            .all(|it| matches!(it.scope, Scope::Verdict))
    }

    /// Whether a test that the judge does not come to could still break an expectation.
    pub fn needs_every_test(&self) -> bool {
        let is_open = |it: &Expectation| match it.scope {
            Scope::Verdict => false,
            Scope::Tests(..) => true,
            // Any failure at which the judge stops settles these.
            Scope::EveryTest => {
                let wants_any = it.required == Grade::ANY || it.required == Grade::FAILURES;
                it.permitted != [Grade::Ac] && (it.permitted != Grade::ANY || !wants_any)
            }
        };
        self.expectations.iter().any(is_open)
    }

    pub fn must_fail(&self) -> bool {
        let fails = |it: &Expectation| {
            ![&it.required, &it.permitted]
                .iter()
                .all(|it| it.contains(&Grade::Ac))
        };
        self.expectations.iter().any(fails)
    }

    pub fn must_time_out(&self) -> bool {
        self.expectations
            .iter()
            .any(|it| it.required == [Grade::Tle])
    }

    /// Whether these grades are all permitted, but a required one has yet to come.
    pub fn awaits_a_grade(&self, grades: &Grades<'_>) -> bool {
        let mut is_awaited = false;
        for expectation in &self.expectations {
            let covered = expectation.covered(grades);
            if expectation.forbidden(&covered).is_some() {
                return false;
            }
            is_awaited |= expectation.required != Grade::ANY && !expectation.has_required(&covered);
        }
        is_awaited
    }

    pub fn objection(&self, grades: &Grades<'_>) -> Option<String> {
        self.expectations.iter().find_map(|it| it.objection(grades))
    }
}

/// How a package's time limit stands to its submissions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub is_stated: bool,
    /// Whether a stated limit that is below the next margin is a flaw of the package.
    pub demands_margin: bool,
    /// The limit is at least this many times the slowest run of a submission that sets it.
    pub above_accepted: f64,
    /// A slow submission should take this many times the limit.
    pub below_slow: f64,
    /// The limit is a multiple of this many seconds.
    pub resolution: f64,
}

impl Timing {
    pub fn limit_for(&self, slowest: Duration) -> Duration {
        let steps = (slowest.as_secs_f64() * self.above_accepted / self.resolution).ceil();
        Duration::from_secs_f64(steps.max(1.0) * self.resolution)
    }
}
