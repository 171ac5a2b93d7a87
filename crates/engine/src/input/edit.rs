//! Ways to make an input smaller, as the shrinker sees them.

/// A place among the edits of one pass: which part of the input, and which edit of that part.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Place {
    pub part: usize,
    pub edit: usize,
}

/// Candidate inputs, each with its place.
pub type Candidates<'a, I> = dyn Iterator<Item = (Place, I)> + 'a;

/// One kind of edit. Candidates may be invalid, repeated or no smaller: the shrinker filters them.
///
/// When a candidate is adopted, the pass is asked again from the same place, on the new input.
pub trait Pass<I> {
    /// Hands `visit` the candidates from a place on, lazily and in ascending places.
    /// `may_go_on` turns false when the time for shrinking is up.
    fn offer(
        &self,
        input: &I,
        from: Place,
        may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, I>),
    );
}

pub type Passes<'a, I> = Vec<Box<dyn Pass<I> + 'a>>;

/// A pass over one form of an input, applied to another form.
struct Converted<'a, A, To, From> {
    pass: Box<dyn Pass<A> + 'a>,
    /// `None` leaves the input without candidates.
    to: To,
    /// Takes the original input and a candidate. `None` drops the candidate.
    from: From,
}

impl<A, I, To, From> Pass<I> for Converted<'_, A, To, From>
where
    To: Fn(&I) -> Option<A>,
    From: Fn(&I, A) -> Option<I>,
{
    fn offer(
        &self,
        input: &I,
        from: Place,
        may_go_on: &dyn Fn() -> bool,
        visit: &mut dyn FnMut(&mut Candidates<'_, I>),
    ) {
        let Some(other_form) = (self.to)(input) else {
            return;
        };
        let back = &self.from;
        (self.pass).offer(&other_form, from, may_go_on, &mut |candidates| {
            visit(&mut candidates.filter_map(|(place, it)| Some((place, back(input, it)?))));
        });
    }
}

/// Passes over one form of an input, as passes over another.
pub fn converted<'a, A: 'a, I>(
    passes: Passes<'a, A>,
    to: impl Fn(&I) -> Option<A> + Copy + 'a,
    from: impl Fn(&I, A) -> Option<I> + Copy + 'a,
) -> Passes<'a, I> {
    let convert = |pass| Box::new(Converted { pass, to, from }) as Box<dyn Pass<I>>;
    passes.into_iter().map(convert).collect()
}
