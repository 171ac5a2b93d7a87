//! Where a problem's drawn inputs come from.

use std::sync::{Arc, Mutex, OnceLock};

use super::authored::Authored;
use super::error::{Excerpt, FileError};
use super::validator::Validator;
use crate::formats::description::Policy;
use banrye_engine::input::Text;
use banrye_engine::input::drawn::{Draw, Drawn, Request};
use banrye_engine::input::quantity::{Extent, Quantity};
use banrye_engine::judge::RunMode;
use banrye_engine::sync::locked;
use banrye_engine::{Error, NoVerdict};
use banrye_rules::draw_from_validator::{FromValidator, Materials};

/// How many stored inputs, or else generated ones, serve as examples of valid input.
const STORED_EXAMPLES: usize = 12;
const GENERATED_EXAMPLES: u64 = 6;
/// A validator may accept only some shapes, and a request for a large input comes seldom.
const SHAPES_TRIED: usize = 3;

pub(super) struct Drawing {
    pub draw: Box<dyn Draw + Send>,
    /// Whether it can draw before any generator is built.
    pub is_independent: bool,
}

/// Builds and runs nothing yet: that waits for the first draw.
pub(super) fn of(authored: &Arc<Authored>, policy: Policy) -> Option<Drawing> {
    if authored.validity.stated.is_some() {
        return Some(Drawing {
            draw: Box::new(FromConstraints(Arc::clone(authored))),
            is_independent: true,
        });
    }
    let validator = authored.validity.validator.as_ref()?;
    let has_examples = authored.stored.iter().any(|case| !case.is_bulky);
    let is_independent = has_examples || validator.runs_backwards();
    let from_validator = LazyFromValidator {
        authored: Arc::clone(authored),
        policy,
        learnt: OnceLock::new(),
        learning: Mutex::default(),
    };
    (is_independent || !authored.generators.is_empty()).then(|| Drawing {
        draw: Box::new(from_validator),
        is_independent,
    })
}

/// Draws from the constraints what the validator, if there is one, accepts too.
struct FromConstraints(Arc<Authored>);

impl Draw for FromConstraints {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        let validity = &self.0.validity;
        let mut request = request.clone();
        for _ in 0..SHAPES_TRIED {
            let drawn = validity.constraints().map(|it| it.draw(&request));
            match drawn.transpose()?.flatten() {
                Some(drawn) if !validity.validator_accepts(&drawn.text)? => {}
                drawn => return Ok(drawn),
            }
            request.seed = request.seed.wrapping_add(1);
        }
        Ok(None)
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        (self.0.validity.constraints()).map_or(Ok(Vec::new()), Draw::quantities)
    }

    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        (self.0.validity.constraints()).map_or(Ok(Vec::new()), |it| it.measure(text))
    }
}

struct LazyFromValidator {
    authored: Arc<Authored>,
    policy: Policy,
    /// An error is not kept, since it may be only that one search ran out of time.
    learnt: OnceLock<FromValidator>,
    learning: Mutex<()>,
}

impl Draw for LazyFromValidator {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        match self.learnt()?.draw(request)? {
            Some(drawn)
                if (self.validator().doubts_stand_in()
                    || !self.authored.validity.more_validators.is_empty())
                    && !self.authored.validity.accepts(&drawn.text)? =>
            {
                Ok(None)
            }
            drawn => Ok(drawn),
        }
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        self.learnt.get().map_or(Ok(Vec::new()), Draw::quantities)
    }

    /// Studying a validator takes long, so a search that draws nothing is not made to.
    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        self.learnt
            .get()
            .map_or(Ok(Vec::new()), |it| it.measure(text))
    }

    fn limits_everything(&self) -> Result<bool, Error> {
        self.learnt()?.limits_everything()
    }
}

impl LazyFromValidator {
    fn validator(&self) -> &Validator {
        let validator = self.authored.validity.validator.as_ref();
        validator.expect("nothing is drawn from a validator without one")
    }

    fn learnt(&self) -> Result<&FromValidator, Error> {
        let _alone = self.learnt.get().is_none().then(|| locked(&self.learning));
        match self.learnt.get() {
            Some(learnt) => Ok(learnt),
            None => self
                .learn()
                .map(|learnt| self.learnt.get_or_init(|| learnt)),
        }
    }

    fn learn(&self) -> Result<FromValidator, Error> {
        let (authored, validator) = (Arc::clone(&self.authored), self.validator());
        let transcript = validator.transcript();
        let learnt = FromValidator::new(Materials {
            is_valid: Arc::new(move |text| authored.validity.accepts(text)),
            backwards: validator.backwards(transcript.clone())?,
            numbers: validator.numbers(),
            examples: stored_examples(&self.authored)?,
            generate: &|| generated_examples(&self.authored),
            trusts_spacing: self.policy.trusts_spacing_of_validator,
        })?;
        transcript.inspect(|it| it.close());
        // With a generator, the search has inputs all the same.
        if self.authored.generators.is_empty()
            && let Some(text) = learnt.refused_text()?
            && let Some(complaint) = self.authored.validity.complaint(&text, RunMode::Quick)?
        {
            let input = Excerpt::of(&text);
            return Err(FileError::NothingValid { input, complaint }.into());
        }
        Ok(learnt)
    }
}

pub(super) fn stored_examples(authored: &Authored) -> Result<Vec<Text>, Error> {
    let small = authored.stored.iter().filter(|case| !case.is_bulky);
    usable(
        small
            .take(STORED_EXAMPLES)
            .map(|it| Ok(it.case(&authored.validity)?.text)),
    )
}

fn generated_examples(authored: &Authored) -> Result<Vec<Text>, Error> {
    let indices = (0..GENERATED_EXAMPLES).filter(|_| !authored.generators.is_empty());
    usable(indices.map(|index| Ok(authored.generate(0, index)?.input.text)))
}

/// The search itself reports the cases that had to be skipped.
fn usable(texts: impl Iterator<Item = Result<Text, NoVerdict>>) -> Result<Vec<Text>, Error> {
    let kept = texts.filter_map(|text| match text {
        Ok(text) => Some(Ok(text)),
        Err(NoVerdict::Skip(_)) => None,
        Err(NoVerdict::Error(error)) => Some(Err(error)),
    });
    kept.collect()
}
