//! A `Diff` as the target of a search.

use std::cell::{Cell, RefCell};
use std::cmp::Ordering;

use banrye_engine::input::drawn::InputsOnRequest;
use banrye_engine::input::edit::Passes;
use banrye_engine::input::literals::Literals;
use banrye_engine::input::mutation::Mutable;
use banrye_engine::input::{Inputs, Look, Shrinkable, Slot, Supplied, Supply, case_seed};
use banrye_engine::judge::RunMode;
use banrye_engine::search::monitor::Monitor;
use banrye_engine::search::parallel::Runner;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::{Outcome, search_by};
use banrye_engine::search::tally::Tally;
use banrye_engine::search::{InputCounts, Observation, Test, Trial};
use banrye_engine::{Error, NoVerdict, SearchError};

use super::climb::Climb;
use super::clock::clock;
use super::functions::Value;
use super::inputs::Generator;
use super::inputs_tried::{self, Coverage, ENOUGH_INPUTS};
use super::long_cases::LongCases;
use super::mutation::Mutation;
use super::settings::{Budget, InputKind};
use super::sources::located;
use super::trial::{Agreement, AnswerCheck};
use crate::guard::calls::{Role, enter};
use crate::guide::Tracer;
use crate::recipe::Recipe;
use crate::search::progress::Progress;
use crate::search::report::FailureReport;
use crate::search::target::{Guidance, Limits, Searched, Target};
use crate::{guard, sys};

/// How many seeds one case may try for an input that the filters admit.
const ATTEMPTS: u64 = 100;
/// Later cases are tried for a smaller failure, which may lie past a dead end of the edits: this
/// many, or as many as have about this many items.
const SECOND_LOOK: u64 = 200;
const SECOND_LOOK_ITEMS: u64 = 200_000;
/// After so many rejected inputs, a search with too few others is not worth its whole budget.
const MOST_REJECTED: u64 = 100_000;

pub(super) struct DiffTarget<'a> {
    pub generator: Generator<'a>,
    pub budget: Budget,
    /// If scores are sought, and no answer is checked.
    pub climb: Option<Climb>,
    pub coverage: RefCell<Coverage>,
    mutation: Mutation,
    shares_input: bool,
    /// True from the start of a search to its first failure.
    is_counting: Cell<bool>,
    has_open_list: Cell<bool>,
    long_cases: RefCell<LongCases>,
}

impl<'a> DiffTarget<'a> {
    pub fn new(generator: Generator<'a>) -> Self {
        Self {
            shares_input: generator.settings.input_is_immutable(),
            generator,
            budget: Budget::default(),
            climb: None,
            coverage: RefCell::default(),
            mutation: Mutation::default(),
            is_counting: Cell::new(false),
            has_open_list: Cell::new(false),
            long_cases: RefCell::default(),
        }
    }

    /// A panic is left for the trial to report.
    #[inline]
    pub fn admits(&self, recipe: &Recipe) -> bool {
        self.generator.settings.filters.is_empty()
            || guard::call(|| self.generator.make_admitted(recipe)).unwrap_or(true)
    }

    /// What tells its input from others. `None` if it gives none.
    pub fn key_of(&self, recipe: &Recipe) -> Option<u64> {
        let text = || self.generator.text_of(Value::Input);
        guard::call(|| {
            self.generator
                .make(recipe)
                .then(|| inputs_tried::key_of(&text()))
        })
        .ok()?
    }

    #[inline]
    fn generated(&self, seed: u64, index: u64) -> Recipe {
        let settings = self.generator.settings;
        if self.has_open_list.get()
            && self.is_counting.get()
            && let Some(long) =
                self.long_cases
                    .borrow_mut()
                    .recipe(seed, index, settings.limits.time)
            && self.admits(&long)
        {
            return long;
        }
        let seed = case_seed(seed, index);
        if settings.filters.is_empty() {
            return Recipe::Seed(seed);
        }
        let mut attempts = (0..ATTEMPTS).map(|attempt| Recipe::Seed(case_seed(seed, attempt)));
        let is_admitted = |recipe: &Recipe| {
            let is_admitted = self.admits(recipe);
            self.coverage.borrow_mut().rejected += u64::from(!is_admitted);
            is_admitted
        };
        attempts.find(is_admitted).unwrap_or(Recipe::Seed(seed))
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
        Trial::Passed(None)
    }

