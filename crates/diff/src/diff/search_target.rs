//! A `Diff` as the target of a search.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;
use std::collections::HashMap;
use std::time::Duration;

use banrye_engine::input::edit::Passes;
use banrye_engine::input::given_cases::Replay;
use banrye_engine::input::{Inputs, Look, Shrinkable, Slot, Supplied, Supply, case_seed};
use banrye_engine::judge::RunMode;
use banrye_engine::judge::verdict::Cost;
use banrye_engine::search::Observation;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{Test, Trial};
use banrye_engine::{Error, NoVerdict, SearchError};

use super::clock::{self, Instant};
use super::error::DefinitionError;
use super::functions::Value;
use super::inputs::Generator;
use super::inputs_tried::{self, Coverage, ENOUGH_INPUTS};
use super::literal_cases::LiteralCases;
use super::long_cases::LongCases;
use super::settings::{Budget, InputKind};
use super::state_machine::DEAD_END;
use super::trial::{Agreement, AnswerCheck};
use crate::guard::calls::{Role, enter};
use crate::recipe::Recipe;
use crate::search::report::FailureReport;
use crate::search::target::{Limits, Searched, Target};
use crate::{guard, sys};

/// How many seeds one case may try for an input that the filters admit.
const ATTEMPTS: u64 = 100;
/// Later cases are tried for a smaller failure, which may lie past a dead end of the edits: this
/// many, or as many as have about this many items.
const SECOND_LOOK: u64 = 200;
const SECOND_LOOK_ITEMS: u64 = 200_000;
/// With this many cases run, the clock has not cut a search short, however few its inputs.
const MANY_CASES: u64 = 1000;
/// A search with too few inputs draws up to this many more, for at least this long.
const MOST_DRAWS: u64 = 200_000;
const LEAST_EXTRA_TIME: Duration = Duration::from_secs(1);

pub(super) struct DiffTarget<'a> {
    pub generator: Generator<'a>,
    pub budget: Budget,
    shares_input: bool,
    /// True from the first generated case to the first failure.
    is_counting: Cell<bool>,
    has_failed: Cell<bool>,
    has_open_list: Cell<bool>,
    coverage: RefCell<Coverage>,
    long_cases: RefCell<LongCases>,
    literal_cases: LiteralCases,
}

// SAFETY: as for its generator.
unsafe impl Sync for DiffTarget<'_> {}

impl<'a> DiffTarget<'a> {
    pub fn new(generator: Generator<'a>) -> Self {
        Self {
            shares_input: generator.settings.input_is_immutable(),
            generator,
            budget: Budget::default(),
            is_counting: Cell::new(false),
            has_failed: Cell::new(false),
            has_open_list: Cell::new(false),
            coverage: RefCell::default(),
            long_cases: RefCell::default(),
            literal_cases: LiteralCases::default(),
        }
    }

    fn admits(&self, recipe: &Recipe) -> bool {
        // A panic is left for the trial to report.
        let is_admitted = guard::call(|| self.generator.make_admitted(recipe)).unwrap_or(true);
        self.coverage.borrow_mut().rejected += u64::from(!is_admitted);
        is_admitted
    }

    /// A very long case, or one with literals, if it is the turn of either.
    #[inline]
    fn special_case(&self, seed: u64, index: u64) -> Option<Recipe> {
        let time_limit = self.generator.settings.limits.time;
        if self.has_open_list.get()
            && let Some(long) = self.long_cases.borrow_mut().recipe(seed, index, time_limit)
        {
            return Some(long);
        }
        let most_items = self.coverage.borrow().most_items;
        (self.literal_cases).recipe(&self.generator, seed, index, most_items)
    }

    #[inline]
    fn generated(&self, seed: u64, index: u64) -> Recipe {
        let settings = self.generator.settings;
        if self.is_counting.get()
            && let Some(special) = self.special_case(seed, index)
            && (settings.filters.is_empty() || self.admits(&special))
        {
            return special;
        }
        let seed = case_seed(seed, index);
        if settings.filters.is_empty() {
            return Recipe::Seed(seed);
        }
        let mut attempts = (0..ATTEMPTS).map(|attempt| Recipe::Seed(case_seed(seed, attempt)));
        attempts
            .find(|it| self.admits(it))
            .unwrap_or(Recipe::Seed(seed))
    }

