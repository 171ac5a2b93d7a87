//! The commands and their options.

use std::ffi::OsString;
use std::path::PathBuf;
use std::time::Duration;

use clap::builder::Resettable;
use clap::{Args, Parser, Subcommand, ValueHint};

use super::confinement::Confining;
use super::values::{self, Compare, Flags, Only, TestFormat, TypedCase};
use crate::problems::as_task::BUILT_IN;
use banrye_check::checking::{NamedCase, Running, Sanitizing};
use banrye_check::formats::problem_program::SourceFile;
use banrye_check::task::corpus::Corpus;
use banrye_check::task::given_parts::GivenParts;
use banrye_check::task::locate::Catalogue;
use banrye_engine::search::plan::{Plan, Shard};
use banrye_run::language::Language;

/// Finds the smallest input on which a solution is wrong.
#[derive(Parser)]
#[command(name = "banrye", version, max_term_width = 100, after_help = AFTER_HELP)]
pub(super) struct Arguments {
    #[command(subcommand)]
    pub command: Command,
    #[command(flatten)]
    pub confining: Confining,
}

const AFTER_HELP: &str = "\
Try:  banrye check 1072 Main.java

Exit status: 0 a pass, 1 a fault found, 2 could not run, 3 the problem itself is broken, 4 inconclusive, 130 interrupted.
Programs are confined to a scratch folder; --allow PATH lets them use another file or folder.";

#[derive(Subcommand)]
pub(super) enum Command {
    /// Test solutions against a problem
    Check(Check),
    /// Test a solution against your own reference, on inputs from its samples, rules or a generator
    Stress(Stress),
    /// Write constraints.txt from a problem's samples and its statement, or a checker
    Draft(Draft),
    /// Test every BOJ, LeetCode and Programmers solution in a repository
    Scan(Scan),
    /// Get the archive of BOJ's problems
    #[command(subcommand)]
    Archive(Archive),
    /// Test the built-in solvers against their oracles, or the tests and programs of a folder or package
    Verify(Verify),
    /// Build a small test set that fails every wrong solution of a problem
    Tests(Tests),
    /// Print the answer to an input
    Solve(Solve),
    /// Print generated inputs, or write them with their answers
    Gen(Generate),
    /// List the built-in problems, their solvers and their limits
    List,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(override_usage = "banrye check [OPTIONS] [PROBLEM] <SOLUTION>...")]
pub(super) struct Check {
    /// A number (1072), a name (win_rate) or a problem folder [default: the number in each solution's path or first lines]
    #[arg(value_hint = ValueHint::AnyPath)]
    pub problem: OsString,
    /// Source files or executables
    #[arg(value_name = "SOLUTION")]
    pub solutions: Vec<PathBuf>,
    /// Run again whenever a solution or one of the problem's files is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub supplying: PartOptions,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Args)]
pub(super) struct Draft {
    /// The solution that the samples were saved for, or the problem's folder
    #[arg(default_value = ".")]
    pub solution: PathBuf,
    /// The statement as plain text, Markdown or HTML, for its names and bounds
    #[arg(long, value_name = "FILE")]
    pub statement: Option<PathBuf>,
    /// Your brute force, on which the guess is tested and whose language a checker gets
    #[arg(long, value_name = "FILE", value_parser = values::helper())]
    pub reference: Option<SourceFile>,
    /// Write a checker to start from instead, for a problem with several right answers
    #[arg(long, conflicts_with_all = ["statement", "samples"])]
    pub checker: bool,
    /// The folder with this problem's samples [default: where your contest tool saved them]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub samples: Option<PathBuf>,
}

#[derive(Args)]
pub(super) struct Stress {
    /// A source file or executable. A LeetCode or Programmers function is called as the site calls it
    pub solution: PathBuf,
    /// The folder with this problem's samples [default: where your contest tool saved them]
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub samples: Option<PathBuf>,
    /// Run again whenever the solution or a helper is saved
    #[arg(long)]
    pub watch: bool,
    #[command(flatten)]
    pub supplying: PartOptions,
    /// testlib.h, or the folder that holds it
    #[arg(long, value_name = "PATH", env = "BANRYE_TESTLIB")]
    pub testlib: Option<PathBuf>,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub running: RunOptions,
}

#[derive(Args)]
#[command(
    mut_arg("time", |time| time.help("How long to search each file, building excluded [default: 5s]")),
    mut_arg("shard", |shard| shard.requires(Resettable::Reset).help("Check the K-th of N disjoint parts of the files")),
    mut_arg("language", |language| language.help("Check only the files of this language, such as cpp or pypy")),
    mut_arg("compiler", |compiler| compiler.requires("language")),
    mut_arg("flags", |flags| flags.requires("language")),
    mut_arg("case", |case| case.hide(true)),
    mut_arg("case_file", |case| case.hide(true)),
)]
pub(super) struct Scan {
    /// The repository, or a folder in it
    #[arg(value_name = "DIR", default_value = ".", value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// Also check the files that have not changed since they passed
    #[arg(long)]
    pub all: bool,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub running: RunOptions,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Subcommand)]
