//! A Polygon package: `problem.xml` names every file.

mod solutions;
mod testsets;

use std::path::{Path, PathBuf};

use roxmltree::{Document, Node};

use super::description::{Description, Format, Policy, testlib_around};
use super::error::FormatError;
use super::ledger::{Bearing, Ledger};
use super::links;
use super::package::Package;
use super::pairs::sorted_entries;
use super::problem_program::{SourceFile, language_of};
use banrye_engine::Error;
use banrye_run::Protocol;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::MB;

/// Each element that the reader knows, with the elements and the `@attributes` that it may have.
/// Nothing is looked for within one that is not listed, such as a statement.
const SCHEMA: [(&str, &str); 15] = [
    (
        "problem",
        "@revision @short-name @url names statements tutorials materials documents judging files assets properties stresses tags",
    ),
    (
        "judging",
        "@cpu-name @cpu-speed @input-file @output-file @run-count testset",
    ),
    (
        "testset",
        "@name time-limit memory-limit test-count input-path-pattern output-path-pattern answer-path-pattern tests groups",
    ),
    ("tests", "test"),
    (
        "test",
        "@method @cmd @from-file @sample @description @group @points @verdict @testset",
    ),
    ("groups", "group"),
    (
        "group",
        "@name @points @points-policy @feedback-policy dependencies",
    ),
    ("files", "resources executables attachments"),
    ("assets", "checker interactor validators solutions"),
    ("checker", "@name @type source binary copy testset"),
    ("interactor", "source binary copy"),
    ("validators", "validator"),
    ("validator", "source binary testset"),
    ("solutions", "solution"),
    ("solution", "@tag @note source binary extra-tags"),
];
const STATEMENTS: [&str; 2] = ["statements", "statement-sections"];
/// What Polygon puts in every package. `problem.xml` names the `files` that are used.
const FURNITURE: &str = "problem.xml files scripts stresses documents materials tags doall.sh \
    doall.bat wipe.sh wipe.bat check.cpp check.pas check.jar";

/// The elements at a path such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|it| it.has_tag_name(tag)).collect()
    })
}

/// A package that is being read.
struct Reader {
    ledger: Ledger,
    package: Package,
    file: PathBuf,
}

impl Reader {
    fn lacks(&self, what: &str) -> Error {
        FormatError::invalid(&self.file, format!("it lacks {what}"))
    }

    /// Claims a file that `problem.xml` names.
    fn named(&mut self, name: &str) -> Result<PathBuf, Error> {
        let path = links::named_file(&self.ledger.home, &self.file, name)?;
        self.ledger.claim(&path);
        Ok(path)
    }

    fn source(&mut self, program: Node<'_, '_>) -> Result<SourceFile, Error> {
        let source = program.children().find(|it| it.has_tag_name("source"));
        let attribute = |key| source.and_then(|it| it.attribute(key));
        let name = attribute("path").ok_or_else(|| self.lacks("the path of a <source>"))?;
        let (path, kind) = (self.named(name)?, attribute("type").unwrap_or_default());
        let built = program.children().filter(|it| !it.has_tag_name("source"));
        built
            .filter_map(|it| it.attribute("path"))
            .for_each(|it| self.ledger.claim(it));
        let language = match language_of(&path) {
            _ if kind.starts_with("python") && !kind.contains('3') => {
                Err("banrye cannot run Python 2".into())
            }
            _ if kind.contains("pypy") => Language::named("pypy"),
            known => known.unwrap_or_else(|| Err(format!("banrye cannot run {kind}"))),
        };
        Ok(SourceFile::new(name, path, language))
    }

