//! Rules that might satisfy a check which failed, the weakest and likeliest first.

mod lists;

use super::learnt_format::{Column, Effect, Format};
use super::rule::{Arrangement, Demand, Formula, Rule};
use super::text_guesses::Hints;
use super::trace::Role;

/// How many of the columns read last are suspected.
const SUSPECTED: usize = 6;

pub(super) struct Candidate {
    pub rules: Vec<Rule>,
    /// Whether it rules out much that the check would accept.
    pub is_blunt: bool,
}

pub(super) struct Suspects<'a> {
    pub format: &'a Format,
    pub hints: &'a Hints,
    /// The columns read last before the failure, the latest first.
    pub near: &'a [usize],
}

impl Suspects<'_> {
    pub fn candidates(&self) -> Vec<Candidate> {
        let suspected = &self.near[..self.near.len().min(SUSPECTED)];
        let (fresh, stale): (Vec<usize>, Vec<usize>) =
            suspected.iter().partition(|&&it| self.is_fresh(it));
        let lists = suspected
            .iter()
            .copied()
            .filter(|&it| self.column(it).is_listed() && !self.column(it).is_size());

        let mut exact = self.spellings(suspected, true);
        exact.extend(
            fresh
                .iter()
                .find_map(|&column| self.more_than_one_value(column)),
        );
        exact.extend(fresh.iter().flat_map(|&column| self.links(column, true)));
        exact.extend(
            fresh
                .first()
                .into_iter()
                .flat_map(|&column| self.sums(column)),
        );
        exact.extend(lists.clone().flat_map(|column| self.pairings(column)));
        exact.extend(lists.clone().flat_map(|column| self.orders(column)));
        exact.extend(fresh.iter().flat_map(|&column| self.remainders(column)));
        exact.extend(fresh.iter().flat_map(|&column| self.links(column, false)));
        exact.extend(lists.flat_map(|column| self.special_values(column)));
        exact.extend(self.spellings(suspected, false));
        // A rule that leaves the counts free wins over one that holds a count down.
        exact.sort_by_cached_key(|rules| rules.iter().any(|it| self.holds_count_down(it)));
        let scattered = suspected.iter().map(|&column| Demand::Scattered.on(column));
        let mut blunt = vec![scattered.collect()];
        blunt.extend(self.sites(suspected).filter_map(|site| {
            let words =
                (self.hints.dictionary(self.column(site).key)).or_else(|| self.hints.literals())?;
            Some(vec![Demand::Spelling(words).on(site)])
        }));
        blunt.extend(stale.iter().flat_map(|&column| self.links(column, true)));
        blunt.extend(stale.iter().flat_map(|&column| self.remainders(column)));

        let exact = exact.into_iter().map(|rules| {
            let is_blunt = rules
                .iter()
                .any(|rule| self.limits_kinds(rule) || has_one_letter(rule));
            (rules, is_blunt)
        });
        let all = exact.chain(blunt.into_iter().map(|rules| (rules, true)));
        all.map(|(rules, is_blunt)| Candidate { rules, is_blunt })
            .collect()
    }

    /// Whether a rule keeps a list that was read since no longer than some other number.
    fn holds_count_down(&self, rule: &Rule) -> bool {
        let is_linear_cap = matches!(rule.demand, Demand::DependentBound(it) if it.is_upper && it.bound.halves[0] == 0);
        is_linear_cap
            && self.column(rule.column).effect == Effect::Counts
            && !self.is_fresh(rule.column)
    }

    /// Whether a rule holds down the kinds of query, and so passes a check by avoiding it.
    fn limits_kinds(&self, rule: &Rule) -> bool {
        use Arrangement::{First, Last, Once};
        self.column(rule.column).effect == Effect::Steers
            && !matches!(rule.demand, Demand::Arranged(First(_) | Last(_) | Once(_)))
    }

    /// Columns to hold at a value, from which the range that passes is then widened.
    pub fn pins(&self) -> Vec<(usize, i64)> {
        let suspected = self.near.iter().take(SUSPECTED);
        let suspected = suspected.filter(|&&it| self.is_fresh(it) || !self.column(it).is_size());
        let pins = suspected.flat_map(|&column| {
            let range = self.column(column).typical;
            let mut values = vec![
                2.clamp(range.low, range.high),
                1.clamp(range.low, range.high),
            ];
            values.extend([0.clamp(range.low, range.high), range.high]);
            values.dedup();
            values.into_iter().map(move |value| (column, value))
        });
        pins.collect()
    }

    fn column(&self, index: usize) -> &Column {
        &self.format.columns[index]
    }

    /// Whether the check came before any longer list was begun. A count that is changed to suit a
    /// later check usually passes it only by leaving nothing to check.
    pub fn is_fresh(&self, index: usize) -> bool {
        let column = self.column(index);
        let mut later = self
            .near
            .iter()
            .take_while(|&&it| it != index)
            .map(|&it| self.column(it));
        later.all(|it| it.role == Role::Letter || it.typical.calls <= column.typical.calls)
    }

    /// The calls that read these columns' text.
    fn sites(&self, suspected: &[usize]) -> impl Iterator<Item = usize> {
        let mut sites: Vec<usize> = suspected.iter().map(|&it| self.column(it).site).collect();
        sites.dedup();
        sites.retain(|&site| self.column(site).role == Role::Text);
        sites.into_iter().take(3)
    }

    fn spellings(&self, suspected: &[usize], is_free: bool) -> Vec<Vec<Rule>> {
        let sites = self
            .sites(suspected)
            .filter(|&site| self.column(site).is_free == is_free);
        let spellings = sites.flat_map(|site| {
            let mut patterns = self.hints.known_spellings(self.column(site).key);
            patterns.extend(self.hints.guessed_spellings());
            patterns
                .into_iter()
                .map(move |it| vec![Demand::Spelling(it).on(site)])
        });
        spellings.collect()
    }

    /// Links to the earlier columns that are, or are not, of a like kind.
    fn links(&self, index: usize, are_alike: bool) -> Vec<Vec<Rule>> {
        let column = self.column(index);
        let earlier = self
            .near
            .iter()
            .skip_while(|&&it| it != index)
            .skip(1)
            .copied();
        let is_number = |&it: &usize| matches!(self.column(it).role, Role::Number | Role::Length);
        let others: Vec<usize> = earlier.filter(is_number).take(SUSPECTED).collect();
        let equal = |bound: Formula| vec![bound.as_lower().on(index), bound.as_upper().on(index)];
        let mut links = Vec::new();
        let is_alike = |other: &Column| {
            let is_sized = |it: &Column| it.is_size() || it.role == Role::Length || !it.is_listed();
            other.typical.high == column.typical.high || (is_sized(column) && is_sized(other))
        };
        let is_wanted =
            |other: &&usize| is_number(&index) && is_alike(self.column(**other)) == are_alike;
        for &other in others.iter().filter(is_wanted) {
            let plus = |offset| Formula::linear(other, 1, offset);
            let upper = |bound: Formula| vec![bound.as_upper().on(index)];
            if column.role == Role::Length {
                let multiples = [(1, 0), (1, -1), (1, 1), (2, 0), (2, 1), (2, -1), (3, 0)];
                links.push(upper(plus(0)));
                links.push(vec![plus(0).as_lower().on(index)]);
                links.extend(
                    multiples.map(|(times, plus)| equal(Formula::linear(other, times, plus))),
                );
                continue;
            }
            if column.effect == Effect::Counts {
                links.push(upper(Formula::product(other, other)));
                links.extend([true, false].map(|it| upper(Formula::pairs(other, it))));
                let next = others.iter().skip_while(|&&it| it != other).nth(1);
                links.extend(next.map(|&next| upper(Formula::product(other, next))));
                links.push(vec![plus(-1).as_lower().on(index)]);
            }
            let headroom = (other < index).then(|| Demand::RoomFor(index).on(other));
            let room = Demand::Within(column.typical.low.saturating_add(1), i64::MAX);
            links.extend([
                vec![Demand::DiffersFrom(other).on(index)],
                vec![plus(0).as_lower().on(index)],
                upper(plus(0)),
                [plus(1).as_lower().on(index)]
                    .into_iter()
                    .chain(headroom)
                    .collect(),
                vec![plus(-1).as_upper().on(index), room.on(other)],
                upper(Formula::half(other)),
                equal(plus(0)),
                equal(plus(-1)),
            ]);
        }
        links
    }

    /// Two values cannot differ while what bounds them, such as a number of vertices, is 1.
    fn more_than_one_value(&self, index: usize) -> Option<Vec<Rule>> {
        let bound = *self.column(index).bounded_by.first()?;
        let is_tight = self.column(bound).is_size() && self.column(bound).typical.low < 2;
        is_tight.then(|| vec![Demand::Within(2, i64::MAX).on(bound)])
    }

    /// Upper bounds such as the length of a range, or the room that is left after a start.
    fn sums(&self, index: usize) -> Vec<Vec<Rule>> {
        let is_number = |it: &&usize| self.column(**it).role == Role::Number;
        let earlier = self.near.iter().skip_while(|&&it| it != index);
        let mut earlier = earlier.filter(is_number).copied();
        let (Some(_), Some(last)) = (earlier.next().filter(|&it| it == index), earlier.next())
        else {
            return Vec::new();
        };
        let others = earlier
            .take(1)
            .chain(self.column(index).bounded_by.first().copied());
        let bounds = others.flat_map(|other| {
            let both_ways = [1, 0].map(|plus| {
                [(last, other), (other, last)].map(|(x, y)| Formula::sum(x, -1, y, plus))
            });
            both_ways
                .into_iter()
                .flatten()
                .chain([Formula::sum(last, 1, other, -1)])
        });
        bounds
            .map(|bound| vec![bound.as_upper().on(index)])
            .collect()
    }

    fn remainders(&self, index: usize) -> Vec<Vec<Rule>> {
        let steps = [(2, 0), (2, 1), (3, 0), (4, 0), (5, 0), (10, 0), (100, 0)];
        let demands = steps.map(|(step, phase)| Demand::Remainder { step, phase });
        let kinds = [
            Arrangement::Without(0),
            Arrangement::Primes,
            Arrangement::PowersOfTwo,
        ];
        let demands = demands.into_iter().chain(kinds.map(Demand::Arranged));
        let applies = matches!(self.column(index).role, Role::Number | Role::Length);
        demands
            .filter(|_| applies)
            .map(|it| vec![it.on(index)])
            .collect()
    }
}

/// Whether a rule spells every word with one letter, which passes most checks and shows nothing.
fn has_one_letter(rule: &Rule) -> bool {
    let Demand::Spelling(pattern) = &rule.demand else {
        return false;
    };
    let letters = pattern
        .strip_prefix('[')
        .and_then(|it| it.strip_suffix("]+"));
    letters.is_some_and(|it| it.len() == 1 + usize::from(it.starts_with('\\')))
}
