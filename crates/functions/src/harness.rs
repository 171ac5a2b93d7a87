//! What stands between a case and one program.

use std::sync::Arc;

use regex_lite::{Captures, Regex};

use crate::answers::Answers;
use crate::language::{Driven, MARK};
use crate::layout::Layout;
use crate::pattern::pattern;
use banrye_run::{Harness, Run};

impl Driven {
    fn own_line(&self, digits: &str) -> Option<usize> {
        let line = digits
            .parse::<usize>()
            .ok()?
            .checked_sub(self.lines_before)?;
        (1..=self.own_lines).contains(&line).then_some(line)
    }
}

/// A whole program has no driver, and reads the arguments by itself.
#[derive(Debug)]
pub struct CallHarness {
    pub driven: Option<Driven>,
    pub layout: Arc<Layout>,
    pub answers: Answers,
}

impl Harness for CallHarness {
    fn source(&self) -> Option<&str> {
        Some(&self.driven.as_ref()?.text)
    }

    fn input(&self, case: &[u8]) -> Vec<u8> {
        self.layout.as_lines(case).into_bytes()
    }

    fn keep_answer(&self, run: &mut Run) {
        if self.driven.is_none() {
            return;
        }
        let mut printed = std::mem::take(&mut run.stdout);
        if let Some(mark) = printed.iter().rposition(|&it| it == MARK) {
            let line = printed[mark + 1..].split(|&it| it == b'\n').next();
            run.stdout = self
                .answers
                .as_shown(line.unwrap_or_default().trim_ascii_end());
            printed.truncate(mark);
        }
        // A report shows the end of it, which helps whoever prints to debug.
        let tail = String::from_utf8_lossy(&printed[printed.len().saturating_sub(2000)..]);
        if run.succeeded() {
            run.stderr.insert_str(0, &tail);
        }
    }

    fn renumber(&self, message: &str, file: &str) -> String {
        let Some(driven) = self.driven.as_ref().filter(|_| message.contains(file)) else {
            return message.into();
        };
        let place = Regex::new(&format!(
            r#"\b{}(:|", line )(\d+)"#,
            regex_lite::escape(file)
        ));
        let place = place.expect("a pattern of our own is valid");
        let message = place.replace_all(message, |found: &Captures<'_>| {
            match driven.own_line(&found[2]) {
                Some(line) => format!("{file}{}{line}", &found[1]),
                None => format!("driver{}{}", &found[1], &found[2]),
            }
        });
        // Compilers number the lines that they quote, too.
        let margin = pattern!(r"(?m)^( *(\d+)) \|");
        let message = margin.replace_all(&message, |found: &Captures<'_>| {
            let line = driven
                .own_line(&found[2])
                .map_or(String::new(), |it| it.to_string());
            format!("{line:>width$} |", width = found[1].len())
        });
        message.into_owned()
    }
}
