//! How far the values of a text go, beside what the validator's calls allowed there.

use super::knowledge::Knowledge;
use super::learnt_format::Column;
use super::rule::{Demand, demands};
use super::trace::{Reads, Role, Trace};
use banrye_engine::input::drawn::LARGEST_FILE;
use banrye_engine::input::quantity::{Amount, Extent, Quantity};

impl Knowledge {
    /// The columns that choose how much a reading call gets: its own, or those of its length.
    fn amounts_of(&self, site: usize) -> impl Iterator<Item = (usize, &Column)> {
        let columns = self.format.columns.iter().enumerate();
        columns.filter(move |(index, it)| match it.role {
            Role::Length => it.site == site,
            Role::Number | Role::Rounds => *index == site,
            _ => false,
        })
    }

    /// Where the survey could not tell, any number of a count's size that is read once may be one.
    fn may_be_a_count(&self, column: &Column) -> bool {
        let is_modest = column.typical.low >= 0 && column.typical.high <= LARGEST_FILE as i64;
        self.format.is_partly_surveyed && column.typical.calls == 1 && is_modest
    }

    /// One for each column, so that a column's index is its own.
    pub fn quantities(&self) -> Vec<Quantity> {
        let columns = &self.format.columns;
        let quantity = |site: usize| {
            let widest = self.amounts_of(site).max_by_key(|(_, it)| it.most);
            let size = widest
                .filter(|(_, it)| it.is_size() || it.was_ever_size || self.may_be_a_count(it));
            Quantity {
                name: self.format.label(widest.map_or(site, |it| it.0)),
                count: size
                    .map(|it| columns[..it.0].iter().filter(|it| it.is_size()).count() as u64),
            }
        };
        (0..columns.len()).map(quantity).collect()
    }

    pub fn extents(&self, trace: &Trace) -> Vec<Extent> {
        let seen = |key: i64| trace.columns.iter().find(|it| it.key == key);
        let extent = |(index, column): (usize, &Column)| {
            let reads = match column.role {
                // The call that ends the loop is made once more than the loop goes round.
                Role::Rounds => {
                    let calls = seen(self.format.columns[column.site].key)?.calls;
                    let rounds = Amount::Whole(calls.checked_sub(1)?.into());
                    Reads {
                        values: [rounds; 2],
                        bounds: [0, i32::MAX.into()].map(Amount::Whole),
                    }
                }
                _ => seen(column.key)?.reads?,
            };
            self.amounts_of(index).next()?;
            let [least, most] = self.narrowed(index, reads.bounds);
            Some(Extent {
                quantity: index,
                low: reads.values[0],
                high: reads.values[1],
                least: least.map(|it| it.min(reads.values[0])),
                most: most.map(|it| it.max(reads.values[1])),
            })
        };
        let columns = self.format.columns.iter().enumerate();
        columns.filter_map(extent).collect()
    }

    /// A call's bounds, with those that the validator checks by hand. A blunt remedy only gets
    /// round a check, and says nothing of what is allowed.
    fn narrowed(&self, site: usize, bounds: [Amount; 2]) -> [Option<Amount>; 2] {
        let [Amount::Whole(mut least), Amount::Whole(mut most)] = bounds else {
            return bounds.map(|it| it.as_f64().is_finite().then_some(it));
        };
        let amounts = Vec::from_iter(self.amounts_of(site));
        if let [(index, column)] = amounts[..]
            && column.open_above.is_none()
        {
            let sharp = self.remedies.iter().filter(|it| !it.is_blunt);
            let all = sharp.map(|it| &it.rules).chain([&self.rules]);
            for demand in all.flat_map(|rules| demands(rules, index)) {
                if let Demand::Within(floor, ceiling) = *demand {
                    (least, most) = (least.max(floor.into()), most.min(ceiling.into()));
                }
            }
        }
        // A count that no file could meet is limited in the statement alone.
        let is_open = amounts.iter().any(|(_, it)| it.is_size()) && most > LARGEST_FILE.into();
        [Some(least), (!is_open).then_some(most)].map(|it| it.map(Amount::Whole))
    }
}
