//! Which case has which index. Case i depends only on the seed and i.

use std::ops::Range;

use super::plan::{CaseKind, Plan, Shard, first_false};
use super::stages::{Row, Stage};
use crate::input::{CaseClass, Inputs, Slot, Supplied, Supply, case_seed};
use crate::{NoVerdict, SearchError};

/// More cases than any search will run.
const ENDLESS: u64 = 1 << 40;

/// Drawn cases are mostly small too, so beside them the smallest inputs wait this many turns.
const TURNS_BESIDE_DRAWING: u64 = 4;
const SPARE_DRAWS: u64 = 4;
/// A class that has no case among this many has no more.
const WIDEST_GAP: usize = 1 << 14;

/// The stored cases; then the smallest, generated and drawn ones in turn; then the bulky ones.
pub(super) struct Schedule {
    seed: u64,
    stored: u64,
    /// How many inputs there are in order, and which order that is.
    ordered: (u64, CaseKind),
    /// The kinds that never end.
    endless: Vec<CaseKind>,
    /// How many of those come after each input in order.
    turns: u64,
    head_start: u64,
    pub shard: Shard,
    pub draws: bool,
    /// Whether kept inputs may be changed, and whether inputs may be drawn to order.
    mutates: bool,
    climbs: bool,
    /// The indexes to run, in three parts. Only the second is on the clock.
    pub parts: [Range<u64>; 3],
    /// The end of the second part, were there no budget.
    pub horizon: u64,
}

/// The cases that come last have indexes of their own, so that no budget moves the others.
const FIRST_BULKY: u64 = 2 * ENDLESS;

impl Schedule {
    pub fn new<I>(inputs: &dyn Inputs<I>, plan: &Plan) -> Self {
        let uses = |kind| plan.only.is_none_or(|only| only == kind);
        let Supply {
            stored,
            bulky,
            families,
            draws,
            enumerates,
            head_start,
        } = inputs.supply();
        let [stored, bulky] =
            [stored, bulky].map(|count| count * u64::from(uses(CaseKind::Stored)));
        let ordered = if plan.only == Some(CaseKind::Sweep) {
            (
                first_false(ENDLESS, |index| inputs.nth_in_sweep(index).is_some()),
                CaseKind::Sweep,
            )
        } else {
            let is_there = |rank| {
                enumerates && uses(CaseKind::Smallest) && inputs.nth_smallest(rank).is_some()
            };
            (first_false(ENDLESS, is_there), CaseKind::Smallest)
        };
        let endless: Vec<CaseKind> = [
            (CaseKind::Generated, !families.is_empty()),
            (CaseKind::Drawn, draws),
        ]
        .into_iter()
        .filter_map(|(kind, is_there)| (is_there && uses(kind)).then_some(kind))
        .collect();
        let horizon = if endless.is_empty() {
            stored + ordered.0
        } else {
            ENDLESS
        };

        let budget = plan.cases.unwrap_or(u64::MAX);
        let first_part = stored.min(budget);
        let last_part = bulky.min(budget - first_part);
        let room = (budget - first_part - last_part) / ordered.0.max(1);
        let turns = match endless.contains(&CaseKind::Drawn) {
            // A budget with room for every input must not go on repeats of a few.
            true if room > 1 => TURNS_BESIDE_DRAWING.min(room - 1),
            true => TURNS_BESIDE_DRAWING,
            false => endless.len() as u64,
        };
        Self {
            draws: endless.contains(&CaseKind::Drawn),
            mutates: uses(CaseKind::Drawn) && inputs.mutable().is_some(),
            climbs: !endless.is_empty() && uses(CaseKind::Drawn) && inputs.terrain().is_some(),
            shard: plan.shard,
            seed: plan.seed,
            stored,
            ordered,
            turns,
            // It must leave most of a small budget to the turns that follow.
            head_start: if endless.len() > 1 {
                head_start.min(budget / 8)
            } else {
                0
            },
            endless,
            parts: [
                0..first_part,
                stored..horizon.min(budget - last_part),
                FIRST_BULKY..FIRST_BULKY + last_part,
            ],
            horizon,
        }
    }

    /// The rows of a table that these inputs can supply.
    pub fn rows(&self, table: &[Row]) -> impl Iterator<Item = Row> {
        let is_supplied = |row: &Row| match row.stage {
            Stage::Stored | Stage::Bulky | Stage::Cases(None | Some(CaseClass::Small)) => true,
            Stage::Cases(Some(CaseClass::Generated)) => self.endless.len() > 1,
            Stage::Cases(_) => self.draws,
            Stage::Climb(_) => self.climbs,
            Stage::Polish => self.climbs && self.mutates,
        };
        let mut rows = Vec::from_iter(table.iter().copied().filter(is_supplied));
        rows.retain(|it| it.is_on());
        // Drawn inputs that get no head start are less trusted than the generators'.
        let generated = Stage::Cases(Some(CaseClass::Generated));
        rows.sort_by_key(|it| self.head_start > 0 || it.stage != generated);
        let mutates = u64::from(self.mutates);
        (rows.into_iter()).map(move |it| Row {
            mutated: it.mutated * mutates,
            ..it
        })
    }

