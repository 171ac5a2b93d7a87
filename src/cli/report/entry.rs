//! What every report says about one solution or solver.

use std::path::PathBuf;
use std::time::Duration;

use super::{Again, calls};
use banrye_check::checking::Checked;
use banrye_check::conclude::Conclusion;
use banrye_check::doubt::Doubt;
use banrye_check::jury::note::LaxSign;
use banrye_check::record::Record;
use banrye_check::task::{About, Form, Task};
use banrye_engine::input::case::Case;
use banrye_engine::search::run::Outcome;
use banrye_engine::search::shrink::{Counterexample, Smallness};
use banrye_rules::guess::Figure;

#[derive(Clone)]
pub(in crate::cli) struct Entry {
    pub subject: String,
    pub record: Record,
    pub conclusion: Conclusion,
    pub notes: Vec<String>,
    /// What came of remembered inputs. A terminal has been told already.
    pub news: Option<String>,
    /// How the answer to the finding comes about.
    pub explanation: Option<String>,
    /// The call that is shown, with a JSON value a line.
    pub arguments: Option<String>,
    /// What its input holds, if a page is to show that.
    pub figures: Vec<Figure>,
    pub again: Again,
    /// Where the whole of the input that is shown was written.
    pub saved: Option<PathBuf>,
    /// How long the user has waited for it, with the builds and all that follows the search.
    pub waited: Duration,
}

impl Entry {
    pub fn new(mut checked: Checked, task: &dyn Task, again: Again) -> Self {
        // The statement may allow smaller inputs than a guess does.
        if let Conclusion::Unsure(
            Doubt::MayBeInvalid(LaxSign::GuessedRules) | Doubt::UnreadStatement { .. },
            Some(found),
        ) = &mut checked.conclusion
            && matches!(found.smallness, Smallness::Proven { .. })
        {
            found.smallness = Smallness::Shrunk;
        }
        let finding = checked.conclusion.finding();
        let mut entry = Self {
            explanation: finding.and_then(|it| task.explain(&it.input.text)),
            arguments: None,
            subject: checked.subject,
            record: checked.record,
            conclusion: checked.conclusion,
            notes: checked.notes,
            news: checked.news,
            again,
            saved: None,
            figures: Vec::new(),
            waited: checked.waited,
        };
        if let Some(function) = &task.about().function {
            entry.arguments = entry.input().map(|it| function.as_lines(&it.text));
            calls::rewrite(function, &mut entry.record, &mut entry.conclusion);
        }
        entry
    }

    pub fn about(&self) -> &About {
        &self.record.about
    }

    pub fn outcome(&self) -> &Outcome<Case> {
        &self.record.outcome
    }

    pub fn seed(&self) -> u64 {
        self.record.plan.seed
    }

    /// The problem as a sentence names it, such as "on 1072 (win rate)".
    pub fn setting(&self) -> String {
        let about = self.about();
        let (problem, has_reference) = (&about.problem, about.reference.is_some());
        match (about.form, &about.title) {
            (Form::Loose, _) if about.is_interactive => "by the interactor".into(),
            (Form::Loose, _) if !has_reference && about.has_checker => {
                "by the checker alone".into()
            }
            (Form::Loose, _) if !has_reference => "with no reference".into(),
            (Form::Loose, _) => format!("against {problem}"),
            (Form::BuiltIn, Some(name)) => format!("on {problem} ({})", name.replace('_', " ")),
            (_, Some(title)) => format!("on {problem} ({title})"),
            (_, None) => format!("on {problem}"),
        }
    }

    pub fn has_passed(&self) -> bool {
        matches!(self.conclusion, Conclusion::Pass)
    }

    /// Whether the search ran to its end, and the subject failed on nothing.
    pub fn has_found_nothing(&self) -> bool {
        matches!(
            self.conclusion,
            Conclusion::Pass | Conclusion::Unsure(_, None)
        )
    }

    pub fn finding(&self) -> Option<&Counterexample<Case>> {
        self.conclusion.finding()
    }

    pub fn doubt(&self) -> Option<&Doubt> {
        self.conclusion.doubt()
    }

    /// The finding's input, or the one that a doubt is about.
    pub fn input(&self) -> Option<&Case> {
        (self.finding().map(|it| &it.input)).or(self.doubt().and_then(Doubt::input))
    }

    pub fn is_fault(&self) -> bool {
        let has_failed = matches!(
            self.conclusion,
            Conclusion::Fault(_) | Conclusion::DoesNotCompile(_)
        );
        has_failed && !self.record.is_known_wrong
    }

    pub fn verdict(&self) -> String {
        match &self.conclusion {
            Conclusion::Unsure(..) => "inconclusive".into(),
            Conclusion::Pass => "passed".into(),
            Conclusion::Interrupted => "interrupted".into(),
            Conclusion::Fault(found) => found.failure.verdict.to_string(),
            Conclusion::DoesNotCompile(_) => "compile_error".into(),
        }
    }

    /// The command that repeats the finding.
    pub fn command(&self) -> Option<String> {
        let input = &self.finding()?.input.text;
        Some((self.again).command(self.seed(), input, self.saved.as_deref()))
    }

    /// Each family with the count of its cases, even where that is 0.
    pub fn family_counts(&self) -> impl Iterator<Item = (&str, u64)> {
        let families = self.record.supply.families.iter().enumerate();
        families.map(|(index, name)| (name.as_str(), self.outcome().tally.families.get(index)))
    }
}
