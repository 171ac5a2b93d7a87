//! Records by size: fewer games, then fewer wins.

use super::Record;
use super::input::MAX_GAMES;
use crate::problems::common::halvings;

const SWEPT_GAMES: u64 = 5_000;

/// How many records have at most this many games.
fn count_up_to(games: u64) -> u64 {
    games * (games + 3) / 2
}

pub(super) fn nth_smallest(rank: u64) -> Option<Record> {
    (rank < count_up_to(MAX_GAMES)).then(|| {
        // The inverse of `count_up_to`, rounded down.
        let fewer_games = ((8 * rank + 9).isqrt() - 3) / 2;
        Record::clamped(fewer_games + 1, rank - count_up_to(fewer_games))
    })
}

pub(super) fn nth_in_sweep(index: u64) -> Option<Record> {
    nth_smallest(index).filter(|record| record.games() <= SWEPT_GAMES)
}

/// Faults tend to depend on the rate, the wins or the losses, so each cut keeps one of them.
pub(super) fn shrink_hints(record: Record) -> impl Iterator<Item = Record> + Send {
    let (games, wins) = (record.games(), record.wins());
    // Cuts of whole hundreds keep the remainder of 100·Y/X on a percentage boundary.
    let cuts = halvings(games / 100).map(|hundreds| 100 * hundreds);
    let fewer_games = cuts.chain(halvings(games)).flat_map(move |cut| {
        let same_rate = wins - (wins * cut + games / 2) / games;
        [same_rate, same_rate + 1, wins, wins.saturating_sub(cut)]
            .map(|wins| Record::clamped(games - cut, wins))
    });
    fewer_games.chain(halvings(wins).map(move |cut| Record::clamped(games, wins - cut)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_enumeration_has_no_gaps_and_ends_at_the_largest_record() {
        let all = (1..200).flat_map(|x| (0..=x).map(move |y| Record::clamped(x, y)));
        for (rank, record) in (0..).zip(all) {
            assert_eq!(nth_smallest(rank), Some(record));
        }
        let end = count_up_to(MAX_GAMES);
        assert_eq!(
            nth_smallest(end - 1),
            Some(Record::clamped(MAX_GAMES, MAX_GAMES))
        );
        assert_eq!((nth_smallest(end), nth_smallest(u64::MAX)), (None, None));
    }

    #[test]
    fn the_sweep_ends_at_five_thousand_games() {
        assert_eq!(nth_in_sweep(12_507_499), Some(Record::clamped(5000, 5000)));
        assert_eq!(nth_in_sweep(12_507_500), None);
    }
}
