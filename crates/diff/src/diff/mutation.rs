//! How a `Diff`'s inputs are changed: by the literals of the code under test, by what a run has
//! compared, and at random. The result is plain choices, so it replays without any of those.

use std::cell::{Cell, OnceCell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;
use std::sync::Arc;

use banrye_engine::input::case_seed;
use banrye_engine::input::literals::Literals;

use super::inputs::{Generator, Record};
use super::inputs_tried::Coverage;
use super::sources::literals_around;
use crate::choices::mutate::{mutated, spliced};
use crate::choices::tape::Token;
use crate::choices::with_literals::{with_length, with_literals};
use crate::choices::with_operands::{Comparison, repaired, with_operand};
use crate::guard;
use crate::recipe::Recipe;

/// A search that ends sooner never reads a source.
const FIRST_CASE: u64 = 128;
const CASES_FOR_EACH: u64 = 400;
/// Each number and its two neighbours are the length of a list this often, before all else.
const TRIES_AS_LENGTH: u64 = 4;
/// To record an input costs more than to run it, so this many literals are tried in each.
const LITERALS_FOR_ONE_INPUT: u64 = 8;

#[derive(Default)]
pub(super) struct Mutation {
    literals: OnceCell<Literals>,
    literal_cases: Cell<u64>,
    last_drawn: Cell<Option<Arc<Record>>>,
    /// The last input of a guided search, whose comparisons the tracer still holds.
    pub last_traced: Cell<Option<Recipe>>,
    /// Of the inputs that reached a goal.
    kept: RefCell<HashMap<Recipe, Rc<Parent>>>,
}

struct Parent {
    comparisons: Vec<Comparison>,
    record: OnceCell<Option<Arc<Record>>>,
}

impl Mutation {
    pub fn keep(&self, recipe: &Recipe, comparisons: Vec<Comparison>) {
        let record = OnceCell::new();
        (self.kept.borrow_mut()).insert(
            recipe.clone(),
            Parent {
                comparisons,
                record,
            }
            .into(),
        );
    }

    fn literals(&self, generator: &Generator<'_>) -> &Literals {
        self.literals.get_or_init(|| {
            let mut literals = literals_around(&generator.settings.calls);
            // The arguments of const generics stand in a type's name.
            literals.add(generator.settings.instance);
            literals
        })
    }

    pub fn changed(
        &self,
        generator: &Generator<'_>,
        recipe: &Recipe,
        seed: u64,
    ) -> Option<Vec<Token>> {
        if case_seed(seed, 1).is_multiple_of(4)
            && let Some((last, tracer)) = self.last_traced.take().zip(generator.tracer.get())
            && let Some(tokens) = repaired(
                &recorded(generator, &last)?.tape,
                &tracer.comparisons(),
                seed,
            )
        {
            return Some(tokens);
        }
        let Some(parent) = self.kept.borrow().get(recipe).cloned() else {
            return Some(mutated(&generator.recent_record(recipe)?.tape, seed));
        };
        let tape = &parent
            .record
            .get_or_init(|| recorded(generator, recipe))
            .as_ref()?
            .tape;
        let steered = match case_seed(seed, 0) % 10 {
            0..3 => with_operand(tape, &parent.comparisons, seed),
            3 | 4 => recorded(generator, &Recipe::Seed(seed))
                .and_then(|it| spliced(tape, &it.tape, seed)),
            5 | 6 => with_literals(tape, self.literals(generator), seed),
            _ => None,
        };
        Some(steered.unwrap_or_else(|| mutated(tape, seed)))
    }

    /// No list gets longer than those that the functions are known to cope with.
    pub fn drawn_with_literals(
        &self,
        generator: &Generator<'_>,
        coverage: &Coverage,
        seed: u64,
    ) -> Option<Vec<Token>> {
        let literals = (coverage.cases >= FIRST_CASE).then(|| self.literals(generator))?;
        let (numbers, nth) = (&literals.numbers, self.literal_cases.get());
        (nth < CASES_FOR_EACH * (numbers.len() + literals.words.len()) as u64).then_some(())?;
        self.literal_cases.set(nth + 1);
        let (count, is_length) = (
            numbers.len() as u64,
            nth < 3 * TRIES_AS_LENGTH * numbers.len() as u64,
        );
        let last =
            (self.last_drawn.take()).filter(|_| !is_length && nth % LITERALS_FOR_ONE_INPUT > 0);
        let record = last.or_else(|| recorded(generator, &Recipe::Seed(seed)))?;
        self.last_drawn.set(Some(Arc::clone(&record)));
        if !is_length {
            return with_literals(&record.tape, literals, !seed);
        }
        let length = usize::try_from(numbers[(nth % count) as usize]).ok()?;
        let length = length.checked_add_signed([0, 1, -1][(nth / count % 3) as usize])?;
        with_length(
            &record.tape,
            (length <= coverage.most_items).then_some(length)?,
            !seed,
        )
    }
}

fn recorded(generator: &Generator<'_>, recipe: &Recipe) -> Option<Arc<Record>> {
    guard::call(|| generator.record(recipe)).ok()?
}
