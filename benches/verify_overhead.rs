//! What the search adds to a bare loop over the same generator, oracle and solvers, on one core.

mod support;

use std::time::Duration;

use banrye::problems::{bowling::Bowling, decode::Decode, win_rate::WinRate};
use banrye::{Problem, Search, Source, expected, generate};

const SEED: u64 = 1;

fn main() {
    if support::is_measuring() {
        println!("Best of interleaved rounds, per case:");
        println!(
            "{:<10} {:>12} {:>12} {:>7}",
            "problem", "bare loop", "verify", "ratio"
        );
        compare::<Bowling>(20_000);
        compare::<WinRate>(5_000);
        compare::<Decode>(500);
    }
}

fn compare<P: Problem>(cases: u64) {
    let bare_loop = || {
        for index in 0..cases {
            let input = generate::<P>(SEED, index);
            let answer = expected::<P>(&input).expect("every case is decided");
            assert!(
                P::SOLVERS
                    .iter()
                    .all(|solver| (solver.solve)(&input) == answer)
            );
        }
    };
    let verify = || {
        let search = Search::new()
            .seed(SEED)
            .cases(cases)
            .jobs(1)
            .only(Source::Generated);
        let reports = search.verify::<P>().expect("the problem is sound");
        assert!(reports.iter().all(|report| report.cases == cases));
    };
    let times = support::best_times(vec![Box::new(bare_loop), Box::new(verify)], 30);
    let microseconds = |time: Duration| time.as_secs_f64() * 1e6 / cases as f64;
    println!(
        "{:<10} {:>9.2} µs {:>9.2} µs {:>6.2}x",
        P::NAME,
        microseconds(times[0]),
        microseconds(times[1]),
        times[1].div_duration_f64(times[0])
    );
}