    fn sources<'a>(&mut self, problem: Node<'a, 'a>, path: &str) -> Result<Vec<SourceFile>, Error> {
        all(problem, path)
            .into_iter()
            .map(|it| self.source(it))
            .collect()
    }

    /// Names what the schema does not have.
    fn account_for(&mut self, element: Node<'_, '_>) {
        let own = element.tag_name().name();
        let Some((_, known)) = SCHEMA.iter().find(|it| it.0 == own) else {
            return;
        };
        let attributes = element
            .attributes()
            .map(|it| (format!("@{}", it.name()), None));
        let children = element.children().filter(Node::is_element);
        for (name, child) in
            attributes.chain(children.map(|it| (it.tag_name().name().into(), Some(it))))
        {
            if known.split(' ').any(|it| it == name) {
                child.into_iter().for_each(|it| self.account_for(it));
            } else {
                let part = format!(
                    "`{}` of <{own}> in problem.xml",
                    name.trim_start_matches('@')
                );
                self.ledger
                    .leave(Bearing::Solutions, part, "banrye does not know it");
            }
        }
    }
}

fn unsupported_part<'a>(problem: Node<'a, 'a>, judging: Node<'a, 'a>) -> Option<&'static str> {
    let is_other = |key, usual: &[&str]| {
        judging
            .attribute(key)
            .is_some_and(|it| !usual.contains(&it))
    };
    let assets = all(problem, "files/resources/file/assets/asset");
    if is_other("input-file", &["", "stdin"]) || is_other("output-file", &["", "stdout"]) {
        Some("a named input-file or output-file")
    } else if is_other("run-count", &["1"]) {
        Some("a run-count above 1")
    } else {
        (assets
            .iter()
            .any(|it| it.attribute("name") == Some("solution")))
        .then_some("a grader that is built with the solution")
    }
}

pub(super) fn read(folder: &Path, name: String) -> Result<Description, Error> {
    let mut parts = Description::new(Format::Polygon, Policy::PACKAGE, name, folder);
    let (home, file) = (&parts.home.clone(), &folder.join("problem.xml"));
    let mut entries = sorted_entries(home)?;
    entries.retain(|it| !STATEMENTS.iter().any(|name| it.ends_with(name)));
    links::require_all_inside(home, entries)?;
    let text = decode(&read_file(file, 16 * MB)?);
    let document = Document::parse(&text).map_err(|error| FormatError::invalid(file, error))?;
    let problem = document.root_element();
    let mut reader = Reader {
        ledger: Ledger::new(home),
        package: Package::new(home)?,
        file: file.clone(),
    };
    reader.package.converts_line_ends = true;
    (FURNITURE.split_whitespace().chain(STATEMENTS)).for_each(|it| reader.ledger.claim(it));
    reader.account_for(problem);
    let judging = (all(problem, "judging").pop()).ok_or_else(|| reader.lacks("<judging>"))?;
    if let Some(what) = unsupported_part(problem, judging) {
        return Err(FormatError::unsupported(folder, what));
    }

    let names = all(problem, "names/name");
    let name = names
        .iter()
        .find(|it| it.attribute("language") == Some("english"));
    parts.title = (name.or(names.first()).and_then(|it| it.attribute("value"))).map(str::to_owned);
    parts.testlib_folder = testlib_around(&home.join("files"));
    let mut judge = |path| -> Result<Option<SourceFile>, Error> {
        let Some(mut source) = reader.sources(problem, path)?.pop() else {
            return Ok(None);
        };
        source.language()?;
        source.protocol = Some(Protocol::Testlib);
        Ok(Some(source))
    };
    (parts.checker, parts.interactor) = (judge("assets/checker")?, judge("assets/interactor")?);
    match &mut parts.checker {
        Some(checker) => {
            checker.arguments = ["{input}", "{output}", "{answer}"]
                .map(str::to_owned)
                .into()
        }
        None if parts.interactor.is_some() => {}
        None => return Err(reader.lacks("a <checker>")),
    }
    let places = testsets::read(problem, judging, &mut reader, &mut parts)?;
    parts.set_submissions(solutions::read(problem, &places, &mut reader)?);

    let Reader {
        ledger,
        mut package,
        ..
    } = reader;
    // Polygon itself goes by `problem.xml` alone, but a test that is not listed there is meant to be.
    let is_test = |file: &Path| file.starts_with("tests") && file.extension().is_none();
    package.unread = ledger.close(|file| {
        if is_test(file) {
            Bearing::Package
        } else {
            Bearing::Nothing
        }
    })?;
    parts.package = Some(package);
    Ok(parts)
}
