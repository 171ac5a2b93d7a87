//! [`Diff`]: one value that gives a test, a fuzz target, a benchmark and a speed gate.

pub(crate) mod adapters;
pub(crate) mod climb;
mod clock;
pub(crate) mod definition;
#[cfg(feature = "arbitrary")]
mod derived;
mod enough;
mod error;
pub(crate) mod functions;
pub(crate) mod inputs;
mod inputs_tried;
mod long_cases;
mod mutation;
mod saved;
mod search_target;
pub(crate) mod settings;
mod signature;
mod sources;
mod state_machine;
#[cfg(feature = "proptest")]
mod strategy;
#[cfg(test)]
mod tests;
mod trial;
mod ulps;

use std::any::type_name;
use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::marker::PhantomData;
use std::ops::Deref;
use std::panic::Location;
use std::path::PathBuf;
use std::time::Duration;

use crate::choices::Choices;
use definition::Parts;
pub use definition::{Definition, Disagreement, Peak};
use functions::{Call, Closures, Make, Material, Same};
pub use inputs_tried::label;
use settings::{InputKind, Settings};
use signature::{FormOf, Function};
pub use state_machine::Steps;
pub use ulps::Ulps;

/// Compares solvers with an oracle on generated inputs of type `I`, whose answers are of type `O`.
///
/// ```
/// use banrye::{Choices, Diff};
///
/// pub fn ones() -> Diff<u64, u32> {
///     Diff::new("ones", |c: &mut Choices| c.int(0..=u64::MAX))
///         .oracle(|&n| (0..64).filter(|bit| n >> bit & 1 == 1).count() as u32)
///         .solver("popcnt", |n| n.count_ones())
/// }
///
/// ones().cases(1000).assert(); // in a test
/// ones().fuzz(b"any bytes"); // in `libfuzzer_sys::fuzz_target!`
/// ```
///
/// The closures may borrow, and then the type is `Diff<I, O, &'a ()>`. They may keep state too, but
/// a search runs them in a process of its own, so the caller does not see what they change.
/// Each function sees the input as it was generated, even if another changed it through a `Cell`.
///
/// By default a search has a random seed, and ends after 100,000 cases or five seconds. In a test on
/// Linux, it then goes on in an instrumented copy of the test for as long as that finds new branches.
#[must_use = "a `Diff` does nothing until `assert`, `find` or `fuzz` is called"]
pub struct Diff<I, O, Borrows = &'static ()>(Definition<I, O>, Borrowing<Borrows>);

/// Keeps what the closures borrow alive until they are dropped.
struct Borrowing<Borrows>(PhantomData<Borrows>);

impl<Borrows> Drop for Borrowing<Borrows> {
    fn drop(&mut self) {}
}

/// Forgets the lifetime of a closure that goes into a `Diff<_, _, &'a ()>`. Were the lifetime a
/// parameter of `Diff`, then `fn diff() -> Diff<I, O>` would not compile.
macro_rules! for_as_long_as_the_diff {
    ($alias:ident<$($type:ty),*>, $closure:expr) => {{
        let closure: $alias<'a, $($type),*> = $closure;
        // SAFETY: only the lifetime differs. The `Diff` carries it, and never gives a closure away.
        unsafe { std::mem::transmute::<$alias<'a, $($type),*>, $alias<'static, $($type),*>>(closure) }
    }};
}

