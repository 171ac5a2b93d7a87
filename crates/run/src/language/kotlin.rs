//! Kotlin.

use super::Language;
use super::compile::{BuildContext, BuildError, Built};
use super::jvm::{self, JAVAC, Jvm};
use crate::toolchain::{Tool, Toolchain};

pub(super) const DIALECTS: &[Language] = &[Language {
    names: &["kotlin"],
    extensions: &["kt"],
    toolchain: Toolchain {
        names: &["kotlinc"],
        install: "the Kotlin compiler (kotlinlang.org/docs/command-line.html)",
        version_file: Some("build.txt"),
        ..JAVAC
    },
    standards: &[],
    empty_program: "fun main() {}",
    allowance: jvm::ALLOWANCE,
    rules: &Jvm {
        build,
        is_built_by_javac: false,
        imports: None,
        new_features: &[],
    },
}];

const COPY: &str = "Main.kt";
const JAR: &str = "solution.jar";

fn build(context: &BuildContext<'_>) -> Result<Built, BuildError> {
    let built = context.cached(context.key(), COPY, |folder| {
        let mut command = context.tool.command();
        command
            .args(jvm::QUICK_JVM)
            .args(["-J-Xmx2g", "-J-Dfile.encoding=UTF-8", "-nowarn"])
            .args(["-include-runtime", "-d", JAR]);
        command.args(&context.options.flags).arg(COPY);
        context.compile(command, folder)
    })?;
    Ok(Built {
        runtime: Some(jvm::runtime(Tool::find(&JAVAC, None).ok().as_ref())?),
        ..built.running(JAR)
    })
}
