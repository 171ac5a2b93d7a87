//! Generators that must stop: recursive types, and machines with a last state.

use arbitrary::Arbitrary;
use banrye::Choices;

use super::*;

#[derive(Arbitrary, Debug)]
enum Term {
    Minus(Box<Term>, Box<Term>),
    Twice(Box<Term>),
    Number(i8),
}

fn value(term: &Term) -> i64 {
    match term {
        Term::Minus(a, b) => value(a).wrapping_sub(value(b)),
        Term::Twice(a) => value(a).wrapping_mul(2),
        Term::Number(n) => (*n).into(),
    }
}

#[test]
fn recursive_types_never_overflow_the_stack() {
    #[derive(Arbitrary, Debug)]
    struct Tree(#[expect(dead_code)] Vec<Tree>);
    #[derive(Arbitrary, Debug)]
    struct Chain(#[expect(dead_code)] Option<Box<Chain>>);
    fn passes<I: std::fmt::Debug + for<'a> Arbitrary<'a> + 'static>() {
        let length = |input: &I| format!("{input:?}").len();
        let diff = Diff::arbitrary("recursive").oracle(length);
        let diff = diff.solver("same", length).seed(1).cases(320);
        diff.assert();
        for byte in [0, 1, 0x7f] {
            diff.fuzz(&vec![byte; 500_000]);
        }
    }
    passes::<Term>();
    passes::<Vec<Term>>();
    passes::<Tree>();
    passes::<(u8, Vec<Chain>)>();
}

#[test]
fn a_recursive_type_still_shows_a_fault() {
    let diff = Diff::arbitrary("term").oracle(value);
    let diff = diff.solver("byte", |term| (value(term) as i8).into());
    let found = diff.seed(1).cases(CASES).find().unwrap();
    assert!(i8::try_from(value(&found.input)).is_err(), "{found}");
}

/// Takes one or two from a pile, which the structure forgets to empty.
fn pile(
    start: u32,
    next: fn(&mut Choices, &u32) -> u32,
    least: u32,
) -> Diff<banrye::Steps<u32, u32>, Vec<u32>> {
    let take = |least: u32| {
        move |pile: &mut u32, taken: &u32| {
            *pile = (*pile - taken).max(least);
            *pile
        }
    };
    let diff = Diff::machine("pile", 0..=20, move |_| start, next, take(0));
    let diff = diff.structure("real", |&pile| pile, take(least));
    diff.seed(1).cases(1000)
}

#[test]
fn a_run_ends_in_a_state_with_no_legal_move() {
    fn moves(pile: &u32) -> Vec<u32> {
        (1..=2.min(*pile)).collect()
    }
    let ways: [fn(&mut Choices, &u32) -> u32; 5] = [
        |c, pile| c.choose(&moves(pile)),
        |c, pile| c.pick(&moves(pile)),
        |c, &pile| c.int(1..=pile.min(2)),
        |c, &pile| 1 + c.weighted(&[pile, pile / 2]) as u32,
        |c, pile| if c.bool() { c.choose(&moves(pile)) } else { 0 },
    ];
    for next in ways {
        pile(4, next, 0).assert();
        assert_eq!(pile(4, next, 1).find().unwrap().input.operations, [2, 2]);
    }
}

#[test]
fn a_machine_that_can_never_move_is_no_pass() {
    let stuck = pile(0, |c, &pile| c.int(1..=pile), 0);
    assert_says(&panic_of(|| stuck.assert()), &["no operation ever ran"]);
}
