//! Precompiles the headers that a C++ source begins with.

use super::build_aids;
use super::compile::{BuildContext, run_compiler};
use super::headers::{Headers, TESTLIB, included_by};
use super::portability::EVERYTHING;
use crate::cache::{self, CachedFolder, Key};

pub(super) const HEADER: &str = "precompiled.h";

/// What a source includes before it says anything else, each with whether it is in quotes. Only
/// these can be included ahead of the source with no change of meaning.
fn opening_includes(mut rest: &str) -> impl Iterator<Item = (&str, bool)> {
    std::iter::from_fn(move || {
        loop {
            rest = rest.trim_start();
            if let Some(comment) = rest.strip_prefix("/*") {
                rest = comment.split_once("*/")?.1;
                continue;
            }
            let (line, after) = rest.split_once('\n')?;
            // A backslash joins the next line to this one, and a comment may run on too.
            if line.trim_end().ends_with('\\') || (line.starts_with('#') && line.contains("/*")) {
                return None;
            }
            rest = after;
            if !line.starts_with("//") {
                return included_by(line);
            }
        }
    })
}

pub(super) struct Precompiled {
    key: Key,
    text: Vec<u8>,
    arguments: Vec<String>,
}

impl Precompiled {
    /// The header that would serve this build, if any would.
    pub fn of(context: &BuildContext<'_>, headers: &Headers<'_>, flags: &[&str]) -> Option<Self> {
        let opening = || opening_includes(context.source);
        let text = match opening().next().filter(|_| context.tool.is_gcc())?.0 {
            EVERYTHING => format!("#include <{EVERYTHING}>\n").into_bytes(),
            TESTLIB => headers.testlib.clone()?,
            // A list of its own is worth a header only for a source that is being edited.
            _ if context.options.helper || headers.are_any_the_users() => return None,
            _ => {
                let listed = opening().take_while(|&(name, quoted)| {
                    !quoted && name != TESTLIB && (name == EVERYTHING || !name.contains('/'))
                });
                let names = Vec::from_iter(listed.map(|it| it.0));
                // Those of C take no time.
                let is_slow = |name: &&str| !name.starts_with('c') && !name.contains('.');
                (names.iter().any(is_slow) || names.contains(&EVERYTHING)).then_some(())?;
                let lines = names.iter().map(|name| format!("#include <{name}>\n"));
                lines.collect::<String>().into_bytes()
            }
        };
        let standard = format!("-std={}", context.language.standards[0]);
        let arguments = Vec::from_iter(flags.iter().map(|it| (*it).into()).chain([standard]));
        Some(Self {
            key: context.tool.key("header").with_all(&arguments).with(&text),
            text,
            arguments,
        })
    }

    pub fn seems_ready(&self) -> bool {
        CachedFolder::exists(&self.key)
    }

    /// A folder with [`HEADER`] and its compiled form, unless this build must do without.
    pub fn request(self, context: &BuildContext<'_>) -> Option<CachedFolder> {
        let (mut command, access) = (context.tool.command(), context.access.clone());
        (command.args(self.arguments)).args(["-x", "c++-header", HEADER]);
        build_aids::request(self.key, move |folder| {
            cache::write(&folder.join(HEADER), &self.text)?;
            run_compiler(command, folder, "", &access)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_opening_includes_end_where_anything_else_could_take_effect() {
        for (source, opening) in [
            (
                "// a\n/* b */ #include <x>\n\n# include<y> // c\nint z;\n",
                "x y",
            ),
            ("#include <x>\n#define NDEBUG\n#include <y>\n", "x"),
            ("#include <x>\n// joined \\\n#include <y>\n", "x"),
            ("#include <x> /* off:\n#include <y>\n*/\n", ""),
            ("#pragma GCC optimize(3)\n#include <x>\n", ""),
        ] {
            let names = Vec::from_iter(opening_includes(source).map(|it| it.0));
            assert_eq!(names.join(" "), opening, "{source}");
        }
    }
}
