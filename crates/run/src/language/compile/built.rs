//! What a language makes of a source.

use std::path::{Path, PathBuf};

use crate::cache::{CachedFolder, Key};

/// An interpreter or virtual machine.
#[derive(Debug)]
pub(crate) struct Runtime {
    pub path: PathBuf,
    pub options: Vec<String>,
}

#[derive(Debug)]
pub(crate) struct Built {
    /// What the source is called in messages from the compiler and the runtime.
    pub source_name: String,
    pub runtime: Option<Runtime>,
    /// The executable, script, jar or folder of classes.
    pub target: PathBuf,
    pub main_class: Option<String>,
    pub can_be_warm: bool,
    /// What it needs beside its target and its runtime.
    pub readable: Vec<PathBuf>,
    pub listable: Vec<PathBuf>,
    /// The folders of installed packages that it may import from as it runs.
    pub packages: Vec<PathBuf>,
    /// What is accepted here that BOJ would refuse.
    pub notes: Vec<String>,
    /// Everything that it was built from.
    pub key: Key,
    pub cached: Option<CachedFolder>,
}

impl Built {
    /// What compilers are told to call their output.
    pub const EXECUTABLE: &str = if cfg!(windows) {
        "solution.exe"
    } else {
        "solution"
    };

    pub fn in_place(target: &Path, key: Key) -> Self {
        Self {
            source_name: target.file_name().unwrap_or_default().display().to_string(),
            runtime: None,
            target: target.into(),
            main_class: None,
            can_be_warm: true,
            readable: Vec::new(),
            listable: Vec::new(),
            packages: Vec::new(),
            notes: Vec::new(),
            key,
            cached: None,
        }
    }

    /// Makes one file of the build's folder the target.
    pub fn running(mut self, file: &str) -> Self {
        self.target.push(file);
        self
    }
}
