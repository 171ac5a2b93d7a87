//! Draws inputs from a validator: by running it backwards, or else from known inputs.

use std::sync::Arc;

use crate::guess::{IsValid, Learnt};
use crate::line_end_spaces;
use crate::validator_backwards::{Backwards, SMALL_BUDGET, Validate};
use banrye_engine::Error;
use banrye_engine::ablation::is_on;
use banrye_engine::input::Text;
use banrye_engine::input::drawn::{Counts, Draw, Drawn, Request};
use banrye_engine::input::quantity::{Extent, Quantity};

/// A validator is run backwards this often, to see whether that can be relied on.
const TRIAL_DRAWS: u64 = 6;
/// Where no input is known, drawing takes pains to find this many.
const FEW_EXAMPLES: usize = 3;

/// What a problem has to draw from.
pub struct Materials<'a> {
    pub is_valid: Arc<IsValid>,
    /// The validator as built with our header, and its source.
    pub backwards: Option<(Arc<Validate>, &'a str)>,
    /// The numbers in its source, among which its limits must be.
    pub numbers: Vec<i128>,
    /// Valid inputs.
    pub examples: Vec<Text>,
    /// Makes some more. It is slow, so it is called only if there are none and they are wanted.
    pub generate: &'a dyn Fn() -> Result<Vec<Text>, Error>,
    /// Whether a line may begin or end with a space wherever the validator allows that.
    pub trusts_spacing: bool,
}

pub struct FromValidator {
    is_valid: Arc<IsValid>,
    backwards: Option<TriedBackwards>,
    from_examples: Learnt,
    has_examples: bool,
    allows_margins: bool,
}

/// A validator run backwards, and how that went on a few small requests.
struct TriedBackwards {
    backwards: Backwards,
    /// The different valid inputs. With few, more requests are met from examples.
    inputs: Vec<Text>,
    /// Whether it drew one that it refuses, as one does that also reads with `scanf`.
    needs_confirming: bool,
}

impl FromValidator {
    pub fn new(materials: Materials<'_>) -> Result<Self, Error> {
        let Materials {
            is_valid,
            backwards,
            mut examples,
            ..
        } = materials;
        let learn = |examples: &[Text]| {
            let learnt = backwards.as_ref().map(|(validate, source)| {
                let backwards = Backwards::new(Arc::clone(validate), source, examples)?;
                TriedBackwards::new(backwards, &*is_valid)
            });
            learnt.transpose()
        };
        let mut tried = learn(&examples)?;
        let wants_examples = (tried.as_ref()).is_none_or(|it| it.backwards.wants_examples());
        let is_unreliable = !tried.iter().any(TriedBackwards::is_reliable);
        if examples.is_empty() && (wants_examples || is_unreliable) {
            examples = (materials.generate)()?;
            if wants_examples && !examples.is_empty() {
                tried = learn(&examples)?;
            }
        }
        let mut drawn = tried.as_ref().map_or(Vec::new(), |it| it.inputs.clone());
        if let Some(tried) = tried.as_ref().filter(|_| examples.is_empty()) {
            drawn.extend(tried.hard_won(FEW_EXAMPLES.saturating_sub(drawn.len()), &*is_valid)?);
        }
        tracing::debug!(trial_inputs = drawn.len(), "ready to draw");
        let shows_margins = examples.iter().any(|it| line_end_spaces::has_any(it))
            || (examples.is_empty() && drawn.iter().all(|it| line_end_spaces::has_any(it)));
        examples.extend(drawn);
        let shared = Arc::clone(&is_valid);
        Ok(Self {
            is_valid,
            backwards: tried,
            from_examples: Learnt::new(
                Box::new(move |text| shared(text)),
                &examples,
                materials.numbers,
            ),
            has_examples: !examples.is_empty(),
            allows_margins: materials.trusts_spacing || shows_margins,
        })
    }

