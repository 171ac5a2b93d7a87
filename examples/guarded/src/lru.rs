//! A cache that drops its least recently used entry.

use std::collections::HashMap;

/// Stamps each entry with the time of its last use.
#[derive(Default)]
pub struct Cache {
    capacity: usize,
    now: usize,
    entries: HashMap<u8, (usize, u8)>,
}

impl Cache {
    pub fn new(capacity: usize) -> Self {
        Self {
            capacity,
            ..Self::default()
        }
    }

    pub fn get(&mut self, key: u8) -> Option<u8> {
        let (used, value) = self.entries.get_mut(&key)?;
        self.now += 1;
        *used = self.now;
        Some(*value)
    }

    /// Gives the value that the key had.
    pub fn put(&mut self, key: u8, value: u8) -> Option<u8> {
        self.now += 1;
        let old = self.entries.insert(key, (self.now, value));
        if self.entries.len() > self.capacity {
            let oldest = self.entries.values().map(|&(used, _)| used).min();
            self.entries
                .retain(|_, &mut (used, _)| Some(used) != oldest);
        }
        old.map(|(_, value)| value)
    }
}

#[derive(Clone, Copy, Debug)]
pub enum Op {
    Get(u8),
    Put(u8, u8),
}

/// A capacity, and the entries in order of use.
type Model = (usize, Vec<(u8, u8)>);

#[cfg(feature = "banrye")]
pub fn diff() -> banrye::Diff<banrye::Steps<Model, Op>, Vec<Option<u8>>> {
    let start = |c: &mut banrye::Choices| (c.int(1..=8), Vec::new());
    let next = |c: &mut banrye::Choices, (_, entries): &Model| match c.weighted(&[2, 1, 2]) {
        2 if !entries.is_empty() => Op::Get(c.choose(entries).0),
        1 => Op::Get(c.int(0..=9)),
        _ => Op::Put(c.int(0..=9), c.int(..)),
    };
    let apply = |(capacity, entries): &mut Model, &op: &Op| {
        let (Op::Get(key) | Op::Put(key, _)) = op;
        let place = entries.iter().position(|entry| entry.0 == key);
        let old = place.map(|place| entries.remove(place).1);
        if let (Op::Put(_, value), _) | (_, Some(value)) = (op, old) {
            entries.insert(0, (key, value));
            entries.truncate(*capacity);
        }
        old
    };
    let real = |cache: &mut Cache, &op: &Op| match op {
        Op::Get(key) => cache.get(key),
        Op::Put(key, value) => cache.put(key, value),
    };
    let diff = banrye::Diff::machine("lru", 0..=60, start, next, apply);
    diff.structure("stamps", |model| Cache::new(model.0), real)
}

#[test]
fn agrees() {
    diff().assert();
}
