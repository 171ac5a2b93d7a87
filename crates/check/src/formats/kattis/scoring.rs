//! How a group's settings turn the grades on its tests into a verdict and a score.

use serde_yaml_ng::Value;

use crate::formats::groups::{Blame, Group, Member, Total};
use crate::formats::ledger::Keys;
use crate::formats::yaml::{text, words};
use banrye_engine::Error;

pub(super) const KEYS_OF_SCORES: [&str; 6] = [
    "accept_score",
    "reject_score",
    "range",
    "max_score",
    "score_aggregation",
    "require_pass",
];

/// The settings of the legacy format, which a group inherits.
#[derive(Clone)]
pub(super) struct Grader {
    stops_at_failure: bool,
    /// Whether these settings hold, and not those of 2025-09.
    is_used: bool,
    flags: Vec<String>,
    points: [f64; 2],
    range: [f64; 2],
}

/// The settings of 2025-09, which hold for one group alone.
#[derive(Default)]
pub(super) struct Aggregation {
    most: Option<f64>,
    total: Option<String>,
    requires: Vec<String>,
}

fn numbers<const N: usize>(keys: &mut Keys, key: &'static str) -> Result<Option<[f64; N]>, Error> {
    let value = keys.take(key);
    if value.is_null() || value == "unbounded" {
        return Ok(None);
    }
    let parsed = (words(&value).iter().map(|it| it.parse().ok())).collect::<Option<Vec<f64>>>();
    let numbers = parsed.and_then(|it| <[f64; N]>::try_from(it).ok());
    let wanted = if N == 1 {
        "a number"
    } else {
        "two numbers, the lesser first"
    };
    (numbers.filter(|it| it.is_sorted()).map(Some))
        .ok_or_else(|| keys.invalid(format!("`{key}` must be {wanted}")))
}

impl Grader {
    pub fn new(is_legacy: bool) -> Self {
        Self {
            stops_at_failure: is_legacy,
            is_used: is_legacy,
            flags: Vec::new(),
            points: [1.0, 0.0],
            range: [f64::NEG_INFINITY, f64::INFINITY],
        }
    }

    pub fn ignores_sample(&self) -> bool {
        self.flags.iter().any(|it| it == "ignore_sample")
    }

    /// Takes the keys of both formats.
    pub fn update(&mut self, keys: &mut Keys, own: &mut Aggregation) -> Result<(), Error> {
        self.is_used |= ["grader_flags", "accept_score", "range"]
            .iter()
            .any(|it| keys.has(it));
        match text(&keys.take("on_reject")).as_deref() {
            None => {}
            Some(word @ ("break" | "continue")) => self.stops_at_failure = word == "break",
            Some(_) => return Err(keys.invalid("`on_reject` must be `break` or `continue`")),
        }
        if text(&keys.take("grading")).is_some_and(|it| it != "default") {
            return Err(keys.invalid("`grading` must be `default`, since there is no grader"));
        }
        match keys.take("grader_flags") {
            Value::Null => {}
            flags => self.flags = words(&flags),
        }
        for (key, points) in ["accept_score", "reject_score"]
            .into_iter()
            .zip(&mut self.points)
        {
            [*points] = numbers(keys, key)?.unwrap_or([*points]);
        }
        self.range = numbers(keys, "range")?.unwrap_or(self.range);

        own.most = numbers(keys, "max_score")?.map(|[most]| most).or(own.most);
        own.total = text(&keys.take("score_aggregation")).or(own.total.take());
        if (own.total.as_deref()).is_some_and(|it| !["pass-fail", "sum", "min"].contains(&it)) {
            return Err(keys.invalid("`score_aggregation` must be `pass-fail`, `sum` or `min`"));
        }
        own.requires.extend(words(&keys.take("require_pass")));
        Ok(())
    }

    /// Whether a folder with no settings is a group, and not a mere place for tests.
    pub fn makes_every_folder_a_group(&self) -> bool {
        self.is_used
    }

    /// Sets the rules of a group that has its members.
    pub fn apply(&self, own: Aggregation, group: &mut Group) {
        group.stops_at_failure = self.stops_at_failure;
        let points = match self.is_used {
            true => self.apply_flags(group),
            false => own.apply(group),
        };
        for member in &mut group.members {
            if let Member::Test { points: own, .. } = member {
                *own = points;
            }
        }
    }

    fn apply_flags(&self, group: &mut Group) -> [f64; 2] {
        (group.blame, group.allowed_scores) = (Blame::Worst, self.range[0]..=self.range[1]);
        for flag in &self.flags {
            match &**flag {
                "worst_error" | "no_errors" => group.blame = Blame::Worst,
                "first_error" => group.blame = Blame::First,
                "always_accept" => group.blame = Blame::Nobody,
                "accept_if_any_accepted" => group.passes_if_any_does = true,
                "sum" => group.total = Total::Sum,
                "avg" => group.total = Total::Average,
                "min" => group.total = Total::Least,
                "max" => group.total = Total::Most,
                // The default grader passes over any other word too.
                _ => {}
            }
        }
        self.points
    }
}

impl Aggregation {
    fn apply(self, group: &mut Group) -> [f64; 2] {
        let is_secret = group.name == "secret";
        if !group.name.starts_with("secret") {
            return [0.0; 2];
        }
        let most = self.most.or(is_secret.then_some(100.0));
        group.allowed_scores = 0.0..=most.unwrap_or(f64::INFINITY);
        let most = most.unwrap_or(0.0);
        group.requires = self.requires;
        let usual = if is_secret { "sum" } else { "pass-fail" };
        let (total, points) = match self.total.as_deref().unwrap_or(usual) {
            "sum" => (Total::Sum, most / group.members.len().max(1) as f64),
            "min" => (Total::Least, most),
            _ => (Total::AllOrNothing(most), 0.0),
        };
        group.total = total;
        [points, 0.0]
    }
}
