//! Tries candidate rules on the drafts that failed a check, and keeps the one that cures most.

use std::borrow::Cow;

use super::{Learner, Trial};
use crate::validator_backwards::candidates::{Candidate, Suspects};
use crate::validator_backwards::draft::Brief;
use crate::validator_backwards::knowledge::Remedy;
use crate::validator_backwards::rule::{Demand, Rule};
use crate::validator_backwards::trace::{Role, Trace, ValidatorEnd};
use crate::validator_backwards::validator_runner::RUN_COST;
use banrye_engine::Error;

const MOST_WORK_A_CHECK: u64 = 600 * RUN_COST;
/// A candidate is tried on at most this many of the trials that failed.
const WITNESSES: usize = 10;
/// What a witness that still fails counts for.
const MISS: usize = 2;

/// What a candidate did for one witness.
enum Cure {
    /// The check still fails, or the run no longer gets that far.
    None,
    /// Another check has begun to fail.
    Harmful,
    Clean,
}

/// The candidate that has cured a check on the most witnesses so far.
struct Best<'a> {
    check: i64,
    witnesses: &'a [&'a Trial],
    /// A rival must miss fewer than this.
    misses: usize,
    /// The player's work at which the search for a remedy ends.
    until: u64,
    candidate: Option<Candidate>,
}

