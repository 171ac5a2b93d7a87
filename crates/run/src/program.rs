//! The result of a build, and the command that runs it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

use crate::cache::Key;
use crate::error::EnvironmentError;
use crate::language::compile::{BuildOptions, Built, DataFiles};
use crate::language::shim::Shim;
use crate::language::{EXECUTABLE, Language};
use crate::limits::Limits;
use crate::sys::{Access, Launch, Sandbox};
use crate::{confinement, environment};
use banrye_engine::Error;

/// A program that is ready to run.
#[derive(Debug)]
pub struct Program {
    pub language: Language,
    pub sanitized: bool,
    /// Whether a sanitized run goes on after undefined behaviour that spares the memory.
    pub survives_overflow: bool,
    /// The name of the user's file.
    pub(crate) name: String,
    pub(crate) options: BuildOptions,
    pub(crate) source: String,
    pub(crate) built: Built,
    pub(crate) data: DataFiles,
    /// The files that it runs from or reads where they lie, and not from the cache.
    pub(crate) own_places: Vec<PathBuf>,
    pub(crate) fingerprint: OnceLock<Option<Key>>,
    /// All but the scratch folder.
    pub(crate) access: Access,
    /// The warm runner, or why this program cannot have the one of its language.
    pub(crate) shim: Option<Result<Shim, String>>,
}

impl Program {
    /// What is accepted here that BOJ would refuse, and what its runs so far were refused.
    pub fn notes(&self) -> Vec<String> {
        let is_program = self.options.driven_source().is_none();
        let for_boj = self.built.notes.iter().filter(|_| is_program).cloned();
        for_boj.chain(self.refusals()).collect()
    }

    pub fn is_draft(&self) -> bool {
        self.options.is_draft
    }

    /// A sentence for each thing that confinement was seen to keep from it.
    pub fn refusals(&self) -> Vec<String> {
        let build = self.built.cached.as_ref();
        confinement::refusals(&self.access, build.map(|it| &*it.folder))
    }

    /// Changes with its build, the files that it is handed, and any other that it can read but for
    /// the system's. `None` if there is no telling which those are.
    pub fn fingerprint(&self, handed: &[PathBuf]) -> Option<Key> {
        let own = self.fingerprint.get_or_init(|| {
            // An executable may start any program that is installed.
            (self.language != EXECUTABLE && confinement::bounds_reading()).then_some(())?;
            let key = self.built.key.clone().with([u8::from(self.options.helper)]);
            key.with_state_of(self.own_places.iter().chain(&self.built.packages))
        });
        own.clone()?.with_state_of(handed)
    }

    /// Fails if the build has changed since it was made, for then its runs say nothing.
    pub fn check_intact(&self) -> Result<(), Error> {
        match &self.built.cached {
            Some(cached) if !cached.is_intact() => {
                Err(EnvironmentError::BuildChanged(cached.folder.clone()).into())
            }
            _ => Ok(()),
        }
    }

    /// The runtime with its options, or the executable: what fresh and warm runs have in common.
    fn launcher(&self, limits: &Limits) -> Command {
        let runtime = self.built.runtime.as_ref();
        let path = runtime.map_or(&self.built.target, |runtime| &runtime.path);
        let mut command = Command::new(path);
        environment::replace(&mut command);
        self.language
            .rules
            .configure(&mut command, &self.options, limits);
        if self.sanitized {
            let address = "detect_leaks=0:alloc_dealloc_mismatch=0:handle_abort=1:print_legend=0";
            let stops = u8::from(!self.survives_overflow);
            let undefined = format!("print_stacktrace=1:halt_on_error={stops}");
            command.envs([("ASAN_OPTIONS", address), ("UBSAN_OPTIONS", &undefined)]);
        }
        command.args(runtime.iter().flat_map(|runtime| &runtime.options));
        command
    }

    pub(crate) fn launch<'a>(
        &self,
        mut command: Command,
        limits: &Limits,
        scratch: &Path,
        sandbox: Option<&'a Sandbox>,
    ) -> Launch<'a> {
        environment::work_in(&mut command, scratch);
        Launch {
            stack: limits.stack,
            // Sanitizers of older compilers crash at random under newer kernels' address layout.
            fixed_addresses: self.sanitized,
            ..Launch::new(command, sandbox)
        }
    }

    /// The command of an ordinary judge.
    pub(crate) fn fresh_command(&self, limits: &Limits, arguments: &[OsString]) -> Command {
        let mut command = self.launcher(limits);
        self.language.rules.name_target(&mut command, &self.built);
        command.args(arguments);
        command
    }

    pub(crate) fn warm_command(&self, limits: &Limits, shim: &Shim) -> Command {
        let mut command = self.launcher(limits);
        shim.start(&mut command, &self.built, limits);
        command
    }

    /// The limits on the whole process, runtime included, and the stack that it needs to be given.
    pub(crate) fn watched(&self, limits: &Limits) -> Limits {
        let rules = self.language.rules;
        Limits {
            memory: limits.memory + rules.free_memory(),
            stack: if rules.links_stack() { 0 } else { limits.stack },
            ..*limits
        }
    }
}
