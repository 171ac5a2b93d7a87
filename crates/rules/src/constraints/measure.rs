//! How far the counts, values and sums of a text go, beside what the constraints allowed there.

use super::Constraints;
use super::expr::{Expr, Int, Op, Values};
use super::interval::Span;
use super::outline::Role;
use super::program::{FieldId, Fold, Kind, Step, visit};
use super::state::State;
use banrye_engine::input::quantity::{Amount, Extent, Quantity};

/// For each field that has had a value, the hull of its values and that of its bounds.
pub(super) struct Measures(Vec<Option<(Span, Span)>>);

fn widen(known: &mut Span, low: &Int, high: &Int) {
    if *low < known.low {
        known.low.clone_from(low);
    }
    if *high > known.high {
        known.high.clone_from(high);
    }
}

impl Measures {
    pub fn new(fields: usize) -> Self {
        Self(vec![None; fields])
    }

    pub fn add(&mut self, field: FieldId, value: &Int, range: &Span) {
        if range.contains(value) {
            let (values, bounds) =
                self.0[field].get_or_insert_with(|| (Span::point(value), range.clone()));
            widen(values, value, value);
            widen(bounds, &range.low, &range.high);
        }
    }

    /// Takes in the sums that a condition keeps below a limit.
    pub fn add_sums(&mut self, state: &State, condition: &Expr) {
        let Expr::Binary(op, sides) = condition else {
            return;
        };
        match (op, &**sides) {
            (Op::And, _) => sides.iter().for_each(|side| self.add_sums(state, side)),
            (Op::AtMost | Op::Below, [Expr::Field(sum), limit]) => {
                let total = state.program.total(*sum).filter(|it| it.fold == Fold::Sum);
                if let (Some(_), Some(value), Some(limit)) =
                    (total, state.value(*sum), limit.value(state))
                {
                    let most = limit - u8::from(*op == Op::Below);
                    self.add(*sum, value, &Span::new(value.clone(), most));
                }
            }
            _ => {}
        }
    }
}

impl Constraints {
    /// One for each field, so that a field's id is its index.
    pub(super) fn named_quantities(&self) -> Vec<Quantity> {
        let (roles, mut counts) = (&self.outline.roles, 0..);
        let fields = self.program.fields.iter().enumerate();
        let quantities = fields.map(|(id, field)| Quantity {
            name: match &field.name[..] {
                "" | "len()" => self.source[field.site.start..field.site.end].into(),
                name => name.into(),
            },
            count: roles[id].is_size().then(|| counts.next()).flatten(),
        });
        quantities.collect()
    }

    pub(super) fn extents(&self, Measures(measures): Measures) -> Vec<Extent> {
        let mut places = vec![0; measures.len()];
        visit(&self.program.steps, &mut |step| {
            if let Step::Number(number) = step
                && let Kind::Printed { places: own } = number.kind
            {
                places[number.field] = own;
            }
        });
        let extent = |(id, measure): (usize, Option<(Span, Span)>)| {
            let ((values, bounds), role) = (measure?, self.outline.roles[id]);
            let is_sum = self.program.total(id).is_some();
            let is_named = role == Role::Value && !self.program.fields[id].name.is_empty();
            let is_whole =
                places[id] == 0 && i128::try_from(self.outline.spans[id].reach()).is_ok();
            let amount = |value: &Int| match i128::try_from(value) {
                Ok(value) if is_whole => Amount::Whole(value),
                _ => Amount::Real(value.to_f64().value() / 10_f64.powi(places[id] as i32)),
            };
            (is_sum || is_named || role.is_size()).then(|| Extent {
                quantity: id,
                low: amount(&values.low),
                high: amount(&values.high),
                least: (!is_sum).then(|| amount(&bounds.low)),
                most: Some(amount(&bounds.high)),
            })
        };
        measures
            .into_iter()
            .enumerate()
            .filter_map(extent)
            .collect()
    }
}
