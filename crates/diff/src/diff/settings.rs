//! All that a `Diff` holds besides its closures, which it knows by their places.

use std::cell::Cell;
use std::panic::Location;
use std::path::PathBuf;
use std::time::Duration;

use banrye_engine::search::plan::Plan;
use banrye_engine::search::stages::IN_ORDER;

use super::error::DefinitionError;
use super::saved::{Findings, Folder};
use crate::search::target::Limits;
use crate::search::worker_jobs::{plan_of_one_worker, random_seed};

const DEFAULT_CASES: u64 = 100_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum InputKind {
    Choices,
    /// Choices that are only bytes, which `arbitrary` decodes.
    Encoded,
    Strategy,
}

/// What ends a search.
#[derive(Clone, Copy, Default)]
pub(super) struct Budget {
    /// `None` leaves it to the default.
    pub asked_cases: Option<u64>,
    pub time: Option<Duration>,
    pub is_time_given: bool,
}

/// `None` if it is not set, or empty.
fn variable<T>(
    name: &'static str,
    expected: &'static str,
    parse: fn(&str) -> Option<T>,
) -> Result<Option<T>, DefinitionError> {
    let value = std::env::var_os(name)
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned();
    match value.trim() {
        "" => Ok(None),
        text => parse(text).map(Some).ok_or(DefinitionError::BadVariable {
            name,
            value,
            expected,
        }),
    }
}

pub(crate) struct Settings {
    pub name: String,
    pub input_kind: InputKind,
    input_type: &'static str,
    /// The type of a closure that tells one instance of a generic `Diff` from another.
    pub instance: &'static str,
    /// Where its functions were given, the latest first.
    pub calls: Vec<&'static Location<'static>>,
    pub oracle: Option<usize>,
    pub solvers: Vec<(String, usize)>,
    pub comparison_reads_input: bool,
    pub filters: Vec<usize>,
    pub labels: Vec<(String, usize)>,
    pub required: Vec<String>,
    pub may_panic: bool,
    pub size: Option<usize>,
    pub seed: Option<u64>,
    pub cases: Option<u64>,
    pub time: Option<Duration>,
    pub limits: Limits,
    folder: Folder,
}

impl Settings {
    pub(super) fn new(
        name: String,
        input_kind: InputKind,
        input_type: &'static str,
        call: &'static Location<'static>,
    ) -> Self {
        Self {
            name,
            input_kind,
            input_type,
            instance: "",
            calls: vec![call],
            oracle: None,
            solvers: Vec::new(),
            comparison_reads_input: false,
            filters: Vec::new(),
            labels: Vec::new(),
            required: Vec::new(),
            may_panic: false,
            size: None,
            seed: None,
            cases: None,
            time: None,
            limits: Limits::DEFAULT,
            folder: Folder::InCrateOf(call.file()),
        }
    }

    /// The type of a closure or function names the generic arguments that it was made with.
    pub(super) fn note_type(&mut self, name: &'static str) {
        // An adapter's closure is generic whether or not the `Diff` is.
        let tells_nothing = ["for<", "fn(", "banrye_diff::diff::adapters::"];
        if !self.instance.is_empty() || tells_nothing.iter().any(|start| name.starts_with(start)) {
            return;
        }
        if name.ends_with('>') || (name.ends_with("}}") && name.contains(">::")) {
            self.instance = name;
        }
    }

    #[track_caller]
    pub(super) fn set_oracle(&mut self, function: usize) {
        self.calls.insert(0, Location::caller());
        let (name, earlier) = (&self.name, self.oracle.replace(function));
        assert!(
            earlier.is_none(),
            "{name}: a `Diff` has one oracle; add the others with `.solver`"
        );
    }

    #[track_caller]
    pub(super) fn add_solver(&mut self, name: String, function: usize) {
        let is_new = self.solvers.iter().all(|(other, _)| *other != name);
        assert!(is_new, "{}: two solvers are named {name:?}", self.name);
        self.calls.insert(0, Location::caller());
        self.solvers.push((name, function));
    }

    pub(super) fn set_folder(&mut self, folder: PathBuf) {
        self.folder = Folder::Given(folder);
    }

    pub(super) fn findings(&self) -> Findings {
        Findings::new(&self.folder, &self.name, self.instance)
    }

    /// Whether no function can change an input through `&`, so that all may share one. Only types
    /// that are put together from the standard library's plain ones are known to be such.
    pub(super) fn input_is_immutable(&self) -> bool {
        // Under a fuzzer a `Diff` is built anew for every input.
        thread_local!(static LAST: Cell<(&'static str, bool)> = const { Cell::new(("", true)) });
        if !std::ptr::eq(LAST.get().0, self.input_type) {
            LAST.set((self.input_type, self.has_plain_input()));
        }
        LAST.get().1
    }

    fn has_plain_input(&self) -> bool {
        const PLAIN: [&str; 9] = [
            "alloc::",
            "std::collections::",
            "std::hash::",
            "core::option::",
            "core::result::",
            "core::ops::range::",
            "core::num::",
            "core::time::",
            "banrye_diff::choices::",
        ];
        let mut names = self
            .input_type
            .split(|char: char| !char.is_alphanumeric() && !"_:".contains(char));
        names.all(|name| {
            name != "mut"
                && name != "const"
                && (!name.contains(':') || PLAIN.iter().any(|it| name.starts_with(it)))
        })
    }

    pub(super) fn check(&self, can_compare: bool) -> Result<(), DefinitionError> {
        match (self.oracle, self.solvers.len(), can_compare) {
            (None, ..) => Err(DefinitionError::NoOracle),
            (_, 0, _) => Err(DefinitionError::NoSolver),
            (.., false) => Err(DefinitionError::NoComparison),
            _ => Ok(()),
        }
    }

    /// The cases and the time that were asked for. Either variable replaces both settings.
    pub(super) fn asked(&self) -> Result<Budget, DefinitionError> {
        let cases = variable(
            "BANRYE_CASES",
            "a whole number above 0, in digits",
            |text| text.parse().ok().filter(|&cases| cases > 0),
        )?;
        let time = variable(
            "BANRYE_TIME",
            "a time, such as 90s or 10m",
            |text| match text.parse() {
                Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
                Err(_) => humantime::parse_duration(text).ok(),
            },
        )?;
        let (asked_cases, time) = match (cases, time) {
            (None, None) => (self.cases, self.time),
            given => given,
        };
        Ok(Budget {
            asked_cases,
            time,
            is_time_given: time.is_some(),
        })
    }

    pub(super) fn seed(&self) -> Result<u64, DefinitionError> {
        let seed = variable("BANRYE_SEED", "a number", |text| text.parse().ok())?;
        Ok(seed.or(self.seed).unwrap_or_else(random_seed))
    }

    pub(super) fn plan(&self) -> Result<(Plan, Budget), DefinitionError> {
        let budget = self.asked()?;
        let (cases, time) = match (budget.asked_cases, budget.time) {
            (Some(0), _) => return Err(DefinitionError::NoCases),
            (None, None) => (Some(DEFAULT_CASES), Some(Plan::DEFAULT_TIME)),
            given => given,
        };
        let plan = Plan {
            cases,
            time,
            stages: Some(IN_ORDER),
            ..plan_of_one_worker(self.seed()?)
        };
        Ok((plan, Budget { time, ..budget }))
    }
}
