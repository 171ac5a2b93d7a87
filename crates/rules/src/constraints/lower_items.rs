//! Turns one item of a line into steps.

use super::brackets;
use super::expr::{Expr, Op};
use super::names::{Names, Resolved, Type, Typed, WHOLE};
use super::program::{Either, Field, FieldId, Kind, Number, Pick, Piece, Site, Sited, Step, Word};
use super::syntax::{self, Domain, Item, Order, Range};
use crate::constraints::error::Cause;

impl<'a> Names<'a> {
    /// For a list, these are the steps of each of its values.
    pub fn item(
        &mut self,
        item: &Sited<Item<'a>>,
        ends_line: bool,
        steps: &mut Vec<Step>,
    ) -> Resolved<()> {
        let Sited { site, it: item } = item;
        let name = item.name.map_or("", |name| name.it);
        let pool = match item.domains[0] {
            Domain::From(list) => Some(self.pool(list)?),
            _ => None,
        };
        let is_word = matches!(item.domains[0], Domain::Word(_))
            || matches!(pool, Some((.., Type::Word { .. })));

        let choice = (item.domains.len() > 1 || pool.is_some()).then(|| self.field("", *site));
        let first = self.program.fields.len();
        let length = is_word.then(|| self.field(format!("len({name})"), *site));
        let field = self.field(name, *site);
        self.program.fields[field].is_word = is_word;
        for order in &item.orders {
            self.order(field, order, &item.domains)?;
        }

        let (mut branches, of) = match (length, pool.zip(choice)) {
            (_, Some(((pool, list, of), place))) => {
                let pick = Pick {
                    field,
                    place,
                    pool,
                    list,
                    ends_line,
                };
                let of = length.map_or(of, |length| Type::Word { length });
                (vec![self.pick(pick)], of)
            }
            (Some(length), _) => {
                let has = |is: fn(&Order) -> bool| item.orders.iter().any(is);
                let blank = || Word {
                    field,
                    length,
                    pieces: Vec::new(),
                    is_varying: has(|it| matches!(it, Order::Varying)),
                    is_balanced: has(|it| matches!(it, Order::Balanced)),
                    ends_line,
                };
                let words = item.domains.iter().map(|domain| match domain {
                    Domain::Word(pieces) => self.word(pieces, blank()),
                    _ => Err(site.holds(Cause::WordAsNumber)),
                });
                (words.collect::<Resolved<_>>()?, Type::Word { length })
            }
            _ if matches!(item.domains[0], Domain::Permutation) => {
                self.order(field, &Order::Distinct(None), &item.domains)?;
                let count = self.counts.last().cloned().unwrap_or(Expr::number(1));
                (
                    vec![vec![Step::whole(field, Expr::number(1), count)]],
                    WHOLE,
                )
            }
            _ => self.with_itself(item.name, field, |names| {
                names.numbers(&item.domains, field, *site)
            })?,
        };
        match choice.filter(|_| branches.len() > 1) {
            Some(choice) => steps.push(Step::Either(Either {
                field: choice,
                branches,
                shared: first..field + 1,
            })),
            None => steps.append(&mut branches[0]),
        }
        if let Some(name) = item.name {
            self.declare(name, field, of)?;
            steps.push(Step::Took(field));
        }
        Ok(())
    }

    /// Distinct values come from distinct places, which can be drawn all at once.
    fn pick(&mut self, pick: Pick) -> Vec<Step> {
        let Pick {
            place,
            pool,
            ends_line,
            ..
        } = pick;
        let fields = &mut self.program.fields;
        fields[place].distinct = fields[pick.field].distinct.and(Some(place));
        let number = Number {
            field: place,
            low: Expr::number(1),
            high: Expr::Field(pool),
            kind: Kind::Place { pool, ends_line },
        };
        vec![Step::Number(number), Step::Took(place), Step::Pick(pick)]
    }

    fn order(&mut self, field: FieldId, order: &Order<'a>, domains: &[Domain]) -> Resolved<()> {
        let other = match order {
            Order::Distinct(Some(name)) => self.field_named(*name)?,
            _ => field,
        };
        let Field { site, is_word, .. } = self.program.fields[field];
        let is_one_run = domains.iter().all(|domain| match domain {
            Domain::Word(pieces) => {
                matches!(&pieces[..], [only] if matches!(only.it, syntax::Piece::Letters(..)))
            }
            other => !matches!(other, Domain::From(_)),
        });
        let is_matrix = is_one_run && self.is_right_inside(if is_word { 1 } else { 2 });
        let diagonal = match order {
            Order::Diagonal(term) => match self.resolve(term)? {
                Typed(value, of) if (of == Type::Literal) == is_word => Some(value),
                _ => return Err(term.site.holds(Cause::WordAsNumber)),
            },
            _ => None,
        };
        let (fields, has_rounds) = (&mut self.program.fields, !self.loops.is_empty());
        match order {
            Order::Distinct(_) if has_rounds && fields[other].loops == self.loops => {
                fields[field].distinct = Some(*fields[other].distinct.get_or_insert(other));
            }
            Order::Sorted if has_rounds => fields[field].sorted = true,
            Order::Varying if is_word => {}
            Order::Varying if has_rounds => fields[field].varying = true,
            Order::Balanced if is_word && is_one_run => {}
            Order::Balanced => return Err(site.holds(Cause::NoBrackets)),
            Order::Symmetric if is_matrix => fields[field].symmetric = true,
            Order::Diagonal(_) if is_matrix => fields[field].diagonal = diagonal,
            Order::Symmetric | Order::Diagonal(_) => return Err(site.holds(Cause::NoMatrix)),
            _ => return Err(site.holds(Cause::NothingToOrder)),
        }
        Ok(())
    }