impl<'a, I: Debug, O: Debug> Diff<I, O, &'a ()> {
    /// Takes inputs from a generator, which must depend on nothing but its [`Choices`]. The name
    /// heads reports, and names the file of saved findings.
    #[track_caller]
    pub fn new<G: FnMut(&mut Choices<'_>) -> I + 'a>(
        name: impl Into<String>,
        mut generator: G,
    ) -> Self {
        let make: Make<'a, I> = Box::new(move |material| match material {
            Material::Choices(choices) => Some(generator(choices)),
            Material::Walk(..) => None,
        });
        Self::making(name.into(), InputKind::Choices, make).of_instance::<G>()
    }

    /// Takes inputs from a proptest strategy, which also shrinks them. A fuzzer's bytes are its
    /// random numbers, unless it holds a long list of `prop_oneof!` or the like: then they only seed it.
    /// It needs the feature `proptest`.
    ///
    /// ```
    /// let found = banrye::Diff::from_strategy("halve", 0..1000u32)
    ///     .oracle(|n| n / 2)
    ///     .solver("in a byte", |&n| u32::from(n.min(255) as u8 >> 1))
    ///     .find();
    /// assert_eq!(found.unwrap().input, 256);
    /// ```
    #[cfg(feature = "proptest")]
    #[track_caller]
    pub fn from_strategy(
        name: impl Into<String>,
        strategy: impl proptest::strategy::Strategy<Value = I> + 'a,
    ) -> Self {
        let name = name.into();
        Self::making(
            name.clone(),
            InputKind::Strategy,
            strategy::values_of(name, strategy),
        )
    }

    /// Takes inputs from the `arbitrary` crate, as `#[derive(Arbitrary)]` provides. A recursive
    /// type is made from at most 2,048 bytes, so that its values fit on the stack. It needs the
    /// feature `arbitrary`.
    ///
    /// ```
    /// banrye::Diff::arbitrary("mean")
    ///     .oracle(|&(a, b): &(u8, u8)| ((u16::from(a) + u16::from(b)) / 2) as u8)
    ///     .solver("bits", |&(a, b)| (a & b) + ((a ^ b) >> 1))
    ///     .cases(1000)
    ///     .assert();
    /// ```
    #[cfg(feature = "arbitrary")]
    #[track_caller]
    pub fn arbitrary(name: impl Into<String>) -> Self
    where
        I: for<'data> arbitrary::Arbitrary<'data>,
    {
        Self::making(name.into(), InputKind::Encoded, derived::values())
    }

    #[track_caller]
    fn making(name: String, kind: InputKind, make: Make<'a, I>) -> Self {
        let parts = Parts {
            settings: Settings::new(name, kind, type_name::<I>(), Location::caller()),
            functions: RefCell::new(Closures::new(for_as_long_as_the_diff!(Make<I>, make))),
        };
        Self(Definition { parts }, Borrowing(PhantomData))
    }

    fn settings(&mut self) -> &mut Settings {
        &mut self.0.parts.settings
    }

    fn of_instance<F>(mut self) -> Self {
        self.settings().note_type(type_name::<F>());
        self
    }

    /// Stores a closure in one of the lists, and tells its place.
    fn add<T: FormOf<I> + ?Sized, R>(
        list: &mut Vec<Call<'static, I, R>>,
        mut function: impl Function<I, T, R> + 'a,
    ) -> usize {
        list.push(
            for_as_long_as_the_diff!(Call<I, R>, Box::new(move |input| function(T::of(input)))),
        );
        list.len() - 1
    }

    fn closures(&mut self) -> &mut Closures<'static, I, O> {
        self.0.parts.functions.get_mut()
    }

    /// Sets the function whose answers are taken to be right. Like a solver, it takes `&I`, or
    /// `&[T]` or `&str` if the input can be lent as one. For other signatures there are
    /// [`by_value`](crate::by_value), [`by_ref`](crate::by_ref), [`owned`](crate::owned) and
    /// [`in_place`](crate::in_place).
    ///
    /// # Panics
    /// If there is one already.
    #[track_caller]
    pub fn oracle<T: FormOf<I> + ?Sized, F: Function<I, T, O> + 'a>(mut self, oracle: F) -> Self {
        let place = Self::add::<T, O>(&mut self.closures().functions, oracle);
        self.settings().set_oracle(place);
        self.of_instance::<F>()
    }

    /// Adds a function under test.
    ///
    /// # Panics
    /// If another solver has this name.
    #[track_caller]
    pub fn solver<T: FormOf<I> + ?Sized, F: Function<I, T, O> + 'a>(
        mut self,
        name: impl Into<String>,
        solver: F,
    ) -> Self {
        let place = Self::add::<T, O>(&mut self.closures().functions, solver);
        self.settings().add_solver(name.into(), place);
        self.of_instance::<F>()
    }

    /// Replaces `==` with a test of the input, the oracle's answer and a solver's, in that order.
    /// With either, an answer that holds NaN is the same as one that reads the same.
    ///
    /// ```
    /// banrye::Diff::new("tenth", |c| c.float(0.0..=1e6f64))
    ///     .oracle(|x| x / 10.0)
    ///     .solver("product", |x| x * 0.1)
    ///     .same_if(|_, expected, got| (expected - got).abs() < 1e-9)
    ///     .cases(1000)
    ///     .assert();
    /// ```
    pub fn same_if(mut self, same: impl FnMut(&I, &O, &O) -> bool + 'a) -> Self {
        self.closures().same = Some(for_as_long_as_the_diff!(Same<I, O>, Box::new(same)));
        self.settings().comparison_reads_input = true;
        self
    }

    /// Replaces `==` with a tolerance in units in the last place: each float of an answer may be
    /// this many representable values from the oracle's. NaN matches any NaN, an infinity matches
    /// only itself, and the two zeros are equal.
    ///
    /// ```
    /// banrye::Diff::new("tenth", |c| c.float(0.0..=1e6f64))
    ///     .oracle(|x| x / 10.0)
    ///     .solver("product", |x| x * 0.1)
    ///     .within_ulps(1)
    ///     .cases(1000)
    ///     .assert();
    /// ```
    pub fn within_ulps(self, most: u64) -> Self
    where
        O: Ulps,
    {
        let mut diff = self.same_if(move |_, expected, got| {
            expected.ulps_from(got).is_some_and(|ulps| ulps <= most)
        });
        diff.settings().comparison_reads_input = false;
        diff
    }

    /// Uses only inputs that meet a condition. One that almost none meets is an error.
    pub fn filter<T: FormOf<I> + ?Sized>(
        mut self,
        is_valid: impl Function<I, T, bool> + 'a,
    ) -> Self {
        let place = Self::add::<T, bool>(&mut self.closures().conditions, is_valid);
        self.settings().filters.push(place);
        self
    }

    /// Counts the cases that meet a condition, for the summary of a pass. Code can also call
    /// [`label`] itself.
    pub fn label<T: FormOf<I> + ?Sized>(
        mut self,
        name: impl Into<String>,
        holds: impl Function<I, T, bool> + 'a,
    ) -> Self {
        let place = Self::add::<T, bool>(&mut self.closures().conditions, holds);
        self.settings().labels.push((name.into(), place));
        self
    }

    /// A search in which no case has this label fails.
    pub fn require(mut self, label: impl Into<String>) -> Self {
        self.settings().required.push(label.into());
        self
    }

    /// Takes a panic of the oracle for its answer: every solver must then panic too, with any
    /// message. Without this, the oracle's panic fails the test, whatever the solvers do.
    pub fn may_panic(mut self) -> Self {
        self.settings().may_panic = true;
        self
    }

    /// Climbs to the input on which a solver is slowest, for two seconds or the
    /// [`time`](Self::time) that was set. Lists grow no further once a call takes a fiftieth of
    /// the time limit, and those with no upper bound reach 4,096. No answer is checked. The climb
    /// depends on the clock, so keep the input and not the seed.
    ///
    /// # Panics
    /// If there is no such solver, or it fails on the way.
    #[track_caller]
    pub fn slowest(&self, solver: &str) -> Peak<I> {
        self.peak(self.0.erased().time_of(solver))
    }

    /// Climbs in the same way to the input with the highest score.
    ///
    /// ```
    /// let diff = banrye::Diff::<_, ()>::new("bits", |c| c.int(0..=1000u32));
    /// let peak = diff.time(std::time::Duration::from_millis(200)).highest(|n| n.count_ones().into());
    /// assert_eq!(peak.score, 9.0);
    /// ```
    #[track_caller]
    pub fn highest<T: FormOf<I> + ?Sized>(
        mut self,
        score: impl Function<I, T, f64> + 'a,
    ) -> Peak<I> {
        let place = Self::add::<T, f64>(&mut self.closures().measures, score);
        self.peak(climb::Score::Measure(place))
    }

    #[track_caller]
    fn peak(&self, score: climb::Score) -> Peak<I> {
        let score = self.0.erased().climb(score);
        Peak {
            input: self.0.take_input(),
            score,
        }
    }

    /// Says how large an input is, for the summary, the benchmark and the gate. By default it is the number
    /// of items and characters that `Debug` shows.
    pub fn size<T: FormOf<I> + ?Sized>(
        mut self,
        mut size: impl Function<I, T, usize> + 'a,
    ) -> Self {
        let size = move |input: &I| size(T::of(input)) as f64;
        self.settings().size = Some(Self::add::<I, f64>(&mut self.closures().measures, size));
        self
    }

    /// Fixes the seed, so that a search repeats.
    pub fn seed(mut self, seed: u64) -> Self {
        self.settings().seed = Some(seed);
        self
    }

    /// Stops after this many generated cases. Alone, it lifts the limit on the search's time.
    pub fn cases(mut self, cases: u64) -> Self {
        self.settings().cases = Some(cases);
        self
    }

    /// Stops after this long, shrinking excluded. Alone, it lifts the limit on cases.
    pub fn time(mut self, time: Duration) -> Self {
        self.settings().time = Some(time);
        self
    }

    /// Sets how long one call of a solver may take: five seconds by default. On Linux, time spent
    /// waiting for a processor does not count. The oracle and the generator get four times as
    /// long, and at least 20 seconds.
    pub fn time_limit(mut self, limit: Duration) -> Self {
        self.settings().limits.time = limit;
        self
    }

    /// Runs the functions in the caller's process, where it sees what they change and a debugger
    /// reaches them. A hang or a crash then ends that process.
    pub fn in_process(mut self) -> Self {
        self.settings().limits.is_isolated = false;
        self
    }

    /// Keeps saved findings in this folder, not in `banrye-findings/` of the crate that makes
    /// this `Diff`.
    pub fn findings_in(mut self, folder: impl Into<PathBuf>) -> Self {
        self.settings().set_folder(folder.into());
        self
    }
}

