//! What C and C++ have in common.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::compile::{BuildContext, BuildError, Built, Imports, NewFeature, one_file_note};
use super::headers::{EXTENSIONS, Headers, included_by, missing_header, with_absolute_paths};
use super::portability::{self, EVERYTHING};
use super::precompiled::{self, Precompiled};
use super::shim::{Shim, ShimSource};
use super::{LanguageRules, few_headers, first_line, text_after};
use crate::Run;
use crate::cache::{self, CachedFolder, Key};
use crate::error::EnvironmentError;
use crate::sys::Access;
use crate::sys::HAS_FORK_SERVER;
use crate::toolchain::{Tool, run_tool};

/// BOJ's flags, and the arithmetic of its x86 machines on any other.
const JUDGE_FLAGS: &[&str] = &[
    "-DONLINE_JUDGE",
    "-DBOJ",
    "-pthread",
    "-fsigned-char",
    #[cfg(not(target_arch = "x86_64"))]
    "-ffp-contract=off",
    "-fdiagnostics-color=never",
];

const SANITIZE_FLAGS: &[&str] = &[
    "-O1",
    "-g1",
    "-fsanitize=address,undefined",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];

/// It changes only the code that is generated, so the usual precompiled headers serve.
const FILL_LOCALS: &str = "-ftrivial-auto-var-init=pattern";

/// Optimising testlib takes longer than a whole search. These are the quickest to compile, since
/// under `-O0` GCC generates code even for the functions that nothing calls. The last spares
/// the compiler its own garbage collections.
const QUICK_GCC_FLAGS: &[&str] = &[
    "-Og",
    "-fno-inline",
    "-fwhole-program",
    "--param=ggc-min-heapsize=524288",
];

/// The headers of later standards take half as long again.
const DRAFT_STANDARD: &str = "gnu++17";
/// In a draft's folder, where its `bits/stdc++.h` is.
const DRAFT_HEADERS: &str = "few-headers";

const IMPORTS: Imports = Imports {
    keywords: &["include \"", "include\""],
    extensions: EXTENSIONS,
    implied: &[],
    packages: &[],
};

const VISUAL_STUDIO: &[&str] = &[
    "scanf_s",
    "strcpy_s",
    "gets_s",
    "stdafx.h",
    "pch.h",
    "conio.h",
    "windows.h",
    "__int64",
];

const FORK_SERVER: ShimSource = ShimSource {
    name: "fork_server.c",
    text: include_str!("../../shims/fork_server.c"),
    compile_with: &[
        &["-O2", "-shared", "-fPIC", "-o", "fork_server.so"],
        &["-x", "c", "fork_server.c", "-Wl,--as-needed", "-ldl"],
    ],
    // Found by name, since LD_PRELOAD cannot spell a path with a space in it. Symbols are bound at
    // the start, or every case would look them up again.
    start: |command, shim, _, _| {
        let mut search = shim.with_file_name("").into_os_string();
        if let Some(inherited) = std::env::var_os("LD_LIBRARY_PATH") {
            search.extend([":".as_ref(), inherited.as_os_str()]);
        }
        command
            .env("LD_LIBRARY_PATH", search)
            .env("LD_PRELOAD", "fork_server.so")
            .env("LD_BIND_NOW", "1");
    },
};

/// Where C and C++ differ.
#[derive(Debug)]
pub(super) struct CFamily {
    /// As the compiler's `-x` calls it.
    pub name: &'static str,
    pub copy_name: &'static str,
    pub leniency: fn(&Tool) -> &'static [&'static str],
    pub new_features: &'static [NewFeature],
}

/// One source's calls to the compiler.
struct Compilation<'a> {
    dialect: &'a CFamily,
    context: &'a BuildContext<'a>,
    headers: Headers<'a>,
    flags: Vec<&'static str>,
    user_flags: Vec<OsString>,
}

