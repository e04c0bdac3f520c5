//! One size in a graph that is mostly isolated vertices and the leaves of a few hubs.
//!
//! Once the hubs are decided, k vertices are free. They multiply the polynomial of the rest by
//! (1 + x)^k, which may be too long to hold, but one size needs only a few of its coefficients.

use num_bigint::BigInt;
use vsets_graph_core::Graph;

use super::polynomial::{check_products, mark};
use crate::algebra::{Weight, product};
use crate::driver::Solver;
use crate::meter::Halt;
use crate::model::Members;
use crate::rules::{Rules, Slice};

/// Polynomials with fewer terms are quick to multiply out.
const MIN_TERMS: usize = 1000;
/// Each hub doubles the work.
const MAX_HUBS: usize = 6;

/// The hubs of a graph, if deciding them leaves far fewer vertices with an edge than
/// the `terms` that its polynomial would need.
pub(super) fn hubs(graph: &Graph, terms: usize) -> Option<Vec<usize>> {
    if terms < MIN_TERMS {
        return None;
    }
    let leaves = |v: usize| graph.neighbors(v).filter(|&u| graph.degree(u) == 1).count();
    let hubs: Vec<usize> = graph.vertices().filter(|&v| leaves(v) >= MIN_TERMS).collect();
    let is_bound = |&v: &usize| graph.neighbors(v).any(|u| !hubs.contains(&u));
    (hubs.len() <= MAX_HUBS && graph.vertices().filter(is_bound).count() << hubs.len() < terms)
        .then_some(hubs)
}

/// The number of independent sets of `size` vertices.
pub(super) fn count(
    rules: &Rules<'_>,
    hubs: &[usize],
    size: usize,
    solver: &Solver<'_>,
) -> Result<BigInt, Halt> {
    let mut slices = vec![Slice::whole(rules)];
    for &hub in hubs {
        let (open, blocked): (Vec<_>, _) =
            slices.into_iter().partition(|slice| slice.open.contains(&hub));
        slices = blocked;
        slices.extend(open.into_iter().flat_map(|slice| slice.split(rules, hub)).flatten());
    }
    let mut sum = BigInt::ZERO;
    for slice in slices {
        solver.meter.control.check()?;
        let conflicts = rules.graph().induced(&slice.open);
        let bound: Vec<usize> = conflicts.vertices().filter(|&v| conflicts.degree(v) > 0).collect();
        let rest = rules.induced(&bound.iter().map(|&v| slice.open[v]).collect::<Vec<_>>());
        let (free, size) = (slice.open.len() - bound.len(), size - slice.taken.len());
        let weights = vec![Weight::of_member(BigInt::from(1)); bound.len()];
        check_products(&rest, &weights, size, solver)?;
        let counts = solver.count(&rest, mark(&weights, Members::Taken, size))?.coefficients;
        let mut terms =
            (0..=size).rev().zip(counts).skip_while(|&(chosen, _)| chosen > free).peekable();
        let Some(&(most, _)) = terms.peek() else { continue };
        let mut ways = binomial(free, most);
        for (chosen, count) in terms {
            sum += count * &ways;
            ways = ways * chosen / (free - chosen + 1);
        }
    }
    Ok(sum)
}

/// `num_integer::binomial` takes cubic time on long numbers.
fn binomial(n: usize, k: usize) -> BigInt {
    let k = k.min(n - k);
    product((n - k + 1..=n).map(BigInt::from)) / product((1..=k).map(BigInt::from))
}