impl Learner<'_> {
    pub(super) fn remedy(&mut self, check: i64, trials: &[Trial]) -> Result<Option<Remedy>, Error> {
        let failing = trials
            .iter()
            .filter(|it| it.report.failure_of(check).is_some());
        let failing: Vec<&Trial> = failing.collect();
        // No rule about values helps where a range holds only one, so such trials say little.
        let has_choice = |trial: &&Trial| {
            let near = trial
                .report
                .failure_of(check)
                .into_iter()
                .flat_map(|it| &it.near);
            near.take(3).all(|&it| {
                let (seen, column) = (&trial.report.columns[it], &self.known.format.columns[it]);
                column.bounded_by.is_empty() || seen.hull().is_some_and(|it| it.span() > 0)
            })
        };
        let mut witnesses = Vec::from_iter(failing.iter().copied().filter(has_choice));
        if witnesses.len() < 3 {
            witnesses.clone_from(&failing);
        }
        let witnesses = &witnesses[..witnesses.len().min(WITNESSES)];
        let failures = witnesses
            .iter()
            .filter_map(|it| it.report.failure_of(check));
        let near = failures
            .max_by_key(|it| it.near.len())
            .map_or(&[][..], |it| &it.near);
        let suspects = Suspects {
            format: &self.known.format,
            hints: &self.hints,
            near,
        };
        let (candidates, pins) = (suspects.candidates(), suspects.pins());
        let mut best = Best {
            check,
            witnesses,
            misses: MISS * witnesses.len() / 3 + 1,
            until: self.player.work + MOST_WORK_A_CHECK,
            candidate: None,
        };
        let (blunt, exact): (Vec<_>, Vec<_>) = candidates.into_iter().partition(|it| it.is_blunt);
        self.keep_best(&mut best, exact)?;
        best.until += MOST_WORK_A_CHECK / 3;
        for (column, value) in pins {
            let pinned = [Demand::Within(value, value).on(column)];
            if best.misses > 0 && self.misses(&best, &pinned, true)? < best.misses {
                let widened = self.widen(check, column, value)?;
                self.keep_best(&mut best, widened)?;
            }
        }
        if best.candidate.is_none() {
            self.keep_best(&mut best, blunt)?;
        }
        Ok(best.candidate.map(|Candidate { rules, is_blunt }| {
            let needed = if is_blunt {
                trials.len()
            } else {
                trials.len() / 3
            };
            Remedy {
                check,
                rules,
                is_blunt,
                is_standing: failing.len() >= needed,
            }
        }))
    }

    fn keep_best(&mut self, best: &mut Best<'_>, candidates: Vec<Candidate>) -> Result<(), Error> {
        for candidate in candidates {
            if best.misses == 0 {
                break;
            } else if !candidate.rules.iter().all(|it| it.demand.is_on()) {
                continue;
            }
            let misses = self.misses(best, &candidate.rules, candidate.is_blunt)?;
            if misses < best.misses {
                (best.misses, best.candidate) = (misses, Some(candidate));
            }
        }
        Ok(())
    }

    /// On how many witnesses these rules fail, counting no further than is needed to lose.
    fn misses(
        &mut self,
        best: &Best<'_>,
        added: &[Rule],
        may_flatten: bool,
    ) -> Result<usize, Error> {
        let mut rules = self.known.rules_with(|it| it.is_standing || !it.is_blunt);
        rules.extend_from_slice(added);
        let (mut misses, mut harms) = (0, 0);
        let (mut varied, mut flattened) = (0, 0);
        for (tried, witness) in (1..).zip(best.witnesses) {
            if self.is_spent() || self.player.work > best.until {
                return Ok(usize::MAX);
            }
            let mut brief = Brief {
                format: Cow::Borrowed(&self.known.format),
                rules: rules.clone(),
                request: witness.request.clone(),
                most_cases: u64::MAX,
            };
            let draft = brief.draft(&mut self.player, Some(&witness.report))?;
            let before = &witness.report;
            for (rule, draft) in added.iter().flat_map(|it| Some(it).zip(draft.as_ref())) {
                let range = self.known.format.columns[rule.column].typical;
                if values(before, rule.column).is_some_and(|(least, most)| least < most) {
                    let ends = [range.low, range.high].map(|end| Some((end, end)));
                    varied += 1;
                    flattened += usize::from(ends.contains(&values(&draft.report, rule.column)));
                }
            }
            // Most candidates have nothing to do with the check, and leave its failures as they were.
            let failures = |it: &Trace| it.failure_of(best.check).map(|it| (it.progress, it.times));
            let is_idle =
                (draft.as_ref()).is_some_and(|it| failures(&it.report) == failures(before));
            if tried == 1 && is_idle && failures(before).is_some_and(|(_, times)| times > 1) {
                return Ok(usize::MAX);
            }
            match draft.map(|draft| self.result(best.check, added, before, &draft.report)) {
                Some(Cure::Clean) => {}
                Some(Cure::Harmful) => harms += 1,
                Some(Cure::None) | None => misses += MISS,
            }
            if misses >= best.misses || (misses, tried) == (2 * MISS, 2) {
                return Ok(usize::MAX);
            }
        }
        // A list that is all at one bound passes most checks, and shows little.
        if !may_flatten && varied > 1 && flattened == varied {
            return Ok(usize::MAX);
        }
        // Other values break some other check now and then, whatever the rule.
        let is_harmful = 3 * harms > 2 * best.witnesses.len();
        Ok(misses + if is_harmful { harms } else { 0 })
    }

    fn result(&self, check: i64, added: &[Rule], before: &Trace, after: &Trace) -> Cure {
        let gets_as_far = match after.outcome {
            ValidatorEnd::Finished => true,
            ValidatorEnd::Stopped => before.outcome != ValidatorEnd::Finished,
            ValidatorEnd::Overflowed => false,
        };
        let new = after.failures.iter().map(|failure| failure.check);
        let new: Vec<i64> = new
            .filter(|&check| before.failure_of(check).is_none())
            .collect();
        // The check of a call's own pattern has the call's key.
        let is_misspelt = after.columns.iter().any(|it| new.contains(&it.key));
        // Text of the right form, like a run that goes further, meets checks that lay hidden.
        let is_about_text = |rule: &Rule| {
            matches!(
                self.known.format.columns[rule.column].role,
                Role::Text | Role::Length
            )
        };
        let uncovers = before.outcome != ValidatorEnd::Finished || added.iter().all(is_about_text);
        if after.failure_of(check).is_some() || !gets_as_far || is_misspelt {
            Cure::None
        } else if new.is_empty() || uncovers {
            Cure::Clean
        } else {
            Cure::Harmful
        }
    }
}

/// The least and the greatest of a list. `None` if it is too short to tell much.
fn values(report: &Trace, column: usize) -> Option<(i64, i64)> {
    let seen = report.columns.get(column).filter(|it| it.calls > 2)?;
    Some((seen.smallest, seen.largest))
}