pub(super) enum Archive {
    /// Clone or update it with git; it is then the default --archive
    Fetch {
        /// A git repository [default: the last one fetched, or github.com/testcase-ac/testcase-ac]
        url: Option<OsString>,
    },
}

#[derive(Args)]
pub(super) struct Verify {
    /// Numbers, names or problem folders [default: every built-in problem]
    #[arg(value_name = "PROBLEM", value_hint = ValueHint::DirPath)]
    pub problems: Vec<OsString>,
    /// Also run each built-in problem's sweep, and a package's slow submissions on every test
    #[arg(long)]
    pub exhaustive: bool,
    #[command(flatten)]
    pub supplying: PartOptions,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Args)]
#[command(
    mut_arg("time", |time| time.help("How long to search for each wrong solution's fault [default: 30s]")),
    mut_arg("shrink_time", |time| time.help("How long to shrink each input that is found [default: 0s]")),
    mut_arg("save", |save| save.hide(true).conflicts_with("out")),
    mut_arg("html", |html| html.hide(true).conflicts_with("out")),
    mut_arg("shard", |shard| shard.hide(true).conflicts_with("out")),
)]
pub(super) struct Tests {
    /// A Kattis or Polygon package, a problem folder, a number or a name
    #[arg(value_hint = ValueHint::DirPath)]
    pub problem: OsString,
    /// Add the tests to this folder
    #[arg(long, value_name = "DIR")]
    pub out: PathBuf,
    /// How to lay them out
    #[arg(long, default_value = "pairs", ignore_case = true)]
    pub format: TestFormat,
    /// How many tests to keep, unless the wrong solutions need more
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u16).range(1..))]
    pub count: u16,
    /// How many copies of an accepted solution, each with one small change, the tests should also try to fail
    #[arg(long, value_name = "N", default_value_t = 24)]
    pub mutants: u16,
    #[command(flatten)]
    pub supplying: PartOptions,
    #[command(flatten)]
    pub search: SearchOptions,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Args)]
pub(super) struct Solve {
    /// A number (1072), a name (win_rate) or a problem folder
    #[arg(value_hint = ValueHint::DirPath)]
    pub problem: OsString,
    /// The input [default: standard input]
    pub input: Vec<String>,
    /// A solver from `banrye list`, `oracle`, or a folder's reference [default: the fastest]
    #[arg(long, value_name = "NAME")]
    pub solver: Option<String>,
    /// Take an input from each line
    #[arg(long)]
    pub lines: bool,
    /// Show how the answer comes about
    #[arg(long)]
    pub explain: bool,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Args)]
pub(super) struct Generate {
    /// A number (1072), a name (win_rate) or a problem folder
    #[arg(value_hint = ValueHint::DirPath, required_unless_present_any = ["input", "constraints", "generator", "validator"])]
    pub problem: Option<OsString>,
    /// How many inputs
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub count: u64,
    /// Write .in and .out pairs in this folder
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Repeat earlier inputs [default: random]
    #[arg(long, value_name = "N", env = "BANRYE_SEED")]
    pub seed: Option<u64>,
    /// Take inputs from one source [default: the generator, or else drawn]
    #[arg(long, value_name = "SOURCE", ignore_case = true)]
    pub only: Option<Only>,
    #[command(flatten)]
    pub supplying: PartOptions,
    #[command(flatten)]
    pub folders: FolderOptions,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "The problem's parts, which override a folder's")]
