//! Embeds every `corpus/<problem>/CASE.in` and `CASE.out`, so that adding a pair needs no code.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::{env, fs};

fn main() -> Result<(), Box<dyn Error>> {
    println!("cargo::rerun-if-changed=corpus");
    let corpus = PathBuf::from(env::var("CARGO_MANIFEST_DIR")?).join("corpus");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    for entry in fs::read_dir(corpus)? {
        let entry = entry?;
        if entry.path().is_dir() {
            let file = format!("corpus_{}.rs", entry.file_name().display());
            fs::write(out.join(file), slice_of_pairs(&entry.path())?)?;
        }
    }
    Ok(())
}

/// A Rust expression of type `&[Pair]`, in order of file name.
fn slice_of_pairs(folder: &Path) -> Result<String, Box<dyn Error>> {
    let mut paths = fs::read_dir(folder)?
        .map(|entry| entry.map(|entry| entry.path()))
        .collect::<Result<Vec<_>, _>>()?;
    paths.retain(|path| path.extension().is_some_and(|extension| extension == "in"));
    paths.sort();

    let mut code = String::from("&[\n");
    for path in paths {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        let (input, answer) = (read(&path)?, read(&path.with_extension("out"))?);
        let answer = answer.trim_start_matches('\u{feff}').trim();
        writeln!(code, "crate::Pair::new({name:?}, {input:?}, {answer:?}),")?;
    }
    Ok(code + "]")
}

fn read(path: &Path) -> Result<String, String> {
    fs::read_to_string(path).map_err(|error| format!("{}: {error}", path.display()))
}
