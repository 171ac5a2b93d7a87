//! Shares a request's budget among the numbers that govern an input's size.

use rand::RngExt;

use super::count::{Amount, Count};
use super::{MOST_VALUES, Random, Shapes, most_values, random_at};
use banrye_engine::ablation::is_on;
use banrye_engine::input::drawn::{Counts, LARGEST_FILE, Request};

/// From this budget on, a count need not wait for the others to grow.
const LARGE: u64 = 10_000;
/// Up to this budget, half of the inputs that hold test cases are packed with tiny ones.
const MOST_PACKED: u64 = 80;
/// Starting a program costs more than reading this many values.
const PACKED_VALUES: u64 = 400;
/// A statement that allows this many test cases also limits their sizes together.
const MANY_CASES: u64 = 10_000;
/// An input of this many values rests on no limit of size.
const PLAUSIBLE: u64 = 500;

/// A column that governs the input's size.
pub(crate) struct Size {
    pub column: usize,
    pub kind: SizeKind,
    pub most: u64,
    /// The columns that its upper bound follows.
    pub bounded_by: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum SizeKind {
    /// Counts the test cases, which have counts of their own.
    Cases,
    Count,
    /// Prints nothing more, but bounds other values.
    Bound,
}

/// The most values that an input has when each column keeps below its cap, if it has one. A cap
/// never holds a column below its least. `None` if the rules forbid so large an input.
pub(crate) type Forecast<'a> = &'a dyn Fn(&[Option<u64>]) -> Option<u64>;

pub(crate) struct SizePlan {
    /// For each column that is drawn as a size, its shape and its cap.
    pub counts: Vec<Option<(Count, u64)>>,
    /// About how many values the input will have at most.
    pub values: u64,
    /// Whether the budget holds a size below its greatest.
    pub capped: bool,
    /// Whether the input is many tiny test cases.
    pub is_packed: bool,
    /// More values than this rest on a limit that the statement probably lacks.
    pub plausible_values: u64,
}

impl SizePlan {
    pub fn new(shapes: &Shapes<'_>, sizes: &[Size], forecast: Forecast<'_>) -> Self {
        let request = shapes.request;
        let mut random = random_at(request.seed, u64::MAX);
        let mut counts = shapes_of_counts(shapes, sizes, &mut random);
        let grows = |size: &&Size| {
            counts[size.column]
                .as_ref()
                .is_some_and(|it| !it.is_least())
        };
        let mut growing: Vec<&Size> = sizes.iter().filter(grows).collect();
        let cases = growing.iter().position(|it| it.kind == SizeKind::Cases);
        let cases = (cases.filter(|_| growing.len() > 1)).map(|at| growing.remove(at));
        let caps = counts.iter().map(|it| it.as_ref().map(|_| 0)).collect();
        let mut planner = Planner {
            forecast,
            caps,
            budget: 0,
            ceiling: 0,
            capped: false,
        };

        let is_packed = cases.is_some()
            && request.budget <= MOST_PACKED
            && random.random()
            && is_on("special", &"packed");
        if is_packed {
            planner.allow(request.budget.min(random.random_range(4..=16)));
        } else {
            planner.allow(request.budget);
            if let Some(cases) = cases {
                planner.raise(&[(cases, 1.0)], cases_wanted(request, &mut random));
            }
        }
        planner.raise(&paces(&growing, request, &mut random), u64::MAX);
        if request.budget >= LARGE {
            // Half of the time, more test cases take what is left.
            let more_cases = cases.filter(|_| shapes.theme.turn() == Some(0) || random.random());
            for size in growing.into_iter().chain(more_cases) {
                planner.raise(&[(size, 1.0)], u64::MAX);
            }
        }
        if let Some(cases) = cases.filter(|_| is_packed) {
            planner.allow(PACKED_VALUES.min(16 * request.budget));
            planner.raise(&[(cases, 1.0)], u64::MAX);
            counts[cases.column] = Some(Count::of(Amount::Largest, random));
        }

        let values = forecast(&planner.caps).unwrap_or(planner.budget);
        Self {
            counts: (counts.into_iter().zip(planner.caps))
                .map(|(count, cap)| count.zip(cap))
                .collect(),
            values,
            capped: planner.capped,
            is_packed,
            plausible_values: match values {
                ..=PLAUSIBLE => u64::MAX,
                _ => plausible_values(shapes.columns, sizes, forecast).max(PLAUSIBLE),
            },
        }
    }
}

fn shapes_of_counts(
    shapes: &Shapes<'_>,
    sizes: &[Size],
    random: &mut Random,
) -> Vec<Option<Count>> {
    let wanted = shapes.request.counts;
    // A bound is a size to some solutions and a value to others, so it is drawn as both.
    let frees_bounds = random.random_ratio(1, 5) && wanted == Counts::Any;
    let is_drawn = |size: &&Size| size.kind != SizeKind::Bound || !frees_bounds;
    let sizes: Vec<&Size> = sizes.iter().filter(is_drawn).collect();
    let (mut counts, mut bounding) = (vec![None; shapes.columns], Vec::new());
    for (nth, size) in sizes.iter().enumerate().rev() {
        let is_at = |one: u64, place: usize| one % sizes.len() as u64 == place as u64;
        let (from_last, mut random) = (sizes.len() - 1 - nth, shapes.column(size.column).1);
        let amount = match wanted {
            Counts::Any => Amount::any(&mut random),
            // A count can be large only if what bounds it is.
            Counts::OneLargest(one) if is_at(one, nth) || bounding.contains(&size.column) => {
                bounding.extend(&size.bounded_by);
                Amount::Largest
            }
            Counts::OneLargest(_) => Amount::Least,
            Counts::OneHalved(one) if is_at(one, from_last) => Amount::Half,
            Counts::OneSmall(one) if is_at(one, from_last) => Amount::Small,
            _ => Amount::Largest,
        };
        counts[size.column] = Some(Count::of(amount, random));
    }
    counts
}

/// One test case has room to be large, and several show what is left over between them.
fn cases_wanted(request: &Request, random: &mut Random) -> u64 {
    let (share, few) = (random.random_range(0..100), random.random_range(2..=4));
    let single = if request.counts == Counts::Any {
        40
    } else {
        75
    };
    match share {
        _ if share < single => 1,
        ..90 => few.min(1 + request.budget / 6),
        _ => u64::MAX,
    }
}

/// Each size with the power of a common level that it grows by. Uneven ones give dense graphs and
/// thin grids.
fn paces<'a>(sizes: &[&'a Size], request: &Request, random: &mut Random) -> Vec<(&'a Size, f64)> {
    let mut pace = || match request.counts {
        Counts::Any if random.random() => random.random_range(0.5..1.0),
        _ => 1.0,
    };
    let mut paces: Vec<(&Size, f64)> = sizes.iter().map(|&size| (size, pace())).collect();
    let fastest = paces.iter().fold(0.0, |most, pace| pace.1.max(most));
    paces.iter_mut().for_each(|pace| pace.1 /= fastest);
    paces
}

