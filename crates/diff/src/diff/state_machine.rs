//! State machines: a `Diff` whose input is a sequence of operations.

use std::cell::RefCell;
use std::fmt::{self, Debug};
use std::ops::RangeBounds;
use std::rc::Rc;

use super::{Diff, label};
use crate::choices::{Choices, DeadEnd};

/// The label of a run in which `next` was once left with no alternatives.
pub(super) const DEAD_END: &str = "met a step with nothing to choose";

/// The input of a [`Diff::machine`].
#[derive(Clone, PartialEq)]
pub struct Steps<Model, Operation> {
    /// The model before the first operation.
    pub start: Model,
    /// In the order in which they are applied.
    pub operations: Vec<Operation>,
}

impl<Model: Debug, Operation: Debug> Debug for Steps<Model, Operation> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{:?} from {:?}", self.operations, self.start)
    }
}

impl<'a, Model, Operation, Answer> Diff<Steps<Model, Operation>, Vec<Answer>, &'a ()>
where
    Model: Clone + Debug + 'a,
    Operation: Debug + 'a,
    Answer: Debug + 'a,
{
    /// Compares a structure with a model of it after every operation. `start` makes the model,
    /// `next` chooses an operation knowing the model's state, and `apply` is the oracle.
    ///
    /// If `next` chooses among no alternatives, as with `choose(&[])`, that step is left out, so
    /// a run ends in a state that has no legal move. `next` must not depend on the order of a hash map.
    ///
    /// ```
    /// #[derive(Debug)]
    /// enum Op { Push(u8), Pop }
    ///
    /// let found = banrye::Diff::machine(
    ///     "stack",
    ///     0..=50,
    ///     |_| Vec::<u8>::new(),
    ///     |c, stack| if stack.is_empty() || c.bool() { Op::Push(c.int(..)) } else { Op::Pop },
    ///     |stack, op| match *op {
    ///         Op::Push(item) => { stack.push(item); None }
    ///         Op::Pop => stack.pop(),
    ///     },
    /// )
    /// .structure("heap", |_| std::collections::BinaryHeap::new(), |heap, op| match *op {
    ///     Op::Push(item) => { heap.push(item); None }
    ///     Op::Pop => heap.pop(),
    /// })
    /// .find();
    /// assert_eq!(format!("{:?}", found.unwrap().input), "[Push(1), Push(0), Pop] from []");
    /// ```
    #[track_caller]
    pub fn machine<Next: FnMut(&mut Choices<'_>, &Model) -> Operation + 'a>(
        name: impl Into<String>,
        lengths: impl RangeBounds<usize>,
        mut start: impl FnMut(&mut Choices<'_>) -> Model + 'a,
        mut next: Next,
        apply: impl FnMut(&mut Model, &Operation) -> Answer + 'a,
    ) -> Self {
        let lengths = (lengths.start_bound().cloned(), lengths.end_bound().cloned());
        let apply = Rc::new(RefCell::new(apply));
        let in_generator = Rc::clone(&apply);
        let generator = move |c: &mut Choices<'_>| {
            let start = start(c);
            let mut model = start.clone();
            let (mut operations, mut has_ended) = (Vec::new(), false);
            c.vec(lengths, |c| {
                if has_ended {
                    return;
                }
                match c.attempt(|c| next(c, &model)) {
                    Ok(operation) => {
                        in_generator.borrow_mut()(&mut model, &operation);
                        operations.push(operation);
                    }
                    Err(dead_end) => {
                        label(DEAD_END);
                        has_ended = dead_end == DeadEnd::Final;
                    }
                }
            });
            Steps { start, operations }
        };
        let oracle = move |steps: &Steps<Model, Operation>| {
            answers(steps.start.clone(), steps, &mut *apply.borrow_mut())
        };
        let mut diff = Self::new(name, generator)
            .oracle(oracle)
            .size(|steps| steps.operations.len());
        diff.settings().instance = "";
        diff.of_instance::<Next>()
    }

    /// Adds a structure under test. `new` makes it from the model's first state.
    ///
    /// # Panics
    /// If another has this name.
    #[track_caller]
    pub fn structure<Structure, Apply: FnMut(&mut Structure, &Operation) -> Answer + 'a>(
        mut self,
        name: impl Into<String>,
        mut new: impl FnMut(&Model) -> Structure + 'a,
        mut apply: Apply,
    ) -> Self {
        let instance = self.settings().instance;
        let mut diff = self.solver(name, move |steps| {
            answers(new(&steps.start), steps, &mut apply)
        });
        diff.settings().instance = instance;
        diff.of_instance::<Apply>()
    }
}

fn answers<State, Model, Operation, Answer>(
    mut state: State,
    steps: &Steps<Model, Operation>,
    apply: &mut impl FnMut(&mut State, &Operation) -> Answer,
) -> Vec<Answer> {
    let mut answers = Vec::with_capacity(steps.operations.len());
    for operation in &steps.operations {
        answers.push(apply(&mut state, operation));
    }
    answers
}
