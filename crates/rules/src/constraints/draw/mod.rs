//! Draws an input: each column by its shape, steered to keep the rules.

mod column;
mod drawer;
mod quota;
mod words;

use rand::rngs::Xoshiro256PlusPlus as Random;
use rand::{Rng, RngExt, SeedableRng};

use super::Constraints;
use super::expr::saturated;
use super::forecast::Forecast;
use super::outline::Role;
use super::walk::{Refusal, walk};
use crate::shapes::{Shapes, Size, SizeKind, SizePlan, most_values};
use banrye_engine::input::drawn::{Drawn, Request};
use column::Column;
use drawer::Drawer;

/// How many sets of shapes one request may try. Large inputs run out of fuel sooner.
const ATTEMPTS: usize = 16;
/// Steps of the walk, for each value that the budget allows.
const FUEL_PER_VALUE: u64 = 16;
const SPARE_FUEL: u64 = 200_000;

/// What all the attempts at one request may spend.
struct Allowance {
    fuel: u64,
    /// Times to look ahead.
    questions: u64,
}

pub(super) fn draw(constraints: &Constraints, request: &Request) -> Result<Drawn, Refusal> {
    let values = most_values(request.budget).max(constraints.outline.least);
    let fuel = SPARE_FUEL + values * FUEL_PER_VALUE;
    let mut left = Allowance {
        fuel,
        questions: fuel / 4,
    };
    let (mut request, mut random) = (request.clone(), Random::seed_from_u64(!request.seed));
    let mut drawn = attempt(constraints, &request, &mut random, &mut left);
    for _ in 1..ATTEMPTS {
        if drawn.is_ok() || left.fuel == 0 {
            break;
        }
        request.seed = random.next_u64();
        drawn = attempt(constraints, &request, &mut random, &mut left);
    }
    drawn
}

fn attempt(
    constraints: &Constraints,
    request: &Request,
    random: &mut Random,
    left: &mut Allowance,
) -> Result<Drawn, Refusal> {
    let shapes = Shapes::new(request, constraints.outline.columns.len());
    let plan = plan(constraints, &shapes);
    let mut drawer = Drawer::new(
        constraints,
        columns(constraints, &shapes, &plan),
        &mut left.questions,
        Random::seed_from_u64(random.random()),
    );
    let text = walk(&constraints.program, &mut drawer, &mut left.fuel)?;
    constraints.reads_back(&text)?;
    Ok(Drawn {
        description: drawer.describe(),
        capped: plan.capped,
        fell_short: false,
        extents: None,
        size_is_open: plan.values.min(text.len() as u64) > plan.plausible_values,
        text,
    })
}

fn plan(
    Constraints {
        outline, program, ..
    }: &Constraints,
    shapes: &Shapes<'_>,
) -> SizePlan {
    let size = |(column, &field): (usize, &usize)| {
        let kind = match outline.roles[field] {
            Role::Cases => SizeKind::Cases,
            Role::Count => SizeKind::Count,
            Role::Bound => SizeKind::Bound,
            _ => return None,
        };
        Some(Size {
            column,
            kind,
            most: saturated(&outline.spans[field].high),
            bounded_by: Vec::new(),
        })
    };
    let sizes = Vec::from_iter(outline.columns.iter().enumerate().filter_map(size));
    SizePlan::new(shapes, &sizes, &|of_columns| {
        let mut caps = vec![None; outline.roles.len()];
        for (&field, &cap) in outline.columns.iter().zip(of_columns) {
            caps[field] = cap;
        }
        let (forecast, size) = Forecast::of_whole(program, &caps);
        (!outline.breaks_a_limit(&forecast)).then_some(size.most)
    })
}

/// A column for each field.
fn columns(constraints: &Constraints, shapes: &Shapes<'_>, plan: &SizePlan) -> Vec<Column> {
    let outline = &constraints.outline;
    let mut columns: Vec<Column> = outline.roles.iter().map(|_| Column::Fixed).collect();
    for (nth, &field) in outline.columns.iter().enumerate() {
        columns[field] = match (plan.counts[nth].clone(), outline.roles[field]) {
            (Some((count, cap)), _) => Column::Count(count, cap, None),
            (_, Role::Letters) => Column::Numbers(shapes.letters(nth)),
            (_, Role::Choice) => Column::Numbers(shapes.choices(nth)),
            (_, Role::Edges) => Column::Edges(shapes.edges(nth)),
            _ => Column::Numbers(shapes.numbers(nth)),
        };
    }
    columns
}