pub(super) struct PartOptions {
    /// The input's rules, such as 'n: 1..2e5; a[n]: -1e9..1e9'
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub input: Option<String>,
    /// The input's rules, from a file
    #[arg(long, value_name = "FILE", conflicts_with = "input")]
    pub constraints: Option<PathBuf>,
    /// A program that is right, however slow; without one, answers go unchecked
    #[arg(long, value_name = "FILE", value_parser = values::helper())]
    pub reference: Option<SourceFile>,
    /// A program that takes a seed and prints an input, such as gen.py or 'gen.py 50 {seed}'
    #[arg(long, value_name = "FILE", value_parser = values::helper())]
    pub generator: Option<SourceFile>,
    /// A program that exits with 0 or 42 on a valid input; it allows shrinking
    #[arg(long, value_name = "FILE", value_parser = values::helper())]
    pub validator: Option<SourceFile>,
    /// A program called as `input output answer`, which exits with 1, 2 or 43 on a wrong output
    #[arg(long, value_name = "FILE", value_parser = values::helper())]
    pub checker: Option<SourceFile>,
    /// A program that gets the input's path, talks with the solution, and exits with 1 or 43 if it is wrong
    #[arg(long, value_name = "FILE", value_parser = values::helper(), conflicts_with_all = ["reference", "checker"])]
    pub interactor: Option<SourceFile>,
}

