//! Which cases get the literals of the code under test. Such a case is plain choices, so it
//! replays without the source.

use std::cell::OnceCell;

use banrye_engine::input::case_seed;
use banrye_engine::input::literals::Literals;

use super::inputs::Generator;
use super::settings::InputKind;
use super::sources::literals_around;
use crate::choices::with_literals::{with_length, with_literals};
use crate::guard;
use crate::recipe::Recipe;

/// A search that ends sooner never reads a source.
const FIRST_CASE: u64 = 128;
/// Such a case costs several plain ones.
const EVERY: u64 = 8;
const CASES_FOR_EACH: u64 = 400;
/// Each number and its two neighbours are the length of a list this often, before all else.
const TRIES_AS_LENGTH: u64 = 4;

#[derive(Default)]
pub(super) struct LiteralCases {
    literals: OnceCell<Literals>,
}

impl LiteralCases {
    /// No list gets longer than `most_items`, which the functions are known to cope with.
    #[inline]
    pub fn recipe(
        &self,
        generator: &Generator<'_>,
        seed: u64,
        index: u64,
        most_items: usize,
    ) -> Option<Recipe> {
        let since = index.checked_sub(FIRST_CASE)?;
        // A strategy has no choices to edit, so its source is not read.
        (since % EVERY == 0 && generator.settings.input_kind != InputKind::Strategy)
            .then_some(())?;
        self.nth(generator, case_seed(seed, index), since / EVERY, most_items)
    }

    fn nth(
        &self,
        generator: &Generator<'_>,
        seed: u64,
        nth: u64,
        most_items: usize,
    ) -> Option<Recipe> {
        let literals = self.literals.get_or_init(|| {
            let mut literals = literals_around(&generator.settings.calls);
            // The arguments of const generics stand in a type's name.
            literals.add(generator.settings.instance);
            literals
        });
        let Literals { numbers, words } = literals;
        let wanted = CASES_FOR_EACH * (numbers.len() + words.len()) as u64;
        (nth <= wanted).then_some(())?;
        let record = guard::call(|| generator.record(&Recipe::Seed(seed))).ok()??;
        let count = numbers.len() as u64;
        let tokens = match nth < 3 * TRIES_AS_LENGTH * count {
            true => {
                let length = usize::try_from(numbers[(nth % count) as usize]).ok()?;
                let length = length.checked_add_signed([0, 1, -1][(nth / count % 3) as usize])?;
                with_length(
                    &record.tape,
                    (length <= most_items).then_some(length)?,
                    !seed,
                )
            }
            false => with_literals(&record.tape, literals, !seed),
        };
        Some(Recipe::Choices(tokens?.into()))
    }
}
