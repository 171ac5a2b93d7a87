//! [`bench_main!`](crate::bench_main): criterion's timings and the gate, on the same inputs.

mod error;
mod gate;
mod measured;
mod workload;

use std::fmt::Debug;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use criterion::{BenchmarkId, Criterion};

use crate::diff::Diff;
use error::GateError;
use measured::Measured;

/// Defines `main` for a benchmark of one or more functions that return a [`Diff`](crate::Diff).
/// Its target needs `harness = false`.
///
/// - `cargo bench` times each solver beside the oracle, by input size and on its slowest input, with criterion.
/// - `cargo bench --bench NAME -- --gate REV` counts each solver's instructions here and at that
///   git revision, on the same inputs, with valgrind. It exits with 1 if a count rose by more than
///   3% or a solver is wrong on one of those inputs, and with 2 if it cannot tell.
///
/// ```no_run
/// fn ones() -> banrye::Diff<u64, u32> {
///     banrye::Diff::new("ones", |c| c.int(0..=u64::MAX))
///         .oracle(|&n| (0..64).filter(|bit| n >> bit & 1 == 1).count() as u32)
///         .solver("popcnt", |n| n.count_ones())
/// }
///
/// banrye::bench_main!(ones);
/// ```
#[macro_export]
macro_rules! bench_main {
    ($($diff:expr),+ $(,)?) => {
        fn main() -> ::std::process::ExitCode {
            $crate::Bench::new(::std::env!("CARGO_CRATE_NAME"), ::std::env!("CARGO_MANIFEST_DIR"))
                $(.with({
                    let diff = $diff();
                    diff.compare_by_equality_if_possible();
                    diff
                }))+
                .run()
        }
    };
}

/// What [`bench_main!`] expands to. Not a stable interface.
#[doc(hidden)]
pub struct Bench {
    target: &'static str,
    crate_folder: &'static str,
    diffs: Vec<Measured>,
}

impl Bench {
    pub fn new(target: &'static str, crate_folder: &'static str) -> Self {
        Self {
            target,
            crate_folder,
            diffs: Vec::new(),
        }
    }

    pub fn with<I: Debug + 'static, O: Debug + 'static>(mut self, diff: Diff<I, O>) -> Self {
        self.diffs.push(Measured(diff.into_parts()));
        self
    }

    pub fn run(self) -> ExitCode {
        let arguments = std::env::args_os()
            .skip(1)
            .map(|word| word.to_string_lossy().into_owned());
        // Cargo adds `--bench` after the user's own arguments.
        let arguments: Vec<_> = arguments.filter(|word| word != "--bench").collect();
        let arguments: Vec<_> = arguments.iter().map(String::as_str).collect();
        let ended = self.check().and_then(|()| match arguments[..] {
            [gate::step::FLAG, step, file] => gate::step::take(&self.diffs, step, file.as_ref()),
            ["--gate", revision] => gate::run(&self, revision),
            [word] if word.starts_with("--gate=") => gate::run(&self, &word["--gate=".len()..]),
            _ if arguments.iter().any(|word| word.starts_with("--gate")) => Err(GateError::Usage),
            _ => self.time(),
        });
        ended.map_or_else(
            |error| {
                eprintln!("error: {error}");
                ExitCode::from(
                    if matches!(error, GateError::Slower(_) | GateError::Wrong(_)) {
                        1
                    } else {
                        2
                    },
                )
            },
            |()| ExitCode::SUCCESS,
        )
    }

    fn check(&self) -> Result<(), GateError> {
        for (index, diff) in self.diffs.iter().enumerate() {
            if diff.solvers().is_empty() {
                return Err(GateError::NoSolver(diff.name().into()));
            }
            if self.diffs[..index]
                .iter()
                .any(|other| other.name() == diff.name())
            {
                return Err(GateError::SameName(diff.name().into()));
            }
        }
        Ok(())
    }

    fn time(&self) -> Result<(), GateError> {
        let mut criterion = Criterion::default()
            .sample_size(20)
            .warm_up_time(Duration::from_millis(200))
            .measurement_time(Duration::from_millis(800))
            .nresamples(10_000)
            .configure_from_args();
        for diff in &self.diffs {
            // Criterion refuses two benchmarks of one name, and its folders ignore case.
            let mut oracle = String::from("oracle");
            while (diff.solvers().iter()).any(|solver| solver.eq_ignore_ascii_case(&oracle)) {
                oracle.insert_str(0, "the ");
            }
            let mut group = criterion.benchmark_group(diff.name());
            for class in workload::choose(diff)? {
                let cases = class.recipes();
                diff.with_passes(&cases, &mut |solver, pass| {
                    if !class.is_for(solver) {
                        return;
                    }
                    let id = BenchmarkId::new(solver.unwrap_or(&oracle), &class.sizes);
                    group.bench_function(id, |bencher| {
                        bencher
                            .iter_custom(|wanted| time_of_inputs(wanted, cases.len() as u64, pass));
                    });
                });
            }
            group.finish();
        }
        criterion.final_summary();
        Ok(())
    }
}

/// Scales whole passes over a set to the number of inputs wanted, so every time is per input.
fn time_of_inputs(wanted: u64, per_pass: u64, pass: &dyn Fn()) -> Duration {
    let (passes, start) = (wanted.div_ceil(per_pass), Instant::now());
    (0..passes).for_each(|_| pass());
    start
        .elapsed()
        .mul_f64(wanted as f64 / (passes * per_pass) as f64)
}
