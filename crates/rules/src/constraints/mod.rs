//! The constraints language. One description of an input draws inputs, validates them, lists the
//! smallest in order and shrinks them; docs/inputs.md is its manual.
//!
//! The text is parsed (`grammar`) and lowered (`lower`) to the steps of a `program`. One `walk`
//! follows those steps, with its choices made by `draw`, `read`, `smallest` or `replay`.

mod apply_edit;
pub(crate) mod brackets;
mod draw;
pub mod error;
mod expr;
mod forecast;
pub(crate) mod grammar;
pub(crate) mod graph_check;
mod interval;
pub mod invariants;
mod lower;
mod lower_items;
mod measure;
mod names;
mod outline;
mod print;
mod program;
mod read;
mod shrink;
mod smallest;
mod state;
mod syntax;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::BTreeMap;
use std::sync::OnceLock;

use crate::constraints::error::{Breach, Cause, ConstraintsError, Limit};
use crate::shapes::MOST_VALUES;
use banrye_engine::Error;
use banrye_engine::input::Text;
use banrye_engine::input::drawn::{Counts, Draw, Drawn, Request};
use banrye_engine::input::edit::Passes;
use banrye_engine::input::quantity::{Extent, Quantity};
use forecast::Forecast;
use outline::Outline;
use program::{CompiledRules, Site, Sited, Step};
use read::Reading;
use walk::Refusal;

const MOST_BYTES: usize = 8_192;
/// Requests that must all fail before constraints are refused as unsatisfied.
const TRIALS: u64 = 24;
/// How much of an input's line an error quotes.
const QUOTED_BYTES: usize = 200;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

#[derive(Debug)]
pub struct Constraints {
    source: String,
    program: CompiledRules,
    outline: Outline,
    smallest: OnceLock<Vec<Vec<u8>>>,
}

impl Constraints {
    /// Also refuses constraints for which no input can be found.
    pub fn parse(source: &str) -> Result<Self, ConstraintsError> {
        let constraints = Self::compile(source).map_err(|cause| located(source, cause))?;
        match constraints.most_refusing_rule() {
            Some(site) => Err(located(source, site.holds(Cause::NeverSatisfied))),
            None => Ok(constraints),
        }
    }

    /// Without the trials, which are slow where every input is large.
    pub(crate) fn untried(source: &str) -> Option<Self> {
        Self::compile(source).ok()
    }

    fn compile(source: &str) -> Result<Self, Sited<Cause>> {
        if source.len() > MOST_BYTES {
            return Err(Site::at(0).holds(Cause::Beyond(Limit::Bytes(MOST_BYTES))));
        }
        let program = lower::lower(&grammar::parse(source)?)?;
        if program.steps.iter().all(Step::is_silent) {
            return Err(Site::at(0).holds(Cause::NothingDescribed));
        }
        let (forecast, size) = Forecast::of_whole(&program, &[]);
        if let Some(site) = forecast.broken {
            return Err(site.holds(Cause::Unsatisfiable));
        }
        if size.least > MOST_VALUES {
            return Err(Site::at(0).holds(Cause::Beyond(Limit::Values(MOST_VALUES))));
        }
        Ok(Self {
            source: source.into(),
            outline: Outline::new(&program, forecast.spans, size.least),
            program,
            smallest: OnceLock::new(),
        })
    }

    /// The rule that refused most attempts, if none gave an input.
    fn most_refusing_rule(&self) -> Option<Site> {
        let mut refusals = BTreeMap::<Site, u64>::new();
        // Each trial of a large input is slow, and there the first few tell as much as all.
        for seed in 0..(TRIALS * 1000 / self.outline.least.max(1000)).max(2) {
            let request = Request {
                seed: u64::MAX - seed,
                budget: 4 << (seed / 2),
                counts: Counts::Any,
                changes: Vec::new(),
            };
            let refusal = draw::draw(self, &request).err()?;
            *refusals.entry(refusal.site).or_default() += 1;
        }
        let (site, _) = refusals.into_iter().max_by_key(|&(_, times)| times)?;
        Some(site)
    }

