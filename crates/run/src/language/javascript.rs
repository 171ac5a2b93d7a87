//! JavaScript, under Node.

use std::process::Command;

use super::compile::{BuildContext, BuildError, BuildOptions, Built, Imports};
use super::shim::{Shim, ShimSource, start_script};
use super::{Language, LanguageRules, first_line, last_exception, portability};
use crate::Run;
use crate::limits::{Allowance, Limits, MB};
use crate::toolchain::{Tool, Toolchain};
use crate::ulimit;

pub(super) const DIALECTS: &[Language] = &[Language {
    names: &["javascript", "js", "node", "nodejs"],
    extensions: &["js", "cjs", "mjs"],
    toolchain: Toolchain {
        version_arguments: &["-p", "process.execPath + '\\n' + process.version"],
        names_real_file: true,
        ..Toolchain::new(&["node", "nodejs"], "Node.js (apt install nodejs)")
    },
    standards: &[],
    empty_program: "",
    allowance: Allowance {
        time_factor: 3,
        extra_seconds: 2,
        memory_factor: 2,
        extra_mb: 0,
        when_tight_mb: 0,
    },
    rules: &JavaScript,
}];

const IMPORTS: Imports = Imports {
    keywords: &["require", "import", "from", "__dirname"],
    extensions: &["js", "cjs", "mjs", "json"],
    implied: &["index"],
    packages: &["package.json", "node_modules"],
};

const SHIM: ShimSource = ShimSource {
    name: "warm_node.cjs",
    text: include_str!("../../shims/warm_node.js"),
    compile_with: &[],
    start: start_script,
};

#[derive(Debug)]
struct JavaScript;

fn build_module(context: &BuildContext<'_>) -> Result<Built, BuildError> {
    Ok(Built {
        can_be_warm: false,
        notes: vec!["BOJ runs CommonJS, so it would refuse this module: use `require`.".into()],
        ..context.script("solution.mjs", &["--check"])?
    })
}

/// Judges run CommonJS, which allows a top-level `return`. A module is the second guess.
fn build_script_or_module(context: &BuildContext<'_>) -> Result<Built, BuildError> {
    match context.script("solution.cjs", &["--check"]) {
        Err(complaint @ BuildError::Rejected(_)) => match build_module(context) {
            Err(BuildError::Rejected(_)) => Err(complaint),
            built => built,
        },
        built => built,
    }
}

impl LanguageRules for JavaScript {
    fn imports(&self) -> Option<&'static Imports> {
        Some(&IMPORTS)
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        let mut built = if context.path.extension() == Some("mjs".as_ref()) {
            build_module(context)?
        } else {
            build_script_or_module(context)?
        };
        if let (Some(node), Some(preload)) = (&mut built.runtime, portability::node_preload()?) {
            (node.options).push(format!("--require={}", preload.display()));
            built.readable.push(preload);
        }
        let before_paths = context
            .source
            .split("./")
            .map(|it| it.trim_end_matches(['.', '"', '\'', '`']).trim_end());
        let needs_more = { before_paths }.any(|it| {
            ["require(", "from", "import", "import("]
                .iter()
                .any(|word| it.ends_with(word))
        });
        Ok(context.among_neighbours(built, needs_more, &["__dirname", "import.meta", "./"]))
    }

    fn prepare_shim(&self, node: &Tool) -> Option<Result<Shim, String>> {
        Some(SHIM.build(node))
    }

    /// V8 must notice an overflow before the kernel does, and collect before the limit.
    fn configure(&self, command: &mut Command, _options: &BuildOptions, limits: &Limits) {
        let stack_kb = ulimit::stack_given(limits) / 1024 * 3 / 4;
        let heap_mb = (limits.memory / MB * 7 / 8).max(32);
        command
            .arg(format!("--stack-size={stack_kb}"))
            .arg(format!("--max-old-space-size={heap_mb}"));
    }

    /// What Node holds before the program has allocated anything.
    fn free_memory(&self) -> u64 {
        48 * MB
    }

    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        let fatal = |line: &str| line.starts_with("FATAL ERROR: ").then(|| line.to_owned());
        first_line(lines, fatal).or_else(|| last_exception(lines))
    }

    fn out_of_memory(&self) -> Option<&'static str> {
        Some("JavaScript heap out of memory")
    }

    fn hint(&self, _source: &str, run: &Run) -> Option<String> {
        (run.stderr.contains("Cannot find module")).then(|| {
            "It imports a module that is not there. Judges have only the standard library.".into()
        })
    }
}
