//! Parsers for the values of options.

use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use clap::builder::{PathBufValueParser, TypedValueParser};

use banrye_check::formats::problem_program::SourceFile;
use banrye_check::formats::test_writer::Layout;
use banrye_engine::judge::compare::Comparison;
use banrye_engine::search::plan::{CaseKind, Shard};

const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);
const MOST_MB: f64 = 1024.0 * 1024.0;

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Only {
    /// Samples and other stored cases
    Corpus,
    /// The smallest inputs, in order
    Smallest,
    /// What the problem's generators print
    Generated,
    /// Inputs made from constraints or a validator
    Drawn,
}

impl Only {
    pub fn kind(self) -> CaseKind {
        match self {
            Self::Corpus => CaseKind::Stored,
            Self::Smallest => CaseKind::Smallest,
            Self::Generated => CaseKind::Generated,
            Self::Drawn => CaseKind::Drawn,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum TestFormat {
    /// NN.in and NN.out, as --corpus reads them
    Pairs,
    /// data/secret/banrye-NN.in and .ans
    Kattis,
    /// tests/NN and NN.a
    Polygon,
}

impl TestFormat {
    pub fn layout(self) -> Layout {
        match self {
            Self::Pairs => Layout::Pairs,
            Self::Kattis => Layout::Kattis,
            Self::Polygon => Layout::Polygon,
        }
    }
}

#[derive(Clone, Copy, ValueEnum)]
pub(super) enum Compare {
    Tokens,
    Lines,
    AnyCase,
    AnyOrder,
}

impl Compare {
    pub fn comparison(self) -> Comparison {
        match self {
            Self::Tokens => Comparison::Tokens,
            Self::Lines => Comparison::Lines,
            Self::AnyCase => Comparison::AnyCase,
            Self::AnyOrder => Comparison::AnyOrder,
        }
    }
}

/// A value as it is typed.
pub(super) fn name_of(value: impl ValueEnum) -> Option<String> {
    Some(value.to_possible_value()?.get_name().to_owned())
}

/// An input on one line: `\n` is a line break and `\\` a backslash. A line break is added at the
/// end, unless that is `\c`.
#[derive(Clone)]
pub(super) struct TypedCase(pub Vec<u8>);

impl TypedCase {
    pub fn parse(typed: &str) -> Result<Self, std::convert::Infallible> {
        let mut parts: Vec<String> = typed
            .split(r"\\")
            .map(|part| part.replace(r"\n", "\n"))
            .collect();
        if let Some(last) = parts.last_mut() {
            match last.strip_suffix(r"\c") {
                Some(kept) => last.truncate(kept.len()),
                None if last.ends_with('\n') => {}
                None => last.push('\n'),
            }
        }
        Ok(Self(parts.join("\\").into_bytes()))
    }

    pub fn spelled(text: &str) -> String {
        let (body, end) = match text.strip_suffix('\n') {
            Some(body) if body.ends_with('\n') => (text, ""),
            Some(body) => (body, ""),
            None => (text, r"\c"),
        };
        body.replace('\\', r"\\").replace('\n', r"\n") + end
    }
}

/// A file, or a file and its arguments in one word.
pub(super) fn helper() -> impl TypedValueParser<Value = SourceFile> {
    PathBufValueParser::new().map(|typed: PathBuf| {
        let words = typed
            .to_str()
            .filter(|_| !typed.exists())
            .and_then(shlex::split);
        match words.as_deref() {
            Some([file, arguments @ ..]) if Path::new(file).is_file() => {
                SourceFile::loose(file.as_ref(), arguments.to_vec())
            }
            _ => SourceFile::loose(&typed, Vec::new()),
        }
    })
}

#[derive(Clone)]
pub(super) struct Flags {
    pub typed: String,
    pub words: Vec<String>,
}

pub(super) fn flags(text: &str) -> Result<Flags, String> {
    let words = shlex::split(text).ok_or("a quote is not closed")?;
    Ok(Flags {
        typed: text.into(),
        words,
    })
}

/// Short enough to type again.
pub(super) fn seed_or_random(seed: Option<u64>) -> u64 {
    seed.unwrap_or_else(|| rand::random_range(0..1_000_000))
}

pub(super) fn duration(text: &str) -> Result<Duration, String> {
    let parsed = match text.trim().parse::<f64>() {
        Ok(seconds) => Duration::try_from_secs_f64(seconds).ok(),
        Err(_) => humantime::parse_duration(&text.to_ascii_lowercase()).ok(),
    };
    (parsed.filter(|&time| time <= LONGEST))
        .ok_or_else(|| "write a time up to a year, such as 500ms, 2.5s or 10m".into())
}

pub(super) fn positive_duration(text: &str) -> Result<Duration, String> {
    Some(duration(text)?)
        .filter(|time| !time.is_zero())
        .ok_or_else(|| "the time must be more than 0".into())
}

pub(super) fn megabytes(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let scale = match unit {
        "" | "m" | "mb" | "mib" => Some(1.0),
        "g" | "gb" | "gib" => Some(1024.0),
        _ => None,
    };
    let amount = scale
        .zip(number.trim().parse::<f64>().ok())
        .map(|(scale, number)| scale * number);
    let amount = amount.filter(|amount| (1.0..=MOST_MB).contains(amount));
    amount
        .map(|amount| amount as u64)
        .ok_or_else(|| "write a size from 1MB to 1024GB, such as 256, 256MB or 1GB".into())
}

pub(super) fn tolerance(text: &str) -> Result<f64, String> {
    let parsed = text
        .parse()
        .ok()
        .filter(|error: &f64| error.is_finite() && *error >= 0.0);
    parsed.ok_or_else(|| "write a number that is not negative, such as 1e-6".into())
}

pub(super) fn shard(text: &str) -> Result<Shard, String> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    match text
        .split_once('/')
        .and_then(|(part, count)| number(part).zip(number(count)))
    {
        Some((part, count)) if (1..=count).contains(&part) => Ok(Shard {
            index: part - 1,
            count,
        }),
        _ => Err("write K/N with K from 1 to N, such as 2/4".into()),
    }
}

#[cfg(test)]
mod tests {
    use super::TypedCase;

    #[test]
    fn a_spelled_case_reads_back_exactly() {
        for text in [
            "1 2\n3\n",
            "",
            "\n",
            "a\n\n",
            "no end",
            "\\n \\c\n",
            "\\",
            "\\\\c",
        ] {
            let spelled = TypedCase::spelled(text);
            assert_eq!(
                TypedCase::parse(&spelled).unwrap().0,
                text.as_bytes(),
                "{spelled}"
            );
        }
    }
}
