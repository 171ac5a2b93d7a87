//! A Polygon package: `problem.xml` names every file.

use std::path::{Component, Path};
use std::time::Duration;

use roxmltree::{Document, Node};

use super::description::{Description, Format, Policy, testlib_around};
use super::error::FormatError;
use super::pairs::PairFiles;
use super::problem_program::{SourceFile, language_of};
use super::submission::Grade::{self, Ac, Rte, Tle, Wa};
use super::submission::{Submission, Timing};
use banrye_engine::Error;
use banrye_run::encoding::{decode, read_file};
use banrye_run::language::Language;
use banrye_run::limits::{MB, ProblemLimits};

/// Polygon warns of a solution that is within a factor of two of the limit.
const TIMING: Timing = Timing {
    is_stated: true,
    above_accepted: 2.0,
    below_slow: 2.0,
    resolution: 0.25,
};

/// The elements at a path such as `assets/checker`.
fn all<'a>(node: Node<'a, 'a>, path: &str) -> Vec<Node<'a, 'a>> {
    path.split('/').fold(vec![node], |nodes, tag| {
        let children = nodes.iter().flat_map(Node::children);
        children.filter(|it| it.has_tag_name(tag)).collect()
    })
}

/// Fills a pattern such as `tests/%02d`.
fn numbered(pattern: &str, number: usize) -> Option<String> {
    let (before, rest) = pattern.split_once('%')?;
    let (width, after) = rest.split_once('d')?;
    let width = usize::from(format!("0{width}").parse::<u8>().ok()?);
    Some(format!("{before}{number:0width$}{after}"))
}

/// The grades that a tag permits, and those that it requires.
fn grades_of(tag: &str) -> Option<(&'static [Grade], &'static [Grade])> {
    Some(match tag {
        "main" | "accepted" => (&[Ac], Grade::ANY),
        "wrong-answer" | "presentation-error" => (&[Ac, Wa], &[Wa]),
        "time-limit-exceeded" => (&[Ac, Tle], &[Tle]),
        "memory-limit-exceeded" => (&[Ac, Rte], &[Rte]),
        "time-limit-exceeded-or-accepted" => (&[Ac, Tle], Grade::ANY),
        "time-limit-exceeded-or-memory-limit-exceeded" => (&[Ac, Tle, Rte], &[Tle, Rte]),
        "rejected" | "failed" => (Grade::ANY, Grade::FAILURES),
        _ => return None,
    })
}

