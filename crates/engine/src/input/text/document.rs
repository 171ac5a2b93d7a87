//! A text seen as lines of whitespace-separated tokens.

use std::ops::Range;

use super::number::Number;

/// Counts and ids stay below a billion, so sums and small multiples of them cannot overflow.
const MAX_NATURAL_DIGITS: usize = 9;

/// Offsets are `u32` to halve the index of a large input; see [`Document::parse`].
pub(super) struct Document<'a> {
    pub text: &'a [u8],
    tokens: Vec<Range<u32>>,
    /// Where each line starts, and one more entry for the end of the text.
    line_starts: Vec<LineStart>,
}

struct LineStart {
    byte: u32,
    token: u32,
}

impl<'a> Document<'a> {
    /// Indexes `text`, unless it is 4 GiB or longer.
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let end = u32::try_from(text.len()).ok()?;
        let mut tokens: Vec<Range<u32>> = Vec::new();
        let mut line_starts = Vec::new();
        let mut previous = b'\n';
        for (at, &byte) in (0..end).zip(text) {
            if previous == b'\n' {
                let token = tokens.len() as u32;
                line_starts.push(LineStart { byte: at, token });
            }
            if !byte.is_ascii_whitespace() {
                match tokens.last_mut() {
                    Some(token) if token.end == at => token.end += 1,
                    _ => tokens.push(at..at + 1),
                }
            }
            previous = byte;
        }
        let token = tokens.len() as u32;
        line_starts.push(LineStart { byte: end, token });
        Some(Self {
            text,
            tokens,
            line_starts,
        })
    }

    pub fn line_count(&self) -> usize {
        self.line_starts.len() - 1
    }

    pub fn token_count(&self) -> usize {
        self.tokens.len()
    }

    /// The bytes that a token occupies.
    pub fn span(&self, token: usize) -> Range<usize> {
        self.tokens[token].start as usize..self.tokens[token].end as usize
    }

    pub fn token(&self, token: usize) -> &'a [u8] {
        &self.text[self.span(token)]
    }

    pub fn number(&self, token: usize) -> Option<Number> {
        Number::parse(self.token(token))
    }

    /// The token's value, if it could be a count or an id.
    pub fn natural(&self, token: usize) -> Option<usize> {
        match self.token(token) {
            [b'0', _, ..] => None,
            digits if digits.len() > MAX_NATURAL_DIGITS => None,
            digits => digits.iter().try_fold(0, |value, byte| {
                byte.is_ascii_digit()
                    .then(|| value * 10 + usize::from(byte - b'0'))
            }),
        }
    }

    /// The bytes of whole lines, with their line ends.
    pub fn lines_span(&self, lines: Range<usize>) -> Range<usize> {
        self.line_starts[lines.start].byte as usize..self.line_starts[lines.end].byte as usize
    }

    pub fn lines_text(&self, lines: Range<usize>) -> &'a [u8] {
        &self.text[self.lines_span(lines)]
    }

    pub fn tokens_in(&self, lines: Range<usize>) -> Range<usize> {
        self.line_starts[lines.start].token as usize..self.line_starts[lines.end].token as usize
    }

    /// The tokens of a line; none past the last line.
    pub fn tokens_on(&self, line: usize) -> Range<usize> {
        let end = self.line_count();
        self.tokens_in(line.min(end)..(line + 1).min(end))
    }

    /// How many tokens a line has.
    pub fn width(&self, line: usize) -> usize {
        self.tokens_on(line).len()
    }

    /// The value of a line's token number `column`, if it could be a count or an id.
    pub fn natural_at(&self, line: usize, column: usize) -> Option<usize> {
        self.natural(self.tokens_on(line).nth(column)?)
    }

    /// Maximal runs of equally wide lines, from line `first` on.
    pub fn blocks(&self, first: usize) -> impl Iterator<Item = Range<usize>> {
        let mut next = first;
        std::iter::from_fn(move || {
            let start = next;
            let same = |&line: &usize| self.width(line) == self.width(start);
            next = (start..self.line_count()).take_while(same).last()? + 1;
            Some(start..next)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn blank_lines_carriage_returns_and_a_missing_line_end_are_indexed() {
        let document = Document::parse(b"2 ab\r\n\n -3").unwrap();
        let widths: Vec<_> = (0..document.line_count())
            .map(|line| document.width(line))
            .collect();
        assert_eq!(widths, [2, 0, 1]);
        assert_eq!(document.token(1), b"ab");
        assert_eq!((document.natural(0), document.natural(2)), (Some(2), None));
    }
}
