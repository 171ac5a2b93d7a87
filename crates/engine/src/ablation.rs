//! Switches parts of the search off, so that `scripts/trials --ablate` can tell what each one finds.

use std::fmt::Debug;
use std::sync::LazyLock;

/// Names such as `pattern:Ramp`, or whole kinds such as `pattern`, with commas between them.
static WITHOUT: LazyLock<Option<String>> = LazyLock::new(|| std::env::var("BANRYE_WITHOUT").ok());

#[inline]
pub fn is_under_way() -> bool {
    WITHOUT.is_some()
}

/// Asked each time that a part is about to be used. During an ablation the use is logged.
#[inline]
pub fn is_on(kind: &str, part: &dyn Debug) -> bool {
    WITHOUT.as_ref().is_none_or(|without| {
        let spelt = format!("{part:?}");
        let mut words = spelt.split(|it: char| !it.is_alphanumeric() && it != '_');
        let name = words.find(|it| !it.is_empty()).unwrap_or_default();
        let name = format!("{kind}:{name}");
        let is_on = !without.split(',').any(|it| it == kind || it == name);
        if is_on {
            tracing::debug!("uses {name}");
        }
        is_on
    })
}

/// The part, or the plain one that stands in while it is off.
#[inline]
pub fn or_plain<T: Debug>(kind: &str, part: T, plain: T) -> T {
    if is_on(kind, &part) { part } else { plain }
}
