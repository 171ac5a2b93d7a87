//! Which numbers of an input count which of its lines and items.

use std::rc::Rc;

/// Numbers a place in the layout: one value of a line, or all those of a list.
pub(super) type ColumnId = usize;

/// The most values of a line that are told apart, and the most kinds of query.
pub(super) const WIDEST: usize = 7;

type Formula = (&'static str, fn(i128) -> i128);

/// Counts that grow faster than `n` does, as the rules have them and as they are reckoned.
pub(super) const FORMULAS: [Formula; 3] = [
    ("n*(n-1)/2", |n| n * (n - 1) / 2),
    ("2^n", |n| 1 << n.min(64)),
    ("2^n-1", |n| (1 << n.min(64)) - 1),
];

/// A multiple of an earlier value, and a little more or less.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct LinearTerm {
    pub column: ColumnId,
    pub times: i128,
    pub plus: i128,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Count {
    Fixed(usize),
    Of(LinearTerm),
    Product(ColumnId, ColumnId),
    Sum(ColumnId, ColumnId),
    /// With its place in [`FORMULAS`].
    Formula(ColumnId, usize),
    /// The number of the round around it, as in a triangle.
    Round,
    /// Up to these last tokens or, without any, to the end of the line or the input. The column
    /// holds how many there were.
    Until(Vec<String>, ColumnId),
}

/// Single values, and then perhaps a list, in consecutive columns.
#[derive(Clone, Debug)]
pub(super) struct Row {
    pub first: ColumnId,
    pub singles: usize,
    pub list: Option<Count>,
}

#[derive(Clone, Debug)]
pub(super) enum Part {
    Row(Row),
    /// A line that is one value, spaces and all.
    Text(ColumnId),
    /// A line whose first token tells what follows. Each kind has [`WIDEST`] columns from this on.
    Query(ColumnId),
    Repeat(Count, Vec<Part>),
}

/// One value of a sample.
#[derive(Clone)]
pub(super) struct Cell {
    pub token: String,
    /// The latest value of every column before it. A word stands for its length.
    pub scope: Rc<[Option<i128>]>,
    /// Tells the innermost list or loop around it from all others, and then the next.
    pub groups: [usize; 2],
    /// Its places in those, from 0.
    pub places: [usize; 2],
    pub sample: usize,
    /// The line, and the token in it.
    pub at: (usize, usize),
}

/// What a reading of all the samples has met.
#[derive(Clone, Default)]
pub(super) struct Table {
    pub cells: Vec<Vec<Cell>>,
    /// The kinds of query: their part, their first token, and how many follow it.
    pub kinds: Vec<(ColumnId, String, usize)>,
    groups: usize,
}

/// A reader's place in one sample.
#[derive(Clone)]
pub(super) struct Cursor<'a> {
    pub lines: &'a [Vec<&'a str>],
    pub line: usize,
    pub values: Vec<Option<i128>>,
    /// Whether each column's last value was a number.
    pub is_number: Vec<bool>,
    /// How often a column went from numbers to words or back.
    pub mixtures: usize,
    pub table: Table,
    /// Cells are recorded only with a sample's number.
    pub sample: Option<usize>,
    loops: Vec<(usize, usize)>,
}

impl LinearTerm {
    pub fn to(column: ColumnId) -> Self {
        Self {
            column,
            times: 1,
            plus: 0,
        }
    }

    pub fn plus(self, plus: i128) -> Self {
        Self { plus, ..self }
    }

    pub fn value(self, scope: &[Option<i128>]) -> Option<i128> {
        let value = scope.get(self.column).copied()??;
        value.checked_mul(self.times)?.checked_add(self.plus)
    }
}

impl Count {
    pub fn columns(&self) -> Vec<ColumnId> {
        match *self {
            Self::Of(LinearTerm { column, .. })
            | Self::Formula(column, _)
            | Self::Until(_, column) => vec![column],
            Self::Product(one, other) | Self::Sum(one, other) => vec![one, other],
            Self::Fixed(_) | Self::Round => Vec::new(),
        }
    }
}

