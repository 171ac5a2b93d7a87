//! Python, under CPython or PyPy.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::compile::{BuildContext, BuildError, BuildOptions, Built, Imports, NewFeature};
use super::shim::{Shim, ShimSource, start_script};
use super::{Language, LanguageRules, last_exception};
use crate::limits::{Allowance, Limits};
use crate::toolchain::{Tool, Toolchain, Version};
use crate::{End, Run};

/// On Windows the other two may only be advertisements for the Store.
const NAMES: &[&str] = if cfg!(windows) {
    &["py", "python", "python3"]
} else {
    &["python3", "python"]
};

const fn interpreter(names: &'static [&'static str], install: &'static str) -> Toolchain {
    Toolchain {
        version_arguments: &[
            "-c",
            "import sys; print(sys.executable, sys.version, sys.builtin_module_names, *sys.path, sep=chr(10))",
        ],
        names_real_file: true,
        ..Toolchain::new(names, install)
    }
}

pub(super) const CPYTHON: Language = Language {
    names: &["python", "python3", "py"],
    extensions: &["py", "py3"],
    toolchain: interpreter(NAMES, "Python 3 (apt install python3)"),
    standards: &[],
    empty_program: "",
    allowance: Allowance {
        time_factor: 3,
        extra_seconds: 2,
        memory_factor: 2,
        extra_mb: 32,
        when_tight_mb: 0,
    },
    rules: &Python { is_pypy: false },
};

pub(super) const PYPY: Language = Language {
    names: &["pypy", "pypy3"],
    toolchain: interpreter(&["pypy3", "pypy"], "PyPy (apt install pypy3)"),
    rules: &Python { is_pypy: true },
    allowance: Allowance {
        extra_mb: 128,
        ..CPYTHON.allowance
    },
    ..CPYTHON
};

pub(super) const DIALECTS: &[Language] = &[CPYTHON, PYPY];

const IMPORTS: Imports = Imports {
    keywords: &["import", "sys.path", "__file__"],
    extensions: &["py"],
    implied: &["__init__"],
    packages: &[],
};

const SHIM: ShimSource = ShimSource {
    name: "warm_python.py",
    text: include_str!("../../shims/warm_python.py"),
    compile_with: &[],
    start: start_script,
};

const SYNTAX_CHECK: &str = "import sys; sys.tracebacklimit = 0; \
    compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";

#[derive(Debug)]
struct Python {
    is_pypy: bool,
}

impl LanguageRules for Python {
    fn dialect_for(&self, tool: &Path) -> Option<Language> {
        tool.to_string_lossy().contains("pypy").then_some(PYPY)
    }