pub(super) fn read(folder: &Path, name: String) -> Result<Description, Error> {
    let mut parts = Description::new(Format::Polygon, Policy::PACKAGE, name, folder);
    let (home, file) = (&parts.home.clone(), &folder.join("problem.xml"));
    let text = decode(&read_file(file, 16 * MB)?);
    let document = Document::parse(&text).map_err(|error| FormatError::invalid(file, error))?;
    let problem = document.root_element();
    let lacks = |what: &str| FormatError::invalid(file, format!("it lacks {what}"));
    let unsupported = |what: &str| Err(FormatError::unsupported(folder, what));

    let judging = all(problem, "judging")
        .pop()
        .ok_or_else(|| lacks("<judging>"))?;
    let is_other = |key, usual: &[&str]| {
        judging
            .attribute(key)
            .is_some_and(|it| !usual.contains(&it))
    };
    if !all(problem, "assets/interactor").is_empty() {
        return unsupported("an interactor");
    } else if is_other("input-file", &["", "stdin"]) || is_other("output-file", &["", "stdout"]) {
        return unsupported("a named input-file or output-file");
    } else if is_other("run-count", &["1"]) {
        return unsupported("a run-count above 1");
    } else if (all(problem, "files/resources/file/assets/asset").iter())
        .any(|it| it.attribute("name") == Some("solution"))
    {
        return unsupported("a grader that is built with the solution");
    }

    let inside = |path: &str| match Path::new(path)
        .components()
        .all(|it| matches!(it, Component::Normal(_)))
    {
        true => Ok(home.join(path)),
        false => Err(FormatError::invalid(
            file,
            format!("{path} is outside the package"),
        )),
    };
    let source = |program: &Node<'_, '_>| -> Result<SourceFile, Error> {
        let source = program.children().find(|it| it.has_tag_name("source"));
        let attribute = |key| source.and_then(|it| it.attribute(key));
        let name = attribute("path").ok_or_else(|| lacks("the path of a <source>"))?;
        let (path, kind) = (inside(name)?, attribute("type").unwrap_or_default());
        let language = match language_of(&path) {
            _ if kind.starts_with("python") && !kind.contains('3') => {
                Err("banrye cannot run Python 2".into())
            }
            _ if kind.contains("pypy") => Language::named("pypy"),
            known => known.unwrap_or_else(|| Err(format!("banrye cannot run {kind}"))),
        };
        Ok(SourceFile::new(name, path, language))
    };
    let sources = |path| {
        all(problem, path)
            .iter()
            .map(source)
            .collect::<Result<Vec<_>, _>>()
    };

    let names = all(problem, "names/name");
    let name = names
        .iter()
        .find(|it| it.attribute("language") == Some("english"));
    parts.title = name
        .or(names.first())
        .and_then(|it| it.attribute("value"))
        .map(str::to_owned);
    parts.testlib_folder = testlib_around(&home.join("files"));
    parts.set_validators(sources("assets/validators/validator")?);
    let mut checker = sources("assets/checker")?
        .pop()
        .ok_or_else(|| lacks("a <checker>"))?;
    checker.language()?;
    checker.arguments = ["{input}", "{output}", "{answer}"]
        .map(str::to_owned)
        .into();
    parts.checker = Some(checker);

    let testsets = all(judging, "testset");
    let testset = testsets
        .iter()
        .find(|it| it.attribute("name") == Some("tests"));
    let testset = *testset.ok_or_else(|| lacks("a <testset> named tests"))?;
    let field = |tag| {
        all(testset, tag)
            .pop()
            .and_then(|it| it.text())
            .unwrap_or_default()
            .trim()
    };
    let limit = |tag| {
        let number = field(tag)
            .parse::<u64>()
            .ok()
            .filter(|it| (1..1 << 40).contains(it));
        number.ok_or_else(|| lacks(&format!("a positive <{tag}>")))
    };
    parts.timing = Some(TIMING);
    parts.limits = ProblemLimits {
        has_allowances: false,
        ..ProblemLimits::new(
            Duration::from_millis(limit("time-limit")?),
            limit("memory-limit")?.div_ceil(MB),
        )
    };
    let generators = sources("files/executables/executable")?;
    for (test, number) in all(testset, "tests/test").iter().zip(1..) {
        let path = |tag| numbered(field(tag), number).ok_or_else(|| lacks(&format!("<{tag}>")));
        let name = path("input-path-pattern")?;
        let answer = path("answer-path-pattern")
            .ok()
            .map(|it| inside(&it))
            .transpose()?;
        let (input, answer) = (inside(&name)?, answer.filter(|it| it.is_file()));
        if input.is_file() {
            parts.fixed.push(PairFiles { input, answer });
            continue;
        } else if test.has_attribute("from-file") {
            return unsupported(
                "a generator that writes several tests (the full package has them)",
            );
        }
        let mut words = test.attribute("cmd").unwrap_or_default().split_whitespace();
        let program = words.next().map(|it| it.trim_end_matches(".exe").as_ref());
        let generator = generators
            .iter()
            .find(|it| program.is_some() && it.path.file_stem() == program);
        let generator =
            generator.ok_or_else(|| lacks(&format!("a file or a generator for {name}")))?;
        let arguments = words.map(str::to_owned).collect();
        parts.single_generators.push((
            SourceFile {
                name,
                arguments,
                ..generator.clone()
            },
            answer,
        ));
    }

    let mut solutions = all(problem, "assets/solutions/solution");
    solutions.sort_by_key(|it| it.attribute("tag") != Some("main"));
    let mut submissions = Vec::new();
    for solution in solutions {
        let (source, tag) = (
            source(&solution)?,
            solution.attribute("tag").unwrap_or_default(),
        );
        match grades_of(tag) {
            Some((permitted, required)) => {
                submissions.push(Submission::new(source, permitted, required))
            }
            None => parts
                .notes
                .push(format!("{} is left out: its tag is `{tag}`.", source.name)),
        }
    }
    parts.set_submissions(submissions);
    Ok(parts)
}
