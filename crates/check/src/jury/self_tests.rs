//! Tests a package's own validators: on the cases that it has for them, and on garbage.

use super::Jury;
use super::error::Excerpt;
use crate::formats::package::{Demand, Test};
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::{Judge, Ruling, RunMode};
use banrye_engine::{Error, NoVerdict};

/// What a wrong submission may print. An output validator must rule on each, and not fail.
pub const GARBAGE: [&[u8]; 10] = [
    b"word\n",
    b"0\n",
    b"1\n",
    b"-1\n",
    b"0.5\n",
    b"nan\n",
    b"4294967296\n",
    b"99999999999999999999\n",
    b"2\n1\n",
    b"1\n-1 x\n",
];
/// Most short validators that contests have used fail on these, so that is only remarked on.
pub const NO_TEXT: [&[u8]; 2] = [b"", b"\0\xff\n"];

impl Jury {
    /// Why the answer validators refuse an answer, if one does.
    pub fn complaint_of_answer(
        &self,
        test: &Test,
        input: &[u8],
        answer: &[u8],
    ) -> Result<Option<String>, Error> {
        let validity = &self.inputs.authored.validity;
        Ok(validity
            .complaint_of_answer(test, input, answer)?
            .map(|it| it.to_string()))
    }

    /// How the output validator fails on this output, if it does.
    pub fn failure_on(
        &self,
        input: &Case,
        answer: &Vec<u8>,
        output: &[u8],
    ) -> Result<Option<String>, NoVerdict> {
        let rule = |mode| self.judge.rule(input, answer, &output.into(), mode);
        match rule(RunMode::Quick).or_else(|_| rule(RunMode::Final)) {
            Err(NoVerdict::Error(Error::Problem(error))) => {
                let output = Excerpt::of(output).start;
                Ok(Some(format!("given the output {output:?}, {error}")))
            }
            ruled => ruled.map(|_| None),
        }
    }

    /// What is wrong, if the validators do not say of the test what the package demands.
    pub fn run_self_test(&self, test: &Test, demand: &Demand) -> Result<Option<String>, NoVerdict> {
        let authored = &self.inputs.authored;
        let (validity, name) = (&authored.validity, &test.name);
        let maker = authored
            .maker
            .as_ref()
            .expect("only a package has such tests");
        let input = maker.input(test)?;
        // A validator that is missing or unbuilt might have refused it. The report names those.
        let has_all =
            || validity.all_validators().next().is_some() && validity.unbuilt().is_empty();
        let unless_unbuilt = |flaw: String| has_all().then_some(flaw);
        let is_sample = name.starts_with("sample/");
        match (demand, validity.complaint_of_test(test, &input)?) {
            (Demand::InvalidInput, None) => {
                return Ok(unless_unbuilt(format!(
                    "{name} is meant to be invalid, but no input validator refuses it"
                )));
            }
            (Demand::InvalidInput, Some(_)) | (Demand::ValidInput, None) => return Ok(None),
            // A sample is a test too, and is named as one.
            (_, Some(_)) if is_sample => return Ok(None),
            (_, Some(complaint)) => {
                return Ok(Some(format!("{name} is not a valid input; {complaint}")));
            }
            (_, None) => {}
        }
        let file = maker.answer(test, &input)?;
        let input = Case::new(
            input,
            Origin::Stored {
                answer: file.as_deref().map(Into::into),
            },
        );
        let Some(answer) = self.judge.expect(&input, RunMode::Quick)?.answer else {
            return Ok(Some(format!("{name} has no answer")));
        };
        let output = match demand {
            Demand::RightOutput(file) | Demand::WrongOutput(file) => maker.package.read(file)?,
            _ if self
                .complaint_of_answer(test, &input.text, &answer)?
                .is_some() =>
            {
                return Ok(None);
            }
            _ => answer.clone(),
        };
        Ok(
            match (
                demand,
                self.judge.rule(&input, &answer, &output, RunMode::Final)?,
            ) {
                (Demand::RightOutput(_), Ruling::Rejected(why)) => {
                    let what = if is_sample {
                        "the output that it shows"
                    } else {
                        "its output"
                    };
                    let why = why.map(|it| format!("; {it}")).unwrap_or_default();
                    Some(format!(
                        "{name} is meant to pass, but {what} is refused{why}"
                    ))
                }
                (Demand::RightOutput(_), _) | (_, Ruling::Rejected(_)) => None,
                (Demand::InvalidAnswer, _) => unless_unbuilt(format!(
                    "{name} is meant to have an invalid answer, but no validator refuses it"
                )),
                _ => Some(format!(
                    "{name} is meant to have a wrong output, but that is accepted"
                )),
            },
        )
    }
}
