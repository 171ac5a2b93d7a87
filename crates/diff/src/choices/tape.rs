//! A record of a generator's choices, and its replay. Any tokens can be replayed, and always give
//! an input that the generator could have made.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::{Deref, Range, RangeInclusive};
use std::str::FromStr;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::domain::{Floats, Ints, Rank, chars};
use super::nan;

/// Starts the text of a NaN other than the usual one. Its bits follow.
const NAN_PREFIX: &str = "nan:";

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub(crate) enum Token {
    Int(i128),
    /// The bits of an `f64`.
    Float(u64),
    Open,
    /// Ends each item of a list.
    Next,
    Close,
}

impl Token {
    pub(super) fn float(value: f64) -> Self {
        Self::Float(value.to_bits())
    }

    /// The bits of a NaN for a report, unless it is the usual one.
    pub fn unusual_nan(self) -> Option<String> {
        match self {
            Self::Float(bits) => Some(f64::from_bits(bits))
                .filter(|&it| nan::is_unusual(it))
                .map(nan::describe),
            _ => None,
        }
    }
}

/// Shared, and quick to hash even in an unoptimised build.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Eq, Serialize)]
pub(crate) struct Tokens(Arc<Vec<Token>>);

impl From<Vec<Token>> for Tokens {
    fn from(tokens: Vec<Token>) -> Self {
        Self(Arc::new(tokens))
    }
}

impl Deref for Tokens {
    type Target = [Token];

    #[inline(always)]
    fn deref(&self) -> &[Token] {
        &self.0
    }
}

impl Hash for Tokens {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u128(digest(self));
    }
}

pub(crate) fn digest(mut tokens: &[Token]) -> u128 {
    const ODD: u128 = 0x9e37_79b9_7f4a_7c15_f39c_c060_5ced_c835;
    let mut digest = tokens.len() as u128;
    while let [token, rest @ ..] = tokens {
        let word = match *token {
            Token::Int(value) => value as u128,
            Token::Float(bits) => ODD ^ bits as u128,
            Token::Open => ODD >> 1,
            Token::Next => ODD >> 2,
            Token::Close => ODD >> 3,
        };
        digest = (digest ^ word).wrapping_mul(ODD);
        digest ^= digest >> 64;
        tokens = rest;
    }
    digest
}

impl fmt::Display for Token {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Int(value) => write!(formatter, "{value}"),
            Self::Float(bits) if nan::is_unusual(f64::from_bits(bits)) => {
                write!(formatter, "{NAN_PREFIX}{bits:x}")
            }
            Self::Float(bits) => write!(formatter, "{:?}", f64::from_bits(bits)),
            Self::Open => formatter.write_str("["),
            Self::Next => formatter.write_str(","),
            Self::Close => formatter.write_str("]"),
        }
    }
}

impl FromStr for Token {
    type Err = ();

    fn from_str(word: &str) -> Result<Self, Self::Err> {
        match word {
            "[" => Ok(Self::Open),
            "," => Ok(Self::Next),
            "]" => Ok(Self::Close),
            "nan" => Ok(Self::float(nan::USUAL)),
            _ => match word.strip_prefix(NAN_PREFIX) {
                Some(bits) => u64::from_str_radix(bits, 16).map(Self::Float).map_err(drop),
                None => (word.parse().map(Self::Int))
                    .or_else(|_| word.parse().map(Self::float))
                    .map_err(drop),
            },
        }
    }
}

/// One recorded number: where its token is, and what else it could have been.
#[derive(Clone, Copy, Debug)]
pub(super) struct Number<Value, Domain> {
    pub at: usize,
    pub value: Value,
    pub domain: Domain,
}

pub(super) type Int = Number<i128, Ints>;
pub(super) type Real = Number<f64, Floats>;

#[derive(Clone, Debug)]
pub(super) struct List {
    pub least: usize,
    /// Where each item starts, and then where the last one ends.
    bounds: Vec<usize>,
}

impl List {
    pub fn len(&self) -> usize {
        self.bounds.len() - 1
    }

    /// The tokens of these items.
    pub fn items(&self, items: Range<usize>) -> Range<usize> {
        self.bounds[items.start]..self.bounds[items.end]
    }

