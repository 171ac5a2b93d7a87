//! Python and JavaScript, whose build is a check of their syntax.

use super::{BuildError, Built, Recipe, compile};

/// The copy is UTF-8, so a line that declares another encoding must stop saying so.
pub(super) fn without_coding_line(source: &str) -> String {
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

fn checked(recipe: &Recipe<'_>, copy_name: &str, check: &[&str]) -> Result<Built, BuildError> {
    let entry = recipe.cached(&recipe.key().with(copy_name), copy_name, |folder| {
        let mut command = recipe.tool.command();
        command
            .args(&recipe.options.flags)
            .args(check)
            .arg(copy_name);
        compile(command, folder)
    })?;
    Ok(Built {
        copy_name: copy_name.into(),
        runtime: Some((recipe.tool.path.clone(), recipe.options.flags.clone())),
        target: entry.folder.join(copy_name),
        main_class: None,
        _entry: Some(entry),
    })
}

pub(super) fn build_python(recipe: &Recipe<'_>) -> Result<Built, BuildError> {
    let check = "import sys; sys.tracebacklimit = 0; compile(open(sys.argv[1], 'rb').read(), sys.argv[1], 'exec')";
    checked(recipe, "solution.py", &["-W", "ignore", "-c", check])
}

/// Judges run CommonJS, which allows a top-level `return`. A module is the second guess.
pub(super) fn build_node(recipe: &Recipe<'_>) -> Result<Built, BuildError> {
    let as_module = || checked(recipe, "solution.mjs", &["--check"]);
    if recipe
        .path
        .extension()
        .is_some_and(|extension| extension == "mjs")
    {
        return as_module();
    }
    match checked(recipe, "solution.cjs", &["--check"]) {
        Err(complaint @ BuildError::Rejected(_)) => as_module().map_err(|error| match error {
            BuildError::Rejected(_) => complaint,
            halt => halt,
        }),
        built => built,
    }
}