#[cfg(feature = "bench")]
impl<I: Debug + 'static, O: Debug + 'static> Diff<I, O> {
    pub(crate) fn into_parts(self) -> Box<Parts<dyn functions::Functions>> {
        Box::new(self.0.parts)
    }
}

impl<'a, I: Debug, O: Debug + PartialEq> Diff<I, O, &'a ()> {
    /// Replays the saved findings, then searches.
    ///
    /// # Panics
    /// If a solver fails, with the shrunk input, which is also saved. Likewise if the oracle or
    /// the generator fails, if there is no oracle or no solver, or if too few inputs ran.
    #[track_caller]
    pub fn assert(&self) {
        self.with_equality().assert();
    }

    /// Searches, but reads and saves no findings, and returns a solver's failure.
    ///
    /// ```
    /// let found = banrye::Diff::new("abs", |c| c.int(-100..=100i32))
    ///     .oracle(|n| n.abs())
    ///     .solver("identity", |&n| n)
    ///     .find();
    /// assert_eq!(found.unwrap().input, -1);
    /// ```
    ///
    /// # Panics
    /// If the solvers cannot be judged: the oracle or the generator fails, there is no oracle or
    /// no solver, or too few inputs ran.
    #[track_caller]
    #[must_use = "`find` does not fail a test; `assert` does"]
    pub fn find(&self) -> Option<Disagreement<I>> {
        self.with_equality().find()
    }

