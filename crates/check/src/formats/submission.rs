//! A problem's example solutions, and the verdicts that they should get.

use std::fmt;
use std::time::Duration;

use globset::GlobMatcher;
use serde::{Deserialize, Serialize};

use super::problem_program::SourceFile;

/// A verdict on one test, as packages know them.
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

/// Every test must get a permitted grade, and some test a required one.
#[derive(Clone, Debug)]
pub struct Expectation {
    /// `None` for all tests.
    pub tests: Option<GlobMatcher>,
    pub permitted: Vec<Grade>,
    pub required: Vec<Grade>,
}

/// Whether a glob matches a path, or a folder that holds it.
pub(super) fn matches(glob: &GlobMatcher, path: &str) -> bool {
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    folders.chain([path]).any(|path| glob.is_match(path))
}

impl Expectation {
    pub fn new(permitted: &[Grade], required: &[Grade]) -> Self {
        Self {
            tests: None,
            permitted: permitted.into(),
            required: required.into(),
        }
    }

    fn covered<'a>(&self, grades: &[(&'a str, Grade)]) -> Vec<(&'a str, Grade)> {
        let is_covered = |test| self.tests.as_ref().is_none_or(|glob| matches(glob, test));
        Vec::from_iter(grades.iter().copied().filter(|it| is_covered(it.0)))
    }

    fn forbidden<'a>(&self, covered: &[(&'a str, Grade)]) -> Option<(&'a str, Grade)> {
        (covered.iter().copied()).find(|it| !self.permitted.contains(&it.1))
    }

    fn has_required(&self, covered: &[(&str, Grade)]) -> bool {
        covered.iter().any(|it| self.required.contains(&it.1))
    }

    /// What is wrong with these grades, each with its test's name.
    fn objection(&self, grades: &[(&str, Grade)]) -> Option<String> {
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
        let place = self
            .tests
            .as_ref()
            .map(|glob| format!(" of {}", glob.glob()));
        let (required, place) = (listed(&self.required), place.unwrap_or_default());
        (!is_met).then(|| match self.required == Grade::FAILURES {
            true => format!("fails no test{place}"),
            false => format!("gets {required} on no test{place}"),
        })
    }
}

#[derive(Clone, Debug)]
pub struct Submission {
    pub source: SourceFile,
    pub expectations: Vec<Expectation>,
    /// Whether the time limit must leave room for it.
    pub sets_time_limit: bool,
}

impl Submission {
    pub fn new(source: SourceFile, permitted: &[Grade], required: &[Grade]) -> Self {
        Self {
            source,
            expectations: vec![Expectation::new(permitted, required)],
            sets_time_limit: permitted == [Grade::Ac],
        }
    }

    pub fn is_accepted(&self) -> bool {
        (self.expectations.iter()).any(|it| it.tests.is_none() && it.permitted == [Grade::Ac])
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
    pub fn awaits_a_grade(&self, grades: &[(&str, Grade)]) -> bool {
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

    pub fn objection(&self, grades: &[(&str, Grade)]) -> Option<String> {
        self.expectations.iter().find_map(|it| it.objection(grades))
    }
}

/// How a package's time limit stands to its submissions.
#[derive(Clone, Copy, Debug)]
pub struct Timing {
    pub is_stated: bool,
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
