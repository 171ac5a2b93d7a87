//! Spends a timed search by cost: thousands of small cases, then middle ones and the generators',
//! then a few huge ones, mutation and the climb. Whatever evidence is still missing comes last.

use std::collections::VecDeque;
use std::time::Duration;

use super::evidence::ENOUGH_CHECKED;
use crate::input::CaseClass;

/// Every class gets its turn this often, however long the search.
const ROUND: Duration = Duration::from_secs(5);
/// How long a class is given to show that it can still supply the evidence.
const PROBATION: Duration = Duration::from_secs(2);
/// The classes that may supply it, cheapest first.
const FOR_EVIDENCE: [CaseClass; 3] = [CaseClass::Small, CaseClass::Generated, CaseClass::Middle];

/// The stages that learn from their runs. They come once, after the rounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Stage {
    Mutate,
    Climb,
}

impl Stage {
    fn share(self) -> f64 {
        match self {
            Self::Mutate => 0.15,
            Self::Climb => 0.2,
        }
    }
}

/// A class's share of a round, and the cases of its first turn that may take longer.
fn allowance(class: CaseClass) -> (f64, u64) {
    match class {
        CaseClass::Small => (0.25, 1),
        CaseClass::Middle => (0.1, 0),
        CaseClass::Generated => (0.15, 4),
        CaseClass::Huge => (0.15, 6),
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Turn {
    Cases {
        class: CaseClass,
        time: Duration,
        owed: u64,
    },
    /// The stored cases that were put off.
    Bulky,
    Stage(Stage, Duration),
    /// Cases until there is enough evidence.
    Evidence {
        class: CaseClass,
        time: Duration,
    },
}

pub(super) struct Turns {
    time: Duration,
    longest: Duration,
    /// Those that still bring new inputs.
    classes: Vec<CaseClass>,
    /// The rest of this round. `None` stands for the bulky cases.
    round: VecDeque<Option<CaseClass>>,
    is_first_round: bool,
    are_rounds_over: bool,
    /// Those still to come.
    stages: VecDeque<Stage>,
    /// The classes that might still supply the evidence.
    hopeful: Vec<CaseClass>,
}

impl Turns {
    pub fn new(
        classes: Vec<CaseClass>,
        stages: Vec<Stage>,
        time: Duration,
        longest: Duration,
    ) -> Self {
        let mut round: VecDeque<_> = classes.iter().copied().map(Some).collect();
        let huge = classes.iter().position(|&it| it == CaseClass::Huge);
        round.insert(huge.unwrap_or(classes.len()), None);
        Self {
            time,
            longest,
            hopeful: FOR_EVIDENCE
                .into_iter()
                .filter(|it| classes.contains(it))
                .collect(),
            classes,
            round,
            is_first_round: true,
            are_rounds_over: false,
            stages: stages.into(),
        }
    }

    /// `checked` counts the distinct inputs with checked answers, where evidence is wanted.
    pub fn next(&mut self, spent: Duration, checked: Option<u64>) -> Option<Turn> {
        let for_stages: f64 = self.stages.iter().map(|it| it.share()).sum();
        let for_rounds = self.time.mul_f64(1.0 - for_stages).saturating_sub(spent);
        let left = self.longest.saturating_sub(spent);
        if self.round.is_empty() || (!self.is_first_round && for_rounds.is_zero()) {
            self.is_first_round = false;
            let again = self
                .classes
                .iter()
                .filter(|_| !for_rounds.is_zero() && !self.are_rounds_over);
            self.round = again.copied().map(Some).collect();
        }
        if let Some(class) = self.round.pop_front() {
            return Some(class.map_or(Turn::Bulky, |class| {
                let (share, owed) = allowance(class);
                let later: f64 = self.round.iter().flatten().map(|&it| allowance(it).0).sum();
                let time = self.time.min(ROUND).mul_f64(share);
                match self.is_first_round {
                    // If an earlier class ran late, divide the remaining time so that every later one still runs.
                    true => Turn::Cases {
                        class,
                        time: time.min(left.min(ROUND).mul_f64(share / (share + later))),
                        owed,
                    },
                    false => Turn::Cases {
                        class,
                        time: time.min(for_rounds),
                        owed: 0,
                    },
                }
            }));
        }
        if let Some(stage) = self.stages.pop_front().filter(|_| !left.is_zero()) {
            // The rounds are over, however much time the stages leave.
            self.are_rounds_over = true;
            let later: f64 = self.stages.iter().map(|it| it.share()).sum();
            let of_rest = left
                .min(self.time)
                .mul_f64(stage.share() / (stage.share() + later));
            return Some(Turn::Stage(
                stage,
                self.time.mul_f64(stage.share()).min(of_rest),
            ));
        }
        let is_wanted = checked.is_some_and(|it| (1..ENOUGH_CHECKED).contains(&it));
        let &class = self
            .hopeful
            .first()
            .filter(|_| is_wanted && !left.is_zero())?;
        Some(Turn::Evidence {
            class,
            time: PROBATION.min(left),
        })
    }

    /// Takes in that a class has no more inputs, or only ones that have run.
    pub fn exhaust(&mut self, class: CaseClass) {
        self.classes.retain(|&it| it != class);
        self.hopeful.retain(|&it| it != class);
        // Where the largest inputs all repeat there is nothing to climb to, and where the smallest
        // do, mutation brings nothing new either.
        self.stages.retain(|&stage| {
            !matches!(
                (stage, class),
                (Stage::Climb, CaseClass::Huge) | (Stage::Mutate, CaseClass::Small)
            )
        });
    }

    /// Gives up the class of the last turn for evidence, if it could not supply the rest in time.
    pub fn weigh(&mut self, gained: u64, checked: u64, took: Duration, spent: Duration) {
        let turns_left = self.longest.saturating_sub(spent).div_duration_f64(took);
        if checked as f64 + gained as f64 * turns_left < ENOUGH_CHECKED as f64 {
            self.hopeful.drain(..self.hopeful.len().min(1));
        }
    }

    /// Whether every input that there is seems to have run.
    pub fn has_run_all(&self) -> bool {
        self.classes.iter().all(|&it| it == CaseClass::Huge)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use CaseClass::*;

    const SECOND: Duration = Duration::from_secs(1);

    /// The turns of a search that checks this many inputs a second, and when it ends.
    fn play(longest: u32, rate: f64) -> (Vec<Turn>, f64) {
        let mut turns = Turns::new(
            vec![Small, Middle, Huge],
            vec![Stage::Mutate, Stage::Climb],
            5 * SECOND,
            longest * SECOND,
        );
        let (mut all, mut spent) = (Vec::new(), Duration::ZERO);
        let checked = |time: Duration| (time.as_secs_f64() * rate) as u64;
        while let Some(turn) = turns.next(spent, Some(checked(spent))) {
            match turn {
                Turn::Cases { time, .. } | Turn::Stage(_, time) => spent += time,
                Turn::Evidence { time, .. } => {
                    spent += time;
                    turns.weigh(checked(time), checked(spent), time, spent);
                }
                Turn::Bulky => {}
            }
            all.push(turn);
        }
        (all, (spent.as_secs_f64() * 1000.0).round() / 1000.0)
    }

    #[test]
    fn small_cases_come_first_and_the_climb_last() {
        let (turns, end) = play(60, 1000.0);
        assert!(matches!(
            turns[..],
            [
                Turn::Cases { class: Small, .. },
                Turn::Cases { class: Middle, .. },
                Turn::Bulky,
                Turn::Cases {
                    class: Huge,
                    owed: 6,
                    ..
                },
                ..,
                Turn::Stage(Stage::Mutate, _),
                Turn::Stage(Stage::Climb, _)
            ]
        ));
        assert_eq!(end, 5.0);
    }

    #[test]
    fn a_search_goes_on_for_evidence_only_while_it_can_get_enough() {
        assert_eq!(play(60, 100.0).1, 11.0);
        assert_eq!(play(60, 5.0).1, 9.0);
        assert_eq!(play(5, 100.0).1, 5.0);
    }
}