    /// The body of a fuzz target: compares on the one input that the bytes spell. The first call
    /// replays the saved findings too.
    ///
    /// # Panics
    /// As [`assert`](Self::assert) does.
    #[track_caller]
    pub fn fuzz(&self, data: &[u8]) {
        self.with_equality().fuzz(data);
    }

    /// For `bench_main!`. Where answers lack `PartialEq`, the call goes to [`Definition`].
    #[doc(hidden)]
    pub fn compare_by_equality_if_possible(&self) {
        self.with_equality();
    }

    fn with_equality(&self) -> &Definition<I, O> {
        let same = &mut self.0.parts.functions.borrow_mut().same;
        if same.is_none() {
            *same = Some(
                for_as_long_as_the_diff!(Same<I, O>, Box::new(|_, expected, got| expected == got)),
            );
        }
        &self.0
    }
}

/// Gives `assert`, `find` and `fuzz` to a `Diff` whose answers lack `PartialEq`. A type parameter
/// could not do that, since a `Diff<I, O>` must stay one after `same_if`.
impl<I, O, Borrows> Deref for Diff<I, O, Borrows> {
    type Target = Definition<I, O>;

    fn deref(&self) -> &Self::Target {
        &self.0
    }
}

impl<I, O, Borrows> Debug for Diff<I, O, Borrows> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_tuple("Diff")
            .field(&self.0.parts.settings.name)
            .finish()
    }
}
