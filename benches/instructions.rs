//! The program whose instructions `scripts/speed-gate` counts under callgrind.
//!
//! It calls [`counted_by_callgrind`] once for each line that it prints after the first. The inputs
//! are made here, not by the problems' generators, so that a change to a generator moves no count.

use std::hint::black_box;

use banrye::Problem;
use banrye::problems::{bowling::Bowling, decode::Decode, win_rate::WinRate};

fn main() {
    if !std::env::args().any(|argument| argument == "--count") {
        println!("Instruction counts need valgrind: run scripts/speed-gate.");
        return;
    }
    let games = workload(2_000, game);
    let records = workload(4_000, record);
    let short_codes = workload(2_000, |dice| code(dice, 40));
    let long_codes = workload(40, |dice| code(dice, 5_000));

    let digest = digest(&[&games, &records, &short_codes, &long_codes]);
    println!("workload {digest:016x}");
    count::<Bowling>("games", &games);
    count::<WinRate>("records", &records);
    count::<Decode>("short", &short_codes);
    count::<Decode>("long", &long_codes);
}

fn count<P: Problem>(workload: &str, texts: &[String]) {
    let measure = |name: &str, work: &mut dyn FnMut()| {
        // The first pass pays for feature detection, lazy tables and heap growth.
        work();
        counted_by_callgrind(work);
        println!("{}/{name}/{workload}", P::NAME);
    };
    let inputs: Vec<P::Input> = (texts.iter())
        .map(|text| P::parse(text).expect("the workload is valid"))
        .collect();

    for solver in P::SOLVERS {
        let solve = black_box(solver.solve);
        measure(solver.name, &mut || {
            for input in &inputs {
                black_box(solve(input));
            }
        });
    }
    let mut answers = Vec::new();
    measure("solve_many", &mut || {
        answers.clear();
        P::solve_many(black_box(&inputs), &mut answers);
        black_box(&answers);
    });
    // Otherwise a solver could look faster by moving its work into the input type.
    measure("parse", &mut || {
        for text in texts {
            let _ = black_box(P::parse(text));
        }
    });
}

// SAFETY: no other symbol has this name.
#[unsafe(no_mangle)]
#[inline(never)]
fn counted_by_callgrind(work: &mut dyn FnMut()) {
    black_box(work)();
    // Keeps the call from becoming a jump, after which callgrind would see no return.
    black_box(());
}

/// Xorshift, spelled out so that no dependency's release can move the workload.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: u64) -> u64 {
        self.0 ^= self.0 << 13;
        self.0 ^= self.0 >> 7;
        self.0 ^= self.0 << 17;
        self.0 % bound
    }
}

fn workload(size: usize, make: impl Fn(&mut Dice) -> String) -> Vec<String> {
    let mut dice = Dice(0x0123_4567_89ab_cdef);
    (0..size).map(|_| make(&mut dice) + "\n").collect()
}

fn digest(workloads: &[&[String]]) -> u64 {
    let bytes = workloads
        .iter()
        .copied()
        .flatten()
        .flat_map(|text| text.bytes());
    bytes.fold(0, |digest, byte| {
        digest.wrapping_mul(257).wrapping_add(byte.into())
    })
}

/// A game by a bowler of random skill.
fn game(dice: &mut Dice) -> String {
    let skill = dice.below(10);
    let mut frame = || {
        let first = (dice.below(11) + dice.below(skill + 1)).min(10);
        let second = (dice.below(11 - first) + dice.below(skill + 1)).min(10 - first);
        let mark = |pins: u64| char::from(b"-123456789"[pins as usize]);
        match (first, first + second) {
            (10, _) => vec!['S'],
            (_, 10) => vec![mark(first), 'P'],
            _ => vec![mark(first), mark(second)],
        }
    };
    let mut game: String = (0..10).flat_map(|_| frame()).collect();
    let bonus_balls = match game.chars().last() {
        Some('S') => 2,
        Some('P') => 1,
        _ => 0,
    };
    game.extend(std::iter::repeat_with(frame).flatten().take(bonus_balls));
    game
}

/// Games played, of any magnitude, and games won.
fn record(dice: &mut Dice) -> String {
    let magnitude = 10_u64.pow(1 + dice.below(9) as u32);
    let played = 1 + dice.below(magnitude);
    format!("{played} {}", dice.below(played + 1))
}

/// A word in digits, so that it decodes and no solver can stop early.
fn code(dice: &mut Dice, longest: u64) -> String {
    let length = (1 + dice.below(longest)) as usize;
    let mut code = String::new();
    while code.len() < length {
        code += &(1 + dice.below(26)).to_string();
    }
    code.truncate(length);
    code
}
