//! Finds the source of the code under test, for its literals.

use std::collections::{HashMap, HashSet, VecDeque};
use std::fs;
use std::ops::Range;
use std::panic::Location;
use std::path::{Path, PathBuf};

use banrye_engine::input::literals::Literals;

const MOST_SOURCE_BYTES: u64 = 2 << 20;
/// Items further from the `Diff` are left out once there are this many.
const ENOUGH_LITERALS: usize = 200;

fn running_crate() -> PathBuf {
    let named = std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from);
    (named.or_else(|| std::env::current_dir().ok())).unwrap_or_default()
}

/// The compiler names a source file in full, or from the root of its workspace.
pub(super) fn located(source: &str) -> Option<PathBuf> {
    let running = running_crate();
    let mut candidates = running.ancestors().map(|root| root.join(source));
    candidates.find(|file| file.is_file())
}

/// A crate of cargo-fuzz targets stands for the crate around it.
pub(super) fn crate_of(source: &str) -> PathBuf {
    let is_crate = |folder: &&Path| {
        let manifest = fs::read_to_string(folder.join("Cargo.toml"));
        manifest.is_ok_and(|manifest| !manifest.replace(' ', "").contains("cargo-fuzz=true"))
    };
    let start = located(source).unwrap_or_else(running_crate);
    (start.ancestors().find(is_crate)).map_or_else(running_crate, Into::into)
}

/// A function, a constant or a static.
struct Item<'a> {
    name: &'a str,
    file: usize,
    lines: Range<usize>,
}

fn names(text: &str) -> impl Iterator<Item = &str> {
    (text.split(|it: char| !it.is_alphanumeric() && it != '_')).filter(|it| !it.is_empty())
}

fn name_declared(line: &str) -> Option<&str> {
    const KINDS: [&str; 3] = ["fn", "const", "static"];
    const MODIFIERS: [&str; 8] = [
        "pub", "crate", "super", "unsafe", "async", "extern", "C", "mut",
    ];
    let mut is_item = false;
    let name = names(line).find(|word| {
        is_item |= KINDS.contains(word);
        !KINDS.contains(word) && !MODIFIERS.contains(word)
    });
    name.filter(|_| is_item)
}

/// An item ends where the indentation says, which holds for formatted code and needs no parser.
fn items<'a>(file: usize, lines: &'a [&'a str]) -> impl Iterator<Item = Item<'a>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    lines.iter().enumerate().filter_map(move |(first, line)| {
        let name = name_declared(line)?;
        let belongs = |next: &&&str| {
            let rest = next.trim_start();
            let goes_on = rest.starts_with([')', '{']) || rest == "where";
            rest.is_empty() || indent(next) > indent(line) || goes_on
        };
        let lines = first..first + 1 + lines[first + 1..].iter().take_while(belongs).count();
        Some(Item { name, file, lines })
    })
}

/// The files with the calls come first, then their crate's library.
fn files_around(calls: &[&Location<'_>]) -> Vec<PathBuf> {
    let mut files = Vec::from_iter(calls.iter().filter_map(|it| located(it.file())));
    let library = calls.first().map(|it| crate_of(it.file()).join("src"));
    let found = (library.into_iter()).flat_map(|it| walkdir::WalkDir::new(it).sort_by_file_name());
    let found = found.flatten().map(walkdir::DirEntry::into_path);
    files.extend(found.filter(|it| it.extension().is_some_and(|it| it == "rs")));
    let (mut seen, mut room) = (HashSet::new(), MOST_SOURCE_BYTES);
    files.retain(|file| {
        let left = fs::metadata(file)
            .ok()
            .and_then(|it| room.checked_sub(it.len()));
        let is_taken = left.is_some() && seen.insert(file.clone());
        room = left.filter(|_| is_taken).unwrap_or(room);
        is_taken
    });
    files
}

/// Those of the functions that hold these calls, and then of what they name, the nearest first.
/// There are none where the sources are not at hand.
pub(super) fn literals_around(calls: &[&Location<'_>]) -> Literals {
    let files = files_around(calls);
    let texts = Vec::from_iter(
        files
            .iter()
            .map(|it| fs::read_to_string(it).unwrap_or_default()),
    );
    let lines = Vec::from_iter(texts.iter().map(|it| Vec::from_iter(it.lines())));
    let all = Vec::from_iter(
        (0..)
            .zip(&lines)
            .flat_map(|(file, lines)| items(file, lines)),
    );
    let mut by_name = HashMap::<_, Vec<_>>::new();
    (all.iter()).for_each(|item| by_name.entry(item.name).or_default().push(item));
    let holder = |call: &&Location<'_>| {
        let (file, line) = (located(call.file())?, call.line() as usize - 1);
        (all.iter()).rfind(|it| files[it.file] == file && it.lines.contains(&line))
    };
    let mut waiting = VecDeque::from_iter(calls.iter().filter_map(holder));
    let (mut literals, mut read) = (Literals::default(), HashSet::new());
    while let Some(item) = waiting.pop_front()
        && literals.numbers.len() + literals.words.len() < ENOUGH_LITERALS
    {
        let is_new = read.insert((item.file, item.lines.start));
        for line in lines[item.file][item.lines.clone()]
            .iter()
            .filter(|_| is_new)
        {
            let code = line.split("//").next().unwrap_or_default();
            literals.add(code);
            for namesakes in names(code).filter_map(|name| by_name.remove(name)) {
                // A name that the same file declares most likely means that item.
                let has_own = namesakes.iter().any(|it| it.file == item.file);
                waiting.extend(
                    namesakes
                        .into_iter()
                        .filter(|it| !has_own || it.file == item.file),
                );
            }
        }
    }
    literals
}

#[cfg(test)]
mod tests {
    use super::*;

    const NAMED_BY_A_CALLEE: u32 = 4003;

    fn callee() -> u32 {
        4002 + NAMED_BY_A_CALLEE // 4004
    }

    #[test]
    fn literals_come_from_the_caller_and_from_what_it_names() {
        #[track_caller]
        fn here() -> Vec<i128> {
            let mut numbers = literals_around(&[Location::caller()]).numbers;
            numbers.retain(|it| it.to_string().starts_with("400"));
            numbers
        }
        let (found, _) = (here(), 4001 + callee());
        assert_eq!(format!("{found:?}").replace("400", "_"), "[_1, _2, _3]");
    }
}
