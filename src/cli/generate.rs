//! `banrye gen`.

use std::path::Path;

use super::args::Generate;
use super::output::counted;
use super::values::Only;
use super::{new_monitor, output, values};
use banrye_check::formats::pairs::save_pair;
use banrye_check::jury::error::{Excerpt, FileError, Occasion};
use banrye_check::jury::note::ReferenceFailure;
use banrye_check::task::locate::loose;
use banrye_check::task::{Form, OpenOptions, Task};
use banrye_check::usage_error::UsageError;
use banrye_engine::input::Slot;
use banrye_engine::input::case::Case;
use banrye_engine::judge::RunMode;
use banrye_engine::{Error, NoVerdict};

/// Requests in a row that may lead to no valid input.
const MOST_MISSES: u32 = 200;
/// Stands between inputs of several lines. A blank line would not do, since inputs have those.
const SEPARATOR: &[u8] = b"---\n";

pub(super) fn run(arguments: &Generate) -> Result<(), Error> {
    let Generate {
        problem,
        count,
        out,
        supplying,
        folders,
        ..
    } = arguments;
    let target = match problem {
        Some(problem) => folders.catalogue().locate(problem, &supplying.given())?,
        None => loose(
            Path::new("this problem"),
            folders.testlib.as_deref(),
            &supplying.given(),
        )?,
    };
    let monitor = new_monitor();
    let task = &*target.open(&OpenOptions::new(&monitor))?;
    let seed = values::seed_or_random(arguments.seed);
    let mut cases = cases(task, arguments, seed)?;
    if out.is_some() && task.about().reference.is_none() && task.about().form != Form::BuiltIn {
        output::tell("There is no reference, so the inputs get no answers.");
    }
    if arguments.seed.is_none() {
        output::tell(&format!("seed {seed}"));
    }

    let width = count.to_string().len().max(3);
    let (mut has_long_inputs, mut unanswered) = (false, 0);
    for number in 1..=*count {
        if monitor.is_interrupted() {
            return Err(Error::Interrupted);
        }
        let Some(case) = cases.next().transpose()? else {
            break;
        };
        if let Some(folder) = out {
            let answer = answer_to(task, &case)?;
            unanswered += u64::from(answer.is_none() && task.about().reference.is_some());
            save_pair(
                folder,
                &format!("seed{seed}-{number:0width$}"),
                &case.text,
                answer.as_deref(),
            )?;
        } else {
            has_long_inputs |= case.text.trim_ascii_end().contains(&b'\n');
            let separator = if has_long_inputs && number > 1 {
                SEPARATOR
            } else {
                b""
            };
            if !output::write(&[separator, &case.text].concat())? {
                break;
            }
        }
    }
    if unanswered == 0 {
        return Ok(());
    }
    let inputs = counted(unanswered, "input");
    if let Some(ReferenceFailure {
        input, file, words, ..
    }) = task.review()?.reference_failure
    {
        output::tell(&format!("There is no answer to {inputs}."));
        let occasion = Occasion::Input(Excerpt::of(&input.text));
        return Err(FileError::Fails {
            file,
            occasion,
            words,
            timed_out: false,
        }
        .into());
    }
    output::tell(&format!(
        "There is no answer to {inputs}, which the reference refuses or is too slow for."
    ));
    Ok(())
}

type Cases<'a> = Box<dyn Iterator<Item = Result<Case, Error>> + 'a>;

/// The generator's cases, unless there is none or others are asked for.
fn cases<'a>(task: &'a dyn Task, arguments: &Generate, seed: u64) -> Result<Cases<'a>, Error> {
    let (inputs, problem) = (task.inputs(), task.about().problem.clone());
    let supply = inputs.supply();
    let generates = !supply.families.is_empty();
    let prefers_drawn = !generates || arguments.supplying.given().has_constraints();
    let stored = 0..supply.stored + supply.bulky;
    let supplied = move |slot| {
        let case = || {
            inputs
                .case(slot)
                .map(|it| it.input)
                .map_err(NoVerdict::into_error)
        };
        task.shortcuts().with_second_chance(case)
    };
    Ok(
        match arguments.only.unwrap_or(if prefers_drawn {
            Only::Drawn
        } else {
            Only::Generated
        }) {
            Only::Corpus if !stored.is_empty() => Box::new(stored.map(Slot::Stored).map(supplied)),
            Only::Smallest if inputs.nth_smallest(0).is_some() => {
                Box::new((0..).map_while(|rank| inputs.nth_smallest(rank)).map(Ok))
            }
            Only::Generated if generates => {
                Box::new((0..).map(move |index| supplied(Slot::Generated { seed, index })))
            }
            Only::Drawn if supply.draws => {
                let mut misses = 0;
                Box::new((0..).filter_map(move |index| {
                    let drawn = inputs.case(Slot::Drawn { seed, index });
                    misses = if matches!(drawn, Err(NoVerdict::Skip(_))) {
                        misses + 1
                    } else {
                        0
                    };
                    (misses == 0 || misses > MOST_MISSES)
                        .then(|| drawn.map(|it| it.input).map_err(NoVerdict::into_error))
                }))
            }
            _ if arguments.only.is_some() => return Err(UsageError::NoCases { problem }.into()),
            _ => return Err(UsageError::NoGenerator { problem }.into()),
        },
    )
}

/// A drawn input may be more than the reference can answer.
fn answer_to(task: &dyn Task, case: &Case) -> Result<Option<Vec<u8>>, Error> {
    match task.judge().expect(case, RunMode::Final) {
        Ok(expected) => Ok(expected
            .answer
            .map(|answer| [answer.trim_ascii_end(), b"\n"].concat())),
        Err(NoVerdict::Skip(_)) if case.origin.is_drawn() => Ok(None),
        Err(stop) => Err(stop.into_error()),
    }
}
