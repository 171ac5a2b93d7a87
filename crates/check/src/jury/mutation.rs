//! Changes a problem's inputs within its rules, and tells its answers apart.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use super::inputs::JuryInputs;
use banrye_engine::Error;
use banrye_engine::input::Inputs;
use banrye_engine::input::case::Case;
use banrye_engine::input::literals::Literals;
use banrye_engine::input::mutation::Mutable;
use banrye_engine::input::quantity::Extent;
use banrye_engine::input::size::Size;
use banrye_engine::judge::AnswerDigest;
use banrye_engine::judge::compare::tokens;
use banrye_rules::mutate;

impl Mutable<Case> for JuryInputs {
    fn mutate(
        &self,
        parent: Option<&Case>,
        literals: &Literals,
        seed: u64,
    ) -> Result<Option<Case>, Error> {
        let Some(parent) = parent else {
            return Ok(None);
        };
        let text = mutate::mutate(&parent.text, literals, seed);
        text.map_or(Ok(None), |text| self.with_text(parent, text))
    }

    fn between(&self, one: &Case, other: &Case) -> Result<Option<Case>, Error> {
        let text = mutate::between(&one.text, &other.text);
        text.map_or(Ok(None), |text| self.with_text(one, text))
    }

    /// What a validator leaves open the statement probably does not, so there a change brings in
    /// no letter that the samples lack, and no larger number.
    fn with_text(&self, parent: &Case, text: Vec<u8>) -> Result<Option<Case>, Error> {
        let validity = &self.authored.validity;
        if validity.stated.is_some() {
            return Ok(validity.accepts(&text)?.then(|| parent.mutated(text, None)));
        }
        let mut is_known = [false; 256];
        for &byte in parent.text.iter().chain(self.sample_letters()) {
            is_known[usize::from(byte)] = true;
        }
        if !text.iter().all(|&it| is_known[usize::from(it)]) || !validity.accepts(&text)? {
            return Ok(None);
        }
        let draw = self.drawing.as_ref().map(|it| &it.draw);
        if draw.map_or(Ok(false), |it| it.limits_everything())? {
            return Ok(Some(parent.mutated(text, None)));
        }
        let (old, new) = (
            self.measure(parent)?,
            self.measure(&parent.mutated(&*text, None))?,
        );
        let is_modest = |it: &Extent| {
            old.iter()
                .any(|old| old.quantity == it.quantity && it.is_modest_beside(old))
        };
        let is_modest = match new.is_empty() {
            // Guessed rules cannot read every valid text.
            true => Size::of(&text).is_within(Size::of(&parent.text)),
            false => new.iter().all(is_modest),
        };
        Ok(is_modest.then(|| parent.mutated(text, Some(new))))
    }
}

/// An answer's kind is its first token's: a word's first letter, or a number's sign and rough length.
pub(super) fn digest(answer: &[u8]) -> AnswerDigest {
    let first = tokens(answer).next().unwrap_or_default();
    AnswerDigest {
        hash: BuildHasherDefault::<DefaultHasher>::new().hash_one(answer),
        kind: match first {
            [digit @ b'1'..=b'3'] => (*digit).into(),
            [b'1'..=b'9', rest @ ..] => 256 + rest.len().min(20) as u64 / 4,
            _ => first.first().copied().unwrap_or_default().into(),
        },
    }
}
