//! The one parallel loop. The earliest hit wins, so no result depends on the number of workers.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use crate::Error;
use crate::input::{Inputs, SharedInputs};
use crate::search::Test;
use crate::search::monitor::Monitor;
use crate::sync::locked;

/// Solvers may recurse as deeply as a judge would let them.
pub const WORKER_STACK: usize = 256 << 20;

/// A worker takes more items at once while they take less than this together.
const QUICK: Duration = Duration::from_millis(1);

#[derive(Clone, Copy)]
pub struct Workers<'a> {
    pub jobs: usize,
    pub batch: usize,
    pub monitor: &'a Monitor,
}

pub struct Scan<Hit, State> {
    /// The earliest hit or halt.
    pub hit: Option<Result<Hit, Error>>,
    /// How many items were tested, up to and including the hit.
    pub tested: u64,
    /// What each worker gathered, which may include items after the hit.
    pub states: Vec<State>,
}

impl Workers<'_> {
    /// What `job` gives for every item, in order, or else the earliest item's error.
    pub fn map<Item, T: Send>(
        self,
        items: impl Iterator<Item = Item> + Send,
        job: impl Fn(Item) -> Result<T, Error> + Sync,
    ) -> Result<Vec<T>, Error> {
        let scan = self.first_hit(
            items,
            |_| true,
            |position, item, done: &mut Vec<_>| {
                done.push((position, job(item)?));
                Ok(None::<()>)
            },
        );
        scan.hit.transpose()?;
        let mut done: Vec<_> = scan.states.into_iter().flatten().collect();
        done.sort_by_key(|(position, _)| *position);
        Ok(done.into_iter().map(|(_, result)| result).collect())
    }

    /// Tests items in order until one hits, they run out, or `may_go_on` refuses a position.
    pub fn first_hit<Item, Hit: Send, State: Default + Send>(
        self,
        items: impl Iterator<Item = Item> + Send,
        may_go_on: impl Fn(u64) -> bool + Sync,
        test: impl Fn(u64, Item, &mut State) -> Result<Option<Hit>, Error> + Sync,
    ) -> Scan<Hit, State> {
        let queue = Queue::new(items);
        let work = || queue.work(self, &may_go_on, &test);
        let results = on_threads(self.jobs, &work);
        queue.finish(results)
    }
}

/// The inputs of a search, and their test.
pub struct Target<'a, I> {
    pub inputs: &'a dyn Inputs<I>,
    pub test: &'a dyn Test<I>,
}

impl<I> Clone for Target<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Target<'_, I> {}

/// Scans with a target, on many threads if that can be shared.
pub struct Runner<'a, I> {
    pub target: Target<'a, I>,
    shared: Option<(&'a SharedInputs<'a, I>, &'a (dyn Test<I> + Sync))>,
    workers: Workers<'a>,
}

impl<I> Clone for Runner<'_, I> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<I> Copy for Runner<'_, I> {}

impl<'a, I> Runner<'a, I> {
    pub fn on_this_thread(
        inputs: &'a dyn Inputs<I>,
        test: &'a dyn Test<I>,
        monitor: &'a Monitor,
    ) -> Self {
        Self {
            target: Target { inputs, test },
            shared: None,
            workers: Workers {
                jobs: 1,
                batch: test.batch(),
                monitor,
            },
        }
    }

    pub fn parallel(
        inputs: &'a SharedInputs<'a, I>,
        test: &'a (dyn Test<I> + Sync),
        jobs: usize,
        monitor: &'a Monitor,
    ) -> Self {
        let mut runner = Self::on_this_thread(inputs, test, monitor);
        (runner.shared, runner.workers.jobs) = ((jobs > 1).then_some((inputs, test)), jobs);
        runner
    }

