//! The progress bar, drawn on standard error if that is a terminal.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, MutexGuard};

use indicatif::{ProgressBar, ProgressStyle};

use super::output::{BAR, counted, grouped, printable};
use banrye_engine::search::evidence::ENOUGH_CHECKED;
use banrye_engine::search::monitor::{Monitor, Phase, Progress};
use banrye_engine::search::plan::Plan;
use banrye_engine::sync::locked;
use banrye_run::sys::INTERRUPTED;
use banrye_run::{MissingAid, Worth};

const STEPS: u64 = 1000;

struct Shown {
    plan: Plan,
    monitor: Arc<Monitor>,
    /// The smallest failing input so far, which stays in view while it is confirmed.
    smallest: Option<String>,
}

static CURRENT: Mutex<Option<Shown>> = Mutex::new(None);

fn current() -> MutexGuard<'static, Option<Shown>> {
    locked(&CURRENT)
}

pub(super) fn begin(subject: &str, plan: &Plan, monitor: &Arc<Monitor>) {
    end();
    monitor.enter(Phase::Preparing);
    let style = ProgressStyle::with_template("{spinner} {prefix} [{bar:20}] {wide_msg}");
    let style = style
        .unwrap_or_else(|_| ProgressStyle::default_bar())
        .progress_chars("=> ");
    let name: String = printable(subject.rsplit('/').next().unwrap_or(subject))
        .chars()
        .take(16)
        .collect();
    *locked(&BAR) = Some(ProgressBar::new(STEPS).with_style(style).with_prefix(name));
    *current() = Some(Shown {
        plan: plan.clone(),
        monitor: Arc::clone(monitor),
        smallest: None,
    });
}

pub(super) fn end() {
    *current() = None;
    if let Some(bar) = locked(&BAR).take() {
        bar.finish_and_clear();
    }
}

/// Makes what would have sped up the builds so far.
pub(super) fn make_build_aids(worth: Worth) {
    let aids = MissingAid::take(worth);
    if !aids.is_empty() && !INTERRUPTED.load(Relaxed) {
        let monitor = Arc::new(Monitor::default());
        begin("once only:", &Plan::new(0), &monitor);
        monitor.while_building("what speeds up later builds", || MissingAid::make_all(aids));
        end();
    }
}

pub(super) fn draw() {
    let bar = locked(&BAR).clone();
    let (
        Some(bar),
        Some(Shown {
            plan,
            monitor,
            smallest,
        }),
    ) = (bar, &mut *current())
    else {
        return;
    };
    let Progress {
        phase,
        runs,
        checked,
        elapsed,
        building,
        best,
    } = monitor.progress();
    let seconds = elapsed.as_secs_f64();
    let best = best.map(|(start, bytes)| {
        let start = String::from_utf8_lossy(&start);
        format!(
            "{}: {}",
            counted(bytes as u64, "byte"),
            start.trim_end().replace('\n', " ⏎ ")
        )
    });
    *smallest = best.or(smallest.take().filter(|_| phase == Phase::Confirming));
    let (done, message) = match phase {
        Phase::Preparing => (0.0, String::new()),
        Phase::Searching => {
            let by_time = plan
                .search_time()
                .map_or(0.0, |time| seconds / time.as_secs_f64());
            let by_count = plan
                .cases
                .map_or(0.0, |cases| (runs * plan.shard.count) as f64 / cases as f64);
            let rate = grouped((runs as f64 / seconds.max(0.001)) as u64);
            (
                by_time.max(by_count),
                format!("{} cases, {rate} a second", grouped(runs)),
            )
        }
        Phase::Gathering => (
            checked as f64 / ENOUGH_CHECKED as f64,
            format!(
                "{} of the {} checked inputs that a pass needs, after {seconds:.0} s",
                grouped(checked),
                grouped(ENOUGH_CHECKED)
            ),
        ),
        Phase::Shrinking => (
            1.0,
            (smallest.as_ref()).map_or("shrinking".into(), |it| format!("shrinking, at {it}")),
        ),
        Phase::Confirming => (
            1.0,
            (smallest.as_ref()).map_or("confirming".into(), |it| format!("confirming {it}")),
        ),
    };
    bar.set_position((done.min(1.0) * STEPS as f64) as u64);
    let names: Vec<_> = building
        .iter()
        .map(|file| file.rsplit('/').next().unwrap_or(file))
        .collect();
    let building = (!names.is_empty()).then(|| format!("compiling {}", names.join(", ")));
    let parts: Vec<_> = [message]
        .into_iter()
        .chain(building)
        .filter(|part| !part.is_empty())
        .collect();
    bar.set_message(printable(&parts.join("; ")));
    bar.tick();
}
