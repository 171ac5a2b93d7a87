//! Draws an input as the tree, graph, grid or points that it is.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use layout::core::base::Orientation::TopToBottom;
use layout::core::format::{ClipHandle, RenderBackend};
use layout::core::geometry::Point;
use layout::core::style::StyleAttr;
use layout::std_shapes::shapes::{Arrow, Element, ShapeKind};
use layout::topo::layout::VisualGraph;
use maud::{Markup, html};

use super::plots;
use crate::cli::output::printable;
use banrye_check::formats::pairs::read_case_file;
use banrye_check::task::LocatedProblem;
use banrye_engine::input::drawn::{Counts, Draw, Request};
use banrye_rules::constraints::Constraints;
use banrye_rules::guess::Figure;

/// Nobody could make out a picture of more.
const LONGEST_INPUT: usize = 4 << 10;
const MOST_VERTICES: i128 = 60;
const MOST_EDGES: usize = 100;
const MOST_FIGURES: usize = 4;

/// The problem's samples, and inputs drawn from its constraints, help to tell the layout.
pub(in crate::cli) fn figures_of(input: &[u8], problem: &LocatedProblem) -> Vec<Figure> {
    let (LocatedProblem::Files(parts), ..=LONGEST_INPUT) = (problem, input.len()) else {
        return Vec::new();
    };
    let text = parts.constraints.as_ref().and_then(|it| it.text().ok());
    let rules = text.as_ref().and_then(|it| Constraints::parse(&it.0).ok());
    let drawn = (1..=5).filter_map(|seed| {
        let request = Request {
            seed,
            budget: 60,
            counts: Counts::Any,
            changes: Vec::new(),
        };
        Some(rules.as_ref()?.draw(&request).ok()??.text)
    });
    let stored = parts.samples.iter().chain(&parts.fixed).map(|it| &it.input);
    let stored = stored.filter(|it| {
        it.metadata()
            .is_ok_and(|it| it.len() <= LONGEST_INPUT as u64)
    });
    let stored = stored.take(4).filter_map(|it| read_case_file(it).ok());
    let mut figures = Figure::all_in(input, &Vec::from_iter(drawn.chain(stored)));
    // Edges and points look alike, so the rules have the last word.
    if let Some((text, _)) = text {
        let has_edges = ["tree", "graph"].iter().any(|it| text.contains(it));
        figures.retain(|it| match it {
            Figure::Graph { .. } => has_edges || text.contains(" in "),
            Figure::Points(_) => !has_edges,
            Figure::Grid(_) => true,
        });
    }
    figures.truncate(MOST_FIGURES);
    figures
}

pub(super) fn drawn(figure: &Figure) -> Option<Markup> {
    match figure {
        Figure::Points(points) => Some(plots::points(points)),
        Figure::Grid(rows) => Some(grid(rows)),
        Figure::Graph {
            vertices,
            edges,
            is_tree,
        } => {
            let is_small =
                vertices.end - vertices.start <= MOST_VERTICES && edges.len() <= MOST_EDGES;
            // The library asserts on its own arithmetic, which must not cost the rest of the page.
            is_small.then(|| {
                std::panic::catch_unwind(|| graph(vertices.clone(), edges, *is_tree)).ok()
            })?
        }
    }
}

/// A larger number is darker, and so is any letter but a dot.
fn grid(rows: &[Vec<String>]) -> Markup {
    let order = |cell: &String| (cell.parse::<i128>().ok(), cell != ".", cell.clone());
    let ranks = BTreeMap::from_iter(
        BTreeSet::from_iter(rows.iter().flatten().map(order))
            .into_iter()
            .zip(0..),
    );
    let shade = |cell| 45 * ranks[&order(cell)] / (ranks.len() - 1).max(1);
    html! { figure.wide {
        figcaption { "Its rows, read as a grid" }
        table.grid { @for row in rows { tr {
            @for cell in row { td style={ "--shade:" (shade(cell)) "%" } { (printable(cell)) } }
        } } }
    } }
}

