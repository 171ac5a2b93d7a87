//! Trees, and how the edges of any graph are numbered and listed.

use rand::RngExt;
use rand::seq::SliceRandom;

use super::{Random, weighted};
use banrye_engine::ablation::or_plain;

/// Two vertices, counted from 0.
pub(crate) type Edge = (usize, usize);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Form {
    Path,
    Star,
    Bushy,
    Deep,
    Binary,
    Caterpillar,
    Broom,
}

const FORMS: &[(u32, Form)] = &[
    (3, Form::Path),
    (2, Form::Star),
    (8, Form::Bushy),
    (1, Form::Caterpillar),
    (1, Form::Broom),
    (1, Form::Binary),
    (4, Form::Deep),
];

impl Form {
    pub fn any(random: &mut Random) -> Self {
        weighted(random, FORMS)
    }

    /// Each vertex but 0 after its parent, which has a lower number.
    pub fn edges(self, vertices: usize, random: &mut Random) -> Vec<Edge> {
        let mut parent = |child: usize| match self {
            Self::Path => child - 1,
            Self::Star => 0,
            Self::Bushy => random.random_range(0..child),
            Self::Deep => random.random_range(child.saturating_sub(3)..child),
            Self::Binary => (child - 1) / 2,
            Self::Caterpillar => (child - 1) / 2 * 2,
            Self::Broom => (child - 1).min(vertices / 2),
        };
        (1..vertices).map(|child| (parent(child), child)).collect()
    }

    fn words(self) -> &'static str {
        match self {
            Self::Path => "a path",
            Self::Star => "a star",
            Self::Bushy => "random and shallow",
            Self::Deep => "random and deep",
            Self::Binary => "a binary tree",
            Self::Caterpillar => "a path with a leaf at each vertex",
            Self::Broom => "a path that ends in a star",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Order {
    Kept,
    Reversed,
    Shuffled,
}

/// How a structure is disguised.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    labels: Order,
    edges: Order,
    ends: Order,
}

impl Listing {
    /// Plain themes keep the first and the last vertex where the structure has them.
    pub fn new(turn: Option<usize>, random: &mut Random) -> Self {
        let orders = [(3, Order::Kept), (1, Order::Reversed), (3, Order::Shuffled)];
        let mut order = || weighted(random, &orders);
        Self {
            labels: turn.map_or_else(&mut order, |_| Order::Kept),
            edges: order(),
            ends: order(),
        }
    }

    pub fn apply(self, vertices: usize, edges: &mut [Edge], directed: bool, random: &mut Random) {
        if self.labels != Order::Kept {
            let mut labels: Vec<usize> = (0..vertices).collect();
            self.labels.apply(&mut labels, random);
            for edge in edges.iter_mut() {
                *edge = (labels[edge.0], labels[edge.1]);
            }
        }
        self.edges.apply(edges, random);
        if !directed {
            for edge in edges {
                let mut ends = [edge.0, edge.1];
                self.ends.apply(&mut ends, random);
                *edge = ends.into();
            }
        }
    }
}

impl Order {
    fn apply<T>(self, items: &mut [T], random: &mut Random) {
        match self {
            Self::Kept => {}
            Self::Reversed => items.reverse(),
            Self::Shuffled => items.shuffle(random),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) struct Trees {
    form: Form,
    listing: Listing,
    random: Random,
}

impl Trees {
    pub(super) fn new(turn: Option<usize>, mut random: Random) -> Self {
        let form = match turn {
            // The worst cases get the turns of both the random and the greatest weights.
            Some(0) => Form::Caterpillar,
            Some(turn) => FORMS[(turn - 1) % FORMS.len()].1,
            None => Form::any(&mut random),
        };
        Self {
            form,
            listing: Listing::new(turn, &mut random),
            random,
        }
    }

    pub fn edges(&mut self, vertices: usize) -> Vec<Edge> {
        self.form = or_plain("tree", self.form, Form::Bushy);
        let mut edges = self.form.edges(vertices, &mut self.random);
        (self.listing).apply(vertices, &mut edges, false, &mut self.random);
        edges
    }

    pub fn describe(&self) -> &'static str {
        self.form.words()
    }
}
