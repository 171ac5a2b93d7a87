//! Drops whole sub-cases from a file that holds several.

use std::ops::Range;

use super::document::Document;
use super::edits::{Context, Edits, Units, units};
use super::patch::Patch;

/// Asking the validator where cases end costs a run for each line, so it stops here.
const MAX_PROBED_LINES: usize = 400;
const MAX_PROBED_BYTES: usize = 1 << 16;

/// How a file says how many cases it has.
#[derive(Clone, Copy)]
enum Frame {
    /// The first token counts them.
    Counted(usize),
    /// A last line such as `0 0` follows them.
    Terminated,
    /// They run to the end of the file.
    Open,
}

/// How to tell where a case ends.
#[derive(Clone, Copy)]
enum Template {
    /// Every case has so many lines.
    Fixed(usize),
    /// `extra + each * value` lines, for the value at this place in the case.
    Linear {
        line: usize,
        column: usize,
        each: usize,
        extra: usize,
    },
    /// `extra` lines, and as many as two values on the first line add up to.
    Sum {
        columns: (usize, usize),
        extra: usize,
    },
    /// A counted list, then another with a count of its own.
    TwoLists { column: usize },
    /// Every case ends with the same line as the last one.
    Marked,
    /// The shortest stretch that the validator accepts as a file of one case.
    Probed,
}

pub(super) fn drop_cases(context: Context<'_>, first: usize) -> Units<'_> {
    let document = context.document;
    let counted = document
        .natural_at(0, 0)
        .filter(|&cases| cases > 1 && cases < document.line_count());
    let frames = [
        counted.map(Frame::Counted),
        Some(Frame::Terminated),
        Some(Frame::Open),
    ];
    let guesses = frames
        .into_iter()
        .flat_map(move |frame| templates(document, frame).map(move |template| (frame, template)));
    units(guesses, first, move |(frame, template)| {
        let file = File {
            document,
            frame: frame?,
        };
        let starts = file.tile(template, context)?;
        let cases = starts.len() - 1;
        let without = move |chunk: Range<usize>| file.without(&starts, chunk);
        // Neither end alone is proof: each may happen to fall between two true cases.
        let probes = [0..1, cases - 1..cases];
        Some(
            if probes
                .into_iter()
                .all(|chunk| (context.is_valid)(&without(chunk)))
            {
                Edits::per_chunk(cases, without)
            } else {
                Edits::refuted(document)
            },
        )
    })
}

/// Always equally many, so that a unit keeps its meaning as the text shrinks.
fn templates(document: &Document, frame: Option<Frame>) -> impl Iterator<Item = Template> + use<> {
    let height = match frame {
        Some(Frame::Counted(cases)) => (document.line_count() - 1) / cases,
        _ => 1,
    };
    let mut templates = vec![
        Template::Fixed(height),
        Template::Fixed(2),
        Template::Fixed(3),
    ];
    for extra in 0..=4 {
        for column in 0..4 {
            for (line, each) in [(0, 1), (0, 2), (0, 3), (1, 1)] {
                templates.push(Template::Linear {
                    line,
                    column,
                    each,
                    extra,
                });
            }
            templates.extend((0..column).map(|other| Template::Sum {
                columns: (other, column),
                extra,
            }));
        }
    }
    templates.extend([0, 1].map(|column| Template::TwoLists { column }));
    templates.extend([Template::Marked, Template::Probed]);
    templates.into_iter()
}

#[derive(Clone, Copy)]
struct File<'a> {
    document: &'a Document<'a>,
    frame: Frame,
}

impl File<'_> {
    /// The lines that the cases fill.
    fn body(self) -> Range<usize> {
        let end = self.document.line_count();
        match self.frame {
            Frame::Counted(_) => 1..end,
            Frame::Terminated => 0..end.saturating_sub(1),
            Frame::Open => 0..end,
        }
    }

    /// The first line of each case and the end of the last, if two or more fill the body exactly.
    fn tile(self, template: Template, context: Context) -> Option<Vec<usize>> {
        let body = self.body();
        let mut starts = vec![body.start];
        let mut start = body.start;
        while start < body.end {
            start += self
                .height(template, start, context)
                .filter(|&height| height > 0)?;
            starts.push(start);
        }
        let cases = starts.len() - 1;
        let is_all_of_them = match self.frame {
            Frame::Counted(expected) => cases == expected,
            Frame::Terminated | Frame::Open => cases > 1,
        };
        (start == body.end && is_all_of_them).then_some(starts)
    }

    /// How many lines the case at line `start` has.
    fn height(self, template: Template, start: usize, context: Context) -> Option<usize> {
        let (document, body) = (self.document, self.body());
        let value = |line, column| {
            document
                .natural_at(start + line, column)
                .filter(|&value| value <= body.end)
        };
        match template {
            Template::Fixed(height) => Some(height),
            Template::Linear {
                line,
                column,
                each,
                extra,
            } => Some(extra + each * value(line, column)?),
            Template::Sum { columns, extra } => {
                Some(extra + value(0, columns.0)? + value(0, columns.1)?)
            }
            Template::TwoLists { column } => {
                let first = 1 + value(0, column)?;
                Some(first + 1 + value(first, 0)?)
            }
            Template::Marked => {
                let mark = document.lines_text(body.end - 1..body.end);
                let is_mark = |line| document.lines_text(line..line + 1) == mark;
                Some((start..body.end).position(is_mark)? + 1)
            }
            Template::Probed => {
                if body.len() > MAX_PROBED_LINES || document.text.len() > MAX_PROBED_BYTES {
                    return None;
                }
                let is_a_case = |end| (context.is_valid)(&self.only(start..end));
                Some((start + 1..=body.end).position(is_a_case)? + 1)
            }
        }
    }

    /// The file whose one case is `lines`.
    fn only(self, lines: Range<usize>) -> Vec<u8> {
        let body = self.body();
        let mut patch = self.recounted(1);
        patch
            .delete_lines(body.start..lines.start)
            .delete_lines(lines.end..body.end)
            .apply()
    }

    fn without(self, starts: &[usize], chunk: Range<usize>) -> Vec<u8> {
        let mut patch = self.recounted(starts.len() - 1 - chunk.len());
        patch
            .delete_lines(starts[chunk.start]..starts[chunk.end])
            .apply()
    }

    fn recounted(&self, cases: usize) -> Patch<'_> {
        let mut patch = Patch::new(self.document);
        if let Frame::Counted(_) = self.frame {
            patch.set(0, cases);
        }
        patch
    }
}
