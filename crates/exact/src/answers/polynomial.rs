//! The polynomial of a model, whose variable marks an item.

use std::f64::consts::LN_2;

use num_bigint::BigInt;
use vsets_graph_core::Graph;

use crate::algebra::{Polynomial, Weight, kronecker, ln_magnitude};
use crate::driver::{Solver, sum};
use crate::job::ln_bound;
use crate::meter::Halt;
use crate::model::{Members, Model};
use crate::rules::{Rules, Slice};

type Marked = Vec<Weight<Polynomial<BigInt>>>;

/// The weights with the variable on the `marked` items, true up to `max_degree`.
pub(super) fn mark(weights: &[Weight<BigInt>], marked: Members, max_degree: usize) -> Marked {
    let term = |weight: &BigInt, side| {
        Polynomial::monomial(weight.clone(), usize::from(marked == side), max_degree)
    };
    let mark = |Weight { outside, inside }: &Weight<BigInt>| Weight {
        outside: term(outside, Members::Left),
        inside: term(inside, Members::Taken),
    };
    weights.iter().map(mark).collect()
}

/// The polynomial of these weights of the open items, true up to `max_degree`.
pub(super) fn polynomial(
    model: &Model<'_>,
    weights: &[Weight<BigInt>],
    marked: Members,
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<Polynomial<BigInt>, Halt> {
    if let (Some(rules), Members::Left) = (model.rules().filter(|it| !it.has_groups()), marked) {
        let all = mark(weights, marked, max_degree);
        return sum(kernel(rules.graph(), max_degree), &all, |kernel| {
            let rules = rules.induced(&kernel.open);
            check_products(&rules, &kernel.weights(weights), max_degree, solver)?;
            solver.count(&rules, kernel.weights(&all))
        });
    }
    model.rules().map_or(Ok(()), |rules| check_products(rules, weights, max_degree, solver))?;
    solver.solve(model, mark(weights, marked, max_degree))
}

/// Refuses a polynomial whose mere products are out of reach, as those of a huge tree are. The
/// plans of the engines do not see the reductions' work.
pub(super) fn check_products(
    rules: &Rules<'_>,
    weights: &[Weight<BigInt>],
    max_degree: usize,
    solver: &Solver<'_>,
) -> Result<(), Halt> {
    let all_bits = ln_bound(rules, weights, ln_magnitude) / LN_2;
    let n = rules.len() as f64;
    let terms = all_bits.min(n).min(max_degree as f64);
    // A coefficient has a binomial factor, and the weights of all vertices.
    let weight_bits: u64 = weights
        .iter()
        .map(|weight| weight.outside.bits().max(weight.inside.bits()).saturating_sub(1))
        .sum();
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

/// The variables that a solution can take if it leaves out at most `size`, unless there is plainly
/// none. They span at most `size`² edges (the kernel of Buss), with a small matching.
fn kernel(graph: &Graph, size: usize) -> Option<Slice> {
    let (mut open, mut left) = (vec![true; graph.vertex_count()], size);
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
