//! Builds the program that keeps a language's runtime warm, and starts a solution under it.

use std::path::Path;
use std::process::Command;

use super::compile::{BuildError, Built, run_compiler};
use crate::cache::{self, CachedFolder};
use crate::limits::Limits;
use crate::toolchain::Tool;

/// A file of `shims/`.
#[derive(Debug)]
pub(crate) struct ShimSource {
    pub name: &'static str,
    pub text: &'static str,
    /// The compiler's arguments. A script has none.
    pub compile_with: &'static [&'static [&'static str]],
    /// Completes a runtime's command, given the path of the shim's source.
    pub start: fn(&mut Command, &Path, &Built, &Limits),
}

/// For an interpreter, which takes the shim's path and then the solution's.
pub(crate) fn start_script(command: &mut Command, shim: &Path, built: &Built, _: &Limits) {
    command.arg(shim).arg(&built.target);
}

#[derive(Debug)]
pub(crate) struct Shim {
    source: &'static ShimSource,
    cached: CachedFolder,
}

impl ShimSource {
    /// The shim, or why it could not be built.
    pub fn build(&'static self, tool: &Tool) -> Result<Shim, String> {
        let cached = CachedFolder::get(&tool.key(self.name).with(self.text), |folder| {
            cache::write(&folder.join(self.name), self.text.as_bytes())?;
            if self.compile_with.is_empty() {
                return Ok(());
            }
            let mut command = tool.command();
            command.args(self.compile_with.concat());
            run_compiler(command, folder, self.text, &tool.access(folder))
        });
        let why = match cached {
            Ok(cached) => {
                return Ok(Shim {
                    source: self,
                    cached,
                });
            }
            Err(BuildError::Rejected(why)) => why,
            Err(BuildError::Error(error)) => error.to_string(),
        };
        let why = why.lines().next().unwrap_or_default();
        Err(format!("the warm runner did not build: {why}"))
    }
}

impl Shim {
    /// Whether it starts a process for each case, and does next to nothing itself.
    pub fn forks(&self) -> bool {
        self.source.name.ends_with(".c")
    }

    pub fn folder(&self) -> &Path {
        &self.cached.folder
    }

    pub fn start(&self, command: &mut Command, built: &Built, limits: &Limits) {
        (self.source.start)(
            command,
            &self.folder().join(self.source.name),
            built,
            limits,
        );
    }
}
