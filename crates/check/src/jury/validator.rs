//! A problem's validator: as it was written, and in a form that can be run backwards.

use std::sync::{Arc, OnceLock};

use super::error::FileError;
use super::helper::Helper;
use super::transcript::Transcript;
use banrye_engine::Error;
use banrye_engine::input::literals::Literals;
use banrye_engine::judge::RunMode;
use banrye_rules::ctd::Script;
use banrye_rules::validator_backwards::{Library, Validate, ValidatorRun};
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::{Limits, MB};
use banrye_run::runner::Job;
use banrye_run::{End, embedded_folder};

/// Kattis's status for "valid" and for "accepted".
pub(super) const KATTIS_YES: i32 = 42;
const LARGEST_SOURCE: u64 = MB;

pub(super) struct Validator {
    /// With the real header, if it needs one.
    pub as_written: Helper,
    /// A checktestdata script, which is run without a process.
    script: Option<Result<Arc<Script>, Error>>,
    /// What it reads with, and its source, if we have a header to put in that one's place.
    library: Option<(Library, String)>,
    has_real_header: bool,
    stand_in: OnceLock<Result<Arc<Helper>, Error>>,
}

impl Validator {
    pub fn new(as_written: Helper) -> Self {
        let (path, context) = (&as_written.source.path, &as_written.context);
        let source = || read_file(path, LARGEST_SOURCE).map(|bytes| decode(&bytes));
        let is_script = path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("ctd"));
        let script = is_script.then(|| {
            let file = as_written.name().into();
            let script = Script::parse(&source()?);
            Ok(script
                .map_err(|message| FileError::DoesNotCompile { file, message })?
                .into())
        });
        // Building it will say why a file cannot be read.
        let source = as_written.is_c_family().then(source).and_then(Result::ok);
        let library = source.and_then(|source| Some((Library::of(&source)?, source)));
        Self {
            has_real_header: !matches!(library, Some((Library::Testlib, _)))
                || context.testlib_folder.is_some()
                || path.with_file_name("testlib.h").is_file(),
            script,
            library,
            as_written,
            stand_in: OnceLock::new(),
        }
    }

    /// Those in its source, if that can be read.
    pub fn numbers(&self) -> Vec<i128> {
        let (mut literals, source) = (
            Literals::default(),
            read_file(&self.as_written.source.path, LARGEST_SOURCE),
        );
        literals.add(&decode(&source.unwrap_or_default()));
        literals.numbers
    }

    pub fn script(&self) -> Result<Option<Arc<Script>>, Error> {
        self.script.clone().transpose()
    }

    pub fn build(&self, mode: RunMode) -> Result<(), Error> {
        match self.script()? {
            Some(_) => Ok(()),
            None => self.helper(mode)?.build(),
        }
    }

    /// The build with our header, unless the validator uses a part of the library that it lacks.
    fn stand_in(&self) -> Result<Option<&Arc<Helper>>, Error> {
        let Some((library, source)) = &self.library else {
            return Ok(None);
        };
        let built = self.stand_in.get_or_init(|| {
            let header = embedded_folder("testlib.h", library.header())?;
            let mut helper =
                (self.as_written).variant(|it| it.include_first = Some(header.folder.clone()));
            if self.has_real_header {
                helper.may_stay_draft = true;
                // As a solution's, its first standard is C++17, whose headers compile sooner.
                if let Ok(Some(language)) = &mut helper.source.language
                    && let Some(plain) = Language::by_extension(&helper.source.path)
                    && *language == plain.as_in_folders()
                {
                    *language = plain;
                }
            }
            // Another library's header would be found beside the source, so a copy includes ours.
            let copy = (*library != Library::Testlib)
                .then(|| embedded_folder("validator.cpp", &library.adapted(source)));
            let copy = copy.transpose()?;
            if let Some(copy) = &copy {
                helper.source.path = copy.folder.join("validator.cpp");
            }
            helper.build().map(|()| Arc::new(helper))
        });
        match built {
            Ok(helper) => Ok(Some(helper)),
            Err(Error::Problem(error)) if self.has_real_header => {
                tracing::debug!(?error, "the validator needs its real header");
                Ok(None)
            }
            Err(error) => Err(error.clone()),
        }
    }

    /// Whether the real header must be asked about every input. Problems change their copies of
    /// the others, and testlib is spared only while shortcuts are allowed.
    pub fn doubts_stand_in(&self) -> bool {
        match self.library {
            Some((Library::Testlib, _)) => {
                self.has_real_header && !self.as_written.context.shortcuts.take()
            }
            ref other => other.is_some(),
        }
    }

    /// Where the real header is at hand, it has the last word.
    pub fn helper(&self, mode: RunMode) -> Result<&Helper, Error> {
        let is_last_word = mode == RunMode::Final && self.has_real_header;
        if is_last_word || self.doubts_stand_in() {
            return Ok(&self.as_written);
        }
        Ok(self.stand_in()?.map_or(&self.as_written, Arc::as_ref))
    }

    /// As far as can be told before it is built.
    pub fn runs_backwards(&self) -> bool {
        self.script.is_some() || self.library.is_some()
    }

    /// What is remembered of its runs on tapes.
    pub fn transcript(&self) -> Option<Arc<Transcript>> {
        let stand_in = self.stand_in().ok()??;
        let job = Job {
            arguments: &stand_in.arguments(&[]),
            ..Job::default()
        };
        stand_in.transcript(job).map(Arc::new)
    }

    /// A way to run it on a tape, and the source in which to look for the words that it wants.
    pub fn backwards(
        &self,
        transcript: Option<Arc<Transcript>>,
    ) -> Result<Option<(Arc<Validate>, &str)>, Error> {
        if let Some(script) = self.script()? {
            return Ok(Some((Arc::new(move |input, _| Ok(script.run(input))), "")));
        }
        let Some((stand_in, (_, source))) = self.stand_in()?.cloned().zip(self.library.as_ref())
        else {
            return Ok(None);
        };
        let arguments = stand_in.arguments(&[]);
        let validate: Arc<Validate> = Arc::new(move |input, time| {
            let limits = Limits {
                time,
                ..stand_in.context.limits
            };
            let job = Job {
                arguments: &arguments,
                ..Job::on(input)
            };
            let run = || stand_in.run_unremembered(job, &limits);
            let run = (transcript.as_ref()).map_or_else(run, |it| it.or_run(input, run))?;
            Ok(ValidatorRun {
                succeeded: run.succeeded() || run.end == End::Exited(KATTIS_YES),
                cpu: run.cpu,
                stdout: run.stdout,
            })
        });
        Ok(Some((validate, source)))
    }
}
