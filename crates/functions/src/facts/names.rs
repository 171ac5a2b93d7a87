//! What the names in a statement stand for: parameters, columns such as `u_i`, and lengths such
//! as `n`.

use std::collections::HashMap;

use super::formula::{self, Index, Path};
use super::term::{Comparison, Place, Relation, Term};
use super::{Fact, Property};
use crate::pattern::{pattern, plain_name};
use crate::signature::{Parameter, Signature};
use crate::types::{Base, at_level, length_of};

#[derive(Clone)]
pub struct Names<'a> {
    pub signature: &'a Signature,
    columns: HashMap<String, Vec<Place>>,
    definitions: HashMap<String, Term<Path>>,
}

/// `u` for `u_i`, since one sentence may index by `i` and another by `j`.
fn stem(name: &str) -> String {
    format!("{}_", pattern!(r"_[a-z]$").replace(name, ""))
}

impl<'a> Names<'a> {
    pub fn new(signature: &'a Signature) -> Self {
        Self {
            signature,
            columns: HashMap::new(),
            definitions: HashMap::new(),
        }
    }

    fn parameters(&self, name: &str) -> Vec<usize> {
        let all = self.signature.parameters.iter().enumerate();
        let is_exact = |it: &Parameter| it.names[0] == name || (name == "Node" && it.of.is_node());
        let exact = Vec::from_iter(all.clone().filter(|it| is_exact(it.1)).map(|it| it.0));
        let is_similar = |it: &String| plain_name(it) == plain_name(name);
        let similar = all.filter(|it| it.1.names.iter().any(is_similar));
        if exact.is_empty() {
            similar.map(|it| it.0).collect()
        } else {
            exact
        }
    }

    /// Takes the names of columns from each `edges[i] = [u_i, v_i]` in a text, and gives the widths.
    pub fn take_columns(&mut self, text: &str) -> Vec<Fact> {
        let form = pattern!(
            r"(\w+)(\[[a-z*]\])?(?: ?==? ?|[는은] [^.\[\n]*?)[\[(]((?:[A-Za-z]\w*, ?)+[A-Za-z]\w*)[\])]"
        );
        let mut widths = Vec::new();
        for found in form.captures_iter(text) {
            let (level, names) = (
                usize::from(found.get(2).is_some()),
                Vec::from_iter(found[3].split(',')),
            );
            for parameter in self.parameters(&found[1]) {
                let known = &self.signature.parameters[parameter];
                let mut rows = known.seen.iter().flat_map(|it| at_level(it, level));
                if known.of.depth != level + 1 || !rows.all(|it| length_of(it) == names.len()) {
                    continue;
                }
                let (length, width) = (Place::length(parameter, level), names.len() as i128);
                widths.push(Fact::relation(
                    length,
                    Comparison::Equal,
                    Term::Number(width),
                ));
                for (column, name) in names.iter().map(|it| it.trim()).enumerate() {
                    let place = Place::value(parameter, level + 1).at(column);
                    for key in [name.replace('_', ""), stem(name)] {
                        let places = self.columns.entry(key).or_default();
                        places.extend((!places.contains(&place)).then_some(place));
                    }
                }
            }
        }
        widths
    }

    /// Takes what `n == nums.length` makes of `n`, unless that has a meaning.
    pub fn take_definition(&mut self, relation: &Relation<Path>) {
        for side in (0..2).filter(|_| relation.comparison == Comparison::Equal) {
            let relation = &relation
                .isolated(side, true)
                .unwrap_or_else(|| relation.clone());
            if let Term::Of(path) = &relation.sides[side]
                && path.indexes.is_empty()
                && !path.is_length
                && self.places(path).is_none()
                && !self.definitions.contains_key(&path.name)
                && let Some(meaning) = self.expanded(&relation.sides[1 - side])
                && meaning
                    .quantities()
                    .iter()
                    .all(|it| self.places(it.0).is_some())
            {
                self.definitions.insert(path.name.clone(), meaning);
            }
        }
    }

