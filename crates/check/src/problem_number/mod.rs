//! Tells which BOJ problem a file solves, from its path and its first lines.
//!
//! A wrong number accuses a right program, so whatever is in doubt gets no number.

mod evidence;
mod numbers;
mod online_judges;
#[cfg(test)]
mod tests;
mod words;

use std::collections::BTreeSet;
use std::fmt;
use std::fs::File;
use std::io::Read;
use std::path::Path;

use crate::usage_error::WhyUnnumbered;
use banrye_run::encoding::decode;
use evidence::Tie;
use numbers::{candidates, is_date, is_labelled, is_year, numbers_in_head, titled, without_hashes};
use online_judges::{Site, named_in};
use words::{Word, plain, words};

const HEAD_LINES: usize = 25;
/// More than nearly any solution has.
const MOST_READ: u64 = 64 << 10;

/// File names that leave the naming to their folder.
const GENERIC: &str = "main solution sol solve answer ans code source index app program a";
/// Folders that lie between a problem's folder and its source.
const INNER: &str = "src main bin c cpp go java js kotlin py python rust";
/// Words that add nothing to a number.
const NUMBER_WORDS: &str = "b p q n no prob problem cpp py 번 문제";
const HELPERS: &str = "gen generator checker validator interactor grader stress";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Numbered {
    pub number: u32,
    pub from: Clue,
    /// Why the file may be no solution at all.
    pub objection: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clue {
    FileName,
    Folder,
    Head,
}

impl fmt::Display for Clue {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::FileName => "the file's name",
            Self::Folder => "its folder's name",
            Self::Head => "the file's first lines",
        })
    }
}

/// A file that cannot be read is judged by its path; whoever builds it will say why.
pub fn number_of(path: &Path) -> Result<Numbered, WhyUnnumbered> {
    let mut start = Vec::new();
    if path.is_file() {
        let _ = File::open(path).and_then(|file| file.take(MOST_READ).read_to_end(&mut start));
    }
    let folder = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let folder = folder.parent().unwrap_or(path);
    let folder = folder.canonicalize().unwrap_or_else(|_| folder.into());

    let name_of =
        |name: Option<&std::ffi::OsStr>| plain(&name.unwrap_or_default().to_string_lossy());
    let mut place = Place {
        stem: name_of(path.file_stem()),
        folders: Vec::new(),
        repository: String::new(),
    };
    for folder in folder.ancestors() {
        if folder.join(".git").exists() {
            place.repository = name_of(folder.file_name());
            break;
        }
        place.folders.push(name_of(folder.file_name()));
    }
    place.number(&decode(&start))
}

struct Place {
    stem: String,
    /// Innermost first, up to the repository's own folder.
    folders: Vec<String>,
    /// A repository that is named after BOJ often holds other judges' solutions too.
    repository: String,
}

impl Place {
    fn number(&self, source: &str) -> Result<Numbered, WhyUnnumbered> {
        let site = self.site();
        if let Some(Site::Other(name)) = site {
            return Err(WhyUnnumbered::OtherJudge(name));
        }
        if online_judges::is_function_style(source) {
            return Err(WhyUnnumbered::FunctionStyle);
        }
        let numbered = |number, from, tie| {
            let names_boj = site == Some(Site::Boj) || named_in(&self.repository) == [Site::Boj];
            let objection = evidence::objection(source, number, tie, names_boj);
            Ok(Numbered {
                number,
                from,
                objection,
            })
        };
        let is_titled = self.title_folder().is_some() && self.folders[0].ends_with(&self.stem);
        if !is_titled && words(&self.stem).iter().any(|it| it.is_one_of(HELPERS)) {
            return Err(WhyUnnumbered::Helper);
        }
        let tie = self.tie(is_titled);
        // BaekjoonHub writes these itself, so they outrank a comment.
        if let Some(number) = self.title_folder().filter(|_| site == Some(Site::Boj)) {
            return numbered(number, Clue::Folder, tie);
        }

        let head: Vec<String> = source
            .lines()
            .take(HEAD_LINES)
            .map(without_hashes)
            .collect();
        let in_head = numbers_in_head(&head);
        let (in_path, from) = self.numbers(!in_head.is_empty());
        let from = if in_path.is_empty() { Clue::Head } else { from };
        let numbers = agreed(&in_path, &in_head);
        let number = *numbers.first().ok_or(WhyUnnumbered::NoNumber)?;
        if in_head.is_empty()
            && let Some(name) = self.other_judge_by_style(&head, source, site)
        {
            return Err(WhyUnnumbered::OtherJudge(name));
        }
        if numbers.len() > 1 {
            return Err(WhyUnnumbered::Several(numbers));
        }
        numbered(
            number,
            from,
            if in_head.is_empty() { tie } else { Tie::Stated },
        )
    }