    fn imports(&self) -> Option<&'static Imports> {
        Some(&IMPORTS)
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        let context = BuildContext {
            source: &without_coding_line(context.source),
            ..context.clone()
        };
        let built = context.script("solution.py", &["-S", "-W", "ignore", "-c", SYNTAX_CHECK])?;
        let (standard, packages) = (context.tool.libraries.iter().cloned())
            .partition::<Vec<_>, _>(|it| it.join("os.py").is_file() || it.ends_with("lib-dynload"));
        let imports_beyond = |folders: &[PathBuf]| {
            imported_modules(context.source).any(|name| !has_module(context.tool, folders, name))
        };
        let needs_more = imports_beyond(&context.tool.libraries);
        let mut built = context.among_neighbours(built, needs_more, &["__file__"]);
        if context.options.helper && imports_beyond(&standard) {
            built.packages = packages;
        }
        Ok(built)
    }

    fn new_features(&self) -> &'static [NewFeature] {
        &[
            NewFeature {
                complaint: "    match ",
                since: Version(3, 10),
            },
            // Quotes and backslashes inside the braces of an f-string.
            NewFeature {
                complaint: "SyntaxError: f-string: expecting '}'",
                since: Version(3, 12),
            },
            NewFeature {
                complaint: "SyntaxError: f-string: unmatched",
                since: Version(3, 12),
            },
            NewFeature {
                complaint: "f-string expression part cannot include",
                since: Version(3, 12),
            },
        ]
    }

    fn prepare_shim(&self, interpreter: &Tool) -> Option<Result<Shim, String>> {
        Some(SHIM.build(interpreter))
    }

    fn configure(&self, command: &mut Command, options: &BuildOptions, _limits: &Limits) {
        // Or numpy's idle threads would count as processor time.
        (command.args(["-B", "-W", "ignore"])).env("OPENBLAS_NUM_THREADS", "1");
        if options.helper {
            command.env("PYTHONHASHSEED", "0");
        }
    }

    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        // An exception of the program's own may have any name.
        let trace = lines
            .iter()
            .rposition(|line| line.starts_with("Traceback ("));
        let mut after = lines
            .iter()
            .enumerate()
            .skip(trace.map_or(lines.len(), |at| at + 1));
        let said = after.find(|(_, line)| !line.starts_with(' '));
        (said.map(|(at, line)| (at, (*line).to_owned()))).or_else(|| last_exception(lines))
    }

    fn has_lost_a_thread(&self, stderr: &str) -> bool {
        let signs = ["Exception in thread ", "Exception ignored in thread "];
        signs.iter().any(|sign| stderr.contains(sign)) && stderr.contains("Traceback (")
    }

    fn missing_package(&self, stderr: &str, python: &Path) -> Option<(String, String)> {
        let (_, said) = self.error_line(&stderr.lines().collect::<Vec<_>>())?;
        let name = said.strip_prefix("ModuleNotFoundError: No module named '")?;
        // With a dot, the package is there and the rest is misspelt.
        let name = name.strip_suffix('\'').filter(|name| !name.contains('.'))?;
        let package = if name == "atcoder" {
            "ac-library-python"
        } else {
            name
        };
        let remedy = format!(
            "which is neither installed nor beside it; if that is a package, install it with \
             `{} -m pip install {package}`",
            python.display()
        );
        Some((format!("the module {name}"), remedy))
    }

    fn position<'a>(&self, stderr: &'a str, name: &str) -> Option<&'a str> {
        Some(stderr.rsplit_once(&format!("{name}\", line "))?.1)
    }

    fn out_of_memory(&self) -> Option<&'static str> {
        Some("\nMemoryError")
    }

    fn hint(&self, source: &str, run: &Run) -> Option<String> {
        let hint = if run.end == End::OverTime && !self.is_pypy {
            "This ran under CPython. PyPy runs loops several times faster, and judges offer it."
        } else if run.succeeded() || !run.stderr.contains("RecursionError") {
            return None;
        } else if source.contains("setrecursionlimit") {
            "It passes the recursion limit that it sets. Raise the limit, or look for a recursion that never ends."
        } else {
            "Python's recursion limit is 1,000 calls. If the depth is meant, begin with sys.setrecursionlimit(10**6)."
        };
        Some(hint.into())
    }
}

/// Whether a module of this name is built into the interpreter, or in one of these folders.
fn has_module(interpreter: &Tool, folders: &[PathBuf], name: &str) -> bool {
    let mut entries = folders.iter().flat_map(fs::read_dir).flatten().flatten();
    interpreter.mentions(&format!("'{name}'"))
        || entries.any(|it| it.file_name().to_string_lossy().split('.').next() == Some(name))
}

/// The first part of each name that a statement imports.
fn imported_modules(source: &str) -> impl Iterator<Item = &str> {
    let statements = source.split(['\n', ';', ':']).map(str::trim_start);
    let lists = statements.filter_map(|statement| match statement.strip_prefix("from ") {
        Some(rest) => rest.split_whitespace().next(),
        None => statement.strip_prefix("import "),
    });
    (lists.flat_map(|list| list.split(','))).filter_map(|it| it.trim().split(['.', ' ']).next())
}

/// The copy is UTF-8, so a line that declares another encoding must stop saying so.
fn without_coding_line(source: &str) -> String {
    let lines = source
        .split_inclusive('\n')
        .enumerate()
        .map(|(number, line)| {
            let declares = line.trim_start().starts_with('#')
                && (line.contains("coding:") || line.contains("coding="));
            if number < 2 && declares { "#\n" } else { line }
        });
    lines.collect()
}
