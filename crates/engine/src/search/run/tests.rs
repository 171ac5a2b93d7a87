//! Whole searches over numbers, on a clock that only their runs move.

use std::cmp::Ordering;
use std::collections::HashSet;

use super::*;
use crate::NoVerdict;
use crate::input::drawn::{Counts, InputsOnRequest, Request};
use crate::input::edit::Passes;
use crate::input::literals::Literals;
use crate::input::mutation::Mutable;
use crate::input::{Inputs, Shrinkable, Slot, Supplied, Supply, case_seed};
use crate::judge::verdict::{Cost, Failure, Verdict};
use crate::judge::{AnswerDigest, RunMode};
use crate::search::clock::Clock;
use crate::search::tally::Tally;
use crate::search::{InputCounts, Observation, Trial};
use crate::sync::locked;

const MILLISECOND: Duration = Duration::from_millis(1);

/// A number as text, or the height of a climb's request with a `!` at full size.
type Input = String;

/// Answers with a number's root. `cost` gives the milliseconds of a run, or `None` if it fails.
struct Program {
    cost: fn(&str) -> Option<u32>,
    clock: Clock,
    passed: Mutex<HashSet<Input>>,
}

fn number(seed: u64) -> Input {
    (case_seed(seed, 9) >> (4 + seed % 50)).to_string()
}

impl Shrinkable<Input> for Program {
    fn compare(&self, left: &Input, right: &Input) -> Ordering {
        left.cmp(right)
    }

    fn passes(&self) -> Passes<'_, Input> {
        Vec::new()
    }
}

impl Inputs<Input> for Program {
    fn supply(&self) -> Supply {
        Supply {
            draws: true,
            ..Supply::default()
        }
    }

    fn case(&self, slot: Slot) -> Result<Supplied<Input>, NoVerdict> {
        let Slot::Drawn { seed, index } = slot else {
            unreachable!()
        };
        Ok(number(case_seed(seed, index)).into())
    }

    fn text<'a>(&self, input: &'a Input) -> Option<&'a [u8]> {
        Some(input.as_bytes())
    }

    fn mutable(&self) -> Option<&dyn Mutable<Input>> {
        Some(self)
    }

    fn terrain(&self) -> Option<&dyn InputsOnRequest<Input>> {
        Some(self)
    }
}

impl Mutable<Input> for Program {
    fn mutate(&self, _: Option<&Input>, _: &Literals, seed: u64) -> Result<Option<Input>, Error> {
        Ok(Some(number(seed)))
    }

    fn between(&self, one: &Input, other: &Input) -> Result<Option<Input>, Error> {
        let [one, other] = [one, other].map(|it| it.parse::<u64>().unwrap_or(0));
        Ok((one.abs_diff(other) > 1).then(|| one.midpoint(other).to_string()))
    }
}

impl InputsOnRequest<Input> for Program {
    fn start(&self, _: u64, turn: u64) -> Request {
        Request {
            seed: turn,
            budget: u64::MAX,
            counts: Counts::Largest,
            changes: Vec::new(),
        }
    }

    /// It is higher with one start, with uneven counts and with one kind of change.
    fn draw(&self, request: &Request) -> Result<(Input, bool), NoVerdict> {
        let steps = [
            request.seed == 7,
            matches!(request.counts, Counts::OneHalved(_)),
            request.changes.last().is_some_and(|it| it % 5 == 0),
        ];
        let height = "^".repeat(steps.iter().take_while(|&&step| step).count());
        let size = if request.budget == u64::MAX { "!" } else { "" };
        Ok((format!("{height}{size} {request:?}"), size.is_empty()))
    }
}

impl Test<Input> for Program {
    fn run(&self, input: &Input, _: RunMode, _: &mut Tally) -> Result<Trial, Error> {
        let Some(time) = (self.cost)(input).map(|it| it * MILLISECOND) else {
            let failure = Failure::new(Verdict::WrongAnswer, None, String::new());
            return Ok(Trial::Failed(failure.into()));
        };
        self.clock.advance(time);
        locked(&self.passed).insert(input.clone());
        let hash = input.parse().map_or(0, u64::isqrt);
        Ok(Trial::passed(Observation {
            answer: Some(AnswerDigest { hash, kind: 0 }),
            ..Observation::checked(Cost {
                time,
                ..Cost::default()
            })
        }))
    }

