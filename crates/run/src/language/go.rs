//! Go.

use std::process::Command;

use super::compile::{BuildContext, BuildError, BuildOptions, Built, NewFeature};
use super::{Language, LanguageRules, first_line};
use crate::cache::cache_folder;
use crate::limits::{Allowance, Limits, MB};
use crate::toolchain::{Toolchain, Version, locate};

pub(super) const DIALECTS: &[Language] = &[Language {
    names: &["go", "golang"],
    extensions: &["go"],
    toolchain: Toolchain {
        version_arguments: &["version"],
        ..Toolchain::new(&["go"], "Go (apt install golang-go)")
    },
    standards: &[],
    empty_program: "package main\nfunc main() {}\n",
    allowance: Allowance {
        extra_seconds: 2,
        extra_mb: 512,
        ..Allowance::NATIVE
    },
    rules: &Go,
}];

const COPY: &str = "solution.go";

const NEW_FEATURES: &[NewFeature] = &[
    since_go(21, "undefined: min\n"),
    since_go(21, "undefined: max\n"),
    since_go(21, "undefined: clear\n"),
    since_go(21, "cannot find package \"slices\""),
    since_go(21, "cannot find package \"maps\""),
    since_go(21, "cannot find package \"cmp\""),
    since_go(22, "cannot range over"),
];

const fn since_go(minor: u32, complaint: &'static str) -> NewFeature {
    NewFeature {
        complaint,
        since: Version(1, minor),
    }
}

#[derive(Debug)]
struct Go;

impl LanguageRules for Go {
    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        // Go trims it by itself.
        let (mut context, own_cache) = (context.clone(), cache_folder("go-build")?);
        context.access.writable.push(own_cache.clone());
        let built = context.cached(context.key(), COPY, |folder| {
            let mut command = context.tool.command();
            // Judges have the standard library alone, and banrye downloads nothing.
            command.envs([
                ("GO111MODULE", "off"),
                ("GOTOOLCHAIN", "local"),
                ("GOENV", "off"),
            ]);
            command
                .env("GOCACHE", &own_cache)
                .arg("build")
                .args(&context.options.flags)
                .args(["-o", Built::EXECUTABLE, COPY]);
            context.compile(command, folder)?;
            // Any other package compiles to an archive.
            let not_main = || "a Go solution must begin with `package main`".into();
            (locate(folder.join(Built::EXECUTABLE)).map(drop))
                .ok_or_else(|| BuildError::Rejected(not_main()))
        })?;
        Ok(built.running(Built::EXECUTABLE))
    }

    fn new_features(&self) -> &'static [NewFeature] {
        NEW_FEATURES
    }

    fn configure(&self, command: &mut Command, _options: &BuildOptions, limits: &Limits) {
        command.env("GOMEMLIMIT", format!("{}MiB", limits.memory / MB * 3 / 4));
    }

    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        first_line(lines, |line| {
            (line.starts_with("panic: ") || line.starts_with("fatal error: ")).then(|| line.into())
        })
    }

    fn out_of_memory(&self) -> Option<&'static str> {
        Some("runtime: out of memory")
    }
}
