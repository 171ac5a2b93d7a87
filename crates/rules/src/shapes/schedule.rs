//! Which input a search draws next.

use rand::RngExt;

use super::theme::{PLAIN_THEMES, SIMPLEST_THEME, plain_seed};
use super::{random_at, weighted};
use banrye_engine::input::drawn::{Counts, Request};

/// The index of the first large case.
const FIRST_LARGE: u64 = 8;
/// After this many large cases the gaps between them stop growing.
const THINNING: u64 = 128;
const WIDEST_GAP: u64 = 500;

/// Budgets of the other cases. Most suit a brute force that takes exponential time.
const BUDGETS: &[(u32, (u64, u64))] = &[
    (18, (3, 7)),
    (34, (8, 14)),
    (24, (15, 30)),
    (13, (31, 80)),
    (8, (81, 600)),
    (3, (601, 6000)),
];

/// The request for a search's `index`th drawn case.
///
/// A large case costs as much as five small ones where programs start slowly, and hundreds where
/// they start quickly. So they thin out: a slow search gets the dense beginning alone.
pub fn request(seed: u64, index: u64) -> Request {
    let mut random = random_at(seed, index);
    let seed = random.random();
    let (seed, budget, counts) = match large_turn(index) {
        Some(turn) => large(seed, turn),
        None if index == 1 => (plain_seed(seed, SIMPLEST_THEME), 0, Counts::Any),
        None if index < FIRST_LARGE => (seed, 2 + 2 * index, Counts::Any),
        None => {
            let (least, most) = weighted(&mut random, BUDGETS);
            let one = random.random();
            let counts = [
                (16, Counts::Any),
                (2, Counts::Largest),
                (1, Counts::OneLargest(one)),
                (1, Counts::OneSmall(one)),
            ];
            let budget = random.random_range(least..=most);
            // Small inputs meet the bounds early too, while their answers can be checked.
            let seed = match (index - FIRST_LARGE) / 3 {
                turn if turn < PLAIN_THEMES && index % 3 == 1 => plain_seed(seed, turn + 1),
                _ => seed,
            };
            (seed, budget, weighted(&mut random, &counts))
        }
    };
    Request {
        seed,
        budget,
        counts,
        changes: Vec::new(),
    }
}

/// Requests of the largest size: the plain themes in turn, then each with uneven counts, then any.
pub fn largest(seed: u64, turn: u64) -> Request {
    const UNEVEN: [Counts; 3] = [
        Counts::OneHalved(0),
        Counts::OneSmall(1),
        Counts::OneSmall(0),
    ];
    let (seed, kinds) = (random_at(!seed, turn).random(), UNEVEN.len() as u64);
    let (seed, counts) = match turn.checked_sub(PLAIN_THEMES) {
        None => (plain_seed(seed, turn), Counts::Largest),
        Some(turn) if turn / kinds < PLAIN_THEMES => (
            plain_seed(seed, turn / kinds),
            UNEVEN[(turn % kinds) as usize],
        ),
        Some(_) => (seed, Counts::Largest),
    };
    Request {
        seed,
        budget: u64::MAX,
        counts,
        changes: Vec::new(),
    }
}

/// Of every four, the first rounds give three to the plain themes.
fn large(seed: u64, turn: u64) -> (u64, u64, Counts) {
    let (round, place) = (turn / 4, turn % 4);
    let plain = 3 * round + place;
    let (seed, counts) = match place {
        3 if round % 3 == 2 => (plain_seed(seed, 1 + round / 3), Counts::OneHalved(0)),
        3 => (seed, Counts::OneLargest(round - round / 3)),
        _ if plain < PLAIN_THEMES => (plain_seed(seed, plain), Counts::Largest),
        0 => (plain_seed(seed, round), Counts::Largest),
        1 if round % 2 == 0 => (seed, Counts::Any),
        _ => (seed, Counts::Largest),
    };
    (seed, u64::MAX, counts)
}

fn index_of_large(turn: u64) -> u64 {
    FIRST_LARGE + 3 * turn + turn.pow(3) / 100
}

/// How many large cases come before this one, if it is large.
fn large_turn(index: u64) -> Option<u64> {
    match index.checked_sub(index_of_large(THINNING)) {
        Some(beyond) => (beyond % WIDEST_GAP == 0).then_some(THINNING + beyond / WIDEST_GAP),
        None => (0..THINNING).find(|&turn| index_of_large(turn) == index),
    }
}
