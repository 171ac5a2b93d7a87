//! The valid inputs that no reference answered, and whether their size explains that.

use std::sync::Mutex;

use crate::jury::error::FileError;
use crate::jury::note::ReferenceFailure;
use crate::jury::reference::{Reference, Reply};
use banrye_engine::Error;
use banrye_engine::input::case::Case;
use banrye_engine::input::size::Size;
use banrye_engine::input::text;
use banrye_engine::sync::locked;

/// These two bound the memory.
const MOST_SIZES: usize = 1 << 16;
const MOST_TIME_OUTS: usize = 16;
/// A time-out may be a hang if, of the inputs at least as large, this many were answered for each
/// that was not. A brute force that is merely slow answers few of those.
const ANSWERS_FOR_A_TIME_OUT: usize = 3;

#[derive(Default)]
pub(super) struct Unanswered(Mutex<Known>);

#[derive(Default)]
struct Known {
    answered: Vec<Size>,
    timed_out: Vec<Size>,
    /// The smallest first.
    time_outs: Vec<Case>,
    /// The smallest, and apart from it the smallest on an input whose size the statement allows.
    crashes: [Option<(Case, String)>; 2],
    hang: Option<(Case, String)>,
}

impl Known {
    fn is_answered_at(&self, size: Size) -> bool {
        self.answered.iter().any(|&it| size.is_within(it))
    }

    fn may_hang_on(&self, input: &Case) -> bool {
        let size = Size::of(&input.text);
        let as_large = |sizes: &[Size]| sizes.iter().filter(|&&it| size.is_within(it)).count();
        as_large(&self.answered) >= ANSWERS_FOR_A_TIME_OUT * as_large(&self.timed_out).max(1)
    }
}

impl Unanswered {
    pub fn add(&self, input: &Case, size: Size, reply: &Reply) {
        let known = &mut *locked(&self.0);
        let is_smaller = |other: &Case| text::compare(&input.text, &other.text).is_lt();
        match reply {
            Reply::Answer(_) if known.answered.len() < MOST_SIZES => known.answered.push(size),
            Reply::TooSlow(_) => {
                known.timed_out.push(size);
                let place = known.time_outs.partition_point(|it| !is_smaller(it));
                known.time_outs.insert(place, input.clone());
                known.time_outs.truncate(MOST_TIME_OUTS);
            }
            Reply::Crash {
                error: FileError::Fails { words, .. },
                ..
            } => {
                let places = 1 + usize::from(!input.origin.size_is_open());
                for smallest in &mut known.crashes[..places] {
                    if smallest.as_ref().is_none_or(|it| is_smaller(&it.0)) {
                        *smallest = Some((input.clone(), words.clone()));
                    }
                }
            }
            _ => {}
        }
    }

    /// A crash, or else a hang, which takes a long run to tell from slowness.
    pub fn smallest_failure(
        &self,
        reference: &Reference,
    ) -> Result<Option<ReferenceFailure>, Error> {
        let known = &mut *locked(&self.0);
        let is_past = |known: &Known, input: &Case| !known.is_answered_at(Size::of(&input.text));
        let [smallest, allowed] = known.crashes.clone();
        let crash = smallest.filter(|it| !is_past(known, &it.0)).or(allowed);
        if crash.is_none()
            && known.hang.is_none()
            && let Some(at) = known.time_outs.iter().position(|it| known.may_hang_on(it))
        {
            let input = known.time_outs.remove(at);
            known.hang = reference.hang_on(&input)?.map(|words| (input, words));
        }
        Ok(crash
            .or(known.hang.clone())
            .map(|(input, words)| ReferenceFailure {
                is_past_some_size: is_past(known, &input),
                file: reference.helper.name().into(),
                input,
                words,
            }))
    }
}