impl PartOptions {
    pub fn given(&self) -> GivenParts {
        let it = self.clone();
        GivenParts {
            input: it.input,
            constraints: it.constraints,
            reference: it.reference,
            generator: it.generator,
            validator: it.validator,
            checker: it.checker,
            interactor: it.interactor,
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Problem folders")]
pub(super) struct FolderOptions {
    /// A clone of the testcase.ac repository, in which other numbers are looked up [default: the one fetched]
    #[arg(long, value_name = "DIR", env = "BANRYE_ARCHIVE")]
    pub archive: Option<OsString>,
    /// testlib.h, or the folder that holds it
    #[arg(long, value_name = "PATH", env = "BANRYE_TESTLIB")]
    pub testlib: Option<PathBuf>,
}

impl FolderOptions {
    pub fn catalogue(&self) -> Catalogue {
        let chosen = self.archive.as_ref().filter(|it| !it.is_empty());
        Catalogue {
            built_in: &BUILT_IN,
            chosen_archive: chosen.map(PathBuf::from),
            fetched_archive: super::archive::fetched(),
            testlib: self.testlib.clone(),
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Search")]
pub(super) struct SearchOptions {
    /// How long to search, building excluded [default: 5s, and up to 1m for missing evidence]
    ///
    /// It is for each solution, or for all of `verify`. Shrinking and confirming a finding take extra time, and settling a doubt may add a quarter.
    #[arg(long, value_parser = values::positive_duration)]
    pub time: Option<Duration>,
    /// How many cases to run; alone, it sets no time limit
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub cases: Option<u64>,
    /// How long to shrink and prove [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = values::duration)]
    pub shrink_time: Option<Duration>,
    /// Search one source of cases
    #[arg(long, value_name = "SOURCE", ignore_case = true)]
    pub only: Option<Only>,
    /// Repeat an earlier search [default: BANRYE_SEED, or else random]
    ///
    /// With the same --cases, it runs the same inputs. Remembered findings are left out.
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// Apart from `seed`, which also leaves out remembered findings.
    #[arg(
        long = "default-seed",
        env = "BANRYE_SEED",
        value_name = "BANRYE_SEED",
        hide = true
    )]
    pub default_seed: Option<u64>,
    /// Workers [default: all cores]
    #[arg(long, short, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// Run the K-th of N disjoint parts of the search
    ///
    /// K counts from 1. Give every part the same --seed; they divide --cases between them.
    #[arg(long, value_name = "K/N", value_parser = values::shard, requires = "seed")]
    pub shard: Option<Shard>,
    /// Run the pairs in this folder first (CASE.in with CASE.out or CASE.ans)
    ///
    /// Subfolders are read too. One that is named after a built-in problem is used for that problem alone.
    #[arg(long, value_name = "DIR")]
    pub corpus: Option<PathBuf>,
    /// Store the finding as a pair in this folder
    ///
    /// It never replaces a different case. Its name says which problem it is for, so problems can share a folder.
    #[arg(long, value_name = "DIR")]
    pub save: Option<PathBuf>,
    /// Print a line of JSON for each solution or solver
    #[arg(long)]
    pub json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    /// Write the report as one page, with pictures
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
}

impl SearchOptions {
    pub fn corpus(&self) -> Option<Corpus> {
        Some(Corpus {
            folder: self.corpus.clone()?,
            may_be_empty: self.save == self.corpus,
        })
    }

    pub fn plan(&self) -> Plan {
        let defaults = Plan::new(values::seed_or_random(self.seed.or(self.default_seed)));
        Plan {
            cases: self.cases,
            time: self.time,
            shrink_time: self.shrink_time.unwrap_or(defaults.shrink_time),
            only: self.only.map(Only::kind),
            jobs: self.jobs.map_or(defaults.jobs, usize::from),
            shard: self.shard.unwrap_or(defaults.shard),
            ..defaults
        }
    }
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Building and running")]
pub(super) struct RunOptions {
    /// c, cpp, java, python, pypy, javascript, rust, go, kotlin or executable [default: by extension]
    #[arg(long, value_name = "NAME", value_parser = Language::named)]
    pub language: Option<Language>,
    /// Another compiler or interpreter, such as clang++ or pypy3
    #[arg(long, visible_alias = "interpreter", value_name = "PROGRAM")]
    pub compiler: Option<PathBuf>,
    /// More flags for the compiler or interpreter, which override the judge's
    #[arg(long, allow_hyphen_values = true, value_parser = values::flags)]
    pub flags: Option<Flags>,
    /// Run every case of C and C++ under AddressSanitizer, UBSan and the library's assertions [default: a sample]
    #[arg(long)]
    pub sanitize: bool,
    /// Run no case under the sanitizers
    #[arg(long, conflicts_with = "sanitize")]
    pub no_sanitize: bool,
    /// Start a new process for every case
    #[arg(long)]
    pub fresh: bool,
    /// Processor time for one case, exactly [default: the problem's, with the language's allowance]
    #[arg(long, value_name = "TIME", value_parser = values::positive_duration)]
    pub time_limit: Option<Duration>,
    /// Memory for one case, exactly, such as 256 or 1GB [default: the problem's, with the language's allowance]
    #[arg(long, value_name = "MB", value_parser = values::megabytes)]
    pub memory_limit: Option<u64>,
    /// Accept floating-point answers within this absolute or relative error, such as 1e-6
    #[arg(long, value_name = "ERROR", value_parser = values::tolerance)]
    pub tolerance: Option<f64>,
    /// How to compare outputs where there is no checker [default: tokens; a folder minds spacing too]
    #[arg(long, value_name = "HOW", ignore_case = true)]
    pub compare: Option<Compare>,
    /// Run this one input instead of searching; \n stands for a line break
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true, value_parser = TypedCase::parse)]
    pub case: Option<TypedCase>,
    /// Run the input in this file instead of searching
    #[arg(long, value_name = "FILE", conflicts_with = "case")]
    pub case_file: Option<PathBuf>,
}

impl RunOptions {
    pub fn running(&self) -> Running {
        let typed = self.case.clone().map(|it| NamedCase::Typed(it.0));
        Running {
            language: self.language,
            compiler: self.compiler.clone(),
            flags: self.flags.iter().flat_map(|it| it.words.clone()).collect(),
            folder: None,
            sanitizing: match (self.sanitize, self.no_sanitize) {
                (true, _) => Sanitizing::All,
                (_, true) => Sanitizing::Off,
                _ => Sanitizing::Sample,
            },
            fresh: self.fresh,
            time_limit: self.time_limit,
            memory_limit_mb: self.memory_limit,
            case: typed.or(self.case_file.clone().map(NamedCase::File)),
            is_awaited: false,
        }
    }

    pub fn names_a_case(&self) -> bool {
        self.case.is_some() || self.case_file.is_some()
    }
}
