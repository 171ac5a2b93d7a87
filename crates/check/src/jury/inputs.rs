//! A problem's files as the inputs of a search.

use std::cmp::Ordering;
use std::sync::{Arc, Once, OnceLock};

use super::authored::Authored;
use super::drawing::{self, Drawing};
use super::generator::Generator;
use super::note::Note;
use super::stored::Stored;
use crate::formats::description::Policy;
use crate::jury::error::FileError;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::input::drawn::{Counts, InputsOnRequest, Request};
use banrye_engine::input::edit::{Passes, converted};
use banrye_engine::input::mutation::Mutable;
use banrye_engine::input::quantity::{Extent, Quantity};
use banrye_engine::input::text;
use banrye_engine::input::{CaseClass, Inputs, Look, Shrinkable, Slot, Supplied, Supply, Text};
use banrye_engine::judge::RunMode;
use banrye_engine::{Error, NoVerdict};
use banrye_rules::constraints::Constraints;
use banrye_rules::{line_end_spaces, shapes};

/// Most faults show on these, before a generator has had to compile.
const HEAD_START: u64 = 40;
/// The most values in one of those.
const HEAD_START_BUDGET: u64 = 40;
const LARGEST_SMALL_BUDGET: u64 = 80;
/// Cases tried for a smaller failure, where the first is longer than [`SHORT_INPUT`].
const SECOND_LOOK: u64 = 100;
const SHORT_INPUT: usize = 200;

pub struct JuryInputs {
    pub(super) authored: Arc<Authored>,
    pub(super) drawing: Option<Drawing>,
    /// Whether inputs other than the stored ones can be judged.
    allows_new: bool,
    policy: Policy,
    builder: Once,
    sample_letters: OnceLock<Vec<u8>>,
}

impl JuryInputs {
    pub(super) fn new(authored: Arc<Authored>, policy: Policy) -> Self {
        Self {
            drawing: drawing::of(&authored, policy),
            authored,
            allows_new: true,
            policy,
            builder: Once::new(),
            sample_letters: OnceLock::new(),
        }
    }

    /// With the digits and the minus sign.
    pub(super) fn sample_letters(&self) -> &[u8] {
        self.sample_letters.get_or_init(|| {
            let samples = drawing::stored_examples(&self.authored).unwrap_or_default();
            let is_used = |byte: &u8| {
                b"0123456789-".contains(byte) || samples.iter().any(|it| it.contains(byte))
            };
            (0..=u8::MAX).filter(is_used).collect()
        })
    }

    pub(super) fn has_new(&self) -> bool {
        self.allows_new && (self.drawing.is_some() || !self.authored.generators.is_empty())
    }

    pub(super) fn keep_to_stored(&mut self) {
        (self.drawing, self.allows_new) = (None, false);
    }

    /// Builds the generators beside the search. A case that needs one waits for it.
    pub fn start_building(&self) {
        self.builder.call_once(|| {
            let authored = Arc::clone(&self.authored);
            // Without this thread, or after its error, each is built when it is first run.
            let _ = std::thread::Builder::new().spawn(move || {
                let single = authored.stored.iter().filter_map(Stored::generator);
                let mut generators = authored.generators.iter().chain(single);
                generators.try_for_each(|it| it.helper.build_in_background().map(drop))
            });
        });
    }

    /// What a pass should say about the generators. Halts if it rests on one input.
    pub fn review(&self) -> Result<Vec<Note>, Error> {
        let Authored {
            generators, stored, ..
        } = &*self.authored;
        let reviews = generators
            .iter()
            .map(Generator::review)
            .filter_map(Result::transpose);
        let notes: Vec<Note> = reviews.collect::<Result<_, _>>()?;
        let is_constant = |note: &&Note| matches!(note, Note::ConstantGenerator { .. });
        let has_others =
            self.has_head_start() || (self.policy.trusts_own_inputs && !stored.is_empty());
        match generators.first() {
            Some(first)
                if !has_others && notes.iter().filter(is_constant).count() == generators.len() =>
            {
                Err(FileError::IgnoresSeed {
                    file: first.helper.name().into(),
                }
                .into())
            }
            _ => Ok(notes),
        }
    }

    /// The cases of a head start are all small, or a slow solution would never get past them.
    fn request(&self, seed: u64, index: u64) -> Request {
        if !self.has_head_start() || self.authored.generators.is_empty() {
            return shapes::request(seed, index);
        }
        if let Some(index) = index.checked_sub(HEAD_START) {
            return shapes::request(seed, index);
        }
        let request = shapes::request(!seed, index);
        Request {
            budget: request.budget.min(HEAD_START_BUDGET),
            ..request
        }
    }

    fn has_head_start(&self) -> bool {
        let is_trusted = self.policy.trusts_own_inputs || self.authored.validity.stated.is_some();
        is_trusted && self.drawing.as_ref().is_some_and(|it| it.is_independent)
    }
}

impl Inputs<Case> for JuryInputs {
    fn supply(&self) -> Supply {
        let Authored {
            stored, generators, ..
        } = &*self.authored;
        let bulky = stored.iter().filter(|case| case.is_bulky).count() as u64;
        Supply {
            stored: stored.len() as u64 - bulky,
            bulky,
            families: generators
                .iter()
                .filter(|_| self.allows_new)
                .map(|it| it.helper.name().into())
                .collect(),
            draws: self.drawing.is_some(),
            enumerates: true,
            head_start: if self.has_head_start() { HEAD_START } else { 0 },
        }
    }

