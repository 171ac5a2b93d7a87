//! What a package has beside the parts of any problem: named tests in groups, and tests of its
//! own validators.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::groups::Group;
use super::ledger::Unread;
use super::problem_program::SourceFile;
use banrye_engine::Error;
use banrye_run::encoding::read_file;
use banrye_run::limits::MOST_BYTES;
use banrye_run::{cache_folder, cannot};

/// By the validator's name. One that is not listed does not run.
pub type ValidatorArguments = HashMap<String, Vec<String>>;

/// The arguments of a Kattis package's output validator.
pub fn checker_call(flags: &[String]) -> Vec<String> {
    let files = ["{input}", "{answer}", "{feedback}"].map(str::to_owned);
    [&files, flags].concat()
}

/// How to generate an input that has no file yet.
#[derive(Clone, Debug)]
pub struct Recipe {
    /// Its arguments may hold `{seed}`.
    pub generator: SourceFile,
    pub seed: u32,
    /// After a failure, the generator is tried with the next seed.
    pub tries: u32,
    /// The file that the generator may write in place of printing the input.
    pub file: Option<String>,
    /// Whether its command shows that it does. Otherwise only printing nothing does.
    pub writes_files: bool,
}

#[derive(Clone, Debug)]
pub struct Test {
    /// Such as `secret/group1/big`.
    pub name: String,
    /// With a recipe, where the input will be written.
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    pub recipe: Option<Recipe>,
    /// What gives a missing answer, if not the references.
    pub solution: Option<SourceFile>,
    /// For the validators of inputs and of answers.
    pub validators: ValidatorArguments,
    /// The output validator's, if they are not those of new inputs.
    pub checker_arguments: Option<Vec<String>>,
    /// Whether the package leaves it out of every verdict, as it may a sample.
    pub is_ignored: bool,
}

impl Test {
    pub(super) fn new(name: String, input: PathBuf, answer: Option<PathBuf>) -> Self {
        Self {
            name,
            input,
            answer,
            recipe: None,
            solution: None,
            validators: HashMap::new(),
            checker_arguments: None,
            is_ignored: false,
        }
    }
}

/// What the package's own programs must say of a test that is meant for them.
#[derive(Clone, Debug)]
pub enum Demand {
    ValidInput,
    InvalidInput,
    InvalidAnswer,
    RightOutput(PathBuf),
    WrongOutput(PathBuf),
}

#[derive(Clone, Debug)]
pub struct Package {
    /// In the order in which a judge runs them.
    pub tests: Vec<Test>,
    pub groups: Group,
    pub is_scored: bool,
    pub self_tests: Vec<(Test, Demand)>,
    /// Validators of answers, and of the inputs of some groups only.
    pub answer_validators: Vec<SourceFile>,
    pub group_validators: Vec<SourceFile>,
    pub most_output_bytes: Option<u64>,
    /// Whether the files have the line ends of Windows, which a judge on another system converts.
    pub converts_line_ends: bool,
    /// Where the package breaks its format's rules, though it can still be run.
    pub flaws: Vec<String>,
    pub unread: Vec<Unread>,
    home: PathBuf,
    /// Holds the tests that have no file in the package, which is never written to.
    made: Arc<TempDir>,
}

/// The folders of runs that were killed. No run lasts this long without adding a file.
fn remove_abandoned(all: &Path) {
    const ABANDONED: Duration = Duration::from_secs(7 * 24 * 3600);
    for entry in fs::read_dir(all).into_iter().flatten().flatten() {
        let age = entry
            .metadata()
            .and_then(|it| it.modified())
            .map(|it| it.elapsed());
        if matches!(age, Ok(Ok(age)) if age > ABANDONED) {
            let _ = fs::remove_dir_all(entry.path());
        }
    }
}

impl Package {
    pub(super) fn new(home: &Path) -> Result<Self, Error> {
        let all = cache_folder("tests")?;
        remove_abandoned(&all);
        let made = tempfile::tempdir_in(all);
        Ok(Self {
            tests: Vec::new(),
            groups: Group::new(String::new()),
            is_scored: false,
            self_tests: Vec::new(),
            answer_validators: Vec::new(),
            group_validators: Vec::new(),
            most_output_bytes: None,
            converts_line_ends: false,
            flaws: Vec::new(),
            unread: Vec::new(),
            home: home.into(),
            made: made
                .map_err(cannot("make a folder for generated tests"))?
                .into(),
        })
    }

    /// A place outside the package for the file that `key` stands for.
    pub fn made_path(&self, key: impl AsRef<Path>, extension: &str) -> PathBuf {
        let hash = blake3::hash(key.as_ref().as_os_str().as_encoded_bytes());
        (self.made.path()).join(format!("{}.{extension}", &hash.to_hex()[..24]))
    }

    /// A copy of its answer, for a test with arguments of its own. Other tests may share the original.
    pub fn own_answer(&self, test: &Test) -> PathBuf {
        self.made_path(&test.name, "own")
    }

    pub fn is_made(&self, file: &Path) -> bool {
        file.starts_with(self.made.path())
    }

    /// Those of the submissions, and those of the validators.
    pub fn all_tests(&self) -> impl Iterator<Item = &Test> {
        self.tests
            .iter()
            .chain(self.self_tests.iter().map(|it| &it.0))
    }

    /// Whether a file is the package's, and not one of the user's own pairs.
    pub fn has(&self, file: &Path) -> bool {
        file.starts_with(&self.home) || self.is_made(file)
    }

    /// One of its inputs or answers, as the judge sends it.
    pub fn read(&self, file: &Path) -> Result<Vec<u8>, Error> {
        let mut bytes = read_file(file, MOST_BYTES)?;
        if self.converts_line_ends && bytes.contains(&b'\r') {
            let lines = bytes.split_inclusive(|&byte| byte == b'\n');
            let parts = lines.flat_map(|line| match line.strip_suffix(b"\r\n") {
                Some(line) => [line, b"\n"],
                None => [line, b""],
            });
            bytes = Vec::from_iter(parts).concat();
        }
        Ok(bytes)
    }
}
