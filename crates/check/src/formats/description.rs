//! Which file of a problem plays which role.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::function::Function;
use super::package::Package;
use super::pairs::PairFiles;
use super::problem_program::SourceFile;
use super::submission::{Submission, Timing};
use banrye_engine::judge::compare::Comparison;
use banrye_run::limits::ProblemLimits;

/// Where the constraints are written, which tells whose fault an error in them is.
#[derive(Clone, Debug)]
pub enum ConstraintsSource {
    Typed(String),
    GivenFile(PathBuf),
    InFolder(PathBuf),
    Guessed(String),
}

/// The reader that made a description. It only words reports: `Policy` decides what is done.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Loose,
    Archive,
    Kattis,
    Polygon,
}

/// How a format's problems are judged, and how far their files are believed.
#[derive(Clone, Copy, Debug)]
pub struct Policy {
    /// How outputs are compared, unless the user chooses.
    pub comparison: Comparison,
    /// Whether the checker sees outputs without the white space at their lines' ends.
    pub trims_for_checker: bool,
    /// Whether the problem's programs change so seldom that their outputs are worth caching.
    pub caches_outputs: bool,
    /// Whether the stored inputs, and those drawn from the validator, stand for the problem even
    /// beside a generator.
    pub trusts_own_inputs: bool,
    /// Whether a line may begin or end with a space merely because the validator accepts it.
    pub trusts_spacing_of_validator: bool,
    /// Whether a reference that cannot run here is an error even when there are stored answers.
    pub requires_references: bool,
    /// Whether a stored answer is right by definition, so that no reference is asked about it.
    pub trusts_stored_answers: bool,
    /// Whether 42 is the only status by which a validator accepts.
    pub validators_say_42: bool,
}

impl Policy {
    pub(super) const PACKAGE: Self = Self {
        comparison: Comparison::Tokens,
        trims_for_checker: false,
        caches_outputs: true,
        trusts_own_inputs: true,
        trusts_spacing_of_validator: false,
        requires_references: false,
        trusts_stored_answers: true,
        validators_say_42: false,
    };
}

/// One to give the answers, and others to vouch for them.
pub const MOST_REFERENCES: usize = 3;

#[derive(Clone, Debug)]
pub struct Description {
    pub format: Format,
    pub policy: Policy,
    pub name: String,
    /// The folder, or the loose file that stands for the problem.
    pub home: PathBuf,
    pub title: Option<String>,
    pub limits: ProblemLimits,
    /// A package has both of these.
    pub timing: Option<Timing>,
    pub package: Option<Package>,
    /// If the solution or the reference is one.
    pub function: Option<Arc<Function>>,
    /// Whether the references are meant to meet the limits, as a brute force is not.
    pub references_are_fast: bool,
    /// Whether they are an archive's, which the user neither wrote nor chose.
    pub references_are_strangers: bool,
    pub output_only: bool,
    pub special_judge: bool,
    pub references: Vec<SourceFile>,
    pub submissions: Vec<Submission>,
    pub generators: Vec<SourceFile>,
    /// Each with its stored answer, if it has one.
    pub single_generators: Vec<(SourceFile, Option<PathBuf>)>,
    pub constraints: Option<ConstraintsSource>,
    /// Inputs are drawn from the first, and must satisfy them all.
    pub validator: Option<SourceFile>,
    pub more_validators: Vec<SourceFile>,
    pub checker: Option<SourceFile>,
    /// It alone judges, unless a package's checker reads what it writes.
    pub interactor: Option<SourceFile>,
    pub fixed: Vec<PairFiles>,
    /// The user's own pairs, which run first.
    pub corpus: Vec<PairFiles>,
    /// Those saved beside a solution, which the user's rules may be narrower than.
    pub samples: Vec<PairFiles>,
    pub testlib_folder: Option<PathBuf>,
    /// What the reader has left out.
    pub notes: Vec<String>,
    /// `None` for the policy's.
    pub comparison: Option<Comparison>,
    pub tolerance: Option<f64>,
    /// Whether helpers must run fresh.
    pub fresh: bool,
    /// Whether any input that cannot be judged breaks the problem.
    pub strict: bool,
    /// Whether only stored inputs will run, so that nothing need be made ready for new ones.
    pub is_stored_only: bool,
}

impl Description {
    /// A problem with no files yet.
    pub(super) fn new(format: Format, policy: Policy, name: String, home: &Path) -> Self {
        Self {
            format,
            policy,
            name,
            home: home.canonicalize().unwrap_or_else(|_| home.into()),
            title: None,
            limits: ProblemLimits::DEFAULT,
            references_are_fast: false,
            references_are_strangers: false,
            output_only: false,
            special_judge: false,
            references: Vec::new(),
            submissions: Vec::new(),
            timing: None,
            more_validators: Vec::new(),
            package: None,
            function: None,
            notes: Vec::new(),
            generators: Vec::new(),
            single_generators: Vec::new(),
            constraints: None,
            validator: None,
            checker: None,
            interactor: None,
            fixed: Vec::new(),
            corpus: Vec::new(),
            samples: Vec::new(),
            testlib_folder: None,
            comparison: None,
            tolerance: None,
            fresh: false,
            strict: false,
            is_stored_only: false,
        }
    }

    pub(super) fn set_validators(&mut self, mut validators: Vec<SourceFile>) {
        // Inputs are drawn from the first, so it is the likeliest to run backwards.
        let is_script = |it: &SourceFile| it.path.extension().is_some_and(|it| it == "ctd");
        validators.sort_by_key(|it| (!is_script(it), !it.is_c_family()));
        let mut validators = validators.into_iter();
        (self.validator, self.more_validators) = (validators.next(), validators.collect());
    }

    /// The accepted ones are the references too.
    pub(super) fn set_submissions(&mut self, submissions: Vec<Submission>) {
        let accepted = submissions
            .iter()
            .filter(|it| it.is_accepted())
            .map(|it| &it.source);
        let mut accepted: Vec<_> = accepted
            .filter(|it| it.environment_error().is_none())
            .collect();
        // Polygon names its main solution, which the reader puts first.
        accepted.sort_by_key(|it| self.format == Format::Kattis && !it.is_c_family());
        let names: Vec<_> = accepted.iter().map(|it| it.name.clone()).collect();
        (self.submissions, self.references_are_fast) = (submissions, true);
        self.choose_references(&names);
    }

    /// From among the submissions, in this order, unless the user has named one.
    pub fn choose_references(&mut self, names: &[String]) {
        let named = |name: &String| self.submissions.iter().find(|it| it.source.name == *name);
        let chosen = names
            .iter()
            .filter_map(|name: &String| Some(named(name)?.source.clone()));
        if self.references_are_fast {
            self.references = chosen.collect();
        }
    }
}

/// The nearest folder at or above this one that has `testlib.h`, itself or as the archive does.
pub(super) fn testlib_around(folder: &Path) -> Option<PathBuf> {
    let folder = folder.canonicalize().ok()?;
    let mut places = folder
        .ancestors()
        .flat_map(|above| [above.to_owned(), above.join("third_party/testlib")]);
    places.find(|place| place.join("testlib.h").is_file())
}