    /// The validator's own calls know the names and the bounds best.
    fn measurer(&self) -> &dyn Draw {
        match &self.backwards {
            Some(tried) if !tried.needs_confirming => &tried.backwards,
            _ => &self.from_examples,
        }
    }

    /// If no valid input is known or can be drawn, a text on which the validator will say why.
    pub fn refused_text(&self) -> Result<Option<Vec<u8>>, Error> {
        let tried = self.backwards.as_ref().filter(|_| !self.has_examples);
        tried.map_or(Ok(None), |it| it.backwards.plainest_text())
    }
}

fn trial_request(turn: u64) -> Request {
    Request {
        seed: 1000 * turn + 1100,
        budget: 8 * (1 + turn % TRIAL_DRAWS),
        counts: Counts::Any,
        changes: Vec::new(),
    }
}

impl TriedBackwards {
    fn new(backwards: Backwards, is_valid: &IsValid) -> Result<Self, Error> {
        let (mut inputs, mut needs_confirming) = (Vec::new(), false);
        for turn in 0..TRIAL_DRAWS {
            match backwards.draw(&trial_request(turn))? {
                Some(drawn) if is_valid(&drawn.text)? => inputs.push(Text::from(drawn.text)),
                refused => needs_confirming |= refused.is_some(),
            }
        }
        inputs.sort();
        inputs.dedup();
        Ok(Self {
            backwards,
            inputs,
            needs_confirming,
        })
    }

    fn is_reliable(&self) -> bool {
        2 * self.inputs.len() as u64 >= TRIAL_DRAWS
    }

    /// Up to `wanted` valid inputs, at whatever cost a draw may have.
    fn hard_won(&self, wanted: usize, is_valid: &IsValid) -> Result<Vec<Text>, Error> {
        let mut inputs = Vec::new();
        for turn in TRIAL_DRAWS..3 * TRIAL_DRAWS {
            if inputs.len() < wanted
                && let Some(drawn) = self.backwards.draw_thoroughly(&trial_request(turn))?
                && is_valid(&drawn.text)?
            {
                inputs.push(drawn.text.into());
            }
        }
        Ok(inputs)
    }

    fn draw(&self, request: &Request, is_valid: &IsValid) -> Result<Option<Drawn>, Error> {
        match self.backwards.draw(request)? {
            Some(drawn) if self.needs_confirming => Ok(is_valid(&drawn.text)?.then_some(Drawn {
                extents: None,
                ..drawn
            })),
            drawn => Ok(drawn),
        }
    }
}

impl Draw for FromValidator {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        let has_its_turn = |it: &&TriedBackwards| {
            !self.has_examples || (request.seed >> 16) % TRIAL_DRAWS <= 2 * it.inputs.len() as u64
        };
        let backwards = self.backwards.as_ref().filter(has_its_turn);
        let backwards = backwards.filter(|_| is_on("drawer", &"backwards"));
        let drawn = backwards.map(|it| it.draw(request, &*self.is_valid));
        let drawn = match drawn.transpose()?.flatten() {
            Some(drawn) if !drawn.fell_short => Some(drawn),
            short
                if request.budget <= SMALL_BUDGET
                    && backwards.is_some_and(TriedBackwards::is_reliable) =>
            {
                short
            }
            short if !is_on("drawer", &"from_examples") => short,
            short => (short.into_iter().chain(self.from_examples.draw(request)?))
                .max_by_key(|drawn| drawn.text.len()),
        };
        match drawn {
            Some(drawn) if !self.allows_margins && line_end_spaces::has_any(&drawn.text) => {
                let Some(text) = line_end_spaces::filled(&drawn.text) else {
                    return Ok(None);
                };
                Ok((self.is_valid)(&text)?.then_some(Drawn { text, ..drawn }))
            }
            drawn => Ok(drawn),
        }
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        self.measurer().quantities()
    }

    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        self.measurer().measure(text)
    }

    fn limits_everything(&self) -> Result<bool, Error> {
        self.measurer().limits_everything()
    }
}