    pub fn inputs(&self) -> &'a dyn Inputs<I> {
        self.target.inputs
    }

    pub fn test(&self) -> &'a dyn Test<I> {
        self.target.test
    }

    pub fn monitor(&self) -> &'a Monitor {
        self.workers.monitor
    }

    /// As [`Workers::first_hit`], but the closures are lent the target.
    pub fn first_hit<Item, Hit: Send, State: Default + Send>(
        self,
        items: impl Iterator<Item = Item> + Send,
        may_go_on: impl Fn(Target<'_, I>, u64) -> bool + Sync,
        test: impl Fn(Target<'_, I>, u64, Item, &mut State) -> Result<Option<Hit>, Error> + Sync,
    ) -> Scan<Hit, State> {
        let (queue, workers) = (Queue::new(items), self.workers);
        let work = |target: Target<'_, I>| {
            let test = |position, item, state: &mut State| test(target, position, item, state);
            queue.work(workers, &|position| may_go_on(target, position), &test)
        };
        let results = match self.shared {
            Some((inputs, test)) => on_threads(workers.jobs, &|| work(Target { inputs, test })),
            None => vec![work(self.target)],
        };
        queue.finish(results)
    }

    /// The same, for items that only this thread can make. They are taken one at a time.
    pub fn first_hit_among<Item: Send, Hit: Send, State: Default + Send>(
        self,
        mut items: impl Iterator<Item = Item>,
        test: impl Fn(Target<'_, I>, u64, Item, &mut State) -> Result<Option<Hit>, Error> + Sync,
    ) -> Scan<Hit, State> {
        let workers = Workers {
            batch: 1,
            ..self.workers
        };
        // A quick test is done before a thread could start.
        if let Some((inputs, shared)) = self.shared.filter(|_| self.workers.batch == 1) {
            let (sender, receiver) = std::sync::mpsc::sync_channel(0);
            let scan = || {
                workers.first_hit(
                    receiver.into_iter(),
                    |_| true,
                    |position, item, state| {
                        test(
                            Target {
                                inputs,
                                test: shared,
                            },
                            position,
                            item,
                            state,
                        )
                    },
                )
            };
            let scanned = std::thread::scope(|scope| {
                let builder = std::thread::Builder::new().stack_size(WORKER_STACK);
                let thread = builder.spawn_scoped(scope, scan).ok()?;
                let _ = items.try_for_each(move |item| sender.send(item));
                Some((thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            });
            if let Some(scan) = scanned {
                return scan;
            }
        }
        let queue = Queue::new(items);
        let test = |position, item, state: &mut State| test(self.target, position, item, state);
        let result = queue.work(workers, &|_| true, &test);
        queue.finish(vec![result])
    }
}

struct Queue<Items> {
    /// With how many have been taken.
    items: Mutex<(u64, std::iter::Fuse<Items>)>,
    earliest: AtomicU64,
    finished: AtomicU64,
}

/// One worker's hit, with its position, and its state.
type Worked<Hit, State> = (Option<(u64, Result<Hit, Error>)>, State);

impl<Items: Iterator> Queue<Items> {
    fn new(items: Items) -> Self {
        Self {
            items: Mutex::new((0, items.fuse())),
            earliest: AtomicU64::new(u64::MAX),
            finished: AtomicU64::new(0),
        }
    }

    fn work<Hit, State: Default>(
        &self,
        Workers {
            batch: most,
            monitor,
            ..
        }: Workers<'_>,
        may_go_on: &impl Fn(u64) -> bool,
        test: &impl Fn(u64, Items::Item, &mut State) -> Result<Option<Hit>, Error>,
    ) -> Worked<Hit, State> {
        let (mut state, mut batch) = (State::default(), Vec::with_capacity(most));
        let (mut size, mut began) = (1, monitor.clock());
        loop {
            let start = {
                let (taken, items) = &mut *locked(&self.items);
                let start = *taken;
                if start > self.earliest.load(Relaxed) || !may_go_on(start) {
                    return (None, state);
                }
                batch.extend(items.by_ref().take(size));
                *taken += batch.len() as u64;
                start
            };
            if batch.is_empty() {
                return (None, state);
            }
            let count = batch.len() as u64;
            for (position, item) in (start..).zip(batch.drain(..)) {
                let result = match monitor.is_interrupted() {
                    true => Err(Error::Interrupted),
                    false => test(position, item, &mut state),
                };
                if let Some(hit) = result.transpose() {
                    self.earliest.fetch_min(position, Relaxed);
                    return (Some((position, hit)), state);
                }
            }
            monitor.count(count);
            self.finished.fetch_add(count, Relaxed);
            if most > 1 {
                let before = std::mem::replace(&mut began, monitor.clock());
                size = if began - before < QUICK {
                    most.min(8 * size)
                } else {
                    1
                };
            }
        }
    }

    fn finish<Hit, State>(&self, results: Vec<Worked<Hit, State>>) -> Scan<Hit, State> {
        let (hits, states): (Vec<_>, Vec<_>) = results.into_iter().unzip();
        // An interruption must not hide a failure that another worker already has.
        let first = (hits.into_iter().flatten())
            .min_by_key(|(position, hit)| (matches!(hit, Err(Error::Interrupted)), *position));
        let taken = locked(&self.items).0;
        Scan {
            tested: match &first {
                // While one item was stuck, other workers may have gone far past it.
                Some((position, Err(_))) => self.finished.load(Relaxed).max(*position),
                Some((position, _)) => position + 1,
                None => taken,
            },
            hit: first.map(|(_, hit)| hit),
            states,
        }
    }
}

/// Runs `work` here and on up to `count - 1` more threads.
fn on_threads<T: Send>(count: usize, work: &(impl Fn() -> T + Sync)) -> Vec<T> {
    std::thread::scope(|scope| {
        let spawn = |_| {
            let builder = std::thread::Builder::new().stack_size(WORKER_STACK);
            builder.spawn_scoped(scope, work).ok()
        };
        let others: Vec<_> = (1..count).map_while(spawn).collect();
        let mut results = vec![work()];
        for other in others {
            let joined = other.join();
            results.push(joined.unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
        }
        results
    })
}

/// Runs `work` with the stack of a worker, since the calling thread takes cases too.
pub fn with_large_stack<T: Send>(work: impl Fn() -> T + Sync) -> T {
    std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(WORKER_STACK);
        match builder.spawn_scoped(scope, &work) {
            Ok(thread) => (thread.join()).unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
            Err(_) => work(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_earliest_hit_wins_with_any_number_of_workers() {
        let monitor = &Monitor::default();
        for (jobs, batch) in [(1, 1), (2, 1), (8, 7)] {
            let workers = Workers {
                jobs,
                batch,
                monitor,
            };
            let test = |_, item: u64, (): &mut ()| Ok((item >= 500).then_some(item));
            let scan = workers.first_hit(0.., |_| true, test);
            assert_eq!(
                (scan.hit.map(Result::unwrap), scan.tested),
                (Some(500), 501)
            );
        }
    }
}
