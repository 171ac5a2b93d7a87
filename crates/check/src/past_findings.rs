//! Each problem's earlier findings, kept in the user's state folder and replayed first.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::formats::pairs::{PairFiles, find_pairs, forget_oldest, save_pair};
use crate::listener::{Listener, News};
use crate::task::{About, Task};
use crate::wording::counted;
use banrye_engine::Error;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::verdict::Failure;
use banrye_engine::search::Trial;
use banrye_engine::search::run::Outcome;
use banrye_run::encoding::read_file;
use banrye_run::limits::MOST_BYTES;
use banrye_run::{Key, state_folder};

/// Format 1: below this, a folder for each problem, of pairs named `SOLUTION-INPUT[.drawn]` by
/// two hashes. An input that had no answer has no `.out`.
const FORMAT: &str = "findings-1";
const DRAWN: &str = ".drawn";
const MOST_FOR_A_PROBLEM: usize = 16;

pub struct PastFindings {
    /// `None` where there is no state folder, which costs only the memory.
    folder: Option<PathBuf>,
    /// The solution's name, and a hash of its path.
    name: String,
    solution: String,
}

fn short_hash(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..12].to_owned()
}

impl PastFindings {
    pub fn of(about: &About, solution: &Path) -> Self {
        let name = format!("{}-{}", about.tag, short_hash(about.identity.as_bytes()));
        let solution = solution.canonicalize().unwrap_or_else(|_| solution.into());
        Self {
            folder: state_folder(FORMAT).ok().map(|all| all.join(name)),
            name: solution
                .file_name()
                .unwrap_or_default()
                .display()
                .to_string(),
            solution: short_hash(solution.as_os_str().as_encoded_bytes()),
        }
    }

    pub fn keep(&self, input: &Case, failure: &Failure) {
        let Some(folder) = &self.folder else { return };
        let mark = if input.origin.is_drawn() { DRAWN } else { "" };
        let stem = format!("{}-{}{mark}", self.solution, short_hash(&input.text));
        let answer = failure.expected.as_ref().map(String::as_bytes);
        if let Err(error) = save_pair(folder, &stem, &input.text, answer) {
            tracing::debug!(?error, "a finding is not remembered");
        }
        forget_oldest(folder, MOST_FOR_A_PROBLEM);
    }

    fn pairs(&self) -> Vec<PairFiles> {
        let pairs = self.folder.as_ref().map(|it| find_pairs(it, true));
        pairs.and_then(Result::ok).unwrap_or_default()
    }

    fn is_own(&self, input: &Path) -> bool {
        let name = input.file_name().unwrap_or_default();
        name.as_encoded_bytes()
            .starts_with(self.solution.as_bytes())
    }

    /// Whether this very file has failed before.
    pub fn has_own(&self) -> bool {
        self.pairs().iter().any(|pair| self.is_own(&pair.input))
    }

    /// Changes whenever a finding for the problem is added.
    pub fn fingerprint(&self) -> blake3::Hash {
        let pairs = self.pairs();
        let names = pairs.iter().filter_map(|pair| pair.input.file_name());
        let names = names.map(|name| name.as_encoded_bytes());
        Key::new("findings").with_all(names).hash()
    }

    /// Those that are still valid, shortest first.
    pub fn recall(&self, task: &dyn Task) -> Result<Recalled, Error> {
        let (mut pairs, is_own) = (self.pairs(), |input: &Path| self.is_own(input));
        pairs.sort_by_cached_key(|pair| {
            (
                !is_own(&pair.input),
                fs::metadata(&pair.input).map_or(0, |file| file.len()),
            )
        });
        let mut recalled = Recalled {
            name: self.name.clone(),
            ..Recalled::default()
        };
        for pair in pairs {
            let Ok(mut text) = read_file(&pair.input, MOST_BYTES) else {
                continue;
            };
            if task.admit(&mut text)?.is_some() {
                continue;
            }
            let is_drawn = pair
                .input
                .file_name()
                .is_some_and(|name| name.to_string_lossy().contains(DRAWN));
            let case = Case::new(
                text,
                Origin::Remembered {
                    is_drawn,
                    is_answered: pair.answer.is_some(),
                },
            );
            if !recalled.own.contains(&case) && !recalled.others.contains(&case) {
                if is_own(&pair.input) {
                    &mut recalled.own
                } else {
                    &mut recalled.others
                }
                .push(case);
            }
        }
        Ok(recalled)
    }
}

#[derive(Default)]
pub struct Recalled {
    /// Inputs on which this very file has failed, and those of the problem's other solutions.
    own: Vec<Case>,
    others: Vec<Case>,
    /// The solution's.
    name: String,
    news: OnceLock<String>,
}

impl Recalled {
    pub fn groups(&self) -> impl Iterator<Item = (&[Case], bool)> {
        [(&self.own[..], true), (&self.others[..], false)]
            .into_iter()
            .filter(|(cases, _)| !cases.is_empty())
    }

    /// At once, since shrinking and confirming take a while.
    pub fn tell_if_it_fails(&self, case: &Case, trial: &Trial, listener: Listener<'_>) {
        if matches!(trial, Trial::Failed(_)) && self.own.contains(case) && self.news.get().is_none()
        {
            let news = format!(
                "{} still fails on an input that it failed on before.",
                self.name
            );
            self.announce(news, false, listener);
        }
    }

    /// An input that has lost its answer has not passed.
    pub fn tell_of_passes(&self, outcome: &Outcome<Case>, listener: Listener<'_>) {
        let is_unanswered = |case: &&Case| {
            matches!(
                case.origin,
                Origin::Remembered {
                    is_answered: false,
                    ..
                }
            )
        };
        let lost = outcome
            .tally
            .unchecked
            .saturating_sub(self.own.iter().filter(is_unanswered).count() as u64);
        if outcome.cases > lost {
            let inputs = counted(outcome.cases - lost, "input");
            let news = format!(
                "{} now passes {inputs} that it failed on before.",
                self.name
            );
            self.announce(news, true, listener);
        }
    }

    fn announce(&self, news: String, passes: bool, listener: Listener<'_>) {
        if self.news.set(news.clone()).is_ok() {
            listener(News::Replayed {
                text: &news,
                passes,
            });
        }
    }

    pub fn news(&self) -> Option<String> {
        self.news.get().cloned()
    }
}
