//! Each test changes one fact of a record that passes, or of one that is a fault.

use std::time::Duration;

use super::*;
use crate::jury::note::{LaxSign, ReferenceFailure};
use crate::task::About;
use banrye_engine::SearchError;
use banrye_engine::input::Supply;
use banrye_engine::input::case::Origin;
use banrye_engine::input::quantity::{Amount, Extent, Quantity};
use banrye_engine::judge::verdict::{Failure, Verdict};
use banrye_engine::search::Observation;
use banrye_engine::search::plan::Plan;
use banrye_engine::search::run::Outcome;
use banrye_run::limits::ProblemLimits;

fn drawn(text: impl ToString) -> Case {
    let origin = Origin::Drawn {
        description: "".into(),
        request: None,
        is_at_bounds: true,
        size_is_open: false,
        extents: None,
    };
    Case::new(text.to_string().into_bytes(), origin)
}

fn wrong_answer() -> Counterexample<Case> {
    let failure = Failure::new(Verdict::WrongAnswer, Some("1".into()), "2".into());
    Counterexample::new(drawn("5"), failure)
}

/// A folder whose one count goes up to 2,000, searched on each of its values up to `inputs`.
fn searched(inputs: u64, is_checked: bool) -> Record {
    let mut program = ProgramRecord {
        quantities: vec![Quantity {
            name: "n".into(),
            count: Some(0),
        }],
        has_printed: true,
        ..ProgramRecord::default()
    };
    let seen = Observation {
        is_checked,
        ..Observation::default()
    };
    for value in 1..=inputs {
        let [low, least, most] = [value.into(), 1, 2000].map(Amount::Whole);
        let extent = Extent {
            quantity: 0,
            low,
            high: low,
            least: Some(least),
            most: Some(most),
        };
        program.evidence.add(&drawn(value), &seen, &[extent]);
    }
    let mut outcome = Outcome {
        cases: inputs,
        ..Outcome::default()
    };
    (outcome.tally.drawn, outcome.tally.unchecked) = (inputs, if is_checked { 0 } else { inputs });
    let about = About {
        form: Form::Folder,
        problem: "p".into(),
        title: None,
        tag: "p".into(),
        identity: "p".into(),
        rules: ProblemLimits::DEFAULT,
        reference: Some("correct.py".into()),
        reference_file: None,
        rejected: Vec::new(),
        testlib_folder: None,
        most_bytes: 0,
        can_validate: true,
        has_checker: false,
        is_interactive: false,
        has_constraints: true,
        has_guessed_rules: false,
        output_only: false,
        unread: Vec::new(),
        function: None,
        notes: Vec::new(),
    };
    Record {
        about,
        supply: Supply {
            draws: true,
            ..Supply::default()
        },
        plan: Plan::new(1),
        is_named: false,
        is_known_wrong: false,
        compile_error: None,
        outcome,
        grounds: Default::default(),
        program: Some(program),
    }
}

fn passing() -> Record {
    searched(1500, true)
}

fn failing() -> Record {
    let mut record = passing();
    record.outcome.found = Some(wrong_answer());
    record
}

fn program(record: &mut Record) -> &mut ProgramRecord {
    record.program.as_mut().unwrap()
}

/// "pass", "fault" or the doubt's code, with a star if a failing input is shown beside a doubt.
fn verdict(mut record: Record, change: impl FnOnce(&mut Record)) -> String {
    change(&mut record);
    match conclude(&record) {
        Conclusion::Pass => "pass".into(),
        Conclusion::Fault(_) => "fault".into(),
        Conclusion::Unsure(doubt, seen) => {
            format!("{}{}", doubt.code(), if seen.is_some() { "*" } else { "" })
        }
        other => format!("{other:?}"),
    }
}

#[test]
fn enough_checked_inputs_near_the_bounds_pass_and_a_finding_is_a_fault() {
    assert_eq!(verdict(passing(), |_| {}), "pass");
    assert_eq!(verdict(failing(), |_| {}), "fault");
    assert_eq!(
        verdict(passing(), |it| it.outcome.interrupted = true),
        "Interrupted"
    );
    assert_eq!(
        verdict(failing(), |it| it.outcome.interrupted = true),
        "fault"
    );
}

#[test]
fn a_sign_of_lax_rules_makes_a_finding_doubtful() {
    for (sign, code) in [
        (LaxSign::GuessedRules, "guessed_rules*"),
        (LaxSign::OpenSize, "open_size*"),
        (LaxSign::ValidatorOverflows, "lax_rules*"),
    ] {
        assert_eq!(
            verdict(failing(), |it| it.grounds.lax_sign = Some(sign)),
            code
        );
    }
}

#[test]
fn a_lone_reference_accuses_only_with_something_beside_its_word() {
    let with = |support, change: fn(&mut Record)| {
        verdict(failing(), |it| {
            it.grounds.support = support;
            change(it);
        })
    };
    let common = |it: &mut Record| program(it).generated_failures = COMMON_FAILURES;
    let rare = |it: &mut Record| program(it).generated_failures = COMMON_FAILURES - 1;
    assert_eq!(with(Support::Samples, rare), "lone_reference*");
    assert_eq!(with(Support::Nothing, common), "lone_reference*");
    assert_eq!(with(Support::Samples, common), "fault");
    let accepted = |it: &mut Record| {
        (program(it).generated_failures, program(it).was_accepted) = (COMMON_FAILURES, true);
    };
    assert_eq!(with(Support::Samples, accepted), "lone_reference*");
    assert_eq!(
        with(Support::Samples, |it| program(it).fails_stored_answer =
            true),
        "fault"
    );
    assert_eq!(
        with(Support::Nothing, |it| program(it).trips_sanitizer = true),
        "fault"
    );
    assert_eq!(
        with(Support::Nothing, |it| it.is_known_wrong = true),
        "fault"
    );
}