    pub fn body(&self) -> Range<usize> {
        self.items(0..self.len())
    }

    /// The tokens of the list, brackets included.
    pub fn whole(&self) -> Range<usize> {
        self.body().start - 1..self.body().end + 1
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Tape {
    pub tokens: Tokens,
    pub(super) ints: Vec<Int>,
    pub(super) floats: Vec<Real>,
    /// In the order in which they open.
    pub(super) lists: Vec<List>,
    /// The tokens of each string that is made of an alphabet, with that.
    alphabets: Vec<(Range<usize>, Vec<char>)>,
    items: usize,
    ranks: Vec<Rank>,
}

impl Tape {
    pub(super) fn ints_in(&self, tokens: Range<usize>) -> &[Int] {
        let first_at = |at| self.ints.partition_point(|int| int.at < at);
        &self.ints[first_at(tokens.start)..first_at(tokens.end)]
    }

    fn alphabet_of(&self, int: &Int) -> Option<&[char]> {
        let after = self.alphabets.partition_point(|it| it.0.start <= int.at);
        let (tokens, alphabet) = &self.alphabets[after.checked_sub(1)?];
        tokens.contains(&int.at).then_some(alphabet)
    }

    /// Whether it stands for a byte or a character.
    pub(super) fn is_letter(&self, int: &Int) -> bool {
        [Ints::unsigned(0, 0xff), chars::ALL].contains(&int.domain)
            || self.alphabet_of(int).is_some()
    }

    /// As the code under test sees it.
    pub(super) fn value_of(&self, int: &Int) -> i128 {
        match self.alphabet_of(int) {
            Some(alphabet) => u32::from(alphabet[int.value as usize]).into(),
            None if int.domain == chars::ALL => u32::from(chars::numbered(int.value)).into(),
            None => int.value,
        }
    }

    /// The choice that would give a value in its place.
    pub(super) fn choice_for(&self, int: &Int, value: i128) -> Option<Token> {
        let letter = || char::from_u32(value.try_into().ok()?);
        let choice = match self.alphabet_of(int) {
            Some(alphabet) => alphabet.iter().position(|&it| Some(it) == letter())? as i128,
            None if int.domain == chars::ALL => chars::number(letter()?),
            None => value,
        };
        int.domain.contains(choice).then_some(Token::Int(choice))
    }

    /// Fewer items are simpler, then fewer choices, then simpler choices from the first on.
    pub fn complexity(&self) -> impl Ord {
        (self.items, self.ranks.len(), &self.ranks)
    }
}

#[derive(Default)]
pub(super) struct Recorder {
    tape: Tape,
    tokens: Vec<Token>,
}

/// A list that is being recorded: its index, and that of its length among the ranks.
#[derive(Clone, Copy)]
pub(super) struct OpenList(usize, usize);

impl Recorder {
    pub fn int(&mut self, value: i128, domain: Ints) {
        let at = self.tokens.len();
        self.tape.ints.push(Number { at, value, domain });
        self.tape.ranks.push(domain.rank(value));
        self.tokens.push(Token::Int(value));
    }

    pub fn float(&mut self, value: f64, domain: Floats) {
        let at = self.tokens.len();
        self.tape.floats.push(Number { at, value, domain });
        self.tape.ranks.push(domain.rank(value));
        self.tokens.push(Token::float(value));
    }

    pub fn open(&mut self, least: usize) -> OpenList {
        let Self { tape, tokens } = self;
        let open = OpenList(tape.lists.len(), tape.ranks.len());
        tokens.push(Token::Open);
        tape.ranks.push((0, false));
        let bounds = vec![tokens.len()];
        tape.lists.push(List { least, bounds });
        open
    }

    pub fn end_item(&mut self, OpenList(list, length): OpenList) {
        let Self { tape, tokens } = self;
        tokens.push(Token::Next);
        tape.lists[list].bounds.push(tokens.len());
        tape.ranks[length].0 += 1;
        tape.items += 1;
    }

    pub fn bytes(&mut self, least: usize, mut bytes: &[u8]) {
        let (list, domain) = (self.open(least), Ints::unsigned(0, 0xff));
        while let [byte, rest @ ..] = bytes {
            self.int(*byte as i128, domain);
            self.end_item(list);
            bytes = rest;
        }
        self.close();
    }

    /// Of the list that has just closed.
    pub fn alphabet(&mut self, alphabet: Vec<char>) {
        let tokens = self.tape.lists.last().map_or(0..0, List::whole);
        self.tape.alphabets.push((tokens, alphabet));
    }

    pub fn close(&mut self) {
        self.tokens.push(Token::Close);
    }

    pub fn finish(self) -> Tape {
        Tape {
            tokens: self.tokens.into(),
            ..self.tape
        }
    }
}

/// The places just after each number or whole list, up to the end of the item that holds them.
pub(super) fn ends_of_siblings(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let mut depth = 0usize;
    let ends = (1..).zip(tokens).map_while(move |(end, token)| {
        match token {
            Token::Next | Token::Close if depth == 0 => return None,
            Token::Open => depth += 1,
            Token::Close => depth -= 1,
            _ => {}
        }
        Some((depth == 0).then_some(end))
    });
    ends.flatten()
}

/// The last of those places. A plain loop keeps long lists quick in an unoptimised build.
fn end_of_item(tokens: &[Token]) -> usize {
    let (mut at, mut end, mut depth) = (0, 0, 0usize);
    while at < tokens.len() {
        match tokens[at] {
            Token::Next | Token::Close if depth == 0 => break,
            Token::Open => depth += 1,
            Token::Close => depth -= 1,
            _ => {}
        }
        at += 1;
        if depth == 0 {
            end = at;
        }
    }
    end
}

/// What is left of one item, or of the whole tape. Where it has no fitting token, the choice is
/// the simplest.
#[derive(Clone, Copy)]
pub(super) struct Replay<'a>(&'a [Token]);

pub(super) struct ReplayedList<'a> {
    body: &'a [Token],
    pub after: Replay<'a>,
}