    fn traced(&self, tracer: Tracer, judge: &AnswerCheck<'_, '_>) -> Trial {
        tracer.begin_case(match judge.recipe {
            Recipe::Choices(tokens) => tokens.len() / 2,
            _ => self.generator.made().items,
        });
        if let Err(failure) = judge.judge() {
            return Trial::Failed(failure);
        }
        let goals = tracer.goals();
        self.mutation.last_traced.set(Some(judge.recipe.clone()));
        if !goals.is_empty() {
            self.mutation.keep(judge.recipe, tracer.comparisons());
        }
        Trial::passed(Observation {
            goals,
            is_checked: true,
            ..Observation::default()
        })
    }

    fn search_once(&self, progress: &Progress<'_>, plan: &Plan) -> Result<Outcome<Recipe>, Error> {
        let (test, monitor) = (progress.of(self), Monitor::default().timed_by(clock()));
        search_by(Runner::on_this_thread(self, &test, &monitor), plan)
    }
}

impl Test<Recipe> for DiffTarget<'_> {
    fn run(&self, recipe: &Recipe, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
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
        if self.is_counting.get() && !matches!(recipe, Recipe::Stored(_)) {
            return Ok(self.count_and_judge(&judge));
        } else if let Some(climb) = &self.climb {
            let score = Some(climb.score(generator, recipe));
            return Ok(Trial::passed(Observation {
                score,
                ..Observation::default()
            }));
        } else if !generator.settings.filters.is_empty() {
            judge.renew_input();
        }
        Ok(match generator.tracer.get() {
            Some(tracer) => self.traced(tracer, &judge),
            None => (judge.judge()).map_or_else(Trial::Failed, |_| Trial::Passed(None)),
        })
    }

    fn counts(&self) -> Option<InputCounts> {
        let coverage = self.coverage.borrow();
        coverage.reads_every_input.then(|| InputCounts {
            distinct: coverage.seen.len() as u64,
            checked: coverage.answered as u64,
            wanted: ENOUGH_INPUTS as u64,
        })
    }

    fn has_passed(&self, recipe: &Recipe) -> bool {
        let key = self.counts().and_then(|_| self.key_of(recipe));
        key.is_some_and(|key| self.coverage.borrow().seen.contains(&key))
    }

    fn is_void(&self) -> bool {
        let coverage = self.coverage.borrow();
        let is_idle = coverage.rejected > MOST_REJECTED && coverage.cases < ENOUGH_INPUTS as u64;
        is_idle && self.is_counting.get() && !coverage.reads_every_input
    }
}

