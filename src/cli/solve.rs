//! `banrye solve`.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};

use super::args::Solve;
use super::{new_monitor, output};
use banrye_check::task::OpenOptions;
use banrye_check::task::given_parts::GivenParts;
use banrye_check::usage_error::UsageError;
use banrye_engine::Error;
use banrye_run::cannot;
use banrye_run::encoding::{as_sent, read_at_most};
use banrye_run::limits::MB;

const LONGEST_LINE: u64 = MB;
const BUFFER: usize = 64 << 10;

/// Puts the inputs of `solve` behind a `--`, since a game of bowling may begin with dashes.
pub(super) fn with_inputs_last(words: Vec<OsString>) -> Vec<OsString> {
    if words.get(1).is_none_or(|command| command != "solve") {
        return words;
    }
    let (mut options, mut inputs) = (Vec::new(), Vec::new());
    let mut words = words.into_iter();
    options.extend(words.by_ref().take(2));
    while let Some(word) = words.next() {
        let text = word.to_string_lossy().into_owned();
        let is_name = |name: &str| {
            name.starts_with(|it: char| it.is_ascii_lowercase())
                && name.contains(['a', 'e', 'i', 'o', 'u'])
        };
        if text == "-h" || text.strip_prefix("--").is_some_and(is_name) {
            options.push(word);
            options.extend(
                words.by_ref().take(
                    ["--solver", "--allow", "--archive", "--testlib"]
                        .contains(&text.as_str())
                        .into(),
                ),
            );
        } else if text != "--" || !inputs.is_empty() {
            inputs.push(word);
        }
    }
    [options, vec!["--".into()], inputs].concat()
}

pub(super) fn run(arguments: &Solve) -> Result<(), Error> {
    let target =
        (arguments.folders.catalogue()).locate(&arguments.problem, &GivenParts::default())?;
    let task = target.open(&OpenOptions {
        strict: true,
        ..OpenOptions::new(&new_monitor())
    })?;
    let about = task.about();
    let mut batch = task.solver(arguments.solver.as_deref(), arguments.explain)?;
    if arguments.lines {
        return for_each_line(arguments, |number, line, is_pause| {
            let is_blank = line.trim_ascii().is_empty();
            let complaint = if is_blank { None } else { batch.push(line)? };
            let is_open = !(is_pause || complaint.is_some()) || output::write(&batch.flush()?)?;
            match complaint {
                Some(complaint) => Err(UsageError::InvalidInput {
                    place: Some(format!("line {number}")),
                    complaint,
                }
                .into()),
                None => Ok(is_open),
            }
        });
    }
    let complaint = match &arguments.input[..] {
        [] if about.output_only => batch.push(b"")?,
        [] => batch.push(&as_sent(standard_input(about.most_bytes)?))?,
        // A first `--` is either a frame of two gutter balls or the end of the options.
        all if all != words(arguments)
            && about.can_validate
            && batch.push(all.join(" ").as_bytes())?.is_none() =>
        {
            None
        }
        _ => batch.push(words(arguments).join(" ").as_bytes())?,
    };
    match complaint {
        Some(complaint) => Err(UsageError::InvalidInput {
            place: None,
            complaint,
        }
        .into()),
        None => output::write(&batch.flush()?).map(drop),
    }
}

/// The input's words, without a `--` that only ends the options.
fn words(arguments: &Solve) -> &[String] {
    match &arguments.input[..] {
        [first, rest @ ..] if first == "--" => rest,
        all => all,
    }
}

fn standard_input(most: u64) -> Result<Vec<u8>, Error> {
    if io::stdin().is_terminal() {
        output::tell("Type the input, then Ctrl-D.");
    }
    read_at_most(io::stdin(), most, "the input")
}

/// Calls `take` with each line, its number and whether the next may have to be waited for, until
/// it returns false.
fn for_each_line(
    arguments: &Solve,
    mut take: impl FnMut(u64, &[u8], bool) -> Result<bool, Error>,
) -> Result<(), Error> {
    let source: Box<dyn Read> = match words(arguments) {
        [] => Box::new(io::stdin()),
        words => Box::new(io::Cursor::new(words.join("\n"))),
    };
    let decoded = encoding_rs_io::DecodeReaderBytesBuilder::new()
        .utf8_passthru(true)
        .strip_bom(true)
        .build(source);
    let mut reader = BufReader::with_capacity(BUFFER, decoded);
    // The start of a line whose end has not been read yet.
    let mut pending = Vec::new();
    let mut number = 0;
    let mut after_return = false;
    let ends_line = |byte: &u8| matches!(byte, b'\n' | b'\r');
    loop {
        let chunk = reader.fill_buf().map_err(cannot("read the input"))?;
        if chunk.is_empty() {
            return take(number + 1, &pending, true).map(drop);
        }
        let whole = chunk.iter().rposition(ends_line).map_or(0, |last| last + 1);
        let mut lines = chunk[..whole].split_inclusive(ends_line).peekable();
        while let Some(mut line) = lines.next() {
            if !pending.is_empty() {
                pending.extend(line);
                line = &pending;
            }
            // The line feed of a CRLF ends no second line.
            number += u64::from(!(after_return && line == b"\n"));
            after_return = line.ends_with(b"\r");
            if !take(number, line, lines.peek().is_none())? {
                return Ok(());
            }
            pending.clear();
        }
        pending.extend(&chunk[whole..]);
        if pending.len() as u64 > LONGEST_LINE {
            return Err(UsageError::LineTooLong { number: number + 1 }.into());
        }
        let length = chunk.len();
        reader.consume(length);
    }
}
