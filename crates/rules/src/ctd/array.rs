//! The values of one name. A plain variable is the one without indices.

use std::collections::{HashMap, HashSet};

use dashu_int::IBig;

use super::value::Value;

#[derive(Clone, Default)]
pub(super) struct Array {
    values: HashMap<Vec<IBig>, Value>,
    /// How often each value occurs. It is kept from the first `INARRAY` on.
    counts: Option<HashMap<Value, usize>>,
}

impl Array {
    pub fn get(&self, indices: &[IBig]) -> Option<&Value> {
        self.values.get(indices)
    }

    pub fn set(&mut self, indices: Vec<IBig>, value: Value) {
        if let Some(counts) = &mut self.counts {
            *counts.entry(value.clone()).or_default() += 1;
            if let Some(count) = self
                .values
                .get(&indices)
                .and_then(|old| counts.get_mut(old))
            {
                *count -= 1;
            }
        }
        self.values.insert(indices, value);
    }

    pub fn contains(&mut self, value: &Value) -> bool {
        let counts = self.counts.get_or_insert_with(|| {
            let mut counts = HashMap::new();
            for value in self.values.values() {
                *counts.entry(value.clone()).or_default() += 1;
            }
            counts
        });
        counts.get(value).is_some_and(|&count| count > 0)
    }

    /// Whether no row of these columns comes twice. `None` if their indices differ.
    pub fn are_unique(columns: &[&Self]) -> Option<bool> {
        let first = &columns.first()?.values;
        if columns.iter().any(|it| it.values.len() != first.len()) {
            return None;
        }
        let row = |indices| Option::<Vec<_>>::from_iter(columns.iter().map(|it| it.get(indices)));
        let rows: HashSet<_> = first.keys().map(|it| row(it)).collect::<Option<_>>()?;
        Some(rows.len() == first.len())
    }
}
