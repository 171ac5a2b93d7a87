//! Makes a `Diff`'s inputs from their recipes, and makes them smaller.

use std::cell::{Cell, RefCell, RefMut};
use std::cmp::Ordering;
use std::collections::HashSet;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use banrye_engine::input::Shrinkable;
use banrye_engine::input::edit::{Candidates, Pass, Passes, Place};

use super::functions::{Functions, Material, Value};
use super::saved::Saved;
use super::settings::{InputKind, Settings};
use crate::choices::shrink::{Allowance, FOR_CHOICES, FOR_ENCODED, LONG_TAPE, ShrinkPass};
use crate::choices::tape::{Tape, Token, digest};
use crate::choices::{Choices, Made, TooDeep};
use crate::guard::calls::{Role, enter};
use crate::guide::Tracer;
use crate::recipe::{Recipe, Step};
use crate::{debug_text, guard};

/// The records of the best input and of a candidate or two.
const RECORDS_KEPT: usize = 3;

pub(crate) struct Record {
    pub tape: Tape,
    /// Encoded bytes say little about an input's size, so such inputs are ordered by their text.
    text_rank: Option<(usize, String)>,
}

impl Record {
    pub fn recipe(&self) -> Recipe {
        Recipe::Choices(self.tape.tokens.clone())
    }
}

pub(crate) struct Generator<'a> {
    pub settings: &'a Settings,
    functions: &'a RefCell<dyn Functions + 'a>,
    pub(super) saved: Vec<Saved>,
    /// The latest is last. Passing cases are never recorded.
    records: RefCell<Vec<(Recipe, Option<Arc<Record>>)>>,
    /// Long tapes that have been replayed. Many edits of equal items come to the same.
    replayed: RefCell<HashSet<u128>>,
    made: Cell<Made>,
    /// In a guided search.
    pub tracer: Cell<Option<Tracer>>,
}

impl<'a> Generator<'a> {
    pub fn new(settings: &'a Settings, functions: &'a RefCell<dyn Functions + 'a>) -> Self {
        Self {
            settings,
            functions,
            saved: Vec::new(),
            records: RefCell::default(),
            replayed: RefCell::default(),
            made: Cell::default(),
            tracer: Cell::default(),
        }
    }

    #[inline]
    pub fn functions(&self) -> RefMut<'a, dyn Functions + 'a> {
        self.functions.borrow_mut()
    }

    /// Calls the oracle or a solver.
    #[inline]
    pub fn call(&self, function: usize, answer: Value) {
        match self.tracer.get() {
            Some(tracer) => tracer.during(|| self.functions().call(function, answer)),
            None => self.functions().call(function, answer),
        }
    }

    /// Of the last input.
    #[inline]
    pub fn made(&self) -> Made {
        self.made.get()
    }

    /// The input as text, and its choices, which unlike a seed survive most edits of the generator.
    pub fn describe(&self, recipe: &Recipe) -> Option<(String, Recipe)> {
        let record = guard::panics::catch(|| self.record(recipe)).ok().flatten();
        let lasting =
            record.map_or_else(|| self.resolved(recipe).clone(), |record| record.recipe());
        self.make(recipe)
            .then(|| (self.text_of(Value::Input), lasting))
    }

    pub fn text_of(&self, value: Value) -> String {
        format!("{:?}", self.functions().get(value))
    }

    #[inline]
    pub fn resolved<'r>(&'r self, recipe: &'r Recipe) -> &'r Recipe {
        match recipe {
            Recipe::Stored(index) => &self.saved[*index as usize].recipe,
            _ => recipe,
        }
    }

    /// Replaces the input that the functions hold, and tells whether the recipe gives one.
    #[inline]
    pub fn make(&self, recipe: &Recipe) -> bool {
        let recipe = self.resolved(recipe);
        if self.settings.input_kind == InputKind::Strategy {
            let walk = recipe.walk();
            return walk
                .is_some_and(|(seed, steps)| self.functions().make(Material::Walk(seed, steps)));
        }
        (recipe.script()).is_some_and(|script| self.make_from(&mut Choices::following(script)))
    }

    /// Whether the recipe gives an input that the filters admit.
    #[inline]
    pub fn make_admitted(&self, recipe: &Recipe) -> bool {
        self.make(recipe) && self.meets_filters()
    }

    #[inline]
    pub fn make_from(&self, choices: &mut Choices<'_>) -> bool {
        let make = || {
            let is_made = self.functions().make(Material::Choices(choices));
            self.made.set(choices.finish());
            is_made
        };
        panic::catch_unwind(AssertUnwindSafe(make)).unwrap_or_else(|payload| {
            match payload.is::<TooDeep>() {
                true => false,
                false => panic::resume_unwind(payload),
            }
        })
    }

    #[inline]
    fn meets_filters(&self) -> bool {
        (self.settings.filters.iter()).all(|&filter| self.meets(filter))
    }