    fn counts(&self) -> Option<InputCounts> {
        let distinct = locked(&self.passed).len() as u64;
        Some(InputCounts {
            distinct,
            checked: distinct,
            wanted: 1000,
        })
    }

    fn has_passed(&self, input: &Input) -> bool {
        locked(&self.passed).contains(input)
    }
}

/// With the seconds that it took.
fn searched(cost: fn(&str) -> Option<u32>, plan: Plan) -> (Outcome<Input>, u64) {
    let program = &Program {
        cost,
        clock: Clock::manual(),
        passed: Mutex::default(),
    };
    let monitor = Monitor::default().timed_by(program.clock.clone());
    let outcome = search(program, program, &plan, &monitor).unwrap();
    (outcome, program.clock.now().as_secs())
}

fn timed(longest: u64) -> Plan {
    Plan {
        longest: Some(Duration::from_secs(longest)),
        jobs: 1,
        ..Plan::new(1)
    }
}

fn counted(cases: u64, jobs: usize) -> Plan {
    Plan {
        cases: Some(cases),
        jobs,
        ..Plan::new(1)
    }
}

#[test]
fn bisection_lands_beside_a_step_on_the_same_case_with_any_number_of_workers() {
    let below_a_square = |input: &str| {
        let number: u64 = input.parse().unwrap_or(0);
        (number < 1 << 40 || (number + 1).isqrt() == number.isqrt()).then_some(1)
    };
    let [one, many] = [1, 4].map(|jobs| {
        let outcome = searched(below_a_square, counted(20_000, jobs)).0;
        (outcome.found.unwrap().input, outcome.cases)
    });
    assert_eq!(one, many);
}

#[test]
fn a_count_of_cases_includes_the_runs_of_bisections() {
    assert_eq!(searched(|_| Some(1), counted(3000, 2)).0.cases, 3000);
}

#[test]
fn the_costliest_request_is_kept_changed_and_scaled_up() {
    let hill = |input: &str| {
        let height = input.matches('^').count() as u32;
        (!input.starts_with("^^^!")).then_some(1 + height)
    };
    let plan = Plan {
        time: Some(Duration::from_secs(20)),
        ..timed(60)
    };
    assert!(searched(hill, plan).0.found.is_some());
}

#[test]
fn a_shape_that_uses_up_the_time_at_a_middle_size_is_still_run_at_full_size() {
    let cost = |input: &str| match (input.starts_with('^'), input.contains("budget: 4000,")) {
        _ if !input.contains("budget") => Some(1),
        (is_slow, true) => Some(15 + u32::from(is_slow)),
        (true, false) => (!input.contains('!')).then_some(4000),
        (false, false) => Some(if input.contains('!') { 1000 } else { 50 }),
    };
    assert!(searched(cost, timed(60)).0.found.is_some());
}

#[test]
fn a_search_goes_on_for_evidence_only_while_it_can_get_enough() {
    assert_eq!(searched(|_| Some(10), timed(60)).1, 10);
    assert_eq!(searched(|_| Some(200), timed(60)).1, 7);
    assert_eq!(searched(|_| Some(10), timed(5)).1, 5);
}

#[test]
fn cost_steers_the_size_of_a_number() {
    // Most draws take five seconds, and only some that take a twentieth of that fails.
    let counting = |input: &str| match input.parse().unwrap_or(u64::MAX) {
        number @ 10_000_000..50_000_000 if number % 5 == 0 => None,
        number => Some((1 + number / 200_000).min(5000) as u32),
    };
    let (outcome, seconds) = searched(counting, timed(60));
    assert!(outcome.found.is_some(), "{} in {seconds} s", outcome.cases);
}
