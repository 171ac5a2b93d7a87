//! The crates that a Rust source uses: those of its Cargo project, or else those that judges offer.
//!
//! Cargo builds them in a project of banrye's own, so nothing is written in the user's.

use std::env::{self, consts};
use std::ffi::OsString;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use cargo_metadata::{Dependency, DependencyKind, Metadata, MetadataCommand};
use serde_json::json;
use walkdir::{DirEntry, WalkDir};

use super::compile::{BuildContext, BuildError, run_compiler};
use crate::cache::{self, CachedFolder, Key};
use crate::error::EnvironmentError;
use crate::scratch::Scratch;
use crate::toolchain::{Toolchain, locate, run_tool};
use crate::{cannot, environment};
use banrye_engine::Error;

/// AtCoder's that solutions use most: the name in a source, and the line of a manifest.
const ON_JUDGES: &[(&str, &str)] = &[
    ("ac_library", r#"ac-library-rs = "0.2""#),
    ("itertools", r#"itertools = "0.14""#),
    ("maplit", r#"maplit = "1""#),
    ("num", r#"num = "0.4""#),
    ("num_bigint", r#"num-bigint = "0.4""#),
    ("num_integer", r#"num-integer = "0.1""#),
    ("num_traits", r#"num-traits = "0.2""#),
    ("petgraph", r#"petgraph = "0.8""#),
    (
        "proconio",
        r#"proconio = { version = "0.5", features = ["derive"] }"#,
    ),
    ("rand", r#"rand = "0.9""#),
    ("regex", r#"regex = "1""#),
    ("rustc_hash", r#"rustc-hash = "2""#),
    ("superslice", r#"superslice = "1""#),
];

const MANIFEST: &str = "[package]\nname = \"crates-of-a-solution\"\nversion = \"0.0.0\"\n\
    edition = \"2021\"\nresolver = \"3\"\n[lib]\npath = \"lib.rs\"\n[workspace]\n[dependencies]\n";
const PROJECT_FILES: [&str; 3] = ["Cargo.toml", "Cargo.lock", "lib.rs"];

pub(super) struct Crates {
    pub key: Key,
    pub cached: CachedFolder,
    /// What tells rustc of them.
    pub flags: Vec<OsString>,
}

/// The crate that rustc says a source imports and cannot have.
fn unresolved_import(complaint: &str) -> Option<&str> {
    let quoted_after = |words| complaint.split_once(words)?.1.split(['`', ':']).next();
    let imported = quoted_after("unresolved import `").filter(|name| {
        complaint.contains(&format!("crate `{name}`")) && !complaint.contains("similar path")
    });
    imported.or_else(|| quoted_after("can't find crate for `"))
}

fn line_of(dependency: &Dependency) -> Option<(String, String)> {
    let origin = match (&dependency.path, &dependency.source) {
        (Some(path), _) => format!("path = {}", json!(path)),
        (_, Some(source)) if source.is_crates_io() => format!("version = \"{}\"", dependency.req),
        // Another address, in a project that the user may not have read, is not fetched.
        _ => return None,
    };
    let name = dependency.rename.as_ref().unwrap_or(&dependency.name);
    let line = format!(
        "{name} = {{ package = {}, {origin}, default-features = {}, features = {} }}",
        json!(dependency.name),
        dependency.uses_default_features,
        json!(dependency.features),
    );
    // The one usual crate whose library is not named after it.
    let name = name.replace("ac-library-rs", "ac-library");
    Some((name.replace('-', "_"), line))
}

struct Cargo<'a> {
    path: PathBuf,
    context: &'a BuildContext<'a>,
}

impl Cargo<'_> {
    /// It runs no code of any crate, and needs the user's settings to reach a registry.
    fn metadata(&self, folder: &Path, arguments: &[&std::ffi::OsStr]) -> Result<Metadata, Error> {
        let mut command = Command::new(&self.path);
        (command.args(["metadata", "--quiet", "--format-version=1"]))
            .args(arguments)
            .envs(env::vars_os())
            .current_dir(folder);
        let run = run_tool(command, b"", None)?;
        MetadataCommand::parse(String::from_utf8_lossy(&run.stdout)).map_err(|_| {
            let said = run.stderr.lines().next().unwrap_or_default();
            Error::from(EnvironmentError::MissingLibrary {
                file: self.context.path.into(),
                library: "crates".into(),
                remedy: format!(
                    "and cargo could not get them ({said}); put it in a Cargo project that has \
                     them, and run `cargo fetch` there"
                ),
            })
        })
    }

    /// What the source's project declares, and its own library. Its lock file is copied too.
    fn declared(&self, scratch: &Path) -> Result<Vec<(String, String)>, Error> {
        let mut manifests = (self.context.folder().ancestors()).map(|it| it.join("Cargo.toml"));
        let Some(manifest) = manifests
            .find(|it| it.is_file())
            .and_then(|it| it.canonicalize().ok())
        else {
            return Ok(Vec::new());
        };
        let arguments = [
            "--no-deps".as_ref(),
            "--manifest-path".as_ref(),
            manifest.as_os_str(),
        ];
        let project = self.metadata(scratch, &arguments)?;
        if let Ok(lock) = fs::read(project.workspace_root.join("Cargo.lock")) {
            cache::write(&scratch.join("Cargo.lock"), &lock)?;
        }
        let mut lines = Vec::new();
        for package in (project.packages.iter()).filter(|it| it.manifest_path == manifest) {
            let used = (package.dependencies.iter()).filter(|it| it.kind == DependencyKind::Normal);
            lines.extend(used.filter_map(line_of));
            let own = format!(
                "{} = {{ path = {} }}",
                package.name,
                json!(manifest.parent())
            );
            let libraries = package.targets.iter().filter(|it| it.is_lib());
            lines.extend(libraries.map(|library| (library.name.clone(), own.clone())));
        }
        Ok(lines)
    }

    fn build(&self, scratch: &Path, resolved: &Metadata) -> Result<Crates, BuildError> {
        let (context, mut access) = (self.context, self.context.access.clone());
        let mut key = context.tool.key("crates");
        for name in PROJECT_FILES {
            key = (key.with_file(&scratch.join(name))).map_err(cannot("read a scratch folder"))?;
        }
        let others =
            (resolved.packages.iter()).filter(|it| !resolved.workspace_members.contains(&it.id));
        let mut users_own = Vec::new();
        for package in others {
            let folder = package.manifest_path.as_std_path().with_file_name("");
            // Cargo seeks a workspace in the projects above, and lists each one's targets.
            for project in (folder.ancestors()).filter(|it| it.join("Cargo.toml").is_file()) {
                access.readable.push(project.join("Cargo.toml"));
                access.listable.push(project.into());
            }
            if package.source.is_none() {
                key = with_sources(key, &folder);
                users_own.push(folder.clone());
            }
            access.readable.push(folder);
        }
        let home = (env::var_os("CARGO_HOME").map(PathBuf::from))
            .or_else(|| Some(env::home_dir()?.join(".cargo")))
            .unwrap_or_default();
        access
            .readable
            .extend(["registry", "git"].map(|it| home.join(it)));
        access.readable.push(self.path.clone());

        let root = resolved.resolve.iter().flat_map(|it| &it.nodes);
        let root = root.filter(|node| resolved.workspace_members.contains(&node.id));
        let used: Vec<_> = root.flat_map(|node| &node.deps).collect();
        let cached = CachedFolder::get(&key, |folder| {
            for name in PROJECT_FILES {
                fs::copy(scratch.join(name), folder.join(name))
                    .map_err(cannot("write to the cache"))?;
            }
            let settings = folder.ancestors().map(|it| it.join(".cargo")).chain([home]);
            (access.readable).extend(
                settings.flat_map(|it| ["config", "config.toml"].map(|name| it.join(name))),
            );
            let mut command = Command::new(&self.path);
            environment::replace(&mut command);
            (command.args([
                "build",
                "--quiet",
                "--frozen",
                "--release",
                "--target-dir=target",
                // Their memory counts together.
                "--jobs=4",
            ]))
            // Only a crate that is asked for by name gets a file without a hash in its name.
            .args(used.iter().map(|it| format!("--package={}", it.pkg)))
            .env("RUSTC", &context.tool.path)
            .env("RUSTC_WRAPPER", "");
            run_compiler(command, folder, "", &access).map_err(|error| match error {
                BuildError::Rejected(said) if !has_error_in(&users_own, &said) => {
                    BuildError::of_machine(&self.path, &said)
                }
                error => error,
            })
        })?;

        let release = cached.folder.join("target/release");
        let mut flags = vec![OsString::from("-L"), release.join("deps").into()];
        for (used, target) in used.iter().flat_map(|it| {
            resolved[&it.pkg]
                .targets
                .iter()
                .map(move |target| (it, target))
        }) {
            let file = match &target.name {
                name if target.is_proc_macro() => {
                    format!("{}{name}{}", consts::DLL_PREFIX, consts::DLL_SUFFIX)
                }
                name if target.is_lib() || target.is_rlib() => format!("lib{name}.rlib"),
                _ => continue,
            };
            let mut flag = OsString::from(format!("--extern={}=", used.name));
            flag.push(release.join(file));
            flags.push(flag);
        }
        Ok(Crates { key, cached, flags })
    }
}

/// Whether rustc points an error at a line of a file in one of these folders.
fn has_error_in(folders: &[PathBuf], complaint: &str) -> bool {
    let pairs = complaint.lines().zip(complaint.lines().skip(1));
    (pairs.filter(|(line, _)| line.starts_with("error")))
        .filter_map(|(_, next)| next.trim_start().strip_prefix("--> "))
        .any(|place| folders.iter().any(|it| Path::new(place).starts_with(it)))
}

/// Adds the sources of a library that lies among the user's files, and so may change, and the other
/// files that they name.
fn with_sources(key: Key, folder: &Path) -> Key {
    let is_built_into_it = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && name != "target" && name != "bin"
    };
    let walk = WalkDir::new(folder).min_depth(1).sort_by_file_name();
    let entries = walk.into_iter().filter_entry(is_built_into_it).flatten();
    let (sources, others): (Vec<_>, Vec<_>) =
        entries.partition(|it| it.path().extension() == Some("rs".as_ref()));
    let texts: String = (sources.iter().flat_map(|it| fs::read_to_string(it.path()))).collect();
    let named = others.iter().filter(|entry| {
        let name = entry.file_name().to_string_lossy();
        name == "Cargo.toml" || texts.contains(&format!("{name}\""))
    });
    (sources.iter().chain(named)).fold(key, |key, file| {
        (key.with_path(file.path())).with(fs::read(file.path()).unwrap_or_default())
    })
}

/// The crates whose lack is behind rustc's complaint about these texts, if any is.
pub(super) fn behind(
    context: &BuildContext<'_>,
    texts: &str,
    complaint: &str,
) -> Result<Option<Crates>, BuildError> {
    if !complaint.contains("crate") {
        return Ok(None);
    }
    let beside = locate(context.tool.path.with_file_name("cargo"));
    let path = beside.map_or_else(
        || Toolchain::new(&["cargo"], "Rust (rustup.rs)").locate(),
        Ok,
    )?;
    let (cargo, scratch) = (Cargo { path, context }, Scratch::new()?);
    let mut known = cargo.declared(scratch.path())?;
    for &(name, line) in ON_JUDGES {
        if known.iter().all(|(declared, _)| declared != name) {
            known.push((name.into(), line.into()));
        }
    }
    let words: Vec<_> = texts
        .split(|it: char| !it.is_alphanumeric() && !"_:".contains(it))
        .collect();
    let is_missed = |name: &str| {
        [" crate", " for", " module"]
            .iter()
            .any(|it| complaint.contains(&format!("{it} `{name}`")))
    };
    let starts_path = |name: &str| {
        words
            .iter()
            .any(|word| word.split_once("::").is_some_and(|it| it.0 == name))
    };
    if let Some(name) =
        unresolved_import(complaint).filter(|name| known.iter().all(|it| it.0 != *name))
    {
        return Err(BuildError::from(EnvironmentError::MissingLibrary {
            file: context.path.into(),
            library: format!("the crate {name}"),
            remedy: format!(
                "which no Cargo.toml above it has; put it in a project, and run `cargo add {name}`"
            ),
        }));
    }
    if !known.iter().any(|(name, _)| is_missed(name)) {
        return Ok(None);
    }
    let used = known
        .iter()
        .filter(|(name, _)| is_missed(name) || starts_path(name));
    // What else a project asks for, the user may not have read.
    let may_fetch = used
        .clone()
        .all(|(name, _)| ON_JUDGES.iter().any(|it| it.0 == name));
    let manifest = used.fold(MANIFEST.to_owned(), |text, (_, line)| text + line + "\n");
    cache::write(&scratch.path().join("Cargo.toml"), manifest.as_bytes())?;
    cache::write(&scratch.path().join("lib.rs"), b"")?;
    let resolved = match cargo.metadata(scratch.path(), &["--offline".as_ref()]) {
        Err(_) if may_fetch => cargo.metadata(scratch.path(), &[]),
        resolved => resolved,
    }?;
    cargo.build(scratch.path(), &resolved).map(Some)
}
