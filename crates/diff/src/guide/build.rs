//! Builds the instrumented copy of the running test, in a folder of its own beside cargo's `deps`.

use std::collections::HashSet;
use std::fs::{self, File};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, io};

use serde::Deserialize;

use super::crates;
use crate::guard::relaunch;

const RUNTIME: &str = include_str!("runtime.rs");
const WRAPPER: &str = include_str!("wrapper.rs");
/// The options that choose each kind of target, by how cargo names its fingerprint.
const KINDS: [(&str, &str); 4] = [
    ("test-lib-", "--lib"),
    ("test-integration-test-", "--test"),
    ("test-bin-", "--bin"),
    ("test-bench-", "--bench"),
];

#[derive(Debug, thiserror::Error)]
pub(crate) enum Unguided {
    #[error("BANRYE_GUIDE is 0")]
    SwitchedOff,
    #[error("that needs Linux")]
    NotLinux,
    #[error("guidance works only in a test that cargo runs")]
    NoCargo,
    #[error("a coverage tool is running")]
    Coverage,
    #[error("the instrumented copy did not build; see {}", .0.display())]
    Failed(PathBuf),
    #[error("the instrumented copy did not build: {0}")]
    Io(#[from] io::Error),
}

fn hashed(value: impl Hash) -> String {
    format!(
        "{:08x}",
        BuildHasherDefault::<DefaultHasher>::new().hash_one(value) as u32
    )
}

/// What cargo was asked for, as far as its files tell.
pub(crate) struct Test {
    program: &'static Path,
    /// Such as `target/debug`.
    build: &'static Path,
    cargo: PathBuf,
    package: PathBuf,
    features: String,
    /// Such as `--test`, and the target's name.
    target: (&'static str, String),
}

impl Test {
    pub fn running() -> Result<Self, Unguided> {
        if env::var_os("BANRYE_GUIDE").is_some_and(|it| it == "0") {
            return Err(Unguided::SwitchedOff);
        } else if !cfg!(target_os = "linux") {
            return Err(Unguided::NotLinux);
        } else if env::var_os("LLVM_PROFILE_FILE").is_some() {
            return Err(Unguided::Coverage);
        }
        Self::from_files().ok_or(Unguided::NoCargo)
    }

    /// The copy for the `Diff`s of one source file.
    pub fn instrumented_copy(&self, source: &Path) -> Result<PathBuf, Unguided> {
        let folder = self.build.join("banrye-guided").join(hashed((
            RUNTIME,
            WRAPPER,
            env!("BANRYE_RUSTC_VERSION"),
        )));
        fs::create_dir_all(&folder)?;
        // Tests that run together wait for one build. Its result stands until the test is built again.
        let lock = File::create(folder.join("lock"))?;
        lock.lock()?;
        let result = folder.join(hashed((self.program, source)));
        let (log, built) = (
            result.with_extension("log"),
            fs::metadata(self.program)?.modified()?,
        );
        let known = fs::read_to_string(&result).unwrap_or_default();
        let program = match known.strip_prefix(&hashed(built)).map(PathBuf::from) {
            Some(program) if program.exists() || program == Path::new("") => program,
            _ => {
                let program = self
                    .build_copy(&folder, source, &File::create(&log)?)?
                    .unwrap_or_default();
                fs::write(&result, format!("{}{}", hashed(built), program.display()))?;
                program
            }
        };
        // A worker that another test has forked holds the file open too.
        lock.unlock()?;
        program
            .exists()
            .then_some(program)
            .ok_or(Unguided::Failed(log))
    }

    fn from_files() -> Option<Self> {
        #[derive(Deserialize)]
        struct Fingerprint {
            features: String,
        }
        let program = relaunch::test_program()?;
        let (build, hash) = (
            program.parent()?.parent()?,
            program.to_str()?.rsplit('-').next()?,
        );
        let unit = format!("{}-{hash}", env::var("CARGO_PKG_NAME").ok()?);
        let mut files = fs::read_dir(build.join(".fingerprint").join(unit))
            .ok()?
            .flatten();
        let (file, target) = files.find_map(|file| {
            let name = file.file_name().into_string().ok()?;
            let name = name.strip_suffix(".json")?;
            let kind = |(start, option)| Some((option, name.strip_prefix(start)?.into()));
            Some((file.path(), KINDS.into_iter().find_map(kind)?))
        })?;
        let fingerprint: Fingerprint = serde_json::from_slice(&fs::read(file).ok()?).ok()?;
        Some(Self {
            program,
            build,
            cargo: env::var_os("CARGO")?.into(),
            package: env::var_os("CARGO_MANIFEST_DIR")?.into(),
            features: serde_json::from_str::<Vec<String>>(&fingerprint.features)
                .ok()?
                .join(","),
            target,
        })
    }

