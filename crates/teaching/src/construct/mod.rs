//! Builds teaching sets.

mod dominating;
mod fixed_size;
mod pair_cover;
mod paper;
mod twins;

use vsets_graph_core::{Concept, Control, Family, Graph};

use self::pair_cover::{PairCover, Problem};
pub use self::paper::{PaperExamples, complete_graph_rival};
use self::twins::Twins;
use crate::{Error, Examples, SetList, scope};

/// How [`teach`] searches.
#[derive(Clone, Debug, PartialEq)]
pub struct Options {
    /// The same seed and effort give the same examples, on any number of threads.
    pub seed: u64,
    /// Scales the counted work of the search for fewer positives. The default is 1, which takes up
    /// to a few seconds, and 0 keeps the first, greedy choice.
    pub effort: f64,
    /// Goes on until the set is proven smallest. That takes exponential time.
    pub minimum: bool,
    /// The most vertices that the examples may list in all, where their number can explode: for a
    /// fixed size and for dominating sets.
    pub max_volume: u64,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 1, effort: 1.0, minimum: false, max_volume: 20_000_000 }
    }
}

/// Examples that teach a graph.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeachingSet {
    /// The examples.
    pub examples: Examples,
    /// No teaching set has fewer examples than this, positive and negative together. No bound is
    /// given for dominating sets.
    pub lower_bound: Option<usize>,
    /// What ended the search for fewer examples early, if anything did. They teach all the same.
    pub cut_short: Option<Error>,
}

impl TeachingSet {
    /// Whether the examples meet the lower bound, so that their number is the teaching dimension.
    pub fn is_minimum(&self) -> bool {
        self.lower_bound == Some(self.examples.positive.len() + self.examples.negative.len())
    }

    /// For `negative` examples that are all necessary.
    fn new(
        family: Family,
        n: usize,
        positive: SetList,
        negative: SetList,
        cover: PairCover,
    ) -> Self {
        let lower_bound = Some(negative.len() + cover.lower_bound);
        let examples = Examples { positive, negative, ..Examples::new(family, n) };
        Self { examples, lower_bound, cut_short: cover.cut_short }
    }
}

/// Builds a small set of examples with which only graphs equivalent to `graph` are consistent.
///
/// For covers and independent sets the negatives are as few as possible, and the positives as few
/// as the search finds. Dominating sets get a sufficient set.
///
/// # Errors
/// [`Error::OverLimit`] where the number of examples explodes.
pub fn teach(
    graph: &Graph,
    family: Family,
    options: &Options,
    control: &Control,
) -> Result<TeachingSet, Error> {
    scope::check_on(family, graph)?;
    let n = graph.vertex_count();
    if family.concept == Concept::DominatingSet {
        let examples = match family.size {
            _ if options.minimum => return Err(Error::MinimumUnsupported),
            None => dominating::examples(graph, options.max_volume, control)?,
            Some(_) => PaperExamples::new(graph, family, options.max_volume)?.collect(control)?,
        };
        return Ok(TeachingSet { examples, lower_bound: None, cut_short: None });
    }
    if let Some(size) = family.mirror_size(n) {
        return fixed_size::teach(graph, family, size, options, control);
    }
    let twins = Twins::merge(graph, options.seed);
    let mut cover = Problem::any_size(&twins.graph).solve(options, control)?;
    cover.trim(&twins.graph, control);
    let positive = cover.sets.iter().map(|set| twins.expand(set)).collect();
    let negative = graph.edges().map(|(u, v)| [u, v]).collect();
    Ok(TeachingSet::new(family, n, positive, negative, cover))
}

/// Few maximal independent sets, each in increasing order, that hold every non-adjacent pair: a
/// pairwise test suite for items whose conflicts are the edges. They are the positives of [`teach`],
/// except that it trims those of a large graph to the members that add a pair.
///
/// `seed` and `effort` are as in [`Options`].
pub fn covering_independent_sets(
    graph: &Graph,
    seed: u64,
    effort: f64,
    control: &Control,
) -> Result<Vec<Vec<usize>>, Error> {
    scope::check_on(Family::all(Concept::IndependentSet), graph)?;
    let options = Options { seed, effort, ..Options::default() };
    let twins = Twins::merge(graph, seed);
    let cover = Problem::any_size(&twins.graph).solve(&options, control)?;
    Ok(cover.sets.iter().map(|set| twins.expand(set)).collect())
}

/// Fails with the `cause` if `volume` listed vertices are more than `limit`.
fn check_volume(volume: f64, limit: u64, cause: impl FnOnce() -> String) -> Result<(), Error> {
    if volume <= limit as f64 { Ok(()) } else { Err(Error::OverLimit { cause: cause(), limit }) }
}
