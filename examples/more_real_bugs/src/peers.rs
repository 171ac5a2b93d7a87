//! `peers TOOL BUG SEED SECONDS` ends at the first find, without shrinking, or when the time is up.

use std::fmt::Debug;
use std::panic::RefUnwindSafe;
use std::process::exit;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use bolero::{ValueGenerator, produce, produce_with};
use hegel::generators::{binary, floats, integers, text};
use hegel::{HealthCheck, Hegel, Settings, TestCase};
use more_real_bugs::*;
use proptest::collection::vec;
use proptest::num::{f32, f64};
use proptest::prelude::{Strategy, any};
use proptest::test_runner::{Config, RngSeed, TestRunner};

fn argument(at: usize) -> String {
    std::env::args().nth(at).expect("there are four arguments")
}

fn seek<I: Debug + RefUnwindSafe + 'static, O: PartialEq>(
    bug: Bug<I, O>,
    strategy: impl Strategy<Value = I>,
    by_bolero: impl ValueGenerator<Output = I> + RefUnwindSafe,
    by_hegel: fn(&TestCase) -> I,
) {
    let [seed, seconds] = [3, 4].map(|at| argument(at).parse().expect("it is a number"));
    let (started, time) = (Instant::now(), Duration::from_secs(seconds));
    let cases = AtomicU64::new(0);
    let check = |input: &I| {
        let cases = cases.fetch_add(1, Ordering::Relaxed) + 1;
        if bug.shows_on(input) {
            println!("FOUND in {cases} cases: {input:?}");
            exit(1);
        } else if started.elapsed() > time {
            println!("passed {cases} cases");
            exit(0);
        }
    };
    match argument(1).as_str() {
        "proptest" => {
            let config = Config {
                cases: u32::MAX,
                rng_seed: RngSeed::Fixed(seed),
                failure_persistence: None,
                ..Config::default()
            };
            let result = TestRunner::new(config).run(&strategy, |input| {
                check(&input);
                Ok(())
            });
            result.unwrap();
        }
        // It draws its own seeds.
        "bolero" => bolero::check!()
            .with_generator(by_bolero)
            .with_test_time(2 * time)
            .for_each(check),
        "hegel" => {
            let settings = Settings::new()
                .test_cases(1_000_000_000)
                .seed(Some(seed))
                .database(hegel::Database::Disabled)
                .suppress_health_check(HealthCheck::all());
            Hegel::new(|case| check(&by_hegel(&case)))
                .settings(settings)
                .run();
        }
        tool => panic!("there is no tool {tool}"),
    }
    panic!("the tool stopped early");
}

fn spell(alphabet: &'static str) -> impl Fn(Vec<usize>) -> String + Clone {
    |places| places.iter().map(|&at| &alphabet[at..=at]).collect()
}

fn strategy_of(alphabet: &'static str, most: usize) -> impl Strategy<Value = String> {
    vec(0..alphabet.len(), 0..=most).prop_map(spell(alphabet))
}

fn bolero_of(
    alphabet: &'static str,
    most: usize,
) -> impl ValueGenerator<Output = String> + RefUnwindSafe {
    let places = produce_with::<Vec<usize>>().len(0..=most);
    places.values(0..alphabet.len()).map_gen(spell(alphabet))
}

fn main() {
    match argument(2).as_str() {
        "half" => seek(HALF, f32::ANY, produce(), |c| c.draw(floats())),
        "to_float" => seek(TO_FLOAT, any::<u128>(), produce(), |c| c.draw(integers())),
        "signed_bytes" => seek(SIGNED_BYTES, any::<i64>(), produce(), |c| {
            c.draw(integers())
        }),
        "ratio" => seek(RATIO, f64::ANY, produce(), |c| c.draw(floats())),
        "subnets" => seek(SUBNETS, any::<(u32, u32)>(), produce(), |c| {
            (c.draw(integers()), c.draw(integers()))
        }),
        "ipv6" => seek(
            IPV6,
            strategy_of(ADDRESS, 39),
            bolero_of(ADDRESS, 39),
            |c| c.draw(text().alphabet(ADDRESS).max_size(39)),
        ),
        "lcs" => {
            let strategy = || vec(any::<u8>(), 0..=20);
            let bytes = || produce_with::<Vec<u8>>().len(0..=20usize);
            seek(LCS, (strategy(), strategy()), (bytes(), bytes()), |c| {
                (c.draw(binary().max_size(20)), c.draw(binary().max_size(20)))
            });
        }
        "is_integer" => seek(
            IS_INTEGER,
            (any::<i64>(), 0..=28u32),
            (produce::<i64>(), 0..=28u32),
            |c| (c.draw(integers()), c.draw(integers().max_value(28))),
        ),
        "graphemes" => {
            let strategy = vec(any::<char>(), 0..=16).prop_map(String::from_iter);
            let chars = produce_with::<Vec<char>>().len(0..=16usize);
            seek(GRAPHEMES, strategy, chars.map_gen(String::from_iter), |c| {
                c.draw(text().max_size(16))
            });
        }
        "rfc3339" => seek(
            RFC3339,
            strategy_of(TIMESTAMP, 30),
            bolero_of(TIMESTAMP, 30),
            |c| c.draw(text().alphabet(TIMESTAMP).max_size(30)),
        ),
        bug => panic!("there is no bug {bug}"),
    }
}