    /// Notes the input that has been made, and then has it judged.
    #[inline]
    fn count_and_judge(&self, judge: &AnswerCheck<'_, '_>) -> Trial {
        let (generator, settings) = (&self.generator, self.generator.settings);
        let (coverage, made) = (&mut *self.coverage.borrow_mut(), generator.made());
        self.has_open_list
            .set(self.has_open_list.get() | made.has_open_list);
        let (mut reading, mut is_touched) = (
            None,
            !settings.filters.is_empty() || !settings.labels.is_empty(),
        );
        if coverage.wants(made.items) {
            let input = generator.text_of(Value::Input);
            let size = settings
                .size
                .map(|size| generator.functions().measure(size) as usize);
            (reading, is_touched) = (coverage.read(&input, size), is_touched || size.is_some());
        }
        for (label, condition) in &settings.labels {
            coverage.count(label, generator.meets(*condition).into());
        }
        if is_touched {
            judge.renew_input();
        }
        match judge.judge() {
            Ok(agreement) => {
                coverage.add_case(reading, matches!(agreement, Agreement::AllPanicked))
            }
            Err(failure) => return Trial::Failed(failure),
        }
        Trial::Passed(Observation::checked(Cost::default()))
    }

    fn has_run_enough(&self) -> bool {
        let coverage = self.coverage.borrow();
        let wanted = self.budget.asked_cases.unwrap_or(MANY_CASES);
        let has_variety = coverage.rejected == 0 || coverage.answered as u64 * 4 >= wanted;
        coverage.answered >= ENOUGH_INPUTS
            || (coverage.cases >= wanted && coverage.answered > 0 && has_variety)
    }

    /// Draws on, and runs only inputs that are new, until there are enough or evidently no more.
    /// Gives one that fails.
    fn top_up(&self, test: &dyn Test<Recipe>, seed: u64) -> Result<Option<Recipe>, Error> {
        let (generator, started) = (&self.generator, Instant::now());
        let time = self.budget.time.unwrap_or_default().max(LEAST_EXTRA_TIME);
        let (mut times_drawn, mut drawn_once, mut draws) = (HashMap::new(), 0u64, 0);
        self.coverage.borrow_mut().reads_every_input = true;
        let is_exhausted = loop {
            let recipe = Recipe::Seed(case_seed(!seed, !draws));
            let key = guard::call(|| {
                generator
                    .make(&recipe)
                    .then(|| inputs_tried::key_of(&generator.text_of(Value::Input)))
            });
            // A generator that panics is left for a trial to report.
            let key = key.unwrap_or(Some(draws));
            let times = times_drawn.entry(key).or_insert(0u64);
            (*times, draws) = (*times + 1, draws + 1);
            drawn_once = drawn_once + u64::from(*times == 1) - u64::from(*times == 2);
            let is_new =
                key.is_some_and(|key| *times == 1 && !self.coverage.borrow().seen.contains(&key));
            let is_late = started.elapsed() > time;
            if is_new && self.admits(&recipe) {
                if is_late {
                    break false;
                } else if let Trial::Failed(_) =
                    test.run(&recipe, RunMode::Quick, &mut Tally::default())?
                {
                    return Ok(Some(recipe));
                } else if self.coverage.borrow().answered >= ENOUGH_INPUTS {
                    return Ok(None);
                }
            }
            // The share of inputs that were drawn only once estimates that of those never drawn.
            if draws >= MANY_CASES && (is_late || draws == MOST_DRAWS || drawn_once == 0) {
                break drawn_once * 100 < draws;
            }
        };
        let coverage = self.coverage.borrow();
        let inputs = coverage.answered;
        Err(Error::cannot_run(
            match coverage.rejected > 9 * coverage.cases {
                _ if is_exhausted && inputs > 0 => return Ok(None),
                _ if coverage.cases == 0 => DefinitionError::NoUsableInput,
                _ if 2 * coverage.panics > coverage.cases => {
                    DefinitionError::MostlyPanics { inputs }
                }
                true => DefinitionError::CutByFilter { inputs },
                false if draws >= MANY_CASES && coverage.rejected > 0 => {
                    DefinitionError::CutByFilter { inputs }
                }
                false => DefinitionError::CutByClock { inputs },
            },
        ))
    }
}

