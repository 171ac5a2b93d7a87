//! An interactive problem's interactor, the answer file that it gets, and the accepted submission
//! that shows whether an input can be judged at all.

use std::sync::{Arc, OnceLock};

use super::authored::Authored;
use super::error::{Excerpt, FileError, Occasion};
use super::helper::Helper;
use crate::formats::description::Description;
use crate::formats::problem_program::SourceFile;
use banrye_engine::input::case::{Case, Origin};
use banrye_engine::judge::{Leeway, RunMode};
use banrye_engine::search::judging::Subject;
use banrye_engine::{Error, NoVerdict};
use banrye_run::Interactor;
use banrye_run::limits::ProblemLimits;
use banrye_run::runner::Job;
use banrye_run::solution::Solution;

/// How many stored tests must bear out a way to make answer files.
const EXAMPLES: usize = 4;

/// What a new input's answer file holds. No format says, so the stored tests must show it.
#[derive(Clone, Copy)]
enum NewAnswer {
    Empty,
    Input,
    /// What the accepted submission prints when it reads the input itself.
    Printed,
}

/// Whether something holds of an input and its answer.
type Claim<'a> = dyn Fn(&[u8], &[u8]) -> Result<bool, Error> + 'a;

pub(super) struct Interaction {
    source: SourceFile,
    authored: Arc<Authored>,
    rules: ProblemLimits,
    /// A package's first accepted submission.
    accepted: Option<Arc<Helper>>,
    new_answer: Arc<OnceLock<NewAnswer>>,
    interactor: OnceLock<Result<Arc<Interactor>, Error>>,
    talker: OnceLock<Result<Solution, Error>>,
}

impl NewAnswer {
    fn of(self, input: &[u8], accepted: Option<&Helper>) -> Result<Vec<u8>, Error> {
        Ok(match (self, accepted) {
            (Self::Input, _) => input.into(),
            (Self::Printed, Some(accepted)) => accepted.run(Job::on(input), RunMode::Quick)?.stdout,
            _ => Vec::new(),
        })
    }
}

impl Interaction {
    pub fn of(
        parts: &Description,
        references: &[SourceFile],
        authored: &Arc<Authored>,
    ) -> Option<Self> {
        let source = parts.interactor.clone()?;
        let accepted = references.first().filter(|_| source.protocol.is_some());
        Some(Self {
            accepted: accepted.map(|it| Helper::new(it, &authored.context).into()),
            authored: Arc::clone(authored),
            rules: parts.limits,
            new_answer: Arc::default(),
            interactor: OnceLock::new(),
            talker: OnceLock::new(),
            source,
        })
    }

    /// Builds it, if that has not been done.
    pub fn interactor(&self) -> Result<Arc<Interactor>, Error> {
        let build = || {
            let context = &self.authored.context;
            let helper = Helper::new(&self.source, context).with_implied_headers();
            let helper = helper.variant(|options| options.warm = false);
            let program = (context.monitor).while_building(helper.name(), || helper.compile())?;
            let (authored, accepted) = (Arc::clone(&self.authored), self.accepted.clone());
            let new_answer = Arc::clone(&self.new_answer);
            let answers = move |input: &Case| match (&input.origin, new_answer.get()) {
                (Origin::Stored { answer: Some(file) }, _) => authored.read_answer(file),
                (_, Some(way)) => way.of(&input.text, accepted.as_deref()),
                (_, None) => Ok(Vec::new()),
            };
            let (arguments, protocol) = (helper.arguments(&[]), self.source.protocol);
            Ok(Arc::new(Interactor::new(
                program,
                arguments,
                protocol,
                Box::new(answers),
            )))
        };
        self.interactor.get_or_init(build).clone()
    }

    /// The outcome of the accepted submission's dialogue: what the interactor wrote for a checker.
    /// An input on which that submission fails proves nothing about another.
    pub fn rehearse(&self, input: &Case) -> Result<Option<Vec<u8>>, NoVerdict> {
        let Some(accepted) = &self.accepted else {
            return Ok(None);
        };
        let talker = self.talker.get_or_init(|| {
            let monitor = &self.authored.context.monitor;
            let program = monitor.while_building(accepted.name(), || accepted.compile())?;
            let solution = Solution::new(program, self.rules).with_margin();
            Ok(solution.with_interactor(Some(self.interactor()?)))
        });
        let talker = talker.as_ref().map_err(Error::clone)?;
        let words = match talker.run(input, Leeway::default(), RunMode::Final) {
            Ok(seen) => match seen.accident {
                None => return Ok(seen.output),
                Some(verdict) => format!("its dialogue ends in {verdict}"),
            },
            Err(Error::Problem(error)) => error.to_string(),
            Err(error) => return Err(error.into()),
        };
        Err(NoVerdict::skip(FileError::Fails {
            file: accepted.name().into(),
            occasion: Occasion::Input(Excerpt::of(&input.text)),
            words,
            timed_out: false,
        }))
    }

    /// Finds out what answer file a new input needs, and tells whether banrye can make it.
    pub fn can_judge_new_inputs(&self) -> Result<bool, Error> {
        if self.accepted.is_none() {
            return Ok(true);
        }
        let Authored {
            stored, validity, ..
        } = &*self.authored;
        let mut examples = Vec::new();
        for test in stored
            .iter()
            .filter(|it| it.answer.is_some())
            .take(EXAMPLES)
        {
            if let (Ok(input), Some(file)) = (test.case(validity), &test.answer) {
                examples.push((input.text, self.authored.read_answer(file)?));
            }
        }
        let all = |holds: &Claim<'_>| {
            (examples.iter()).try_fold(true, |all, (input, answer)| {
                Ok::<_, Error>(all && holds(input, answer)?)
            })
        };
        let gives = |way: NewAnswer| {
            all(&|input, answer| {
                Ok(way.of(input, self.accepted.as_deref())?.trim_ascii() == answer.trim_ascii())
            })
        };
        let passes_without = |input: &[u8], _: &[u8]| match self
            .rehearse(&Case::new(input.to_vec(), Origin::Stored { answer: None }))
        {
            Err(NoVerdict::Error(error)) => Err(error),
            rehearsed => Ok(rehearsed.is_ok()),
        };
        let way = match () {
            () if gives(NewAnswer::Empty)? => NewAnswer::Empty,
            () if gives(NewAnswer::Input)? => NewAnswer::Input,
            () if all(&passes_without)? => NewAnswer::Empty,
            () if gives(NewAnswer::Printed)? => NewAnswer::Printed,
            () => return Ok(false),
        };
        self.new_answer.get_or_init(|| way);
        Ok(true)
    }
}