    /// Lets another text define the same names anew.
    pub fn without_definitions(&self) -> Self {
        Self {
            definitions: HashMap::new(),
            ..self.clone()
        }
    }

    pub fn inherit_definitions(&mut self, other: &Self) {
        for (name, meaning) in &other.definitions {
            self.definitions
                .entry(name.clone())
                .or_insert_with(|| meaning.clone());
        }
    }

    fn expanded(&self, term: &Term<Path>) -> Option<Term<Path>> {
        term.replaced(&|path: &Path| {
            let meaning = self
                .definitions
                .get(&path.name)
                .filter(|_| path.indexes.is_empty() && !path.is_length);
            Some(meaning.cloned().unwrap_or(Term::Of(path.clone())))
        })
    }

    /// Several, where methods or lists share the name.
    pub fn places(&self, path: &Path) -> Option<Vec<Place>> {
        let parameters = self.parameters(&path.name);
        if parameters.is_empty() {
            let columns = (self.columns.get(&path.name.replace('_', "")))
                .or(self.columns.get(&stem(&path.name)));
            return columns
                .filter(|_| matches!(path.indexes[..], [] | [Index::Innermost]) && !path.is_length)
                .cloned();
        }
        let place = |parameter: usize| {
            let of = self.signature.parameters[parameter].of;
            let level = match path.indexes.last() {
                Some(Index::Innermost) if of.base == Base::Text => of.depth,
                Some(Index::Innermost) => of.levels(),
                _ if path.name == "Node" => of.depth,
                _ => path.indexes.len(),
            };
            let fixed = path
                .indexes
                .iter()
                .position(|it| matches!(it, Index::Fixed(_)));
            let column = match (fixed.map(|at| &path.indexes[at..]), path.is_length) {
                (None, _) | (Some([Index::Fixed(0)]), true) => None,
                (Some([Index::Fixed(column)]), false) if level == of.levels() => Some(*column),
                _ => return None,
            };
            let is_length = path.is_length;
            (level + usize::from(is_length) <= of.levels()).then_some(Place {
                parameter,
                level,
                is_length,
                column,
            })
        };
        Some(Vec::from_iter(parameters.into_iter().filter_map(place))).filter(|it| !it.is_empty())
    }

    /// A term in which every name has one meaning.
    pub fn term(&self, text: &str) -> Option<Term<Place>> {
        let only = |path: &Path| <[Place; 1]>::try_from(self.places(path)?).ok();
        let term = self.expanded(&formula::term(text.trim()).ok()?)?;
        term.replaced(&|path| Some(Term::Of(only(path)?[0])))
    }

    /// What a sentence that names nothing is about, if only one thing could be meant.
    pub fn implied_subjects(
        &self,
        is_of_nodes: bool,
        is_of_pairs: bool,
        is_of_letters: bool,
    ) -> Option<Vec<Place>> {
        let fits = |it: &(usize, &Parameter)| match it.1.of {
            of if is_of_nodes => of.is_node(),
            of if is_of_pairs => of.depth == 2 && of.base == Base::Integer,
            of if is_of_letters => of.has_letters(),
            of => of.levels() > 0,
        };
        let mut found = Vec::from_iter(self.signature.parameters.iter().enumerate().filter(fits));
        if is_of_pairs && found.len() > 1 {
            found.retain(|it| {
                pattern!("edge|road|connection|prerequisite").is_match(&it.1.names[0])
            });
        }
        let places = Vec::from_iter(found.iter().map(|it| Place::value(it.0, 0)));
        (places.len() == 1 || ((is_of_nodes || is_of_letters) && !places.is_empty()))
            .then_some(places)
    }

