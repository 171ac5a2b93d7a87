//! The trees, graphs, grids and points that an input holds, as far as a guess can tell.

use super::Guess;
use super::layout::{Cell, ColumnId, LinearTerm, Part, Row, number, whole};
use super::sketch::ObservedProperty;

#[derive(Clone, Debug, PartialEq)]
pub enum Figure {
    Graph {
        vertices: std::ops::Range<i128>,
        /// Each with the rest of its line.
        edges: Vec<([i128; 2], String)>,
        is_tree: bool,
    },
    Grid(Vec<Vec<String>>),
    Points(Vec<[f64; 2]>),
}

impl Figure {
    /// Other inputs of the problem make the layout more certain than a small one can by itself.
    pub fn all_in(input: &[u8], examples: &[Vec<u8>]) -> Vec<Self> {
        let examples = examples
            .iter()
            .map(Vec::as_slice)
            .take(super::MOST_SAMPLES - 1);
        let with_examples = Vec::from_iter(examples.chain([input]));
        let figures = |samples: &[&[u8]]| {
            let guess = Guess::of(samples)?;
            let sample =
                (guess.samples.iter()).position(|it| it.as_bytes() == input.trim_ascii())?;
            let mut figures = Finder {
                guess: &guess,
                sample,
            }
            .in_block(&guess.sketch.parts);
            figures.sort_by_key(|it| it.0);
            Some(figures.into_iter().map(|it| it.1).collect())
        };
        figures(&with_examples).unwrap_or_default()
    }
}

struct Finder<'a> {
    guess: &'a Guess,
    sample: usize,
}

impl Finder<'_> {
    /// Each with the line on which it begins.
    fn in_block(&self, parts: &[Part]) -> Vec<(usize, Figure)> {
        let of_part = |part: &Part| match part {
            Part::Repeat(_, body) => match &body[..] {
                [Part::Row(row)] => self.in_rows(row, true),
                _ => self.in_block(body),
            },
            Part::Row(row) => self.in_rows(row, false),
            Part::Text(_) | Part::Query(_) => Vec::new(),
        };
        parts.iter().flat_map(of_part).collect()
    }

    fn in_rows(&self, row: &Row, is_repeated: bool) -> Vec<(usize, Figure)> {
        let cells = self.guess.table.of(row.first).iter();
        let cells = Vec::from_iter(cells.filter(|it| it.sample == self.sample));
        let depth = usize::from(is_repeated && row.singles == 0);
        let runs = cells.chunk_by(|one, next| one.groups[depth] == next.groups[depth]);
        runs.filter_map(|run| Some((run[0].at.0, self.figure(row, is_repeated, run)?)))
            .collect()
    }

    fn habits(&self, id: ColumnId) -> &[ObservedProperty] {
        self.guess
            .sketch
            .columns
            .get(&id)
            .map_or(&[], |it| &it.habits)
    }

    /// `run` has the first column's cells in one run of a loop, or in one list.
    fn figure(&self, row: &Row, is_repeated: bool, run: &[&Cell]) -> Option<Figure> {
        let (first, last) = (run[0].at.0, run[run.len() - 1].at.0);
        let lines = self.guess.samples[self.sample]
            .lines()
            .take(last + 1)
            .skip(first);
        let lines = Vec::from_iter(lines.map(|it| Vec::from_iter(it.split_ascii_whitespace())));
        for habit in self.habits(row.first) {
            match *habit {
                ObservedProperty::Parents(root) => {
                    let edge = |(child, it): (_, &&Cell)| {
                        Some(([whole(&it.token)?, child], String::new()))
                    };
                    return Some(Figure::Graph {
                        vertices: root..root + run.len() as i128 + 1,
                        edges: (root + 1..).zip(run).map(edge).collect::<Option<_>>()?,
                        is_tree: true,
                    });
                }
                ObservedProperty::Edges(count) => {
                    let least = self.guess.sketch.columns[&row.first].bounds[0];
                    let edge =
                        |it: &Vec<&str>| Some(([whole(it[0])?, whole(it[1])?], it[2..].join(" ")));
                    return Some(Figure::Graph {
                        vertices: least..least + LinearTerm::to(count).value(&run[0].scope)?,
                        edges: lines.iter().map(edge).collect::<Option<_>>()?,
                        is_tree: self.habits(row.first).contains(&ObservedProperty::Tree),
                    });
                }
                ObservedProperty::Equals(_)
                    if is_repeated && row.singles == 1 && row.list.is_none() =>
                {
                    let letters = |it: &&Cell| it.token.chars().map(String::from).collect();
                    return Some(Figure::Grid(run.iter().map(letters).collect()));
                }
                _ => {}
            }
        }
        // The ends of a range are no point.
        let is_range = (self.habits(row.first + 1).iter())
            .any(|it| matches!(it, ObservedProperty::AtLeast(_)));
        match (row.singles, &row.list) {
            (0, Some(_)) if is_repeated => {
                let cells = |it: &Vec<&str>| it.iter().map(|&it| it.into()).collect();
                Some(Figure::Grid(lines.iter().map(cells).collect()))
            }
            (2, None) if is_repeated && !is_range && lines.len() > 1 => {
                let value = |it: &str| number(it).and(it.parse().ok());
                let points = lines.iter().map(|it| Some([value(it[0])?, value(it[1])?]));
                points.collect::<Option<_>>().map(Figure::Points)
            }
            _ => None,
        }
    }
}
