//! Stands in for `rustc` while cargo builds the instrumented copy. It instruments the chosen crates.
//! For the others it links to what the user's own build has made, which it only reads.

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs, io};

const COVERAGE: [&str; 4] = [
    "-Cpasses=sancov-module",
    "-Cllvm-args=-sanitizer-coverage-level=3",
    "-Cllvm-args=-sanitizer-coverage-trace-pc-guard",
    "-Cllvm-args=-sanitizer-coverage-trace-compares",
];
const LINKING: &str =
    "-Clink-arg=-Wl,--wrap=memcmp,--wrap=bcmp,--export-dynamic-symbol=banrye_trace";

fn main() -> io::Result<ExitCode> {
    let words = Vec::from_iter(env::args_os().skip(1));
    let mut rustc = Command::new(&words[0]);
    rustc.args(&words[1..]);
    let variable = |name| env::var_os(name).unwrap_or_default();
    let (own, users) = (variable("BANRYE_OWN_BUILD"), variable("BANRYE_USERS_BUILD"));
    // Cargo's questions and a build script's probes write nowhere, or elsewhere.
    if let Some(out) = values(&words, "--out-dir").next().map(Path::new)
        && let Ok(inside) = out.strip_prefix(own)
        && let Some(name) = values(&words, "--crate-name")
            .next()
            .and_then(OsStr::to_str)
        && values(&words, "--error-format=json").next().is_some()
    {
        let hash = values(&words, "-C").find_map(|it| it.to_str()?.strip_prefix("extra-filename="));
        let stem = format!("{name}{}", hash.unwrap_or_default());
        let names =
            ["lib{}.rlib", "lib{}.rmeta", "lib{}.so", "{}"].map(|it| it.replace("{}", &stem));
        // The compiler would write through a link that an earlier build has left.
        names
            .iter()
            .for_each(|it| drop(fs::remove_file(out.join(it))));

        let is_chosen = words.iter().any(|it| it == "--test")
            || variable("BANRYE_CRATES")
                .to_string_lossy()
                .split(' ')
                .any(|it| it == name);
        let mut needs = values(&words, "--extern").filter_map(|it| it.to_str()?.split_once('='));
        let has_users_needs = needs.all(|(_, file)| Path::new(file).is_symlink());
        let theirs = PathBuf::from(users).join(inside);
        let made = Vec::from_iter(names.iter().filter(|it| theirs.join(it).is_file()));
        if !is_chosen && has_users_needs && hash.is_some() && !made.is_empty() {
            for name in made {
                std::os::unix::fs::symlink(theirs.join(name), out.join(name))?;
            }
            let sources = format!("{stem}.d");
            fs::copy(theirs.join(&sources), out.join(&sources))?;
            return Ok(ExitCode::SUCCESS);
        }
        let mut runtime = OsString::from("-Clink-arg=");
        runtime.push(variable("BANRYE_RUNTIME"));
        rustc.args(COVERAGE.iter().filter(|_| is_chosen));
        rustc.arg(runtime).args([LINKING, "-Cdebuginfo=0"]);
    }
    Ok(ExitCode::from(u8::from(!rustc.status()?.success())))
}

/// The words that follow an option.
fn values<'a>(words: &'a [OsString], option: &'a str) -> impl Iterator<Item = &'a OsStr> {
    let pairs = words.windows(2).filter(move |pair| pair[0] == option);
    pairs.map(|pair| &*pair[1])
}