    /// The facts for each way to read the names, among those that rules can state.
    pub fn resolve(&self, relation: &Relation<Path>) -> Option<Vec<Fact>> {
        let [left, right] = &relation.sides;
        let relation = Relation::new(
            self.expanded(left)?,
            relation.comparison,
            self.expanded(right)?,
        );
        let mut paths = Vec::<&Path>::new();
        for (path, _) in relation.quantities() {
            paths.extend((!paths.contains(&path)).then_some(path));
        }
        let mut readings = vec![Vec::new()];
        for path in &paths {
            let places = self.places(path)?;
            let longer = |known: &Vec<Place>| {
                Vec::from_iter(places.iter().map(|it| [&known[..], &[*it]].concat()))
            };
            readings = Vec::from_iter(readings.iter().flat_map(longer).take(64));
        }
        let mut facts = Vec::new();
        readings.retain(|places| self.can_state(&relation, &paths, places));
        for places in &readings {
            let place =
                |path: &Path| Some(Term::Of(places[paths.iter().position(|it| *it == path)?]));
            let mut resolved = relation.replaced(&place)?;
            for side in 0..2 {
                let is_bound = matches!(resolved.sides[1 - side], Term::Number(_));
                let is_defined = matches!(resolved.sides[side], Term::Binary("/", _))
                    || matches!(
                        (side, relation.comparison),
                        (0, Comparison::AtMost) | (1, Comparison::Below)
                    );
                resolved = resolved
                    .isolated(side, is_defined)
                    .filter(|_| is_bound)
                    .unwrap_or(resolved);
            }
            // All rows have the length that is said of the first, or that is equal to anything.
            let is_first = |path: &Path| path.indexes.contains(&Index::Fixed(0));
            let widths = paths.iter().zip(places).filter(|(path, it)| {
                it.is_length
                    && it.level > 0
                    && (relation.comparison == Comparison::Equal || is_first(path))
            });
            facts.extend(widths.map(|it| Fact::Has(*it.1, Property::Uniform)));
            facts.extend(
                (resolved.sides[0] != resolved.sides[1]).then_some(Fact::Relation(resolved)),
            );
        }
        (!readings.is_empty()).then_some(facts)
    }

    fn can_state(&self, relation: &Relation<Path>, paths: &[&Path], places: &[Place]) -> bool {
        let parameter = |place: &Place| &self.signature.parameters[place.parameter];
        let is_number = |it: &Place| {
            let of = parameter(it).of;
            it.is_length || (it.level == of.levels() && !of.has_letters())
        };
        let is_word =
            |it: &Place| parameter(it).of.has_letters() && it.level + parameter(it).of.depth == 0;
        let compares_words = relation.comparison == Comparison::Unequal
            && places.len() == 2
            && places.iter().all(is_word);
        let mut methods = places
            .iter()
            .map(|it| parameter(it).routine)
            .filter(|&it| it > 0);
        let is_one_call = methods
            .next()
            .is_none_or(|first| methods.all(|it| it == first));
        let is_totalled = |path: &Path| relation.quantities().contains(&(path, true));
        let elements = paths.iter().zip(places).filter(|(path, it)| {
            !is_totalled(path) && !it.is_length && it.level > usize::from(it.column.is_some())
        });
        let elements = Vec::from_iter(elements);
        // Two elements must lie in one row, or at one index of two lists.
        let are_together = elements.windows(2).all(|pair| {
            let [(one_path, one), (other_path, other)] = [pair[0], pair[1]];
            let is_same_index = one_path.indexes.first() == other_path.indexes.first()
                || one_path.indexes.is_empty()
                || other_path.indexes.is_empty();
            is_same_index
                && match one.parameter == other.parameter {
                    true => one.column.zip(other.column).is_some_and(|(one, other)| {
                        one != other || one_path.indexes.is_empty() || other_path.indexes.is_empty()
                    }),
                    false => {
                        one.level == 1 && other.level == 1 && one_path.indexes != [Index::Innermost]
                    }
                }
        });
        (places.iter().all(is_number) || compares_words) && is_one_call && are_together
    }
}