impl<'a> Compilation<'a> {
    fn new(dialect: &'a CFamily, context: &'a BuildContext<'a>) -> Result<Self, BuildError> {
        let headers = Headers::of(context)?;
        let optimisation = match &headers.testlib {
            _ if context.options.sanitize => SANITIZE_FLAGS,
            Some(_) if context.tool.is_gcc() => QUICK_GCC_FLAGS,
            Some(_) => &["-O0"],
            None => &["-O2"],
        };
        Ok(Self {
            dialect,
            context,
            headers,
            flags: [
                optimisation,
                JUDGE_FLAGS,
                portability::C_FLAGS,
                (dialect.leniency)(context.tool),
            ]
            .concat(),
            user_flags: with_absolute_paths(&context.options.flags),
        })
    }

    fn command(&self, standard: &str) -> Command {
        let mut command = self.context.tool.command();
        command
            .args(&self.flags)
            .arg(format!("-std={standard}"))
            .args(self.headers.search_flags());
        command
    }

    fn filling(&self) -> &'static [&'static str] {
        if self.context.options.fills_locals {
            &[FILL_LOCALS]
        } else {
            &[]
        }
    }

    /// The source as the compiler will see it, if any of that depends on the user's other files.
    /// The preprocessor knows best which headers count, and what is in them.
    fn preprocessed(&self) -> Result<Vec<u8>, BuildError> {
        if self.user_flags.is_empty() && !self.headers.are_any_the_users() {
            return Ok(Vec::new());
        }
        let mut command = self.command(self.context.language.standards[0]);
        command
            .args(&self.user_flags)
            .args(["-E", "-P", "-dI", "-x", self.dialect.name, "-"])
            .current_dir("/");
        Ok(run_tool(command, self.context.source.as_bytes(), Some(self.access()))?.stdout)
    }

    fn access(&self) -> Access {
        // The folders and files that the user's own flags name.
        let named = self.user_flags.iter().filter_map(|flag| {
            let flag = flag.to_str()?;
            let path = (flag.strip_prefix("-I").or(flag.strip_prefix("-L"))).unwrap_or(flag);
            Some(PathBuf::from(path)).filter(|path| path.is_absolute())
        });
        let mut access = self.context.access.clone();
        access
            .readable
            .extend(named.chain(self.headers.own_files()));
        access.is_compiler = true;
        access
    }

    /// For the language's first standard.
    fn precompiled(&self) -> Option<Precompiled> {
        let is_usual = self.user_flags.is_empty() && self.dialect.name == "c++";
        is_usual.then(|| Precompiled::of(self.context, &self.headers, &self.flags))?
    }

    /// Builds with few headers, unless the true build, whose key this is, would be as quick.
    fn draft(&self, true_key: Key) -> Result<Built, BuildError> {
        let (context, headers) = (self.context, few_headers::for_source(self.context.source));
        let is_cached = |key: &Key| CachedFolder::exists(&context.data.add_to(key.clone()));
        let key = true_key.clone().with(DRAFT_HEADERS).with(&headers);
        let is_precompiled = || self.precompiled().is_some_and(|it| it.seems_ready());
        if !context.tool.is_gcc()
            || !self.user_flags.is_empty()
            || is_cached(&true_key)
            || (is_precompiled() && !is_cached(&key))
        {
            return Err(BuildError::Rejected(String::new()));
        }
        let standards = context.language.standards;
        let standard =
            (standards.iter().find(|it| **it == DRAFT_STANDARD)).unwrap_or(&standards[0]);
        context.cached(key, self.dialect.copy_name, |folder| {
            let header = folder.join(DRAFT_HEADERS).join(EVERYTHING);
            cache::write(&header, headers.as_bytes())?;
            self.compile(standard, folder)
        })
    }

    fn compile(&self, standard: &str, folder: &Path) -> Result<(), BuildError> {
        let context = &mut BuildContext {
            access: self.access(),
            ..self.context.clone()
        };
        let mut command = self.command(standard);
        let is_draft = context.options.is_draft;
        if is_draft {
            command.args(["-I", DRAFT_HEADERS]);
            // A second opinion on a reference is optimised as it always is.
            command.args(
                QUICK_GCC_FLAGS
                    .iter()
                    .filter(|_| !context.options.fills_locals),
            );
        }
        let precompiled = (!is_draft && standard == context.language.standards[0])
            .then(|| self.precompiled()?.request(context))
            .flatten();
        if let Some(cached) = &precompiled {
            let header = cached.folder.join(precompiled::HEADER);
            command.arg("-include").arg(header);
            context.access.readable.push(cached.folder.clone());
        }
        if context.options.sanitize {
            // Keeps the cache's folder out of a sanitizer's trace.
            command.arg(format!("-fdebug-prefix-map={}=.", folder.display()));
        }
        command
            .args([self.dialect.copy_name, "-o", Built::EXECUTABLE])
            .args(portability::stack_flag(context.tool))
            .args(self.filling())
            .args(&self.user_flags)
            .arg("-lm");
        context.compile(command, folder).map_err(|error| {
            let BuildError::Rejected(complaint) = &error else {
                return error;
            };
            let missing_extension = || {
                let said = portability::missing_extension(complaint)?.into();
                let tool = context.tool.path.clone();
                (!portability::IS_LINUX).then_some(EnvironmentError::ToolCannotWork { tool, said })
            };
            (missing_header(context, complaint).or_else(missing_extension))
                .map_or(error, BuildError::from)
        })
    }
}

