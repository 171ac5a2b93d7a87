//! Rust.

use super::compile::{BuildContext, BuildError, Built, Imports, Neighbours, NewFeature};
use super::crates::{self, Crates};
use super::{Language, LanguageRules, portability};
use crate::limits::Allowance;
use crate::toolchain::{Toolchain, Version};

pub(super) const DIALECTS: &[Language] = &[Language {
    names: &["rust", "rust2021"],
    extensions: &["rs"],
    toolchain: Toolchain {
        // This names the host too, and so the linker.
        version_arguments: &["--version", "--verbose"],
        ..Toolchain::new(&["rustc"], "Rust (rustup.rs)")
    },
    standards: &["2021", "2024", "2018"],
    empty_program: "fn main() {}",
    allowance: Allowance::NATIVE,
    rules: &Rust,
}];

const COPY: &str = "main.rs";

const IMPORTS: Imports = Imports {
    keywords: &["mod ", "#[path", "include"],
    extensions: &["rs"],
    implied: &["mod"],
    packages: &[],
};

#[derive(Debug)]
struct Rust;

fn compile(
    context: &BuildContext<'_>,
    neighbours: &Neighbours,
    crates: Option<&Crates>,
) -> Result<Built, BuildError> {
    let (flags, mut context) = (&context.options.flags, context.clone());
    (context.access.readable).extend(crates.map(|it| it.cached.folder.clone()));
    let key = context
        .key()
        .with_all(crates.map(|it| *it.key.hash().as_bytes()));
    context.cached(neighbours.add_to(key), COPY, |folder| {
        neighbours.copy_to(folder)?;
        context.under_any_standard(|edition| {
            let mut command = context.tool.command();
            if !flags.iter().any(|flag| flag.starts_with("--edition")) {
                command.args(["--edition", edition]);
            }
            let stack = portability::stack_flag(context.tool);
            command
                .args(stack.map(|flag| format!("-Clink-arg={flag}")))
                .args(["-Copt-level=3", "--color=never"])
                .args(["-o", Built::EXECUTABLE, COPY])
                .args(crates.iter().flat_map(|it| &it.flags))
                .args(flags);
            context.compile(command, folder)
        })
    })
}

impl LanguageRules for Rust {
    fn imports(&self) -> Option<&'static Imports> {
        Some(&IMPORTS)
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        let built = context.with_neighbours(COPY, |neighbours| {
            let complaint = match compile(context, neighbours, None) {
                Err(BuildError::Rejected(complaint)) => complaint,
                done => return done,
            };
            let texts: Vec<_> = neighbours.texts().chain([context.source]).collect();
            match crates::behind(context, &texts.join("\n"), &complaint)? {
                Some(crates) => compile(context, neighbours, Some(&crates)),
                None => Err(BuildError::Rejected(complaint)),
            }
        })?;
        Ok(built.running(Built::EXECUTABLE))
    }

    fn new_features(&self) -> &'static [NewFeature] {
        // An unstable feature, which may be stable where the 2024 edition is.
        &[NewFeature {
            complaint: "error[E0658]",
            since: Version(1, 85),
        }]
    }

    fn links_stack(&self) -> bool {
        portability::STACK_IS_LINKED
    }

    /// A panic of the main thread that leaves the status 0 was caught.
    fn has_lost_a_thread(&self, stderr: &str) -> bool {
        (stderr.lines()).any(|line| {
            line.starts_with("thread '")
                && !line.starts_with("thread 'main'")
                && line.contains(" panicked at ")
        })
    }

    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        lines.iter().enumerate().find_map(|(at, line)| {
            if line.contains(" panicked at ") {
                Some((at, format!("panic: {}", lines.get(at + 1)?)))
            } else {
                (line.contains("has overflowed its stack")).then(|| (at, (*line).to_owned()))
            }
        })
    }
}
