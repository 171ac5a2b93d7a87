//! Rust and Go, which compile to an executable that needs nothing else.

use std::fs;
use std::path::Path;

use super::{BuildError, Built, Recipe, compile};
use crate::program::cannot;
use crate::program::toolchain::is_executable;

pub(super) fn build_rust(recipe: &Recipe<'_>) -> Result<Built, BuildError> {
    let copy_name = "solution.rs";
    let flags = &recipe.options.flags;
    let entry = recipe.cached(&recipe.key(), copy_name, |folder| {
        recipe.under_any_standard(|edition| {
            let mut command = recipe.tool.command();
            if !flags.iter().any(|flag| flag.starts_with("--edition")) {
                command.args(["--edition", edition]);
            }
            command
                .args([
                    "-Copt-level=3",
                    "--color=never",
                    "-o",
                    "solution",
                    copy_name,
                ])
                .args(flags);
            compile(command, folder)
        })
    })?;
    Ok(Built::executable(copy_name, entry))
}

pub(super) fn build_go(recipe: &Recipe<'_>) -> Result<Built, BuildError> {
    let copy_name = "solution.go";
    let entry = recipe.cached(&recipe.key(), copy_name, |folder: &Path| {
        let mut command = recipe.tool.command();
        // Judges have the standard library alone, and banrye downloads nothing.
        command
            .env("GO111MODULE", "off")
            .env("GOTOOLCHAIN", "local");
        if ["HOME", "XDG_CACHE_HOME", "GOCACHE"]
            .iter()
            .all(|name| std::env::var_os(name).is_none())
        {
            command.env("GOCACHE", folder.join("go-cache"));
        }
        command
            .arg("build")
            .args(&recipe.options.flags)
            .args(["-o", "solution", copy_name]);
        compile(command, folder)?;
        if folder.join("go-cache").exists() {
            fs::remove_dir_all(folder.join("go-cache")).map_err(cannot("write to the cache"))?;
        }
        match is_executable(&folder.join("solution")) {
            true => Ok(()),
            false => Err(BuildError::Rejected(
                "a Go solution must begin with `package main`".into(),
            )),
        }
    })?;
    Ok(Built::executable(copy_name, entry))
}