    fn case(&self, slot: Slot) -> Result<Supplied<Case>, NoVerdict> {
        let authored = &self.authored;
        match slot {
            Slot::Stored(index) => Ok(authored.stored[index as usize]
                .case(&authored.validity)?
                .into()),
            Slot::Generated { seed, index } => authored.generate(seed, index),
            Slot::Drawn { seed, index } => Ok(self.draw(&self.request(seed, index))?.0.into()),
        }
    }

    fn is_building(&self) -> bool {
        let Authored {
            stored, generators, ..
        } = &*self.authored;
        let mut all = generators
            .iter()
            .chain(stored.iter().filter_map(Stored::generator));
        self.has_head_start() && all.any(|it| !it.helper.is_built())
    }

    fn class_of_drawn(&self, seed: u64, index: u64) -> CaseClass {
        match self.request(seed, index).budget {
            ..=LARGEST_SMALL_BUDGET => CaseClass::Small,
            u64::MAX => CaseClass::Huge,
            _ => CaseClass::Middle,
        }
    }

    fn terrain(&self) -> Option<&dyn InputsOnRequest<Case>> {
        self.drawing.is_some().then_some(self)
    }

    fn mutable(&self) -> Option<&dyn Mutable<Case>> {
        self.drawing.is_some().then_some(self)
    }

    fn may_shrink(&self, found: &Case) -> bool {
        self.allows_new && (found.origin.is_drawn() || !self.authored.has_guessed_rules())
    }

    fn second_look(&self, found: &Case) -> Look {
        if !self.authored.validity.can_tell() {
            return Look::Rest;
        }
        // Small drawn cases have come first already.
        let is_worth_it = found.text.len() > SHORT_INPUT && !found.origin.is_drawn();
        Look::Next(if is_worth_it { SECOND_LOOK } else { 0 })
    }

    fn text<'a>(&self, input: &'a Case) -> Option<&'a [u8]> {
        Some(&input.text)
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        (self.drawing.as_ref()).map_or(Ok(Vec::new()), |it| it.draw.quantities())
    }

    fn measure(&self, input: &Case) -> Result<Vec<Extent>, Error> {
        match (&input.origin, &self.drawing) {
            (
                Origin::Drawn {
                    extents: Some(known),
                    ..
                },
                _,
            ) => Ok(known.to_vec()),
            (_, Some(drawing)) => drawing.draw.measure(&input.text),
            (_, None) => Ok(Vec::new()),
        }
    }

    fn vouch(&self, input: &Case) -> Result<(), Error> {
        let Authored {
            validity,
            generators,
            ..
        } = &*self.authored;
        match input.origin {
            Origin::Generated { family, seed } if !validity.can_tell() => generators[family]
                .repeats(seed, blake3::hash(&input.text))
                .map(drop),
            Origin::Stored { .. } | Origin::Remembered { .. } => Ok(()),
            _ => match validity.complaint(&input.text, RunMode::Final)? {
                Some(complaint) => Err(FileError::InvalidFile {
                    file: "the finding".into(),
                    complaint,
                }
                .into()),
                None => Ok(()),
            },
        }
    }
}

impl InputsOnRequest<Case> for JuryInputs {
    fn start(&self, seed: u64, turn: u64) -> Request {
        shapes::largest(seed, turn)
    }

    fn draw(&self, request: &Request) -> Result<(Case, bool), NoVerdict> {
        let drawn = self
            .drawing
            .as_ref()
            .map(|it| it.draw.draw(request))
            .transpose()?;
        let drawn = drawn
            .flatten()
            .ok_or(NoVerdict::skip(banrye_engine::SearchError::NothingDrawn))?;
        let origin = Origin::Drawn {
            description: drawn.description.into(),
            request: Some(request.clone().into()),
            is_at_bounds: request.budget == u64::MAX
                && request.counts == Counts::Largest
                && !drawn.fell_short,
            size_is_open: drawn.size_is_open,
            extents: drawn.extents.map(Into::into),
        };
        Ok((Case::new(drawn.text, origin), drawn.capped))
    }

    fn request_of<'a>(&self, input: &'a Case) -> Option<&'a Request> {
        match &input.origin {
            Origin::Drawn { request, .. } => request.as_deref(),
            _ => None,
        }
    }
}

impl Shrinkable<Case> for JuryInputs {
    fn compare(&self, left: &Case, right: &Case) -> Ordering {
        text::compare(&left.text, &right.text)
    }

    fn passes(&self) -> Passes<'_, Case> {
        let validity = &self.authored.validity;
        if !validity.can_tell() {
            return Vec::new();
        }
        let mut passes = validity
            .constraints()
            .map_or(Vec::new(), Constraints::passes);
        passes.extend(text::passes(|text| validity.accepts(text).unwrap_or(false)));
        converted(
            passes,
            |case: &Case| Some(Text::clone(&case.text)),
            |case, text: Text| {
                let adds_margins =
                    line_end_spaces::has_any(&text) && !line_end_spaces::has_any(&case.text);
                (!adds_margins).then(|| case.edited(text))
            },
        )
    }

    fn nth_smallest(&self, rank: u64) -> Option<Case> {
        let validity = &self.authored.validity;
        // A validator could leave gaps in the constraints' order.
        let constraints = validity
            .constraints()
            .filter(|_| validity.validator.is_none())?;
        let origin = Origin::Drawn {
            description: "".into(),
            request: None,
            is_at_bounds: false,
            size_is_open: false,
            extents: None,
        };
        Some(Case::new(constraints.nth_smallest(rank)?, origin))
    }

    fn is_valid(&self, candidate: &Case) -> Result<bool, Error> {
        self.authored.validity.accepts(&candidate.text)
    }
}