    /// It may change no lockfile, and fetch nothing.
    fn cargo(&self, command: &str) -> Command {
        let mut cargo = Command::new(&self.cargo);
        cargo
            .current_dir(&self.package)
            .args([command, "--frozen", "--no-default-features"]);
        cargo.args([
            "--features",
            &self.features,
            "--manifest-path",
            "Cargo.toml",
        ]);
        cargo
    }

    /// `None` if a step fails, which says why in the log.
    fn build_copy(&self, folder: &Path, source: &Path, log: &File) -> io::Result<Option<PathBuf>> {
        let run = |command: &mut Command| {
            let output = command
                .stdin(Stdio::null())
                .stderr(log.try_clone()?)
                .output()?;
            let text = String::from_utf8_lossy(&output.stdout).into_owned();
            io::Result::Ok(output.status.success().then_some(text))
        };
        let (runtime, wrapper) = (folder.join("runtime.o"), folder.join("wrapper"));
        let for_runtime = [
            "--crate-type=lib",
            "--emit=obj",
            "--cfg=banrye_runtime",
            "-Cpanic=abort",
            "-O",
        ];
        for (made, text, options) in [
            (&runtime, RUNTIME, &for_runtime[..]),
            (&wrapper, WRAPPER, &[]),
        ] {
            let (file, unfinished) = (made.with_extension("rs"), made.with_extension("new"));
            if made.exists() {
                continue;
            }
            fs::write(&file, text)?;
            let mut rustc = Command::new(env!("BANRYE_RUSTC"));
            rustc.current_dir(&self.package).arg(file).args(options);
            if run(rustc
                .args(["--edition=2024", "-Ccodegen-units=1", "-o"])
                .arg(&unfinished))?
            .is_none()
            {
                return Ok(None);
            }
            fs::rename(unfinished, made)?;
        }

        let edges = [
            "--edges=normal,dev,no-proc-macro",
            "--prefix=depth",
            "--color=never",
        ];
        let Some(tree) = run(self
            .cargo("tree")
            .args(edges)
            .args(["--format", crates::FORMAT]))?
        else {
            return Ok(None);
        };
        let text = fs::read_to_string(source).unwrap_or_default();
        let words =
            HashSet::<_>::from_iter(text.split(|it: char| !it.is_alphanumeric() && it != '_'));
        let chosen = Vec::from_iter(crates::chosen(&tree, |name| words.contains(name))).join(" ");

        // Cargo does not know what the wrapper adds, so each choice of crates has its own folder.
        let (target, profile) = (
            folder.join(hashed(&chosen) + "-build"),
            self.build.file_name().unwrap_or_default(),
        );
        let (mut cargo, (kind, name)) = (self.cargo("test"), &self.target);
        cargo.args(["--no-run", "--message-format=json-render-diagnostics", kind]);
        cargo.args((*kind != "--lib").then_some(name));
        if profile != "debug" {
            cargo.arg("--profile").arg(profile);
        }
        cargo
            .env("CARGO_TARGET_DIR", &target)
            .env("CARGO_BUILD_BUILD_DIR", &target);
        cargo
            .env("BANRYE_OWN_BUILD", target.join(profile))
            .env("BANRYE_USERS_BUILD", self.build);
        cargo
            .env("RUSTC_WRAPPER", wrapper)
            .env("BANRYE_RUNTIME", runtime)
            .env("BANRYE_CRATES", chosen);
        let messages = run(&mut cargo)?.unwrap_or_default();
        Ok(messages.lines().rev().find_map(|line| {
            let message: serde_json::Value = serde_json::from_str(line).ok()?;
            (message["profile"]["test"] == true)
                .then(|| message["executable"].as_str().map(Into::into))?
        }))
    }
}