impl LanguageRules for CFamily {
    fn imports(&self) -> Option<&'static Imports> {
        Some(&IMPORTS)
    }

    fn build(&self, context: &BuildContext<'_>) -> Result<Built, BuildError> {
        let compilation = Compilation::new(self, context)?;
        let preprocessed = compilation.preprocessed()?;
        let key = (context.key().with_all(&compilation.flags))
            .with_all(&compilation.headers.testlib)
            .with_all(compilation.filling())
            .with(&preprocessed);
        if context.options.is_draft {
            return Ok(compilation.draft(key)?.running(Built::EXECUTABLE));
        }
        let built = context.cached(key, self.copy_name, |folder| {
            context.under_any_standard(|standard| compilation.compile(standard, folder))
        })?;
        let preprocessed = String::from_utf8_lossy(&preprocessed);
        let active: Vec<_> = preprocessed.lines().filter_map(included_by).collect();
        let notes = (compilation.headers.local())
            .filter(|header| {
                active.contains(&(header, true)) && context.folder().join(header).is_file()
            })
            .map(one_file_note);
        Ok(Built {
            notes: notes.collect(),
            ..built.running(Built::EXECUTABLE)
        })
    }

    fn may_have_draft(&self, source: &[u8]) -> bool {
        self.name == "c++" && String::from_utf8_lossy(source).contains(EVERYTHING)
    }

    fn new_features(&self) -> &'static [NewFeature] {
        self.new_features
    }

    fn rejection_hint(&self, source: &str, complaint: &str) -> Option<String> {
        if let Some(name) = VISUAL_STUDIO.iter().find(|name| complaint.contains(*name)) {
            return Some(format!(
                "{name} belongs to Visual Studio, and judges do not have it."
            ));
        }
        (self.name == "c" && source.contains("using namespace"))
            .then(|| "This looks like C++. Rename the file to end in .cpp.".into())
    }

    fn prepare_shim(&self, compiler: &Tool) -> Option<Result<Shim, String>> {
        HAS_FORK_SERVER.then(|| FORK_SERVER.build(compiler))
    }

    fn links_stack(&self) -> bool {
        portability::STACK_IS_LINKED
    }

    fn hint(&self, source: &str, _run: &Run) -> Option<String> {
        portability::narrow_long_hint(source)
    }

    fn error_line(&self, lines: &[&str]) -> Option<(usize, String)> {
        first_line(lines, |line| {
            if let Some(fault) = text_after(line, "ERROR: AddressSanitizer: ") {
                let fault = fault.split(" on ").next()?;
                Some(format!("AddressSanitizer found a fault: {fault}"))
            } else if let Some(undefined) = text_after(line, ": runtime error: ") {
                Some(format!("undefined behaviour: {undefined}"))
            } else if let Some(assertion) = text_after(line, ": Assertion ") {
                Some(format!("assertion {assertion}"))
            } else {
                text_after(line, "terminate called after throwing an instance of")
                    .map(|exception| format!("uncaught exception {exception}"))
            }
        })
    }

    fn is_c_family(&self) -> bool {
        true
    }
}