    /// Whether a text is exactly as these constraints would print an input.
    pub fn validate(&self, text: &[u8]) -> Result<(), ConstraintsError> {
        (self.read_exactly(text)).map_err(|refusal| self.rejection(text, refusal))
    }

    /// Like [`Self::validate`], for a text that a person saved: line endings, blank lines, further
    /// spaces and the like do not matter.
    pub fn admits(&self, text: &[u8]) -> Result<(), ConstraintsError> {
        let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
        (self.read(text).map(drop)).map_err(|refusal| self.rejection(text, refusal))
    }

    /// The input of this rank by [`banrye_engine::input::text::compare`], for as long as the inputs can be listed.
    pub fn nth_smallest(&self, rank: u64) -> Option<Vec<u8>> {
        let smallest = self
            .smallest
            .get_or_init(|| smallest::enumerate(self, smallest::FUEL));
        smallest.get(usize::try_from(rank).ok()?).cloned()
    }

    pub fn passes(&self) -> Passes<'_, Text> {
        shrink::passes(self)
    }

    fn read(&self, text: &[u8]) -> Result<Reading, Refusal> {
        read::read(&self.program, text, Site::at(self.source.trim_end().len()))
    }

    /// For a text that a walk printed, which is valid unless another branch would read it.
    fn reads_back(&self, text: &[u8]) -> Result<(), Refusal> {
        if self.outline.is_ambiguous {
            self.read_exactly(text)
        } else {
            Ok(())
        }
    }

    fn read_exactly(&self, text: &[u8]) -> Result<(), Refusal> {
        let printed = self.read(text)?.text;
        if printed == text {
            return Ok(());
        }
        let alike = printed
            .iter()
            .zip(text)
            .take_while(|(ours, theirs)| ours == theirs);
        Err(Refusal {
            site: Site::at(0),
            breach: Breach::Spacing,
            mark: ((alike.count() + 1).min(text.len()), 0),
        })
    }

    fn rejection(&self, text: &[u8], refusal: Refusal) -> ConstraintsError {
        let last_read = refusal.mark.0.saturating_sub(1).min(text.len());
        let before = text[..last_read]
            .iter()
            .filter(|&&byte| byte == b'\n')
            .count();
        let line = text.split_inclusive(|&byte| byte == b'\n').nth(before);
        let quote = |line: &[u8]| {
            String::from_utf8_lossy(line[..line.len().min(QUOTED_BYTES)].trim_ascii_end()).into()
        };
        let cause = Cause::Rejects {
            line: before + 1,
            text: line.map(quote),
            breach: refusal.breach,
        };
        located(&self.source, refusal.site.holds(cause))
    }
}

impl Draw for Constraints {
    fn draw(&self, request: &Request) -> Result<Option<Drawn>, Error> {
        let drawn = draw::draw(self, request);
        Ok(
            (drawn.inspect_err(|refusal| tracing::debug!(?request, ?refusal, "drew no input")))
                .ok(),
        )
    }

    fn quantities(&self) -> Result<Vec<Quantity>, Error> {
        Ok(self.named_quantities())
    }

    fn measure(&self, text: &[u8]) -> Result<Vec<Extent>, Error> {
        Ok(read::measure(&self.program, text).map_or(Vec::new(), |it| self.extents(it)))
    }
}

fn located(source: &str, Sited { site, it }: Sited<Cause>) -> ConstraintsError {
    let start = source[..site.start].rfind('\n').map_or(0, |end| end + 1);
    let text = source[start..].lines().next().unwrap_or_default();
    let within = |offset: usize| (offset - start).min(text.len());
    ConstraintsError {
        line: source[..start].matches('\n').count() + 1,
        text: text.into(),
        within: within(site.start)..within(site.end),
        cause: Box::new(it),
    }
}
