//! What is certain of a total that was not counted.

use num_traits::Zero;
use vsets_graph_core::Graph;
use vsets_sis::Bounds;
use vsets_sis::log_space::ln_add;

use crate::instance::Instance;
use crate::remainder::{Remainder, rounding};
use crate::{Error, Options, Question};

/// The complement of a larger sparse graph takes too long to build for mere bounds.
const MAX_COMPLEMENTED_VERTICES: usize = 2000;
/// The estimators' survey takes about a quarter of a second on a graph of this size.
const MAX_SURVEYED_ELEMENTS: usize = 300_000;

/// Bounds on the count that hold for sure, found quickly enough to answer an interruption.
pub fn bounds(question: &Question<'_>, options: &Options) -> Result<Bounds, Error> {
    let instance = Instance::new(question)?;
    if instance.has_negative_weight() {
        return Err(Error::NegativeWeight);
    } else if instance.constant.is_zero() {
        return Ok(Bounds { ln_lower: f64::NEG_INFINITY, ln_upper: f64::NEG_INFINITY });
    } else if instance.cliques && instance.vertices.len() > MAX_COMPLEMENTED_VERTICES {
        return Err(Error::ComplementTooLarge);
    }
    let Remainder { graph, ln_weights, ln_factor } = Remainder::whole(&instance, options)?;
    let Bounds { ln_lower, ln_upper } = match graph.vertex_count() + graph.edge_count() / 8 {
        ..=MAX_SURVEYED_ELEMENTS => vsets_sis::bounds(&graph, &ln_weights)?,
        _ => in_one_pass(&graph, &ln_weights),
    };
    let rounding = rounding(ln_upper + ln_factor.abs(), graph.vertex_count());
    Ok(Bounds {
        ln_lower: ln_lower + ln_factor - rounding,
        ln_upper: ln_upper + ln_factor + rounding,
    })
}

/// All subsets of one independent set are independent, and no independent set has both ends of an
/// edge of a matching. The set and the matching are greedy.
fn in_one_pass(graph: &Graph, ln_weights: &[f64]) -> Bounds {
    let mut unblocked = vec![true; graph.vertex_count()];
    graph.loops().for_each(|v| unblocked[v] = false);
    let mut unmatched = unblocked.clone();
    let (mut ln_lower, mut ln_upper) = (0.0, 0.0);
    for v in graph.vertices() {
        let free = ln_add(0.0, ln_weights[v]);
        if unblocked[v] {
            graph.neighbors(v).for_each(|u| unblocked[u] = false);
            ln_lower += free;
        }
        if std::mem::take(&mut unmatched[v]) {
            let partner = graph.neighbors(v).find(|&u| std::mem::take(&mut unmatched[u]));
            ln_upper += partner.map_or(free, |u| ln_add(free, ln_weights[u]));
        }
    }
    Bounds { ln_lower, ln_upper }
}

#[cfg(test)]
mod tests {
    use vsets_graph_core::{Control, generators};

    use super::*;
    use crate::{Rational, Sets, Weights, count, ln_of};

    #[test]
    fn one_pass_encloses_the_count() {
        for seed in 0..40 {
            let edges = generators::gnp(12, seed as f64 / 40.0, seed);
            let graph = Graph::from_edges(12, edges.edges().chain([(3, 3)]));
            let weights: Vec<_> =
                (0..12).map(|v| Rational::new((1 + v % 5).into(), 3.into())).collect();
            let Bounds { ln_lower, ln_upper } =
                in_one_pass(&graph, &weights.iter().map(ln_of).collect::<Vec<_>>());
            let weights = Weights::PerVertex(weights);
            let question = Question::new(&graph, Sets::IndependentSets).weighted(&weights);
            let count = count(&question, &Options::default(), &Control::default());
            let ln_count = ln_of(&count.unwrap().exact().unwrap());
            assert!((ln_lower - 1e-9..ln_upper + 1e-9).contains(&ln_count), "seed {seed}");
        }
    }
}