    /// Every range gets the most decimal places that any bound has.
    fn numbers(
        &mut self,
        domains: &[Domain<'a>],
        field: FieldId,
        site: Site,
    ) -> Resolved<(Vec<Vec<Step>>, Type)> {
        let (mut ranges, mut places) = (Vec::new(), 0);
        for domain in domains {
            let Domain::Numbers(Range { low, high, strict }) = domain else {
                return Err(site.holds(Cause::WordAsNumber));
            };
            let low = self.resolve(low)?;
            let high = match high {
                Some(high) => self.resolve(high)?,
                None => low.clone(),
            };
            places = places.max(low.places(site)?).max(high.places(site)?);
            ranges.push((low, high, strict.map(Expr::number)));
        }
        let branches = ranges.into_iter().map(|(low, high, [above, below])| {
            Ok(vec![Step::Number(Number {
                field,
                low: low.with_places(places, site)?.plus(above),
                high: high.with_places(places, site)?.minus(below),
                kind: Kind::Printed { places },
            })])
        });
        Ok((branches.collect::<Resolved<_>>()?, Type::Number { places }))
    }

    /// The word's length is chosen first. At most one piece takes up the slack.
    fn word(&mut self, written: &[Sited<syntax::Piece<'a>>], blank: Word) -> Resolved<Vec<Step>> {
        let Word {
            field,
            length,
            ends_line,
            ..
        } = blank;
        let (mut pieces, mut free) = (Vec::new(), None);
        for Sited { site, it } in written {
            let (letters, count) = match it {
                syntax::Piece::Letters(letters, count) => (letters, count),
                syntax::Piece::Literal(text) if text.contains(char::is_control) => {
                    return Err(site.holds(Cause::BadAlphabet));
                }
                syntax::Piece::Literal(text) => {
                    pieces.extend(text.bytes().map(|letter| Piece {
                        alphabet: vec![letter],
                        length: Expr::number(1),
                    }));
                    continue;
                }
            };
            let length = match count {
                None => Expr::number(1),
                Some(Range {
                    low, high: None, ..
                }) => self.whole(low)?,
                Some(_) if free.is_some() => return Err(site.holds(Cause::TwoFreeLengths)),
                Some(Range {
                    low,
                    high: Some(high),
                    ..
                }) => {
                    free = Some((pieces.len(), self.whole(low)?, self.whole(high)?));
                    Expr::number(0)
                }
            };
            let alphabet = alphabet(letters).ok_or(site.holds(Cause::BadAlphabet))?;
            pieces.push(Piece { alphabet, length });
        }

        let fixed = sum(&pieces);
        let (low, high) = match free {
            Some((nth, low, high)) => {
                pieces[nth].length = Expr::Field(length).minus(fixed.clone());
                (low.plus(fixed.clone()), high.plus(fixed))
            }
            None => (fixed.clone(), fixed),
        };
        let has_spaces = pieces.iter().any(|piece| piece.alphabet.contains(&b' '));
        if !ends_line && (has_spaces || low == Expr::number(0)) {
            return Err(self.program.fields[field]
                .site
                .holds(Cause::WordMustEndLine));
        }
        let kind = Kind::Length { ends_line };
        let mut steps = vec![Step::Number(Number {
            field: length,
            low,
            high,
            kind,
        })];
        if blank.is_balanced {
            let (site, alphabet) = (self.program.fields[field].site, &pieces[0].alphabet);
            let pairs = brackets::pairs(alphabet).len();
            if pairs == 0 {
                return Err(site.holds(Cause::NoBrackets));
            }
            let odd = Expr::binary(Op::Remainder, Expr::Field(length), Expr::number(2));
            let even = site.holds(Expr::binary(Op::Equals, odd, Expr::number(0)));
            steps.extend((2 * pairs == alphabet.len()).then_some(Step::Require(even)));
        }
        steps.push(Step::Word(Word { pieces, ..blank }));
        Ok(steps)
    }
}

/// Adds by halves, so that a word of many pieces makes no deep expression.
fn sum(pieces: &[Piece]) -> Expr {
    match pieces {
        [] => Expr::number(0),
        [piece] => piece.length.clone(),
        _ => sum(&pieces[..pieces.len() / 2]).plus(sum(&pieces[pieces.len() / 2..])),
    }
}

/// The letters in the order written, if all are printable ASCII. A function's rules have DEL too,
/// for a space that may stand anywhere.
fn alphabet(ranges: &[(char, char)]) -> Option<Vec<u8>> {
    let mut letters = Vec::new();
    for &(first, last) in ranges {
        if first < ' ' || last > '\x7f' || first > last {
            return None;
        }
        for letter in first as u8..=last as u8 {
            if !letters.contains(&letter) {
                letters.push(letter);
            }
        }
    }
    Some(letters)
}
