//! `banrye tests`.

use std::time::Duration;

use super::args::Tests;
use super::output::{BAD, GOOD, NOTICE, counted, paint, printable};
use super::report::{Reporter, TestResult, TestStatus};
use super::{Status, new_monitor, news};
use banrye_check::doubt::Doubt;
use banrye_check::formats::test_writer::TestWriter;
use banrye_check::submissions::time_limit::with_time_limit;
use banrye_check::task::OpenOptions;
use banrye_check::test_set::{self, Fate, TestSet, Wanted};
use banrye_engine::Error;
use banrye_engine::search::plan::Plan;

const DEFAULT_TIME: Duration = Duration::from_secs(30);

pub(super) fn run(arguments: &Tests) -> Result<Status, Error> {
    let search = &arguments.search;
    Reporter::run(search, |reporter| {
        let (monitor, asked, listener) = (new_monitor(), search.plan(), &news::show_progress);
        let plan = Plan {
            time: (search.time).or(asked.cases.is_none().then_some(DEFAULT_TIME)),
            // An input that was not made for one fault finds more of the others.
            shrink_time: search.shrink_time.unwrap_or(Duration::ZERO),
            ..asked
        };
        let target = (arguments.folders.catalogue())
            .locate(&arguments.problem, &arguments.supplying.given())?;
        let writer = TestWriter::open(&arguments.out, arguments.format.layout())?;
        let target = with_time_limit(target, &plan, &monitor, listener)?;
        let opening = OpenOptions {
            jobs: plan.jobs,
            corpus: search.corpus(),
            ..OpenOptions::new(&monitor)
        };
        let wanted = Wanted {
            tests: arguments.count.into(),
            mutants: arguments.mutants.into(),
        };
        let set = test_set::build(target, &opening, &plan, wanted, listener)?;
        write(&set, plan.seed, writer, reporter)
    })
}

fn write(
    set: &TestSet,
    seed: u64,
    mut writer: TestWriter,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let mut files = Vec::new();
    for test in &set.tests {
        let (file, is_new) = writer.add(&test.input, &test.answer, &test.reason)?;
        let (file, reason) = (file.display().to_string(), &test.reason);
        let old = if is_new { "" } else { " (was there already)" };
        let size = counted(test.input.len() as u64, "byte");
        reporter.say(&printable(&format!("  {file}  {size:>15}  {reason}{old}")))?;
        files.push(file);
    }
    reporter.say("")?;
    for fate in &set.fates {
        match report(
            fate,
            fate.test.map(|at| &*files[at]),
            &set.problem,
            reporter,
        ) {
            Err(Error::Interrupted) => {}
            reported => reported?,
        }
    }
    let score = |is_mutant, noun| {
        let all = set.fates.iter().filter(|it| it.is_mutant == is_mutant);
        let caught = all.clone().filter(|it| it.test.is_some()).count();
        format!("{caught} of {}", counted(all.count() as u64, noun))
    };
    let tests = counted(files.len() as u64, "test");
    let (wrong, mutants) = (score(false, "wrong solution"), score(true, "mutant"));
    reporter.say(&format!(
        "\n{tests}, failing {wrong} and {mutants}; seed {seed}."
    ))?;
    let doubt = set.doubt.as_ref().map(Doubt::to_string);
    for note in set.notes.iter().chain(&doubt) {
        reporter.say(&paint(NOTICE, printable(note)))?;
    }
    reporter.is_inconclusive |= doubt.is_some();
    if set.is_interrupted {
        Err(Error::Interrupted)
    } else {
        Ok(())
    }
}

fn report(
    fate: &Fate,
    test: Option<&str>,
    problem: &str,
    reporter: &mut Reporter,
) -> Result<(), Error> {
    let name = &fate.name;
    let (status, text) = match (test, &fate.doubt) {
        (Some(file), None) => (TestStatus::Passed, format!("{name} fails {file}")),
        (Some(file), Some(doubt)) => (TestStatus::Skipped, format!("{name} fails {file}. {doubt}")),
        (None, Some(Doubt::NotCaught)) => (
            TestStatus::Failure,
            format!(
                "{name} fails no input that was found; raise --time, or add a failing input with --corpus"
            ),
        ),
        (None, Some(doubt)) => (
            TestStatus::Failure,
            format!("{name} fails no input that was found. {doubt}"),
        ),
        (None, None) if fate.can_be_caught => (
            TestStatus::Skipped,
            format!("{name} survives; a larger --count would catch it"),
        ),
        (None, None) => (TestStatus::Skipped, format!("{name} survives")),
    };
    let line = match status {
        TestStatus::Passed if fate.is_mutant => String::new(),
        TestStatus::Passed => format!("  {} {}", paint(GOOD, "✓"), printable(&text)),
        TestStatus::Failure => format!("  {} {}", paint(BAD, "✗"), printable(&text)),
        _ => format!("  {} {}", paint(NOTICE, "?"), printable(&text)),
    };
    let result = TestResult {
        problem,
        subject: name,
        seconds: 0.0,
        status,
        verdict: if test.is_some() { "caught" } else { "survived" },
        text: &text,
    };
    let doubt = fate.doubt.as_ref().map(Doubt::code);
    reporter.is_inconclusive |= doubt.is_some();
    let details = serde_json::json!({ "mutant": fate.is_mutant, "test": test, "doubt": doubt });
    reporter.add_result(&result, &line, details)
}