impl Part {
    /// The columns that count anything in it.
    pub fn counts(&self) -> Vec<ColumnId> {
        match self {
            Self::Row(row) => row.list.iter().flat_map(Count::columns).collect(),
            Self::Repeat(count, body) => {
                let inner = body.iter().flat_map(Self::counts);
                count.columns().into_iter().chain(inner).collect()
            }
            Self::Text(_) | Self::Query(_) => Vec::new(),
        }
    }
}

impl Table {
    pub fn of(&self, column: ColumnId) -> &[Cell] {
        self.cells.get(column).map_or(&[], |cells| cells)
    }

    /// A count that only the end of a list or a loop tells is not.
    pub fn is_printed(&self, column: ColumnId) -> bool {
        self.of(column).iter().all(|cell| cell.at.1 != usize::MAX)
    }

    /// Each kind of a query, with the row that follows its first token.
    pub fn queries(&self, part: ColumnId) -> impl Iterator<Item = (&str, Row)> {
        let kinds = self.kinds.iter().filter(move |kind| kind.0 == part);
        kinds.enumerate().map(move |(nth, (_, key, singles))| {
            let row = Row {
                first: part + nth * WIDEST,
                singles: *singles,
                list: None,
            };
            (&key[..], row)
        })
    }
}

/// In units of its last place, and how many places it has. Only the plain spelling is a number.
pub(super) fn number(token: &str) -> Option<(i128, usize)> {
    let (whole, fraction) = token.split_once('.').unwrap_or((token, ""));
    let digits = whole.strip_prefix('-').unwrap_or(whole);
    let is_digits = |text: &str| text.bytes().all(|byte| byte.is_ascii_digit());
    let is_plain = (digits == "0" || digits.starts_with(|it| matches!(it, '1'..='9')))
        && (is_digits(digits) && is_digits(fraction))
        && (token.len() <= 20 && !token.ends_with('.') && token != "-0");
    let value = is_plain.then(|| [whole, fraction].concat().parse().ok())??;
    Some((value, fraction.len()))
}

pub(super) fn whole(token: &str) -> Option<i128> {
    number(token).filter(|it| it.1 == 0).map(|it| it.0)
}

