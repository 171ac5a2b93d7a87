//! A new problem in one file: the largest sum of a non-empty run of numbers.
//!
//! `cargo run --example new_problem` passes the right solver and catches a planted bug.

use banrye::{Choices, Error, Family, InputError, Problem, Search, Solver};

#[derive(Debug)]
struct BestRun;

impl Problem for BestRun {
    type Input = Vec<i64>;
    type Answer = i64;

    const NAME: &'static str = "best_run";
    const SOLVERS: &'static [Solver<Self>] =
        &[Solver::<Self>::new("kadane", |numbers| kadane(numbers))];
    const FAMILIES: &'static [Family<Self>] = &[
        Family::new("short", 3, |choices| numbers(choices, 5)),
        Family::new("long", 1, |choices| numbers(choices, 100)),
    ];

    /// One line of 1 to 100 numbers, each from -1000 to 1000.
    fn parse(text: &str) -> Result<Vec<i64>, InputError> {
        let mut numbers = Vec::new();
        for (position, word) in (1..).zip(text.split_whitespace()) {
            let rule = match word.parse() {
                _ if position > 100 => "there are at most 100",
                Ok(number @ -1000..=1000) => {
                    numbers.push(number);
                    continue;
                }
                _ => "must be from -1000 to 1000",
            };
            return Err(InputError::new(format!("number {position}: {rule}")));
        }
        if numbers.is_empty() {
            return Err(InputError::new("number 1: missing"));
        }
        Ok(numbers)
    }

    fn print(numbers: &Vec<i64>) -> String {
        let words: Vec<_> = numbers.iter().map(i64::to_string).collect();
        words.join(" ") + "\n"
    }

    /// Adds up every run.
    fn oracle(numbers: &Vec<i64>) -> Option<i64> {
        let runs = (1..=numbers.len()).flat_map(|length| numbers.windows(length));
        runs.map(|run| run.iter().sum()).max()
    }
}

fn numbers(choices: &mut Choices<'_>, most: u64) -> Vec<i64> {
    let count = choices.range(1..=most);
    (0..count)
        .map(|_| choices.range(0..=2000) as i64 - 1000)
        .collect()
}

fn kadane(numbers: &[i64]) -> i64 {
    best_run_above(i64::MIN, numbers)
}

/// The planted bug: starting from 0 allows the empty run.
fn kadane_from_zero(numbers: &[i64]) -> i64 {
    best_run_above(0, numbers)
}

fn best_run_above(mut best: i64, numbers: &[i64]) -> i64 {
    let mut ending_here = 0;
    for number in numbers {
        ending_here = ending_here.max(0) + number;
        best = best.max(ending_here);
    }
    best
}

fn main() -> Result<(), Error> {
    let search = Search::new().seed(1).cases(2_000);

    for (solver, report) in BestRun::SOLVERS.iter().zip(search.verify::<BestRun>()?) {
        assert_eq!(report.finding, None);
        println!("{} passed {} cases", solver.name, report.cases);
    }

    let report = search.run::<BestRun>(|numbers| kadane_from_zero(numbers))?;
    let finding = report.finding.expect("the search finds the planted bug");
    println!("kadane_from_zero is wrong:\n{finding}");
    Ok(())
}