#[test]
fn a_time_out_is_doubtful_while_a_faster_runtime_is_untried() {
    let untried =
        |it: &mut Record| program(it).untried_runtime = Some(("pypy", "it is missing".into()));
    assert_eq!(verdict(failing(), untried), "untried_runtime*");
}

#[test]
fn a_failure_that_was_seen_and_let_go_leaves_no_pass() {
    let seen = || Some(wrong_answer());
    assert_eq!(
        verdict(passing(), |it| program(it).unrepeated = seen()),
        "unrepeated*"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).near_miss = seen()),
        "near_time_limit*"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).unchecked_overflow = seen()),
        "unchecked_overflow*"
    );
    let why = Some(SearchError::NothingDrawn.into());
    assert_eq!(
        verdict(passing(), |it| program(it).evidence.dropped =
            seen().zip(why)),
        "dropped_disagreement*"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).evidence.roughest =
            seen().zip(Some(6))),
        "rounding*"
    );
}

#[test]
fn an_unsound_judge_leaves_no_pass() {
    assert_eq!(
        verdict(passing(), |it| program(it).review.has_guessed_rules = true),
        "guessed_rules"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).review.lax_checker =
            Some("c.py".into())),
        "lax_checker"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).is_own_reference = true),
        "own_reference"
    );
    let failure = ReferenceFailure {
        input: drawn("3"),
        file: "correct.py".into(),
        words: "IndexError".into(),
        is_past_some_size: false,
    };
    assert_eq!(
        verdict(passing(), |it| program(it).review.reference_failure =
            Some(failure)),
        "reference_fails"
    );
}

#[test]
fn a_search_for_crashes_alone_passes_only_a_program_that_prints() {
    let crashes_alone = |has_printed| {
        verdict(searched(1500, false), |it| {
            (it.about.form, it.about.reference) = (Form::Loose, None);
            program(it).has_printed = has_printed;
        })
    };
    assert_eq!([true, false].map(crashes_alone), ["pass", "no_output"]);
}

#[test]
fn unchecked_answers_are_put_down_to_what_could_not_check_them() {
    let unchecked = || searched(1500, false);
    assert_eq!(verdict(unchecked(), |_| {}), "reference_too_slow");
    assert_eq!(
        verdict(unchecked(), |it| it.about.reference = None),
        "no_reference"
    );
    let checker_alone = |it: &mut Record| (it.about.reference, it.about.has_checker) = (None, true);
    assert_eq!(verdict(unchecked(), checker_alone), "checker_needs_answer");
}

#[test]
fn a_search_that_was_cut_short_says_what_it_lacks() {
    assert_eq!(verdict(searched(0, true), |_| {}), "no_case");
    assert_eq!(
        verdict(passing(), |it| it.outcome.left_stored_cases = true),
        "stored_cases_left"
    );
    assert_eq!(
        verdict(passing(), |it| program(it).evidence.has_passed_largest =
            false),
        "no_large_input"
    );
    let mut thin = passing();
    (program(&mut thin).evidence.checked, thin.plan.time) = (999, Some(Duration::from_secs(1)));
    let conclusion = conclude(&thin);
    let doubt = conclusion.doubt().unwrap();
    assert_eq!(doubt.code(), "too_few_inputs");
    assert!(
        doubt
            .to_string()
            .ends_with("a longer --time, or leave that option out."),
        "{doubt}"
    );
}

#[test]
fn a_count_far_from_its_bound_is_named_unless_the_user_or_the_rules_hold_it_down() {
    let low = || searched(999, true);
    assert_eq!(
        conclude(&low()).doubt().unwrap().to_string(),
        "The search took n only up to 999, and the rules allow 2,000; pass a --generator that prints large inputs."
    );
    assert_eq!(verdict(low(), |_| {}), "bound_unreached");
    assert_eq!(verdict(searched(1000, true), |_| {}), "pass");
    assert_eq!(verdict(low(), |it| it.plan.cases = Some(999)), "pass");
    let held =
        |it: &mut Record| (program(it).held_by_rules, it.outcome.has_run_all) = (vec![0], true);
    assert_eq!(verdict(low(), held), "pass");
}

#[test]
fn a_solution_that_is_labelled_wrong_gets_no_pass() {
    assert_eq!(
        verdict(passing(), |it| it.is_known_wrong = true),
        "not_caught"
    );
}

#[test]
fn one_source_running_dry_is_not_all_that_there_is() {
    let mut record = passing();
    record.outcome.has_run_all = true;
    assert!(has_checked_all(&record));
    for only in [CaseKind::Stored, CaseKind::Smallest, CaseKind::Generated] {
        record.plan.only = Some(only);
        assert!(!has_checked_all(&record));
    }
}

#[test]
fn an_unread_part_of_a_package_leaves_no_verdict_that_it_could_change() {
    use crate::formats::ledger::{Bearing, Unread};
    let unread = |bearing| {
        let (part, why) = ("`x` in problem.yaml".into(), "it is unknown".into());
        vec![Unread { part, why, bearing }]
    };
    for (bearing, of_solution, is_package_in_doubt) in [
        (Bearing::Nothing, "pass", false),
        (Bearing::Package, "pass", true),
        (Bearing::Solutions, "unchecked_parts", true),
    ] {
        assert_eq!(
            verdict(passing(), |it| it.about.unread = unread(bearing)),
            of_solution
        );
        let doubt = super::doubt_of_unread(&unread(bearing), Bearing::Package);
        assert_eq!(doubt.is_some(), is_package_in_doubt);
        assert!(doubt.is_none_or(|it| it.to_string().contains("`x` in problem.yaml")));
    }
}
