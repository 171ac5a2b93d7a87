//! Builds a source file as judges build it, from a UTF-8 copy in the cache.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::diagnose::EMPTY_FILE;
use crate::encoding::{decode, read_file};
use crate::error::EnvironmentError;
use crate::language::compile::{
    BuildContext, BuildError, BuildOptions, DataFiles, LARGEST_SOURCE, Neighbours,
};
use crate::language::{EXECUTABLE, HEADER_EXTENSIONS, Language};
use crate::sys::is_executable;
use crate::toolchain::Tool;
use crate::{Program, cannot};
use banrye_engine::Error;

/// How a source shows that its processes need named semaphores.
const SHARES_MEMORY: [&str; 4] = ["multiprocessing", "ProcessPool", "joblib", "sem_open"];

fn language_of(path: &Path, options: &BuildOptions) -> Result<Language, Error> {
    let file = (path.metadata()).map_err(cannot(format_args!("open {}", path.display())))?;
    if file.is_dir() {
        return Err(EnvironmentError::FolderAsSource(path.into()).into());
    }
    let language = (options.language)
        .or_else(|| Language::by_extension(path))
        .or_else(|| is_executable(path).then_some(EXECUTABLE))
        .ok_or_else(|| EnvironmentError::UnknownLanguage(path.into()))?;
    if options.sanitize && !language.is_c_family() {
        return Err(EnvironmentError::NoSanitizer(path.into()).into());
    }
    let dialect = (options.compiler.as_ref()).and_then(|tool| language.rules.dialect_for(tool));
    Ok(dialect.unwrap_or(language))
}

/// The files near a source that it may import or include.
pub fn imported_files(path: &Path) -> Vec<PathBuf> {
    let imports = Language::by_extension(path).and_then(|language| language.rules.imports());
    let found = imports.and_then(|imports| {
        let source = decode(&read_file(path, LARGEST_SOURCE).ok()?);
        Some(Neighbours::of(&std::path::absolute(path).ok()?, &source, imports).paths())
    });
    found.unwrap_or_default()
}

fn is_source(path: &Path) -> bool {
    let is_header = |found| HEADER_EXTENSIONS.iter().any(|it| found == *it);
    Language::by_extension(path).is_some() || path.extension().is_some_and(is_header)
}

/// Fails if the tool refuses an empty program too, for then its complaints are about no source.
fn check_tool(context: &BuildContext<'_>) -> Result<(), BuildError> {
    let options = BuildOptions {
        helper: false,
        ..context.options.clone()
    };
    let control = BuildContext {
        source: context.language.empty_program,
        options: &options,
        data: &DataFiles::default(),
        ..context.clone()
    };
    match context.language.rules.build(&control) {
        Err(BuildError::Rejected(said)) => Err(BuildError::of_machine(&context.tool.path, &said)),
        other => other.map(drop),
    }
}

/// Blames the machine for a compiler's complaint, or puts its likely cause first, where either is
/// plain.
fn with_likely_cause(error: BuildError, context: &BuildContext<'_>) -> BuildError {
    let BuildError::Rejected(complaint) = &error else {
        return error;
    };
    if context.options.is_draft {
        return error;
    }
    if let Err(of_machine) = check_tool(context) {
        return of_machine;
    }
    let (language, source) = (context.language, context.source);
    let name = context
        .path
        .file_name()
        .unwrap_or_default()
        .to_string_lossy();
    let complaint = &(context.options.harness.as_ref())
        .map_or(complaint.clone(), |it| it.renumber(complaint, &name));
    let hint = (source.trim().is_empty().then(|| EMPTY_FILE.into()))
        .or_else(|| language.rules.rejection_hint(source, complaint));
    match hint {
        Some(hint) => BuildError::Rejected(format!("{hint}\n\n{complaint}")),
        None => BuildError::Rejected(complaint.clone()),
    }
}

/// A build of the source that is quicker to make than the true one, if there is such a thing. It
/// may behave otherwise, so no verdict may rest on it.
pub fn build_draft(path: &Path, options: &BuildOptions) -> Option<Program> {
    let rules = language_of(path, options).ok()?.rules;
    let options = BuildOptions {
        is_draft: true,
        ..options.clone()
    };
    let own = read_file(path, LARGEST_SOURCE).ok()?;
    let may_have_one = rules.may_have_draft(options.driven_source().map_or(&own, str::as_bytes));
    may_have_one.then(|| build(path, &options).ok())?
}

pub fn build(path: &Path, options: &BuildOptions) -> Result<Program, BuildError> {
    let language = language_of(path, options)?;
    let path = &std::path::absolute(path).map_err(cannot("find the current folder"))?;
    let (source, tool) = if language == EXECUTABLE {
        (String::new(), Tool::at(path.into()))
    } else {
        let source = decode(&read_file(path, LARGEST_SOURCE)?);
        (
            source,
            Tool::find(&language.toolchain, options.compiler.as_deref())?,
        )
    };
    let data = (options.folder.as_ref()).map(|folder| DataFiles::of(folder, is_source));
    let data = data.transpose()?.unwrap_or_default();
    let mut access = tool.access(path.parent().unwrap_or(path));
    access.readable.extend_from_slice(&data.places);
    let context = BuildContext {
        path,
        source: options.driven_source().unwrap_or(&source),
        language,
        tool: &tool,
        options,
        data: &data,
        access,
    };
    let (built, shim) = std::thread::scope(|scope| {
        let warm = options.warm && !options.sanitize;
        let prepare = || language.rules.prepare_shim(&tool);
        // Where the system refuses a thread, runs are fresh.
        let shim = warm
            .then(|| {
                std::thread::Builder::new()
                    .spawn_scoped(scope, prepare)
                    .ok()
            })
            .flatten();
        let built = language.rules.build(&context);
        (built, shim.and_then(|shim| shim.join().ok().flatten()))
    });
    let built = built.map_err(|error| with_likely_cause(error, &context))?;
    let shim = shim.filter(|_| built.can_be_warm);
    let mut access = context.access;
    if let Some(runtime) = built.runtime.as_ref().filter(|it| it.path != tool.path) {
        access = Tool::at(runtime.path.clone()).access(path.parent().unwrap_or(path));
    }
    let mut own_places = [&built.readable[..], &data.places].concat();
    match &built.cached {
        Some(cached) => access.readable.push(cached.folder.clone()),
        None => own_places.push(built.target.clone()),
    }
    access.readable.extend_from_slice(&own_places);
    (access.readable).extend(shim.iter().flatten().map(|it| it.folder().into()));
    access.listable.extend_from_slice(&built.listable);
    access.shares_memory = (SHARES_MEMORY.iter()).any(|sign| source.contains(sign));
    Ok(Program {
        access,
        language,
        sanitized: options.sanitize,
        survives_overflow: false,
        name: path.file_name().unwrap_or_default().display().to_string(),
        options: options.clone(),
        shim,
        source,
        built,
        data,
        own_places,
        fingerprint: OnceLock::new(),
    })
}