    pub fn meets(&self, condition: usize) -> bool {
        enter(Role::Filter);
        self.functions().meets(condition)
    }

    /// `None` if the recipe gives no valid input.
    pub fn show(&self, recipe: &Recipe) -> Option<String> {
        let text = self.make(recipe).then(|| self.text_of(Value::Input));
        text.filter(|_| self.meets_filters())
    }

    /// The choices that make a valid input. `None` for a strategy too.
    pub fn record(&self, recipe: &Recipe) -> Option<Arc<Record>> {
        let kind = self.settings.input_kind;
        let script = self
            .resolved(recipe)
            .script()
            .filter(|_| kind != InputKind::Strategy)?;
        let mut choices = Choices::following(script).recorded();
        self.make_from(&mut choices).then_some(())?;
        let text_rank =
            (kind == InputKind::Encoded).then(|| debug_text::rank(&self.text_of(Value::Input)));
        let tape = choices.take_tape();
        self.meets_filters()
            .then(|| Arc::new(Record { tape, text_rank }))
    }

    fn first_replay_of(&self, tokens: &[Token]) -> bool {
        self.replayed.borrow_mut().insert(digest(tokens))
    }

    fn remember(&self, recipe: Recipe, record: Option<Arc<Record>>) {
        let mut records = self.records.borrow_mut();
        if records.len() == RECORDS_KEPT {
            records.remove(0);
        }
        records.push((recipe, record));
    }

    pub fn recent_record(&self, recipe: &Recipe) -> Option<Arc<Record>> {
        let place = self
            .records
            .borrow()
            .iter()
            .position(|(known, _)| known == recipe);
        let record = match place {
            Some(place) => self.records.borrow_mut().remove(place).1,
            None => guard::call(|| self.record(recipe)).ok().flatten(),
        };
        self.remember(recipe.clone(), record.clone());
        record
    }
}

impl Shrinkable<Recipe> for Generator<'_> {
    fn compare(&self, left: &Recipe, right: &Recipe) -> Ordering {
        if self.settings.input_kind == InputKind::Strategy {
            // A strategy's tree leads only to simpler values.
            let depth = |recipe| self.resolved(recipe).walk().map(|(_, steps)| steps.len());
            return depth(right).cmp(&depth(left));
        }
        match (self.recent_record(left), self.recent_record(right)) {
            (Some(left), Some(right)) => {
                let by_tape = || left.tape.complexity().cmp(&right.tape.complexity());
                left.text_rank.cmp(&right.text_rank).then_with(by_tape)
            }
            _ => Ordering::Equal,
        }
    }

    fn passes(&self) -> Passes<'_, Recipe> {
        let kinds = match self.settings.input_kind {
            InputKind::Strategy => return vec![Box::new(TreeSteps(self))],
            InputKind::Encoded => FOR_ENCODED,
            InputKind::Choices => FOR_CHOICES,
        };
        let pass = |&kind| Box::new(TapeEdits(self, kind, RefCell::default())) as _;
        kinds.iter().map(pass).collect()
    }
}

struct TapeEdits<'a, 'g>(&'a Generator<'g>, ShrinkPass, RefCell<Allowance>);

impl Pass<Recipe> for TapeEdits<'_, '_> {
    fn offer(
        &self,
        recipe: &Recipe,
        from: Place,
        may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, Recipe>),
    ) {
        let Self(generator, kind, allowance) = self;
        let best = generator.recent_record(recipe);
        let Some(best) = best.filter(|best| allowance.borrow_mut().renew(&best.tape)) else {
            return;
        };
        visit(&mut kind.candidates(&best.tape, from, may_go_on, |tokens| {
            if tokens.len() >= LONG_TAPE && !generator.first_replay_of(&tokens) {
                return None;
            }
            allowance.borrow_mut().spend(tokens.len());
            let record =
                guard::call(|| generator.record(&Recipe::Choices(tokens.into()))).ok()??;
            let (recipe, taken) = (record.recipe(), record.tape.tokens.len());
            generator.remember(recipe.clone(), Some(record));
            Some((recipe, taken))
        }));
    }
}

/// Proptest's own order: simplify what fails, then complicate it for as long as it passes.
struct TreeSteps<'a, 'g>(&'a Generator<'g>);

impl Pass<Recipe> for TreeSteps<'_, '_> {
    fn offer(
        &self,
        recipe: &Recipe,
        from: Place,
        _: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, Recipe>),
    ) {
        let Some((seed, steps)) = self.0.resolved(recipe).walk() else {
            return;
        };
        let part = steps.len();
        let first = if from.part == part { from.edit } else { 0 };
        visit(&mut (first..).map_while(|edit| {
            let steps = [steps, &[Step::Simplify], &vec![Step::Complicate; edit]].concat();
            let recipe = seed.clone().after(steps.into());
            (guard::call(|| self.0.make(&recipe)).ok()?).then_some((Place { part, edit }, recipe))
        }));
    }
}
