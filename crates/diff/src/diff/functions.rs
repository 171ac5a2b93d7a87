//! The user's closures. This is all that is compiled again for each type of input, so it holds
//! no logic: it keeps one input and its answers, and does to them what it is told.

use std::fmt::Debug;
use std::hint::black_box;

use crate::choices::Choices;
use crate::recipe::{Randomness, Step};

/// What an input is made of.
pub(crate) enum Material<'a, 'c> {
    Choices(&'a mut Choices<'c>),
    Walk(Randomness, &'a [Step]),
}

#[derive(Clone, Copy)]
pub(crate) enum Value {
    Input,
    Expected,
    Got,
}

pub(crate) trait Functions {
    /// Replaces the input, and tells whether there is one.
    fn make(&mut self, material: Material<'_, '_>) -> bool;
    fn meets(&mut self, condition: usize) -> bool;
    fn measure(&mut self, measure: usize) -> f64;
    /// Calls a function, whose answer becomes the expected one or the other.
    fn call(&mut self, function: usize, answer: Value);
    fn can_compare(&self) -> bool;
    /// Compares the expected answer with itself or the other.
    fn accepts(&mut self, answer: Value) -> bool;
    fn get(&self, value: Value) -> &dyn Debug;
    fn drop_answer(&mut self, answer: Value);
    /// Moves the input to a batch, or with none empties the batch.
    #[cfg_attr(not(feature = "bench"), expect(dead_code))]
    fn move_to_batch(&mut self);
    #[cfg_attr(not(feature = "bench"), expect(dead_code))]
    fn call_on_batch(&mut self, function: usize);
}

pub(super) type Make<'a, I> = Box<dyn FnMut(Material<'_, '_>) -> Option<I> + 'a>;
pub(super) type Call<'a, I, O> = Box<dyn FnMut(&I) -> O + 'a>;
pub(super) type Same<'a, I, O> = Box<dyn FnMut(&I, &O, &O) -> bool + 'a>;

pub(super) struct Closures<'a, I, O> {
    make: Make<'a, I>,
    pub functions: Vec<Call<'a, I, O>>,
    pub conditions: Vec<Call<'a, I, bool>>,
    pub measures: Vec<Call<'a, I, f64>>,
    pub same: Option<Same<'a, I, O>>,
    pub input: Option<I>,
    expected: Option<O>,
    got: Option<O>,
    batch: Vec<I>,
}

impl<'a, I, O> Closures<'a, I, O> {
    pub fn new(make: Make<'a, I>) -> Self {
        Self {
            make,
            functions: Vec::new(),
            conditions: Vec::new(),
            measures: Vec::new(),
            same: None,
            input: None,
            expected: None,
            got: None,
            batch: Vec::new(),
        }
    }
}

fn held<T>(value: &Option<T>) -> &T {
    match value {
        Some(value) => value,
        None => unreachable!("a value is made before it is used"),
    }
}

impl<I: Debug, O: Debug> Functions for Closures<'_, I, O> {
    fn make(&mut self, material: Material<'_, '_>) -> bool {
        self.input = None;
        self.input = (self.make)(material);
        self.input.is_some()
    }

    fn meets(&mut self, condition: usize) -> bool {
        self.conditions[condition](held(&self.input))
    }

    fn measure(&mut self, measure: usize) -> f64 {
        self.measures[measure](held(&self.input))
    }

    fn call(&mut self, function: usize, answer: Value) {
        let given = Some(self.functions[function](held(&self.input)));
        match answer {
            Value::Got => self.got = given,
            _ => self.expected = given,
        }
    }

    fn can_compare(&self) -> bool {
        self.same.is_some()
    }

    fn accepts(&mut self, answer: Value) -> bool {
        let other = match answer {
            Value::Got => &self.got,
            _ => &self.expected,
        };
        match &mut self.same {
            Some(same) => same(held(&self.input), held(&self.expected), held(other)),
            None => false,
        }
    }

    fn get(&self, value: Value) -> &dyn Debug {
        match value {
            Value::Input => held::<I>(&self.input),
            Value::Expected => held::<O>(&self.expected),
            Value::Got => held::<O>(&self.got),
        }
    }

    fn drop_answer(&mut self, answer: Value) {
        match answer {
            Value::Got => self.got = None,
            _ => self.expected = None,
        }
    }

    fn move_to_batch(&mut self) {
        match self.input.take() {
            Some(input) => self.batch.push(input),
            None => self.batch = Vec::new(),
        }
    }

    fn call_on_batch(&mut self, function: usize) {
        let function = black_box(&mut *self.functions[function]);
        for input in &self.batch {
            drop(black_box(function(input)));
        }
    }
}
