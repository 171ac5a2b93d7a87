//! Dots between two axes.

use std::time::Duration;

use maud::{Markup, html};

use crate::cli::report::basis::{seconds, size};
use banrye_engine::judge::verdict::Cost;

/// Room for the labels to the left of a plot, and on its other sides.
const MARGINS: [f64; 2] = [80.0, 30.0];

/// A place on an axis, with its label. The first and the last are the axis's ends.
type Ticks = Vec<(f64, String)>;

fn plot(
    caption: &str,
    extent: [f64; 2],
    ticks: [Ticks; 2],
    dots: &[([f64; 2], String)],
    limit: Option<(f64, String)>,
) -> Markup {
    let share = |axis: usize, value: f64| {
        let (low, high) = (ticks[axis][0].0, ticks[axis][ticks[axis].len() - 1].0);
        if high > low {
            (value - low) / (high - low)
        } else {
            0.5
        }
    };
    let x = |value| (MARGINS[0] + extent[0] * share(0, value)).round();
    let y = |value| (MARGINS[1] + extent[1] * (1.0 - share(1, value))).round();
    let [left, top] = MARGINS;
    let (right, bottom) = (left + extent[0], top + extent[1]);
    html! { figure {
        figcaption { (caption) }
        svg role="img" aria-label=(caption) width=(right + 40.0) viewBox={ "0 0 " (right + 40.0) " " (bottom + top) } {
            @for (at, label) in &ticks[0] {
                line.rule x1=(x(*at)) x2=(x(*at)) y1=(top) y2=(bottom) {}
                text.tick x=(x(*at)) y=(bottom + 16.0) { (label) }
            }
            @for (at, label) in &ticks[1] {
                line.rule x1=(left) x2=(right) y1=(y(*at)) y2=(y(*at)) {}
                text.tick.end x=(left - 10.0) y=(y(*at)) { (label) }
            }
            @if let Some((at, label)) = limit {
                line.limit x1=(left) x2=(right) y1=(y(at)) y2=(y(at)) {}
                text x=(left + 70.0) y=(y(at) - 11.0) { (label) }
            }
            @for ([across, up], told) in dots { circle.dot cx=(x(*across)) cy=(y(*up)) r="4" { title { (told) } } }
        }
    } }
}

/// Both axes go by powers of ten.
pub(super) fn time_against_size(costs: &[(usize, Cost)]) -> Option<Markup> {
    let limit = costs
        .iter()
        .map(|it| it.1.time_limit)
        .max()
        .filter(|it| !it.is_zero())?;
    let height = |time: Duration| time.as_secs_f64().max(1e-3).log10();
    let dot = |&(bytes, cost): &(usize, Cost)| {
        let told = format!("{} on {}", seconds(cost.time), size(bytes as u64));
        ([(bytes.max(1) as f64).log10(), height(cost.time)], told)
    };
    let dots = Vec::from_iter(costs.iter().map(dot));
    let last = |axis: usize, least: f64| {
        dots.iter()
            .map(|it| it.0[axis])
            .fold(least, f64::max)
            .ceil() as i32
    };
    let bytes = |power: i32| {
        format!(
            "{} {}",
            10_u32.pow(power as u32 % 3),
            ["B", "KB", "MB", "GB"][power as usize / 3]
        )
    };
    let time = |power| seconds(Duration::from_secs_f64(10_f64.powi(power)));
    let ticks = [
        (0..=last(0, 1.0))
            .map(|it| (it.into(), bytes(it)))
            .collect(),
        (-3..=last(1, height(limit)))
            .map(|it| (it.into(), time(it)))
            .collect(),
    ];
    let limit = (height(limit), format!("limit: {}", seconds(limit)));
    Some(plot(
        "The slowest run at each size of input",
        [520.0, 220.0],
        ticks,
        &dots,
        Some(limit),
    ))
}

/// Both axes have one scale, so that angles and distances are true.
pub(super) fn points(points: &[[f64; 2]]) -> Markup {
    let ends = [0, 1].map(|axis| {
        let values = || points.iter().map(|it| it[axis]);
        [
            values().fold(f64::MAX, f64::min),
            values().fold(f64::MIN, f64::max),
        ]
    });
    let longest = ends
        .map(|[low, high]| high - low)
        .into_iter()
        .fold(f64::MIN_POSITIVE, f64::max);
    let extent = ends.map(|[low, high]| (240.0 * ((high - low) / longest)).round());
    let ticks = ends.map(|ends| ends.map(|it| (it, it.to_string())).into());
    let dots = Vec::from_iter(points.iter().map(|&[x, y]| ([x, y], format!("{x}, {y}"))));
    plot("Its pairs, read as points", extent, ticks, &dots, None)
}
