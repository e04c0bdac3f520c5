//! One optimal set.

use std::borrow::Cow;

use num_integer::Integer;
use vsets_exact::{BigInt, Rational, Weights, common_denominator};
use vsets_graph_core::search::{self, Optimum};
use vsets_graph_core::{Control, Graph, Stopped, VertexSet};

use crate::answer::Error;
use crate::heaviest_matching::heaviest_matching;
use crate::kinds::Sets;
use crate::options::Options;
use crate::question::Question;

/// The best set that [`find`] found, and what it proved.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BestSet {
    /// Its vertices or, for matchings, its edges, numbered as in [`Graph::edges`].
    pub set: VertexSet,
    /// Its size, or the sum of its weights.
    pub value: Rational,
    /// No set of the kind has a better value than this.
    pub bound: Rational,
    /// Why the search ended before it had proved the set optimal, if it did.
    pub stopped: Option<Stopped>,
}

/// Why [`find`] has no set.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum FindError {
    /// No set is of this kind.
    #[error("the graph has no {}", .0.concept().plural())]
    NoSet(Sets),
    /// The reductions hold for weights of zero or more.
    #[error("finding an optimal set needs weights of zero or more, and one is {0}")]
    NegativeWeight(Box<Rational>),
    /// The weights do not scale to 64-bit integers.
    #[error(
        "the weights differ too much in size to be added exactly; over their common denominator, each may have 19 digits"
    )]
    WeightsTooLong,
    /// What other questions can fail with too.
    #[error(transparent)]
    Other(#[from] Error),
}

/// One optimal set: a smallest cover or dominating set, or a largest set of another kind. Weights add.
///
/// If it is stopped, it returns the best set so far and a proved bound. Of the `options` it takes the
/// seed and the time limit, or else that of estimates.
///
/// ```
/// use vsets_counting::{Control, Options, Question, Sets, find, generators};
///
/// let board = generators::queen(6, 6);
/// let question = Question::new(&board, Sets::DominatingSets);
/// let best = find(&question, &Options::default(), &Control::default())?;
/// assert_eq!((best.set.len(), best.stopped), (3, None));
/// # Ok::<(), vsets_counting::FindError>(())
/// ```
pub fn find(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<BestSet, FindError> {
    let Question { graph, of, .. } = *question;
    let limit = options.time_limit.or(options.estimate_time_limit);
    let control = &limit.into_iter().fold(control.clone(), Control::with_time_limit);
    let (weights, unit) = whole_weights(question)?;
    let seed = options.estimate.seed;
    let independent = || {
        let Optimum { set, bound, .. } =
            search::heaviest_independent_set(graph, &weights, seed, control);
        (maximal_independent_set(graph, set), bound)
    };
    let (set, bound) = match of {
        Sets::IndependentSets | Sets::MaximalIndependentSets => independent(),
        Sets::Covers | Sets::MinimalCovers => {
            let (set, bound) = independent();
            let total: u128 = weights.iter().map(|&weight| u128::from(weight)).sum();
            (set.complement(), total.saturating_sub(bound))
        }
        Sets::Cliques | Sets::MaximalCliques => {
            let Optimum { set, bound, .. } =
                search::heaviest_clique(graph, &weights, seed, control);
            (maximal_clique(graph, set), bound)
        }
        Sets::DominatingSets | Sets::TotalDominatingSets => {
            let clause = |v| graph.neighbors(v).chain((of == Sets::DominatingSets).then_some(v));
            let best =
                search::lightest_hitting_set(graph.vertices().map(clause), &weights, seed, control);
            best.map(|best| (best.set, best.bound)).ok_or(FindError::NoSet(of))?
        }
        Sets::Matchings | Sets::MaximalMatchings | Sets::PerfectMatchings => {
            let best = heaviest_matching(graph, &weights, of == Sets::PerfectMatchings, control);
            best.map_err(Error::from)?.ok_or(FindError::NoSet(of))?
        }
    };
    let value: u128 = set.iter().map(|member| u128::from(weights[member])).sum();
    let stopped = control.check().err().filter(|_| value != bound);
    assert!(of.concept().holds(graph, &set), "the set that was found must be of its kind");
    assert!(value == bound || stopped.is_some(), "a search that ends must prove its set");
    let [value, bound] = [value, bound].map(|whole| &unit * BigInt::from(whole));
    Ok(BestSet { set, value, bound, stopped })
}

/// The weights as multiples of the largest unit that divides them all, which makes bounds tightest.
fn whole_weights(question: &Question<'_>) -> Result<(Vec<u64>, Rational), FindError> {
    let members = question.of.concept().universe(question.graph);
    let listed = match question.weights {
        Weights::PerVertex(weights) if weights.len() == members => Cow::Borrowed(&weights[..]),
        Weights::PerVertex(weights) => {
            let miscount =
                vsets_sis::Error::WeightCount { weights: weights.len(), vertices: members };
            return Err(Error::from(miscount).into());
        }
        Weights::InAndOut(_) => return Err(Error::NotWithOptimal("weights of literals").into()),
        same => Cow::Owned(vec![same.of(0)[0].clone()]),
    };
    if let Some(weight) = listed.iter().find(|weight| *weight.numer() < BigInt::ZERO) {
        return Err(FindError::NegativeWeight(weight.clone().into()));
    }
    let common = common_denominator(listed.iter());
    let scaled = || listed.iter().map(|weight| weight.numer() * &common / weight.denom());
    let divisor = scaled().fold(BigInt::ZERO, |divisor, it| match divisor == BigInt::ONE {
        true => divisor,
        false => divisor.gcd(&it),
    });
    let divisor = divisor.max(BigInt::ONE);
    let whole: Result<Vec<_>, _> = scaled().map(|it| u64::try_from(it / &divisor)).collect();
    let whole = whole.map_err(|_| FindError::WeightsTooLong)?;
    Ok((whole.into_iter().cycle().take(members).collect(), Rational::new(divisor, common)))
}

fn maximal_independent_set(graph: &Graph, mut set: VertexSet) -> VertexSet {
    for v in graph.vertices() {
        if !set.contains(v) && !graph.has_loop(v) && !graph.neighbors(v).any(|u| set.contains(u)) {
            set.insert(v);
        }
    }
    set
}

fn maximal_clique(graph: &Graph, mut set: VertexSet) -> VertexSet {
    let mut size = set.len();
    for v in graph.vertices() {
        if graph.neighbors(v).filter(|&u| set.contains(u)).count() == size {
            size += usize::from(set.insert(v));
        }
    }
    set
}
