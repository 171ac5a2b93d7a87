//! A `Diff` as the benchmark and the gate see it.

use std::time::Duration;

use banrye_engine::input::case_seed;

use crate::choices::{ChoiceSource, Choices};
use crate::debug_text;
use crate::diff::climb::Score;
use crate::diff::definition::{Parts, highest};
use crate::diff::functions::{Functions, Value};
use crate::diff::settings::InputKind;
use crate::guard::panics;
use crate::recipe::Recipe;

const CLIMB_TIME: Duration = Duration::from_millis(200);
/// Under callgrind a call takes some fifty times as long.
const SLOW_ENOUGH: Duration = Duration::from_millis(5);

pub(super) struct Sample {
    pub recipe: Recipe,
    pub size: usize,
    /// How many values its text shows.
    pub values: usize,
    pub digest: u64,
}

/// Takes a solver's name, or `None` for the oracle, and a run of it over some inputs.
pub(super) type Visit<'a> = dyn FnMut(Option<&str>, &dyn Fn()) + 'a;

pub(super) struct Measured(pub Box<Parts<dyn Functions>>);

fn digest_of(text: &str) -> u64 {
    let text = debug_text::canonical(text);
    (text.bytes()).fold(0, |digest, byte| case_seed(digest, byte.into()))
}

impl Measured {
    pub fn name(&self) -> &str {
        &self.0.settings.name
    }

    pub fn solvers(&self) -> Vec<&str> {
        self.0.settings.solvers.iter().map(|it| &*it.0).collect()
    }

    /// Takes choices as they are, so that an edit of the generator's ranges changes no input.
    fn remake(&self, recipe: &Recipe) -> bool {
        match recipe {
            Recipe::Choices(tokens) if self.0.settings.input_kind != InputKind::Strategy => {
                (self.0.generator())
                    .make_from(&mut Choices::following(ChoiceSource::Verbatim(tokens)))
            }
            _ => self.0.generator().make(recipe),
        }
    }

    pub fn sample(&self, recipe: Recipe) -> Option<Sample> {
        let generator = self.0.generator();
        let text = generator.show(&recipe)?;
        let values = debug_text::count_values(&text);
        let size = (self.0.settings.size).map(|size| generator.functions().measure(size) as usize);
        Some(Sample {
            recipe: generator.record(&recipe).map_or(recipe, |it| it.recipe()),
            size: size.unwrap_or(values),
            values,
            digest: digest_of(&text),
        })
    }

    pub fn slowest(&self, solver: usize) -> Result<Option<Sample>, String> {
        let score = Score::Time(solver, SLOW_ENOUGH);
        Ok(self.sample(highest(self.0.generator(), score, 0, CLIMB_TIME)?.1))
    }

    /// The digest of what this revision makes of a recipe, which may be another revision's.
    pub fn digest(&self, recipe: &Recipe) -> Option<u64> {
        let is_made = panics::catch(|| self.remake(recipe)).ok()?;
        is_made.then(|| digest_of(&self.0.generator().text_of(Value::Input)))
    }

    /// A generator that panics is left for the comparison to report.
    pub fn admits(&self, recipe: &Recipe) -> bool {
        panics::catch(|| self.0.generator().make_admitted(recipe)).unwrap_or(true)
    }

    pub fn with_passes(&self, recipes: &[Recipe], visit: &mut Visit<'_>) {
        let (
            Parts {
                settings,
                functions,
            },
            mut names,
        ) = (&*self.0, Vec::new());
        for recipe in recipes {
            if self.remake(recipe) {
                functions.borrow_mut().move_to_batch();
            }
        }
        names.extend(settings.oracle.map(|oracle| (None, oracle)));
        names.extend(
            settings
                .solvers
                .iter()
                .map(|(name, solver)| (Some(&**name), *solver)),
        );
        for (name, function) in names {
            visit(name, &|| functions.borrow_mut().call_on_batch(function));
        }
        functions.borrow_mut().move_to_batch();
    }
}
