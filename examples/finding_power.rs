//! How many generated cases each known fault survives, beside a uniform generator.
//!
//! `cargo run --release --example finding_power` prints a Markdown table for each problem.

use banrye::problems::{bowling::Bowling, decode::Decode, win_rate::WinRate};
use banrye::{Problem, generate};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

const SEEDS: usize = 100;
const BUDGET: u64 = 2_000;

fn main() {
    table::<WinRate>(uniform_record);
    table::<Decode>(uniform_digits);
    table::<Bowling>(uniform_balls);
}

fn table<P: Problem>(uniform: fn(&mut Xoshiro256PlusPlus) -> String) {
    let (mut ours, mut theirs) = (Vec::new(), Vec::new());
    for seed in 0..SEEDS as u64 {
        ours.push(cases_to_catch::<P>(|index| generate::<P>(seed, index)));
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(seed);
        theirs.push(cases_to_catch::<P>(|_| {
            P::parse(&uniform(&mut rng)).expect("a valid input")
        }));
    }
    println!(
        "| `{}` fault | Median | Worst | Uniform median | Uniform worst |",
        P::NAME
    );
    println!("| --- | ---: | ---: | ---: | ---: |");
    for (at, fault) in P::FAULTS.iter().enumerate() {
        println!(
            "| `{}` | {} | {} |",
            fault.name,
            summary(&ours, at),
            summary(&theirs, at)
        );
    }
    println!();
}

/// For each fault, the cases up to the first that shows it, or `u64::MAX` if none in the budget does.
fn cases_to_catch<P: Problem>(mut case: impl FnMut(u64) -> P::Input) -> Vec<u64> {
    // The oracle would make this take minutes, and `banrye verify` holds the solver to it.
    let right = P::SOLVERS.last().expect("a problem has a solver").solve;
    let mut caught = vec![u64::MAX; P::FAULTS.len()];
    for index in 0..BUDGET {
        let input = case(index);
        for (fault, caught) in P::FAULTS.iter().zip(&mut caught) {
            if *caught == u64::MAX && (fault.solve)(&input) != right(&input) {
                *caught = index + 1;
            }
        }
        if !caught.contains(&u64::MAX) {
            break;
        }
    }
    caught
}

/// The median and the worst over the seeds, as two cells.
fn summary(by_seed: &[Vec<u64>], fault: usize) -> String {
    let mut cases: Vec<_> = by_seed.iter().map(|caught| caught[fault]).collect();
    cases.sort_unstable();
    let missed = cases.iter().filter(|&&cases| cases > BUDGET).count();
    match (cases[SEEDS / 2], cases[SEEDS - 1]) {
        (median, worst) if missed == 0 => format!("{median} | {worst}"),
        (median @ ..=BUDGET, _) => format!("{median} | missed on {missed}"),
        _ => format!("missed | missed on {missed}"),
    }
}

fn uniform_record(rng: &mut Xoshiro256PlusPlus) -> String {
    let games = rng.random_range(1..=1_000_000_000);
    format!("{games} {}", rng.random_range(0..=games))
}

fn uniform_digits(rng: &mut Xoshiro256PlusPlus) -> String {
    let length = rng.random_range(1..=5_000);
    (0..length)
        .map(|_| char::from(rng.random_range(b'0'..=b'9')))
        .collect()
}

/// Each ball takes any number of the standing pins with equal chance.
fn uniform_balls(rng: &mut Xoshiro256PlusPlus) -> String {
    let mut marks = String::new();
    for frame in 1..=10 {
        let (mut down, mut balls_left) = (None, 2);
        let mut extra_balls = u8::from(frame == 10);
        while balls_left > 0 {
            let standing = 10 - down.unwrap_or(0);
            let pins: u8 = rng.random_range(0..=standing);
            marks.push(match (pins == standing, down) {
                (true, None) => 'S',
                (true, Some(_)) => 'P',
                (false, _) => char::from(b'0' + pins),
            });
            down = (pins < standing).then_some(pins);
            balls_left -= 1;
            if pins == standing && frame < 10 {
                break;
            } else if pins == standing {
                balls_left += std::mem::take(&mut extra_balls);
            }
        }
    }
    marks
}