    fn tie(&self, is_titled: bool) -> Tie {
        let adds_nothing = |word: &Word| {
            word.text.parse::<u32>().is_ok()
                || word.is_one_of(GENERIC)
                || word.is_one_of(NUMBER_WORDS)
        };
        let is_bare = |name: &str| words(name).iter().all(adds_nothing);
        let folder = self.own_folder();
        let is_stated = is_labelled(folder) || self.title_folder().is_some();
        if is_titled || is_labelled(&self.stem) || (is_stated && is_bare(&self.stem)) {
            Tie::Stated
        } else if is_bare(&self.stem) && (is_bare(folder) || !candidates(&self.stem).is_empty()) {
            Tie::WholeName
        } else {
            Tie::AmongWords
        }
    }

    /// The folder that may be the problem's.
    fn own_folder(&self) -> &str {
        let is_inner = |name: &&String| INNER.split(' ').any(|it| it.eq_ignore_ascii_case(name));
        let folder = self.folders.iter().find(|name| !is_inner(name));
        folder.map_or("", String::as_str)
    }

    fn title_folder(&self) -> Option<u32> {
        titled(self.folders.first()?)
    }

    /// The judge that the nearest name is after. A name that lists several says nothing.
    fn site(&self) -> Option<Site> {
        let titles = if self.title_folder().is_some() { 2 } else { 0 };
        let names = [&self.stem].into_iter().chain(&self.folders).skip(titles);
        let sole = |name: &String| {
            <[Site; 1]>::try_from(named_in(name))
                .ok()
                .map(|[site]| site)
        };
        let of_repository = sole(&self.repository).filter(|&site| site != Site::Boj);
        names.filter_map(sole).next().or(of_repository)
    }

    fn other_judge_by_style(
        &self,
        head: &[String],
        source: &str,
        site: Option<Site>,
    ) -> Option<&'static str> {
        // Where the path says BOJ, only a link is heard against it.
        let is_comment =
            |line: &str| line.trim_start().starts_with(['/', '*']) || line.starts_with("# ");
        let speaks = |line: &&String| {
            line.contains("://")
                || (site.is_none() && (is_comment(line) || line.starts_with("package ")))
        };
        let mut sites = head.iter().filter(speaks).flat_map(|line| named_in(line));
        let named = sites.find_map(|site| match site {
            Site::Other(name) => Some(name),
            Site::Boj => None,
        });
        if named.is_some() || site.is_some() {
            return named;
        }
        // As in `1509C.cpp` and `1509/C.cpp`, but not `B1072.java`.
        let after_number = self.stem.trim_start_matches(|it: char| !it.is_alphabetic());
        if matches!(
            after_number.as_bytes(),
            [b'A'..=b'H'] | [b'A'..=b'H', b'1' | b'2']
        ) {
            return Some("Codeforces");
        }
        online_judges::numbers_its_answers(source).then_some("SWEA")
    }

    fn numbers(&self, has_head: bool) -> (BTreeSet<u32>, Clue) {
        if let Some(number) = self.title_folder() {
            return ([number].into(), Clue::Folder);
        }
        let in_name = candidates(&self.stem);
        let in_folder = self.numbers_in_folder(has_head, &in_name);
        // As in `12100/2048 (Easy).py`, where the file has the title.
        let is_title = self.stem.contains([' ', '('])
            && (self.own_folder().parse()).is_ok_and(|it| in_folder.contains(&it) && !is_date(it));
        if in_name.is_empty() || (is_title && !is_labelled(&self.stem)) {
            (in_folder, Clue::Folder)
        } else if is_labelled(&self.stem) {
            (in_name, Clue::FileName)
        } else {
            (agreed(&in_name, &in_folder), Clue::FileName)
        }
    }

    /// A folder's number may also be a year, the start of a range, or mean nothing at all.
    fn numbers_in_folder(&self, has_head: bool, in_name: &BTreeSet<u32>) -> BTreeSet<u32> {
        let (folder, file_has_number) = (self.own_folder(), has_head || !in_name.is_empty());
        let mut numbers = candidates(folder);

        let is_generic = (words(&self.stem).first()).is_some_and(|it| it.is_one_of(GENERIC));
        let is_range = numbers.len() > 1 && numbers.iter().any(|number| number % 100 <= 1);
        if is_range {
            numbers.clear();
        } else if !is_labelled(folder) && (file_has_number || !is_generic) {
            let leading = words(folder).first().and_then(|word| word.as_number());
            let is_round = |number: u32| {
                let holds_the_file = in_name.iter().all(|it| it.abs_diff(number) < 1000);
                file_has_number && number.is_multiple_of(if holds_the_file { 100 } else { 1000 })
            };
            numbers.retain(|&it| Some(it) == leading && !is_year(it) && !is_round(it));
        }
        numbers
    }
}

/// The numbers that two clues share, or else all that they offer.
fn agreed(one: &BTreeSet<u32>, other: &BTreeSet<u32>) -> BTreeSet<u32> {
    if one.is_disjoint(other) {
        one | other
    } else {
        one & other
    }
}
