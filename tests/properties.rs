//! Seeded properties of the built-in problems, through the public proptest strategies.

use std::iter::repeat_n;

use banrye::problems::{bowling::Bowling, decode::Decode, win_rate::WinRate};
use banrye::{Problem, expected, generate, strategy};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

/// `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override the count and the seed.
fn seeded() -> ProptestConfig {
    let mut config = ProptestConfig::default();
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config.failure_persistence = None;
    // The strategies offer many candidates that do not fail before one that does.
    config.max_shrink_iters = 20_000;
    config
}

/// What every solver answers on this text.
fn answers<P: Problem>(text: &str) -> Vec<P::Answer> {
    let input = P::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    P::SOLVERS
        .iter()
        .map(|solver| (solver.solve)(&input))
        .collect()
}

macro_rules! properties_of_every_problem {
    ($problem:ty) => {
        proptest! {
            #![proptest_config(seeded())]

            #[test]
            fn every_solver_agrees_with_the_oracle(input in strategy::<$problem>()) {
                let right = expected::<$problem>(&input);
                for solver in <$problem>::SOLVERS {
                    prop_assert_eq!(Some((solver.solve)(&input)), right, "{}", solver.name);
                }
            }

            #[test]
            fn a_batch_gets_the_same_answers(inputs in vec(strategy::<$problem>(), 0..12)) {
                let mut batch = Vec::new();
                <$problem>::solve_many(&inputs, &mut batch);
                let singly: Vec<_> = inputs.iter().map(<$problem>::SOLVERS[0].solve).collect();
                prop_assert_eq!(batch, singly);
            }

            #[test]
            fn printing_gives_one_line_that_parses_back(input in strategy::<$problem>()) {
                let text = <$problem>::print(&input);
                prop_assert_eq!(format!("{}\n", text.trim()), text.as_str());
                prop_assert_eq!(text.lines().count(), 1);
                let untidy = format!("\u{feff}\r\n  {} \r\n\r\n", text.trim());
                prop_assert_eq!(<$problem>::parse(&text), Ok(input.clone()));
                prop_assert_eq!(<$problem>::parse(&untidy), Ok(input));
            }

            #[test]
            fn damaged_text_parses_or_gets_a_short_clean_message(
                input in strategy::<$problem>(),
                place: prop::sample::Index,
                stray: char,
            ) {
                let mut text = <$problem>::print(&input);
                text.insert(place.index(text.len()), stray);
                match <$problem>::parse(&text).map_err(|error| error.to_string()) {
                    Ok(other) => prop_assert_eq!(<$problem>::parse(&<$problem>::print(&other)), Ok(other)),
                    Err(message) => prop_assert!(message.len() < 120 && !message.contains(char::is_control)),
                }
            }

            #[test]
            fn shrink_hints_are_valid_inputs(input in strategy::<$problem>()) {
                for hint in <$problem>::shrink_hints(&input).take(60) {
                    prop_assert_eq!(<$problem>::parse(&<$problem>::print(&hint)), Ok(hint));
                }
            }
        }

        #[test]
        fn the_oracle_decides_most_generated_cases() {
            let inputs = (0..1_000).map(|index| generate::<$problem>(1, index));
            let decided = inputs.filter_map(|input| <$problem>::oracle(&input)).count();
            assert!(decided > 550, "only {decided} of 1000");
        }
    };
}

mod win_rate {
    use super::*;

    properties_of_every_problem!(WinRate);

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn one_more_win_brings_the_change_one_nearer(record in strategy::<WinRate>()) {
            let (games, wins) = (record.games().min(999_999_999), record.wins().min(999_999_999));
            let later = answers::<WinRate>(&format!("{} {}", games + 1, wins + 1));
            for (now, later) in answers::<WinRate>(&format!("{games} {wins}")).into_iter().zip(later) {
                match now {
                    -1 => prop_assert_eq!(later, -1),
                    1 => prop_assert!(100 * (wins + 1) / (games + 1) > 100 * wins / games),
                    _ => prop_assert_eq!(later, now - 1),
                }
            }
        }

        #[test]
        fn doubling_the_record_doubles_the_wait(record in strategy::<WinRate>()) {
            let (games, wins) = (record.games().div_ceil(2), record.wins() / 2);
            let doubled = answers::<WinRate>(&format!("{} {}", 2 * games, 2 * wins));
            for (wait, doubled) in answers::<WinRate>(&format!("{games} {wins}")).into_iter().zip(doubled) {
                prop_assert!([(2 * wait - 1).max(-1), 2 * wait].contains(&doubled));
            }
        }
    }
}

mod decode {
    use super::*;

    properties_of_every_problem!(Decode);

    fn at_most(length: usize) -> impl Strategy<Value = String> {
        strategy::<Decode>()
            .prop_map(move |digits| digits.to_string().chars().take(length).collect())
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn counts_multiply_across_a_ten(left in at_most(2_499), right in at_most(2_499)) {
            let parts = answers::<Decode>(&left).into_iter().zip(answers::<Decode>(&right));
            let products = parts.map(|(left, right)| (u64::from(left) * u64::from(right) % 1_000_000) as u32);
            prop_assert_eq!(answers::<Decode>(&format!("{left}10{right}")), products.collect::<Vec<_>>());
        }

        #[test]
        fn a_thirty_anywhere_leaves_no_reading(mut text in at_most(4_998), place: prop::sample::Index) {
            text.insert_str(place.index(text.len() + 1), "30");
            prop_assert_eq!(answers::<Decode>(&text), vec![0; Decode::SOLVERS.len()]);
        }
    }
}

mod bowling {
    use super::*;

    properties_of_every_problem!(Bowling);

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn open_frames_score_their_pins(frames in vec((0..10u32, 0..10u32), 10)) {
            let balls: Vec<_> = frames.into_iter().flat_map(|(first, second)| [first, second % (10 - first)]).collect();
            let text: String = balls.iter().map(u32::to_string).collect();
            let pins = repeat_n(balls.iter().sum(), Bowling::SOLVERS.len());
            prop_assert_eq!(answers::<Bowling>(&text), pins.collect::<Vec<u32>>());
        }

        #[test]
        fn a_first_strike_is_worth_the_second_next_ball_more_than_a_spare(game in strategy::<Bowling>()) {
            let text = game.to_string();
            let rest = &text[if text.starts_with('S') { 1 } else { 2 }..];
            let pins = |at: usize| match rest.as_bytes()[at] {
                b'S' => 10,
                mark => char::from(mark).to_digit(10).unwrap_or(0),
            };
            let second_ball = if rest[1..].starts_with('P') { 10 - pins(0) } else { pins(1) };
            let with_spare = answers::<Bowling>(&format!("-P{rest}"));
            let raised: Vec<_> = with_spare.into_iter().map(|score| score + second_ball).collect();
            prop_assert_eq!(answers::<Bowling>(&format!("S{rest}")), raised);
        }
    }
}
