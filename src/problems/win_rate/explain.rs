//! The rate before and after the wins.

use super::Record;
use super::oracle::{first_change, rate_after};

pub(super) fn explain(record: Record) -> String {
    let standing = |more| {
        let (wins, games) = (record.wins() + more, record.games() + more);
        format!("{wins} of {games} is {}%", rate_after(record, more))
    };
    let now = standing(0);
    match u64::try_from(first_change(record)) {
        Ok(1) => format!("{now}. After 1 more win, {}.", standing(1)),
        Ok(more) => format!(
            "{now}. After {more} more wins, {}.\nOne win fewer is not enough: {}.",
            standing(more),
            standing(more - 1)
        ),
        Err(_) if record.wins() == record.games() => format!("{now}, which cannot rise."),
        Err(_) => format!("{now}. A lost game stays lost, so the rate never reaches 100%."),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_of_answer_is_explained() {
        let of = |games, wins| explain(Record::clamped(games, wins));
        assert_eq!(
            of(27, 20),
            "20 of 27 is 74%. After 1 more win, 21 of 28 is 75%."
        );
        assert_eq!(
            of(100, 80),
            "80 of 100 is 80%. After 6 more wins, 86 of 106 is 81%.\n\
             One win fewer is not enough: 85 of 105 is 80%."
        );
        assert_eq!(of(47, 47), "47 of 47 is 100%, which cannot rise.");
        assert!(of(100, 99).ends_with("never reaches 100%."));
    }
}
