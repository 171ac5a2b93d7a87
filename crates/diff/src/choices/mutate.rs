//! Random edits of a tape, for a climb to a higher score or a new branch.

use super::random::Rng;
use super::tape::{Tape, Token};

pub(crate) fn mutated(tape: &Tape, seed: u64) -> Vec<Token> {
    let (mut tokens, rng) = (tape.tokens.to_vec(), &mut Rng::new(seed));
    let mut any_of = |count: usize| Some(rng.below(count as u64) as usize).filter(|_| count > 0);
    let (int, other) = (any_of(tape.ints.len()), any_of(tape.ints.len()));
    let (float, list) = (any_of(tape.floats.len()), any_of(tape.lists.len()));
    match (
        rng.below(8),
        int.zip(other),
        float,
        list.map(|list| &tape.lists[list]),
    ) {
        (0 | 1, .., Some(list)) if list.len() > 0 => {
            let [item, place] = [(); 2].map(|()| rng.below(list.len() as u64) as usize);
            let copy = tape.tokens[list.items(item..item + 1)].iter().copied();
            let (replaced, copied) = rng.pick(&[(0, usize::MAX), (1, usize::MAX), (1, 0)]);
            tokens.splice(list.items(place..place + replaced), copy.take(copied));
        }
        (way, ints, Some(float), _) if way < 5 || ints.is_none() => {
            let float = tape.floats[float];
            let nudged =
                float.value * (1.0 + (rng.share() - 0.5) * 0.5f64.powi(rng.below(30) as i32));
            let any = float.domain.between(rng.share());
            tokens[float.at] = Token::float(rng.pick(&[any, nudged, nudged, -float.value]));
        }
        (way, Some((int, other)), ..) => {
            let [int, other] = [tape.ints[int], tape.ints[other]];
            let step = rng.any_magnitude(int.domain.span).max(1) as i128;
            let values = [
                int.domain.at(rng.up_to(int.domain.span)),
                int.value.wrapping_add(step),
                int.value.wrapping_sub(step),
                int.value ^ rng.power_up_to(int.domain.span) as i128,
                other.value,
            ];
            tokens[int.at] = Token::Int(rng.pick(&values));
            if way == 7 {
                tokens.swap(int.at, other.at);
            }
        }
        _ => {}
    }
    tokens
}

/// One list gains the items that another input has in its place, at its end or anywhere.
pub(crate) fn spliced(tape: &Tape, other: &Tape, seed: u64) -> Option<Vec<Token>> {
    let rng = &mut Rng::new(seed);
    let nth = rng.below(tape.lists.len().min(other.lists.len()) as u64) as usize;
    let (list, given) = (tape.lists.get(nth)?, other.lists.get(nth)?);
    let anywhere = rng.below(list.len() as u64 + 1) as usize;
    let (place, mut tokens) = (rng.pick(&[list.len(), anywhere]), tape.tokens.to_vec());
    let count = [given.len(), given.len().min(1 + rng.below(4) as usize)];
    let items = &other.tokens[given.items(0..rng.pick(&count))];
    tokens.splice(list.items(place..place), items.iter().copied());
    Some(tokens)
}
