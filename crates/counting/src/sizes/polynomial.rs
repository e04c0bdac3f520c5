//! The exact polynomial of an instance, whose variable marks a vertex.

use std::f64::consts::LN_2;

use num_bigint::BigInt;
use vsets_graph_core::Graph;

use crate::Rational;
use crate::algebra::{Polynomial, Weight, kronecker, ln_magnitude, product};
use crate::cliques::Cliques;
use crate::instance::Instance;
use crate::meter::Halt;
use crate::precision::ln_bound;
use crate::scale::Scale;
use crate::slice::Slice;
use crate::solver::Solver;

/// The vertices that the polynomial's variable counts.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Marked {
    Inside,
    Outside,
}

/// Turns the coefficient of a [`polynomial`] for the sets of some size into the question's count.
pub(super) fn weigher(
    instance: &Instance<'_>,
    scale: &Scale,
) -> impl Fn(BigInt, usize) -> Rational {
    let common = instance.weights.as_ref().and_then(|_| instance.common_weight());
    move |count, size| {
        let members = if instance.mirrored { instance.vertices.len() - size } else { size };
        match &common {
            Some(weight) => scale.times_power(weight, members).apply(count),
            None => scale.apply(count),
        }
    }
}

/// The polynomial of the scaled weights, true up to `max_degree`, and its scale. A weight that all
/// vertices share is left to the [`weigher`], as it would only make every number longer.
pub(super) fn polynomial(
    instance: &Instance<'_>,
    marked: Marked,
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<(Polynomial<BigInt>, Scale), Halt> {
    let (weights, scale) = match instance.common_weight() {
        Some(_) => instance.unweighted(),
        None => instance.scaled(),
    };
    let graph = &*instance.graph;
    let mark = |weight: &Weight<BigInt>| Weight {
        outside: Polynomial::monomial(
            weight.outside.clone(),
            usize::from(marked == Marked::Outside),
            max_degree,
        ),
        inside: Polynomial::monomial(
            weight.inside.clone(),
            usize::from(marked == Marked::Inside),
            max_degree,
        ),
    };
    let marked_weights = || weights.iter().map(mark).collect::<Vec<_>>();
    if instance.cliques {
        let cliques = Cliques::new(graph, marked_weights());
        let scale = scale.over(&cliques.divisor().coefficient(0));
        return Ok((cliques.count(&cliques.slices, solver)?, scale));
    }
    if marked == Marked::Outside {
        let Some(kernel) = cover_kernel(graph, max_degree) else {
            return Ok((Polynomial::new(Vec::new()), scale));
        };
        let (graph, marked_weights) = (kernel.conflicts(graph, false), marked_weights());
        check_products(&graph, &kernel.weights(&weights), max_degree, solver)?;
        let polynomial = solver.count(&graph, kernel.weights(&marked_weights))?;
        return Ok((product([polynomial, kernel.factor(&marked_weights)]), scale));
    }
    check_products(graph, &weights, max_degree, solver)?;
    Ok((solver.count(graph, marked_weights())?, scale))
}

/// Refuses a polynomial whose mere products are out of reach, as those of a huge tree are. The
/// plans of the engines do not see the reductions' work.
fn check_products(
    graph: &Graph,
    weights: &[Weight<BigInt>],
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<(), Halt> {
    let all_bits = ln_bound(graph, weights, ln_magnitude) / LN_2;
    let n = graph.vertex_count() as f64;
    let terms = all_bits.min(n).min(max_degree as f64);
    // A coefficient has a binomial factor, and the weights of all vertices.
    let weight_bits: u64 =
        weights.iter().map(|weight| weight.outside.bits().max(weight.inside.bits()) - 1).sum();
    let words = all_bits.min(terms * n.max(2.0).log2() + weight_bits as f64) / 64.0;
    let by_terms = terms * terms / 8.0 * (40.0 + words * words / 8.0);
    let packed = 2.0 * kronecker::product_ticks(terms * words, terms * words);
    if 32.0 * terms * words > solver.meter.memory_limit as f64 {
        Err(Halt::Memory)
    } else if by_terms.min(packed) > solver.meter.ticks_left() {
        Err(Halt::Work)
    } else {
        Ok(())
    }
}

/// The vertices that a cover of at most `size` vertices can leave out, unless there is plainly no
/// such cover. They span at most `size`² edges (the kernel of Buss), with a small matching.
fn cover_kernel(graph: &Graph, size: usize) -> Option<Slice> {
    let mut open: Vec<bool> = graph.vertices().map(|v| !graph.has_loop(v)).collect();
    let mut left = size.checked_sub(graph.loops().len())?;
    loop {
        let is_hub = |&v: &usize| open[v] && graph.neighbors(v).filter(|&u| open[u]).count() > left;
        let hubs: Vec<usize> = graph.vertices().filter(is_hub).collect();
        if hubs.is_empty() {
            break;
        }
        left = left.checked_sub(hubs.len())?;
        hubs.into_iter().for_each(|v| open[v] = false);
    }
    let mut unmatched = open.clone();
    for (u, v) in graph.edges() {
        if unmatched[u] && unmatched[v] {
            (unmatched[u], unmatched[v]) = (false, false);
            left = left.checked_sub(1)?;
        }
    }
    Some(Slice { taken: Vec::new(), open: graph.vertices().filter(|&v| open[v]).collect() })
}
