//! Games by size: fewer marks other than `-`, then lower score, then byte order.

use std::sync::LazyLock;

use super::Game;
use super::input::Scorer;
use super::oracle::simulate;
use super::pins::{Frames, GUTTER, TENTH, balls_of, forms, frames_of, game_of, play};

/// Over a million games have one mark more.
const ENUMERATED_MARKS: usize = 2;
const SWEPT_FRAMES: usize = 3;

pub(super) fn size(game: &Game) -> (usize, u32, &[u8]) {
    let marks = game.marks().iter().filter(|&&mark| mark != b'-');
    (marks.count(), simulate(game), game.marks())
}

pub(super) fn nth_smallest(rank: u64) -> Option<Game> {
    static SMALLEST: LazyLock<Vec<Game>> = LazyLock::new(|| {
        let mut games = Vec::new();
        push_endings(Scorer::NEW, ENUMERATED_MARKS, &mut games);
        let mut sized: Vec<_> = games.iter().map(|game| (size(game), game)).collect();
        sized.sort_unstable_by_key(|&(size, _)| size);
        sized.into_iter().map(|(_, &game)| game).collect()
    });
    SMALLEST.get(usize::try_from(rank).ok()?).copied()
}

/// Every way to finish a game with at most this many more balls that hit a pin.
fn push_endings(scorer: Scorer, hits: usize, games: &mut Vec<Game>) {
    if let Some(game) = scorer.finished() {
        return games.push(game);
    }
    for pins in 0..=if hits == 0 { 0 } else { scorer.standing() } {
        let mut next = scorer;
        next.roll(pins);
        push_endings(next, hits - usize::from(pins > 0), games);
    }
}

/// Every three consecutive frames at every position, among gutter balls. No bonus reaches further.
pub(super) fn nth_in_sweep(mut index: u64) -> Option<Game> {
    for first in 0..=10 - SWEPT_FRAMES {
        let window = first..first + SWEPT_FRAMES;
        let games: u64 = window.clone().map(|at| forms(at).len() as u64).product();
        if index >= games {
            index -= games;
            continue;
        }
        let mut frames = [GUTTER; 10];
        for at in window {
            let count = forms(at).len() as u64;
            frames[at] = forms(at)[(index % count) as usize];
            index /= count;
        }
        return Some(game_of(&frames));
    }
    None
}

/// Empties frames, then moves them, then rewrites one.
pub(super) fn shrink_hints(game: &Game) -> impl Iterator<Item = Game> + Send {
    let frames = frames_of(game);
    let emptied = (1..=10).rev().flat_map(move |count| {
        (0..=10 - count)
            .map(move |first| edited(frames, |frames| frames[first..first + count].fill(GUTTER)))
    });
    let closed_up = (0..=TENTH).flat_map(move |at| {
        let from_the_front = edited(frames, |frames| {
            frames[at] = GUTTER;
            frames[..=at].rotate_right(1);
        });
        let from_the_back = edited(frames, |frames| {
            frames[at] = GUTTER;
            frames[at..].rotate_left(1);
        });
        [from_the_front, from_the_back]
    });
    // The same balls a frame later, so that those of a ninth and a tenth can merge into a tenth.
    let mut balls = [0, 0].into_iter().chain(balls_of(game).map(|ball| ball.2));
    let delayed = play(|_, _| balls.next().unwrap_or(0));
    let swapped = (0..TENTH).map(move |at| edited(frames, |frames| frames.swap(at, at + 1)));
    let rewritten = (0..=TENTH)
        .filter(move |&at| frames[at] != GUTTER)
        .flat_map(move |at| {
            forms(at)
                .iter()
                .map(move |&form| edited(frames, |frames| frames[at] = form))
        });
    emptied
        .chain(closed_up)
        .chain([delayed])
        .chain(swapped)
        .chain(rewritten)
}

fn edited(mut frames: Frames, edit: impl FnOnce(&mut Frames)) -> Game {
    edit(&mut frames);
    game_of(&frames)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_enumeration_holds_every_game_of_at_most_two_marks() {
        let games: Vec<_> = (0..).map_while(nth_smallest).collect();
        assert_eq!(games.len(), 18_681);
        assert_eq!(games[1].to_string(), "-------------------1");
        assert!(games.iter().all(|game| size(game).0 <= 2));
    }

    #[test]
    fn the_sweep_ends_with_every_form_of_the_last_three_frames() {
        let (start, count) = (7 * 66 * 66 * 66, 66 * 66 * 241);
        let games: HashSet<_> = (start..).map_while(nth_in_sweep).collect();
        assert_eq!(games.len(), count);
        assert!(
            games
                .iter()
                .all(|game| game.marks().starts_with(&[b'-'; 14]))
        );
    }
}