impl<'a> Replay<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self(tokens)
    }

    pub fn is_spent(self) -> bool {
        !matches!(self.0.first(), Some(Token::Int(_) | Token::Float(_)))
    }

    pub fn int(&mut self) -> Option<i128> {
        let value = match self.0.first() {
            Some(&Token::Int(value)) => value,
            Some(&Token::Float(bits)) => f64::from_bits(bits) as i128,
            _ => return None,
        };
        self.0 = &self.0[1..];
        Some(value)
    }

    pub fn float(&mut self) -> f64 {
        let value = match self.0.first() {
            Some(&Token::Int(value)) => value as f64,
            Some(&Token::Float(bits)) => f64::from_bits(bits),
            _ => return 0.0,
        };
        self.0 = &self.0[1..];
        value
    }

    /// The next list, if it is just bytes and has one of these lengths.
    pub fn bytes(&mut self, lengths: RangeInclusive<usize>) -> Option<Vec<u8>> {
        let (mut rest, mut bytes) = (self.0.strip_prefix(&[Token::Open])?, Vec::new());
        while let [Token::Int(byte @ 0..=255), Token::Next, after @ ..] = rest {
            bytes.push(*byte as u8);
            rest = after;
        }
        self.0 = rest
            .strip_prefix(&[Token::Close])
            .filter(|_| lengths.contains(&bytes.len()))?;
        Some(bytes)
    }

    /// The next list. Numbers before it, which the generator no longer asks for, are dropped.
    pub fn list(self) -> ReplayedList<'a> {
        let open = self.0.iter().position(|&token| token == Token::Open);
        let whole =
            open.and_then(|open| Some(open..open + ends_of_siblings(&self.0[open..]).next()?));
        match whole {
            Some(whole) => ReplayedList {
                body: &self.0[whole.start + 1..whole.end - 1],
                after: Self(&self.0[whole.end..]),
            },
            None => ReplayedList {
                body: &[],
                after: self,
            },
        }
    }
}

impl<'a> ReplayedList<'a> {
    pub fn count(&self) -> usize {
        let mut rest = Self { ..*self };
        std::iter::from_fn(|| (!rest.body.is_empty()).then(|| rest.next_item())).count()
    }

    pub fn next_item(&mut self) -> Replay<'a> {
        let (item, rest) = (self.body).split_at(end_of_item(self.body));
        self.body = rest.get(1..).unwrap_or_default();
        Replay(item)
    }
}
