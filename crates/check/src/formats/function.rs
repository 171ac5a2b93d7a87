//! A problem whose solution is a function, with the files that hold its examples.

use std::ops::Deref;
use std::path::Path;

use tempfile::TempDir;

use super::pairs::{PairFiles, read_case_file, save_pair};
use banrye_engine::Error;
use banrye_functions::{FunctionProblem, Sample};
use banrye_run::cannot;

#[derive(Debug)]
pub struct Function {
    problem: FunctionProblem,
    /// A jury reads its stored cases from files.
    folder: TempDir,
}

impl Deref for Function {
    type Target = FunctionProblem;

    fn deref(&self) -> &FunctionProblem {
        &self.problem
    }
}

impl Function {
    pub fn new(problem: FunctionProblem) -> Result<Self, Error> {
        let folder = tempfile::Builder::new().prefix("banrye-").tempdir();
        let folder = folder.map_err(cannot("make a folder for the examples"))?;
        Ok(Self { problem, folder })
    }

    fn store(&self, name: &str, (case, answer): &Sample) -> Result<PairFiles, Error> {
        let input = save_pair(self.folder.path(), name, case, answer.as_deref())?;
        let answer = answer.as_ref().map(|_| input.with_extension("out"));
        Ok(PairFiles { input, answer })
    }

    pub fn example_files(&self) -> Result<Vec<PairFiles>, Error> {
        let numbered = self.examples.iter().zip(1..);
        (numbered.map(|(it, number)| self.store(&format!("example-{number}"), it))).collect()
    }

    /// The user's pairs hold calls as the site writes them. These hold the same as cases.
    pub fn as_cases(&self, pairs: &[PairFiles]) -> Result<Vec<PairFiles>, Error> {
        let convert = |pair: &PairFiles| {
            let place = pair.input.display().to_string();
            let case = self.case_of(&read_case_file(&pair.input)?, &place)?;
            let name = pair.input.file_stem().map(Path::new).unwrap_or(&pair.input);
            Ok(PairFiles {
                answer: pair.answer.clone(),
                ..self.store(&name.to_string_lossy(), &(case, None))?
            })
        };
        pairs.iter().map(convert).collect()
    }
}