    pub fn range_of(&self, stage: Stage) -> Range<u64> {
        match stage {
            Stage::Stored => self.parts[0].clone(),
            Stage::Cases(_) => self.parts[1].clone(),
            Stage::Bulky => self.parts[2].clone(),
            Stage::Climb(_) | Stage::Polish => 0..ENDLESS,
        }
    }

    /// Up to `most` of this shard's indexes in a range that belong to a stage.
    pub fn indexes<I>(
        &self,
        inputs: &dyn Inputs<I>,
        stage: Stage,
        range: &Range<u64>,
        most: u64,
    ) -> Box<dyn Iterator<Item = u64> + Send> {
        let most = usize::try_from(most).unwrap_or(usize::MAX);
        let mut indexes = self.shard.indexes(range.clone());
        let (Stage::Cases(Some(class)), true) = (stage, self.draws) else {
            return Box::new(indexes.take(most));
        };
        let class_of = |index| match self.locate(index) {
            (CaseKind::Drawn, index) => inputs.class_of_drawn(self.seed, index),
            (CaseKind::Generated, _) => CaseClass::Generated,
            _ => CaseClass::Small,
        };
        let next = || (indexes.by_ref().take(WIDEST_GAP)).find(|&index| class_of(index) == class);
        Box::new(Vec::from_iter(std::iter::from_fn(next).take(most)).into_iter())
    }

    /// Whether a mutation may take the place of a case of this kind, which loses no other input.
    pub fn gives_way(&self, kind: CaseKind) -> bool {
        self.endless.last() == Some(&kind)
    }

    /// The kind of an index, and the case's number among that kind.
    #[inline]
    pub fn locate(&self, index: u64) -> (CaseKind, u64) {
        if let Some(bulky) = index.checked_sub(FIRST_BULKY) {
            return (CaseKind::Stored, self.stored + bulky);
        }
        let Some(index) = index.checked_sub(self.stored) else {
            return (CaseKind::Stored, index);
        };
        let ((ordered, order), kinds) = (self.ordered, self.endless.len() as u64);
        if let (0, &[only]) = (ordered, &self.endless[..]) {
            return (only, index);
        }
        let (round, turn) = (index / (self.turns + 1), index % (self.turns + 1));
        let index = match round < ordered {
            true if turn == 0 => return (order, round),
            true => index - round - 1,
            false => index - ordered,
        };
        let Some(index) = index.checked_sub(self.head_start) else {
            return (CaseKind::Drawn, index);
        };
        match self.endless[(index % kinds) as usize] {
            CaseKind::Drawn => (CaseKind::Drawn, self.head_start + index / kinds),
            kind => (kind, index / kinds),
        }
    }

    #[inline]
    pub fn case_in<I>(
        &self,
        inputs: &dyn Inputs<I>,
        (kind, index): (CaseKind, u64),
    ) -> Result<Supplied<I>, NoVerdict> {
        let seed = self.seed;
        let in_order = match kind {
            CaseKind::Stored => return inputs.case(Slot::Stored(index)),
            CaseKind::Generated => return inputs.case(Slot::Generated { seed, index }),
            CaseKind::Drawn => return self.drawn(inputs, index),
            CaseKind::Smallest => inputs.nth_smallest(index),
            CaseKind::Sweep => inputs.nth_in_sweep(index),
        };
        Ok(in_order
            .ok_or(SearchError::GapInEnumeration { rank: index })?
            .into())
    }

    /// A draw that comes to nothing gives its turn to the generator, or else to other draws.
    fn drawn<I>(&self, inputs: &dyn Inputs<I>, index: u64) -> Result<Supplied<I>, NoVerdict> {
        let mut case = inputs.case(Slot::Drawn {
            seed: self.seed,
            index,
        });
        for attempt in 0..SPARE_DRAWS {
            if !matches!(&case, Err(NoVerdict::Skip(error)) if error.is_nothing_drawn()) {
                break;
            }
            let seed = case_seed(!self.seed, attempt);
            case = inputs.case(if self.endless.contains(&CaseKind::Generated) {
                Slot::Generated { seed, index }
            } else {
                Slot::Drawn { seed, index }
            });
        }
        case
    }
}
