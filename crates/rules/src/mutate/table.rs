//! A text as lines of tokens.

/// A token's line, and its place on that line.
pub(super) type Cell = (usize, usize);

#[derive(Clone)]
pub(super) struct Table(pub Vec<Vec<String>>);

/// An integer or a decimal, in units of its last place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Number {
    pub units: i128,
    pub places: usize,
}

impl Number {
    /// `None` for digits with a leading zero, which are a word. The limit on its length leaves room
    /// for sums and products.
    pub fn parse(token: &str) -> Option<Self> {
        let places = token.split_once('.').map_or(0, |it| it.1.len());
        let units = (token.len() <= 20).then(|| token.replacen('.', "", 1).parse().ok())??;
        Some(Self { units, places }).filter(|it| it.spelt(units) == token)
    }

    /// Another number with as many places.
    pub fn spelt(self, units: i128) -> String {
        let digits = format!("{:01$}", units.unsigned_abs(), self.places + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.places);
        let (sign, point) = (
            if units < 0 { "-" } else { "" },
            if self.places > 0 { "." } else { "" },
        );
        format!("{sign}{whole}{point}{fraction}")
    }
}

impl Table {
    /// Spaces are kept as they are, as empty tokens where there are several.
    pub fn parse(text: &[u8]) -> Option<Self> {
        let lines = str::from_utf8(text).ok()?.strip_suffix('\n')?.split('\n');
        Some(Self(
            lines
                .map(|line| line.split(' ').map(String::from).collect())
                .collect(),
        ))
    }

    pub fn text(&self) -> Vec<u8> {
        String::from_iter(self.0.iter().map(|line| line.join(" ") + "\n")).into()
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> {
        let lines = self.0.iter().enumerate();
        lines.flat_map(|(line, tokens)| (0..tokens.len()).map(move |place| (line, place)))
    }

    pub fn token(&self, (line, place): Cell) -> &str {
        &self.0[line][place]
    }

    pub fn number(&self, cell: Cell) -> Option<Number> {
        Number::parse(self.token(cell))
    }

    pub fn integer(&self, cell: Cell) -> Option<i128> {
        self.number(cell)
            .filter(|it| it.places == 0)
            .map(|it| it.units)
    }

    pub fn set(&mut self, (line, place): Cell, token: impl ToString) {
        self.0[line][place] = token.to_string();
    }
}