/// Where all the sizes at their greatest make no input that a judge would have, twice what one
/// test case, or else one size alone, can make.
fn plausible_values(columns: usize, sizes: &[Size], forecast: Forecast<'_>) -> u64 {
    let values = |is_greatest: &dyn Fn(&Size) -> bool| {
        let mut caps = vec![None; columns];
        for size in sizes {
            caps[size.column] = Some(if is_greatest(size) { size.most } else { 0 });
        }
        forecast(&caps)
    };
    let has_many_cases =
        (sizes.iter()).any(|it| it.kind == SizeKind::Cases && it.most >= MANY_CASES);
    if values(&|_| true).is_none_or(|all| all <= LARGEST_FILE && !has_many_cases) {
        return u64::MAX;
    }
    let fits = |values: &u64| *values <= LARGEST_FILE;
    let alone = (sizes.iter()).filter_map(|one| values(&|size| size.column == one.column));
    let one_case = values(&|size| size.kind != SizeKind::Cases).filter(fits);
    2 * one_case.or_else(|| alone.filter(fits).max()).unwrap_or(0)
}

struct Planner<'a> {
    forecast: Forecast<'a>,
    caps: Vec<Option<u64>>,
    budget: u64,
    /// The cap on a size that costs nothing, such as the vertices of a sparse graph.
    ceiling: u64,
    capped: bool,
}

impl Planner<'_> {
    fn allow(&mut self, budget: u64) {
        let (held, least) = (most_values(budget), (self.forecast)(&self.caps));
        // What every input must print leaves the counts no less room than a budget of a few.
        self.budget = held.max(least.unwrap_or(0).saturating_add(held / 2));
        self.ceiling = if budget < MOST_VALUES { held } else { u64::MAX };
    }

    /// Raises sizes together as far as they fit, to a common level of at most `most`.
    fn raise(&mut self, paces: &[(&Size, f64)], most: u64) {
        let before = self.caps.clone();
        let needs =
            |(size, pace): &(&Size, f64)| (size.most as f64).powf(pace.recip()).ceil() as u64;
        let wanted = paces.iter().map(needs).max().unwrap_or(0).min(most);
        // With wide rows a tiny budget would allow only one or two, which show little.
        let lively = (2 + self.budget / 6).min(5);
        let mut fits = |level: u64| {
            for &(size, pace) in paces {
                let cap = (level as f64).powf(pace).ceil() as u64;
                self.caps[size.column] = before[size.column].max(Some(cap.min(size.most)));
            }
            let room = self.budget
                * if level <= lively && self.budget < LARGE {
                    3
                } else {
                    1
                };
            (self.forecast)(&self.caps).map(|values| values <= room)
        };
        let (mut low, mut high) = (0, wanted.min(self.ceiling));
        if fits(high) == Some(true) {
            low = high;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            *(if fits(middle) == Some(true) {
                &mut low
            } else {
                &mut high
            }) = middle;
        }
        let is_held = low < wanted && fits(low + 1).is_some();
        fits(low);
        self.capped |= is_held;
    }
}