impl<'a> Cursor<'a> {
    pub fn new(lines: &'a [Vec<&'a str>]) -> Self {
        Self {
            lines,
            line: 0,
            values: Vec::new(),
            is_number: Vec::new(),
            mixtures: 0,
            table: Table::default(),
            sample: None,
            loops: Vec::new(),
        }
    }

    pub fn rest(&self) -> &'a [Vec<&'a str>] {
        self.lines.get(self.line..).unwrap_or_default()
    }

    /// `None` for a count that only reading can tell, or that is no count here.
    pub fn count(&self, count: &Count) -> Option<usize> {
        let value = |column| LinearTerm::to(column).value(&self.values);
        let count = match *count {
            Count::Fixed(count) => return Some(count),
            Count::Of(link) => link.value(&self.values)?,
            Count::Product(one, other) => value(one)?.checked_mul(value(other)?)?,
            Count::Sum(one, other) => value(one)? + value(other)?,
            Count::Formula(column, nth) => {
                FORMULAS[nth].1(u8::try_from(value(column)?).ok()?.into())
            }
            Count::Round => return self.loops.last().map(|it| it.1 + 1),
            Count::Until(..) => return None,
        };
        count.try_into().ok()
    }

    pub fn enter(&mut self) {
        self.table.groups += 1;
        self.loops.push((self.table.groups, 0));
    }

    fn advance(&mut self) {
        self.loops.last_mut().into_iter().for_each(|it| it.1 += 1);
    }

    fn take(&mut self, column: ColumnId, token: &str, place: usize) {
        if self.values.len() <= column {
            self.values.resize(column + 1, None);
            self.is_number.resize(column + 1, false);
        }
        if let Some(sample) = self.sample {
            let around = |out| *self.loops.iter().nth_back(out).unwrap_or(&(0, 0));
            let cell = Cell {
                token: token.into(),
                scope: self.values[..].into(),
                groups: [around(0).0, around(1).0],
                places: [around(0).1, around(1).1],
                sample,
                at: (self.line, place),
            };
            let cells = &mut self.table.cells;
            cells.resize(cells.len().max(column + 1), Vec::new());
            cells[column].push(cell);
        }
        let is_number = token.contains(|it: char| it.is_ascii_digit())
            && !token.contains(|it: char| !it.is_ascii_digit() && !"-.".contains(it));
        let had = std::mem::replace(&mut self.is_number[column], is_number);
        self.mixtures += usize::from(self.values[column].is_some() && had != is_number);
        self.values[column] = whole(token).or(Some(token.len() as i128));
    }

    fn row(&mut self, row: &Row, tokens: &[&str], skipped: usize) -> Option<()> {
        let (singles, mut items) = tokens.split_at_checked(row.singles)?;
        for (nth, token) in singles.iter().enumerate() {
            self.take(row.first + nth, token, skipped + nth);
        }
        match &row.list {
            None => return items.is_empty().then_some(()),
            Some(Count::Until(last, column)) => {
                let (listed, end) = items.split_at(items.len().checked_sub(last.len())?);
                items = (end == last).then_some(listed)?;
                self.take(*column, &items.len().to_string(), usize::MAX);
            }
            Some(count) => (self.count(count)? == items.len()).then_some(())?,
        }
        self.enter();
        for (nth, token) in items.iter().enumerate() {
            self.take(row.first + row.singles, token, row.singles + nth);
            self.advance();
        }
        self.loops.pop().map(drop)
    }

    fn query(&mut self, part: ColumnId, tokens: &[&str]) -> Option<()> {
        let (&key, others) = tokens.split_first()?;
        if self.table.queries(part).all(|kind| kind.0 != key) {
            let is_key = number(key).is_none_or(|it| it.1 == 0 && it.0.abs() < 10);
            let is_like = |kind: (&str, Row)| number(kind.0).is_some() == number(key).is_some();
            let is_key = is_key && self.table.queries(part).all(is_like);
            let fits = others.len() <= WIDEST && self.table.queries(part).count() < WIDEST;
            (is_key && fits).then(|| self.table.kinds.push((part, key.into(), others.len())))?;
        }
        let (_, row) = self.table.queries(part).find(|kind| kind.0 == key)?;
        self.row(&row, others, 1)
    }

    pub fn read(&mut self, part: &Part) -> Option<()> {
        let line = self.rest().first();
        match part {
            Part::Repeat(count, body) => return self.repeat(count, body),
            // An empty list at the end leaves no line.
            Part::Row(row) if row.list.is_some() => self.row(row, line.map_or(&[], |it| it), 0)?,
            Part::Row(row) => self.row(row, line?, 0)?,
            Part::Text(column) => {
                self.take(*column, &line.filter(|it| !it.is_empty())?.join(" "), 0)
            }
            Part::Query(first) => self.query(*first, line?)?,
        }
        self.line = self.lines.len().min(self.line + 1);
        Some(())
    }

    fn repeat(&mut self, count: &Count, body: &[Part]) -> Option<()> {
        let rounds = match count {
            Count::Until(..) => None,
            _ => Some(self.count(count).filter(|&it| it <= self.rest().len())?),
        };
        let is_over = |cursor: &Self, round| match count {
            Count::Until(last, _) => cursor.rest().len() == usize::from(!last.is_empty()),
            _ => Some(round) == rounds,
        };
        self.enter();
        let mut round = 0;
        while !is_over(self, round) {
            let start = self.line;
            body.iter().try_for_each(|part| self.read(part))?;
            (self.line > start).then_some(())?;
            self.advance();
            round += 1;
        }
        self.loops.pop();
        if let Count::Until(last, column) = count {
            self.rest().iter().all(|line| line == last).then_some(())?;
            self.take(*column, &round.to_string(), usize::MAX);
            self.line = self.lines.len();
        }
        Some(())
    }
}