fn graph(vertices: Range<i128>, edges: &[([i128; 2], String)], is_tree: bool) -> Markup {
    let mut graph = VisualGraph::new(TopToBottom);
    let node = |vertex: i128| {
        let shape = ShapeKind::new_circle(&vertex.to_string());
        let element = Element::create(shape, StyleAttr::simple(), TopToBottom, Point::splat(34.0));
        (vertex, graph.add_node(element))
    };
    let nodes = BTreeMap::from_iter(vertices.clone().map(node));
    // A tree hangs from its first vertex.
    let mut depths = BTreeMap::from([(vertices.start, 0)]);
    for (ends, _) in vertices.flat_map(|_| edges).filter(|_| is_tree) {
        if let Some(&known) = ends.iter().find_map(|it| depths.get(it)) {
            ends.iter()
                .for_each(|&end| _ = depths.entry(end).or_insert(known + 1));
        }
    }
    // The library can fail on labels of different widths.
    let width = edges.iter().map(|it| it.1.len()).max().unwrap_or(0);
    for &(mut ends, ref label) in edges {
        ends.sort_by_key(|it| depths.get(it).filter(|_| is_tree));
        graph.add_edge(
            Arrow::simple(&printable(&format!("{label:^width$}"))),
            nodes[&ends[0]],
            nodes[&ends[1]],
        );
    }
    let mut canvas = Canvas {
        has_arrows: !is_tree,
        bounds: [f64::MAX, f64::MAX, 0.0, 0.0],
        shapes: Vec::new(),
    };
    graph.do_it(false, false, false, &mut canvas);
    let caption = match is_tree {
        true => "Its edges, read as a tree",
        false => "Its edges, each from its first number",
    };
    let [left, top, right, bottom] = canvas.bounds;
    let (width, height) = (right - left, bottom - top);
    html! { figure {
        figcaption { (caption) }
        svg role="img" aria-label=(caption) width=(width * 0.8) viewBox=(format!("{left} {top} {width} {height}")) {
            marker #head viewBox="0 0 8 8" refX="8" refY="4" markerWidth="10" markerHeight="10" orient="auto-start-reverse" { path.head d="M0 0L8 4L0 8z" {} }
            @for shape in &canvas.shapes { (shape) }
        }
    } }
}

/// Takes the layout library's shapes, and leaves their colours to the page.
struct Canvas {
    has_arrows: bool,
    /// Left, top, right and bottom.
    bounds: [f64; 4],
    shapes: Vec<Markup>,
}

impl Canvas {
    fn place(&mut self, point: Point) -> [f64; 2] {
        let ([left, top, right, bottom], [x, y]) =
            (self.bounds, [point.x, point.y].map(f64::round));
        self.bounds = [
            left.min(x - 24.0),
            top.min(y - 24.0),
            right.max(x + 24.0),
            bottom.max(y + 24.0),
        ];
        [x, y]
    }
}

impl RenderBackend for Canvas {
    fn draw_circle(&mut self, centre: Point, size: Point, _: &StyleAttr, _: Option<String>) {
        let [x, y] = self.place(centre);
        self.shapes
            .push(html! { circle.vertex cx=(x) cy=(y) r=(size.x / 2.0) {} });
    }

    fn draw_text(&mut self, centre: Point, text: &str, _: &StyleAttr) {
        let [x, y] = self.place(centre);
        self.shapes.push(html! { text x=(x) y=(y) { (text) } });
    }

    fn draw_arrow(
        &mut self,
        path: &[(Point, Point)],
        _: bool,
        heads: (bool, bool),
        _: &StyleAttr,
        _: Option<String>,
        _: &str,
    ) {
        // A start and its control point, and then each further point after its own.
        let commands = ["M", "C", " ", " "]
            .into_iter()
            .chain(["S", " "].into_iter().cycle());
        let points = path
            .iter()
            .flat_map(|it| [it.0, it.1])
            .map(|it| self.place(it));
        let curve = String::from_iter(
            commands
                .zip(points)
                .map(|(command, [x, y])| format!("{command}{x} {y}")),
        );
        let [start, end] =
            [heads.0, heads.1].map(|it| (it && self.has_arrows).then_some("url(#head)"));
        self.shapes.insert(
            0,
            html! { path d=(curve) marker-start=[start] marker-end=[end] {} },
        );
    }

    // Circles and arrows need none of these.
    fn draw_rect(
        &mut self,
        _: Point,
        _: Point,
        _: &StyleAttr,
        _: Option<String>,
        _: Option<ClipHandle>,
    ) {
    }
    fn draw_line(&mut self, _: Point, _: Point, _: &StyleAttr, _: Option<String>) {}
    fn create_clip(&mut self, _: Point, _: Point, _: usize) -> ClipHandle {
        0
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    #[test]
    fn any_graph_is_laid_out_whole() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        for count in (2..=8).cycle().take(40).chain([20]) {
            let edges = 0..random.random_range(1..=(3 * count as usize).min(super::MOST_EDGES));
            let longest = random.random_range(0..9);
            let edge = |nth| {
                let (from, step) = (random.random_range(0..count), random.random_range(1..count));
                (
                    [from, (from + step) % count],
                    "7".repeat(longest.min(1 + nth % 9)),
                )
            };
            let edges = Vec::from_iter(edges.map(edge));
            let drawn = super::graph(0..count, &edges, false).0;
            assert_eq!(drawn.matches("<circle").count() as i128, count);
            assert_eq!(drawn.matches("<path d").count(), edges.len());
        }
    }
}