impl Target for DiffTarget<'_> {
    fn name(&self) -> &str {
        &self.generator.settings.name
    }

    fn limits(&self) -> Limits {
        self.generator.settings.limits
    }

    fn solver_names(&self) -> Vec<&str> {
        (self.generator.settings.solvers.iter().map(|it| &*it.0)).collect()
    }

    fn recipe_of(&self, bytes: &[u8]) -> Recipe {
        match self.generator.settings.input_kind {
            InputKind::Strategy => Recipe::Stream(bytes.into(), [].into()),
            _ => Recipe::Bytes(bytes.into()),
        }
    }

    fn guidance(&self) -> Option<Guidance> {
        let settings = self.generator.settings;
        let has_choices = settings.input_kind != InputKind::Strategy;
        let is_wanted = self.budget.time.is_some() && self.budget.asked_cases.is_none();
        (is_wanted && has_choices && settings.limits.is_isolated).then(|| Guidance {
            source: located(settings.calls[0].file()).unwrap_or_default(),
            is_time_given: self.budget.is_time_given,
        })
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
                format!("Saved in {file}. Commit that file: tests and the fuzzer run it first.")
            }
            Err(error) => format!("It could not be saved in {file}: {error}"),
        })
    }

    fn search(&self, progress: &Progress<'_>, plan: &Plan) -> Result<Searched, Error> {
        let settings = self.generator.settings;
        for entry in &self.generator.saved {
            let now = guard::call(|| self.generator.show(&entry.recipe))
                .ok()
                .flatten();
            if let Some(warning) = entry.warning_if_stale(now.as_deref()) {
                sys::announce(&format!("warning: {}: {warning}", self.name()));
            }
        }
        if self.climb.is_some() {
            return self.search_once(progress, plan).map(Into::into);
        }
        self.is_counting.set(true);
        let replays = self.generator.saved.len() as u64;
        let plan = Plan {
            cases: plan.cases.map(|cases| cases.saturating_add(replays)),
            ..plan.clone()
        };
        let mut outcome = self.search_once(progress, &plan)?;
        let is_short = outcome.found.is_none() && plan.only.is_none() && !self.has_run_enough();
        if is_short {
            self.coverage.borrow_mut().reads_every_input = true;
            outcome.continue_with(self.search_once(progress, &self.plan_for_more_inputs(&plan))?);
        }
        let mut searched = Searched::from(outcome);
        if searched.found.is_none() && plan.only.is_none() {
            self.check_pass(is_short, plan.seed)
                .map_err(Error::cannot_run)?;
            searched.passed.summary = self
                .coverage
                .borrow_mut()
                .summary(!settings.filters.is_empty());
        }
        Ok(searched)
    }

    fn search_guided(
        &self,
        progress: &Progress<'_>,
        plan: &Plan,
    ) -> Result<Option<Searched>, Error> {
        self.generator.tracer.set(Tracer::of_this_program());
        let searched = self
            .generator
            .tracer
            .get()
            .map(|_| self.search_once(progress, plan));
        Ok(searched.transpose()?.map(|outcome| {
            let (cases, kept) = (outcome.cases, outcome.corpus.entries(1, |_| true).len());
            let mut searched = Searched::from(outcome);
            searched.passed.summary =
                format!("{cases} more cases, guided by {kept} inputs that took new branches");
            searched
        }))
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
        Ok(self.generated(seed, index).into())
    }

    fn terrain(&self) -> Option<&dyn InputsOnRequest<Recipe>> {
        self.climb.as_ref().map(|it| it as _)
    }

    fn mutable(&self) -> Option<&dyn Mutable<Recipe>> {
        Some(self)
    }

    /// The ordinary build shrinks what the instrumented one finds.
    fn may_shrink(&self, _: &Recipe) -> bool {
        self.generator.tracer.get().is_none()
    }

    fn second_look(&self, _: &Recipe) -> Look {
        self.is_counting.set(false);
        let coverage = self.coverage.borrow();
        let items = coverage.all_items as u64 / (coverage.cases + 1);
        match self.generator.settings.input_kind {
            InputKind::Strategy => Look::Next(0),
            _ if self.climb.is_some() => Look::Next(0),
            _ => Look::Next(SECOND_LOOK.min(SECOND_LOOK_ITEMS / (items + 1))),
        }
    }
}

impl Mutable<Recipe> for DiffTarget<'_> {
    fn mutate(
        &self,
        parent: Option<&Recipe>,
        _: &Literals,
        seed: u64,
    ) -> Result<Option<Recipe>, Error> {
        let Self {
            generator,
            mutation,
            ..
        } = self;
        let tokens = match parent {
            // It has no choices to edit.
            _ if generator.settings.input_kind == InputKind::Strategy => {
                return Ok(parent.map(|_| Recipe::Seed(seed)));
            }
            Some(parent) => mutation.changed(generator, parent, seed),
            None => mutation.drawn_with_literals(generator, &self.coverage.borrow(), seed),
        };
        Ok(tokens
            .map(|it| Recipe::Choices(it.into()))
            .filter(|it| self.admits(it)))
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
