//! Finds the problem that a number, a name or a path stands for.

use std::ffi::OsStr;
use std::path::{Path, PathBuf};

use super::given_parts::GivenParts;
use super::{Listing, LocatedProblem};
use crate::formats;
use crate::formats::description::Format;
use crate::usage_error::UsageError;
use banrye_engine::Error;

/// Where problems are looked for.
pub struct Catalogue {
    pub built_in: &'static [Listing],
    /// The archive that the user named, and the one that was fetched.
    pub chosen_archive: Option<PathBuf>,
    pub fetched_archive: Option<PathBuf>,
    /// `testlib.h`, or the folder that holds it.
    pub testlib: Option<PathBuf>,
}

fn is_number(typed: &str) -> bool {
    !typed.is_empty() && typed.bytes().all(|byte| byte.is_ascii_digit())
}

/// As `koi/2020/1/elem/1` is, and `./a/b` and `a/b.cpp` are not.
fn is_archive_id(typed: &str) -> bool {
    typed.starts_with(char::is_alphabetic) && typed.contains('/') && !typed.contains(['.', ':'])
}

impl Catalogue {
    fn listing(&self, typed: &str) -> Option<&'static Listing> {
        let name = typed.to_ascii_lowercase().replace('-', "_");
        (self.built_in.iter()).find(|known| name == known.id || name == known.name)
    }

    /// Whether an argument is a number or a built-in problem's name.
    pub fn is_problem_name(&self, argument: &OsStr) -> bool {
        (argument.to_str()).is_some_and(|typed| is_number(typed) || self.listing(typed).is_some())
    }

    pub fn locate(&self, problem: &OsStr, given: &GivenParts) -> Result<LocatedProblem, Error> {
        let own_folder = Some(Path::new(problem)).filter(|path| path.is_dir());
        self.find(problem.to_string_lossy().into_owned(), own_folder, given)
    }

    /// A number that was read off a solution. A folder of that name holds solutions, not the problem.
    pub fn by_number(&self, number: u32, given: &GivenParts) -> Result<LocatedProblem, Error> {
        self.find(number.to_string(), None, given)
    }

    fn find(
        &self,
        typed: String,
        own_folder: Option<&Path>,
        given: &GivenParts,
    ) -> Result<LocatedProblem, Error> {
        if let Some(known) = self.listing(&typed) {
            return match given.first_given() {
                Some(option) => Err(UsageError::NotForBuiltIn {
                    problem: known.name,
                    option,
                }
                .into()),
                None => Ok(LocatedProblem::BuiltIn(known)),
            };
        }
        let in_archive = match typed.replace('\\', "/") {
            number if is_number(&number) => Some(format!("boj/{number}")),
            id => (own_folder.is_none() && is_archive_id(&id)).then_some(id),
        };
        let chosen = self.chosen_archive.clone();
        let archive = (chosen.or_else(|| self.fetched_archive.clone())).zip(in_archive);
        // The archive comes first: a student's own folder for a problem often bears its number.
        let archived = archive.as_ref().and_then(|(archive, id)| {
            let places = [&format!("testcase/{id}"), id, &typed].map(|below| archive.join(below));
            places.into_iter().find(|place| place.is_dir())
        });
        let own_folder = own_folder.filter(|_| self.chosen_archive.is_none() || archive.is_none());
        let Some(folder) = archived.as_deref().or(own_folder) else {
            return Err(match archive {
                Some((archive, folder)) => UsageError::NotInArchive { archive, folder }.into(),
                None => UsageError::UnknownProblem { typed }.into(),
            });
        };
        let mut parts = formats::read_folder(folder, typed)?;
        parts.references_are_strangers |= archived.is_some() && parts.format == Format::Archive;
        given.apply_to(&mut parts, self.testlib.as_deref())?;
        Ok(LocatedProblem::Files(Box::new(parts)))
    }
}

/// A problem that is nothing but options. Without a reference it is named after `home`.
pub fn loose(
    home: &Path,
    testlib: Option<&Path>,
    given: &GivenParts,
) -> Result<LocatedProblem, Error> {
    let home = given.reference.as_ref().map_or(home, |it| &it.path);
    let helpers = [
        &given.generator,
        &given.validator,
        &given.checker,
        &given.interactor,
    ];
    let mut parts = formats::loose::read(home, helpers.into_iter().flatten().map(|it| &*it.path));
    given.apply_to(&mut parts, testlib)?;
    Ok(LocatedProblem::Files(Box::new(parts)))
}