impl Target for DiffTarget<'_> {
    fn name(&self) -> &str {
        &self.generator.settings.name
    }

    fn limits(&self) -> Limits {
        self.generator.settings.limits
    }

    fn solver_name(&self, index: usize) -> &str {
        &self.generator.settings.solvers[index].0
    }

    fn trial(&self, recipe: &Recipe, _: &mut Tally) -> Result<Trial, Error> {
        let (generator, shares_input) = (&self.generator, self.shares_input);
        inputs_tried::forget_labels();
        if !generator.make_admitted(recipe) {
            self.coverage.borrow_mut().rejected += 1;
            return Ok(Trial::skipped(SearchError::NothingDrawn));
        }
        let judge = AnswerCheck {
            generator,
            recipe,
            shares_input,
        };
        if self.is_counting.get() {
            return Ok(self.count_and_judge(&judge));
        }
        if !generator.settings.filters.is_empty() {
            judge.renew_input();
        }
        Ok(judge.judge().map_or_else(Trial::Failed, |_| {
            Trial::Passed(Observation::checked(Cost::default()))
        }))
    }

    fn describe(&self, recipe: &Recipe) -> Option<(String, Recipe)> {
        self.generator.describe(recipe)
    }

    fn answer(&self, recipe: &Recipe) -> Option<String> {
        let oracle = self
            .generator
            .settings
            .oracle
            .filter(|_| self.generator.make(recipe))?;
        enter(Role::Oracle);
        self.generator.functions().call(oracle, Value::Expected);
        Some(self.generator.text_of(Value::Expected))
    }

    fn keep(&self, report: &FailureReport) -> Option<String> {
        let findings = self.generator.settings.findings();
        let saved = findings.save(
            report.input.as_ref()?,
            &report.found.recipe,
            &report.headline(),
        );
        let file = findings.file().display();
        Some(match saved {
            Ok(()) => {
                format!("Saved in {file}, to be committed. Tests and the fuzzer run it first.")
            }
            Err(error) => format!("It could not be saved in {file}: {error}"),
        })
    }

    fn search(&self, test: &dyn Test<Recipe>, plan: &Plan) -> Result<Searched, Error> {
        let settings = self.generator.settings;
        for entry in &self.generator.saved {
            let now = guard::call(|| self.generator.show(&entry.recipe))
                .ok()
                .flatten();
            if let Some(warning) = entry.warning_if_stale(now.as_deref()) {
                sys::announce(&format!("warning: {}: {warning}", self.name()));
            }
        }
        let replays = self.generator.saved.len() as u64;
        let plan = Plan {
            // With a count, the engine takes the cases in order.
            cases: Some(plan.cases.unwrap_or(u64::MAX).saturating_add(replays)),
            ..plan.clone()
        };
        let mut searched = Searched::by_engine(self, test, &plan)?;
        if searched.found.is_some() || plan.only.is_some() {
            return Ok(searched);
        }
        if !self.has_run_enough()
            && let Some(failing) = self.top_up(test, plan.seed)?
        {
            self.is_counting.set(false);
            searched = Searched::by_engine(
                &Replay {
                    cases: &[failing],
                    rules: self,
                },
                test,
                &plan,
            )?;
            searched.passed.cases += replays + self.coverage.borrow().cases;
            return Ok(searched);
        }
        let coverage = &mut *self.coverage.borrow_mut();
        if let Some(label) = settings
            .required
            .iter()
            .find(|it| !coverage.has_reached(it))
        {
            let (label, cases) = (label.clone(), coverage.cases);
            return Err(Error::cannot_run(DefinitionError::LabelNotReached {
                label,
                cases,
            }));
        }
        if coverage.has_reached(DEAD_END) && coverage.largest == 0 {
            return Err(Error::cannot_run(DefinitionError::NoMove));
        }
        searched.passed.summary = coverage.summary(!settings.filters.is_empty());
        Ok(searched)
    }
}

impl Inputs<Recipe> for DiffTarget<'_> {
    fn supply(&self) -> Supply {
        Supply {
            stored: self.generator.saved.len() as u64,
            families: vec!["generator".into()],
            ..Supply::default()
        }
    }

    fn case(&self, slot: Slot) -> Result<Supplied<Recipe>, NoVerdict> {
        let (seed, index) = match slot {
            Slot::Stored(index) => return Ok(Recipe::Stored(index).into()),
            Slot::Generated { seed, index } | Slot::Drawn { seed, index } => (seed, index),
        };
        if index == 0 && !self.has_failed.get() {
            self.is_counting.set(true);
        } else if self.is_counting.get() {
            // The engine looks at the clock only between batches, which a slow oracle makes long.
            let is_late =
                (self.budget.time).is_some_and(|time| clock::since_worker_started() > time);
            if is_late
                || (index == MANY_CASES && self.coverage.borrow().cases < ENOUGH_INPUTS as u64)
            {
                return Err(Error::Interrupted.into());
            }
        }
        Ok(self.generated(seed, index).into())
    }

    fn second_look(&self, _: &Recipe) -> Look {
        self.has_failed.set(true);
        self.is_counting.set(false);
        let coverage = self.coverage.borrow();
        let items = coverage.all_items as u64 / (coverage.cases + 1);
        match self.generator.settings.input_kind {
            InputKind::Strategy => Look::Next(0),
            _ => Look::Next(SECOND_LOOK.min(SECOND_LOOK_ITEMS / (items + 1))),
        }
    }
}

impl Shrinkable<Recipe> for DiffTarget<'_> {
    fn compare(&self, left: &Recipe, right: &Recipe) -> Ordering {
        self.generator.compare(left, right)
    }

    fn passes(&self) -> Passes<'_, Recipe> {
        self.generator.passes()
    }
}
