//! Solvers that are wrong on purpose, each in one way.

use super::pins::{TENTH, balls_of, frames_of};
use super::solvers::single_pass;
use super::{Bowling, Game};
use crate::Solver;

pub(super) const FAULTS: &[Solver<Bowling>] = &[
    Solver::new(
        "three_strikes_in_the_tenth_overpaid",
        three_strikes_in_the_tenth_overpaid,
    ),
    Solver::new("strike_gutter_spare_misread", |game| {
        single_pass(game)
            - if game.marks().ends_with(b"S-P") && frames_of(game)[TENTH][0] == 10 {
                10
            } else {
                0
            }
    }),
    Solver::new("tenth_strike_earns_a_bonus", |game| {
        score(game, |ball| {
            if ball.mark == b'S' {
                ball.next[0] + ball.next[1]
            } else {
                ball.bonus()
            }
        })
    }),
    Solver::new("tenth_spare_earns_a_bonus", |game| {
        score(game, |ball| {
            if ball.mark == b'P' {
                ball.next[0]
            } else {
                ball.bonus()
            }
        })
    }),
    Solver::new("strike_bonus_misses_its_second_ball", |game| {
        score(game, |ball| ball.bonus().min(ball.next[0]))
    }),
    Solver::new("gutter_then_spare_taken_as_a_strike", |game| {
        score(game, |ball| {
            let ten_pins = ball.pins == 10 && ball.frame < TENTH;
            if ten_pins {
                ball.next[0] + ball.next[1]
            } else {
                ball.bonus()
            }
        })
    }),
    Solver::new("ninth_frame_earns_no_bonus", |game| {
        score(game, |ball| if ball.frame < 8 { ball.bonus() } else { 0 })
    }),
    Solver::new("bonus_capped_at_ten", |game| {
        score(game, |ball| ball.bonus().min(10))
    }),
    Solver::new("last_three_marks_taken_as_the_tenth", |game| {
        score(game, |ball| {
            if ball.marks_after < 3 {
                0
            } else {
                ball.bonus()
            }
        })
    }),
    Solver::new("twenty_first_mark_dropped", |game| {
        single_pass(game) - balls_of(game).nth(20).map_or(0, |ball| u32::from(ball.2))
    }),
    Solver::new("score_kept_in_a_byte", |game| single_pass(game) % 256),
    Solver::new("perfect_game_out_of_range", |game| single_pass(game) % 300),
];

struct Ball {
    frame: usize,
    mark: u8,
    pins: u32,
    /// The pins of the next two balls, 0 past the end.
    next: [u32; 2],
    marks_after: usize,
}

impl Ball {
    /// The bonus that the rules give.
    fn bonus(&self) -> u32 {
        match self.mark {
            b'S' if self.frame < TENTH => self.next[0] + self.next[1],
            b'P' if self.frame < TENTH => self.next[0],
            _ => 0,
        }
    }
}

/// All the pins, plus a bonus for each ball under a rule that may be wrong.
fn score(game: &Game, bonus: impl Fn(&Ball) -> u32) -> u32 {
    let balls: Vec<_> = balls_of(game).collect();
    let pins = |at: usize| balls.get(at).map_or(0, |ball| u32::from(ball.2));
    let balls = (0..balls.len()).map(|at| Ball {
        frame: balls[at].0,
        mark: game.marks()[at],
        pins: pins(at),
        next: [pins(at + 1), pins(at + 2)],
        marks_after: balls.len() - at - 1,
    });
    balls.map(|ball| ball.pins + bonus(&ball)).sum()
}

/// Pays the first strike of the tenth a bonus, unless the ninth is a strike too.
fn three_strikes_in_the_tenth_overpaid(game: &Game) -> u32 {
    let [.., ninth, tenth] = frames_of(game);
    single_pass(game)
        + if tenth == [10; 3] && ninth[0] < 10 {
            20
        } else {
            0
        }
}
