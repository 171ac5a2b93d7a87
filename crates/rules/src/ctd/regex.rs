//! A script's regular expressions: matched at one place, or spelt from a tape.

use regex_automata::{Anchored, Input, MatchKind, meta};
use regex_syntax::ParserBuilder;
use regex_syntax::hir::{Class, Hir, HirKind};

use super::dialect::Dialect;
use crate::validator_backwards::{Role, Stop, TapeReader};

/// Enough for a word of a million letters.
const MOST_BYTES: usize = 256 << 20;

pub(super) struct Regex {
    tree: Hir,
    matcher: meta::Regex,
}

impl Regex {
    /// What the port refuses is read as the original reads it.
    pub fn new(source: &[u8]) -> Option<Self> {
        Self::read(source, Dialect::Python, MatchKind::LeftmostFirst)
            // POSIX takes the longest match, not the first.
            .or_else(|| Self::read(source, Dialect::Posix, MatchKind::All))
    }

    fn read(source: &[u8], dialect: Dialect, kind: MatchKind) -> Option<Self> {
        let mut parser = ParserBuilder::new();
        parser.unicode(false).utf8(false).dot_matches_new_line(true);
        let tree = parser.build().parse(&dialect.respell(source)?).ok()?;
        let config = meta::Config::new().match_kind(kind).utf8_empty(false);
        let mut builder = meta::Builder::new();
        builder.configure(config.nfa_size_limit(Some(MOST_BYTES)));
        let matcher = builder.build_from_hir(&tree).ok()?;
        Some(Self { tree, matcher })
    }

    /// The length of the match with which the text begins.
    pub fn length_in(&self, text: &[u8]) -> Option<usize> {
        let found = self
            .matcher
            .search_half(&Input::new(text).anchored(Anchored::Yes));
        found.map(|it| it.offset())
    }

    /// The least and the greatest length of a match.
    pub fn lengths(&self) -> [i64; 2] {
        let facts = self.tree.properties();
        let longest = facts.maximum_len().and_then(|it| it.try_into().ok());
        [
            facts.minimum_len().unwrap_or(0) as i64,
            longest.unwrap_or(i64::MAX),
        ]
    }

    pub fn spell(
        &self,
        site: usize,
        tape: &mut TapeReader,
        text: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        spell(&self.tree, 0, site, tape, text)
    }
}

/// `part` numbers the node: each comes before those within it.
fn spell(
    node: &Hir,
    part: i64,
    site: usize,
    tape: &mut TapeReader,
    text: &mut Vec<u8>,
) -> Result<(), Stop> {
    let (subs, first) = (node.kind().subs(), part + 1);
    match node.kind() {
        HirKind::Literal(literal) => text.extend(&literal.0),
        HirKind::Class(class) => spell_letters(class, 1, part, site, tape, text)?,
        HirKind::Repetition(repeated) => {
            let (least, most) = (
                repeated.min.into(),
                repeated.max.unwrap_or(i32::MAX as u32).into(),
            );
            let count = match most {
                _ if least == most => least,
                1 => tape.pick_part(site, part, Role::Branch, 0, 1)?,
                _ => tape.pick_part(site, part, Role::Length, least, most)?,
            };
            tape.expect_values(count)?;
            match repeated.sub.kind() {
                HirKind::Class(class) => spell_letters(class, count, first, site, tape, text)?,
                _ => (0..count).try_for_each(|_| spell(&repeated.sub, first, site, tape, text))?,
            }
        }
        HirKind::Alternation(_) => {
            let choice =
                tape.pick_part(site, part, Role::Branch, 0, subs.len() as i64 - 1)? as usize;
            spell(
                &subs[choice],
                first + nodes(&subs[..choice]),
                site,
                tape,
                text,
            )?;
        }
        _ => {
            for (nth, sub) in subs.iter().enumerate() {
                spell(sub, first + nodes(&subs[..nth]), site, tape, text)?;
            }
        }
    }
    Ok(())
}

fn nodes(trees: &[Hir]) -> i64 {
    trees.iter().map(|it| 1 + nodes(it.kind().subs())).sum()
}

fn spell_letters(
    class: &Class,
    count: i64,
    part: i64,
    site: usize,
    tape: &mut TapeReader,
    text: &mut Vec<u8>,
) -> Result<(), Stop> {
    let bytes = match class {
        Class::Bytes(bytes) => Some(bytes.clone()),
        Class::Unicode(letters) => letters.to_byte_class(),
    };
    let ranges = bytes.iter().flat_map(|it| it.iter());
    let mut letters = Vec::from_iter(ranges.flat_map(|it| it.start()..=it.end()));
    // "Anything but" is meant for plain letters. Blanks come last, so that they are seldom drawn.
    if letters.len() > 200 && letters.contains(&b'a') {
        letters.retain(u8::is_ascii_lowercase);
    }
    letters.sort_by_key(|it| !it.is_ascii_graphic());
    for _ in 0..count {
        let last = letters.len() as i64 - 1;
        let choice = if last > 0 {
            tape.pick_part(site, part, Role::Letter, 0, last)?
        } else {
            0
        };
        text.extend(letters.get(choice as usize));
    }
    Ok(())
}
