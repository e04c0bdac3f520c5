//! Exact samples of one small size, by drawing subsets until one is independent.
//!
//! Such sets are counted without the graph's whole count, which may be far out of reach.

use rand::seq::index;
use vsets_graph_core::VertexSet;
use vsets_graph_core::random::Random;

use crate::instance::Instance;
use crate::ln_of;

/// The most pairs of vertices that one sample may take to test, on average.
const MAX_PAIRS: f64 = 1e4;

/// Whether this is a quick way to the sets of `size`, which weigh e^`ln_total` together.
pub(super) fn suit(instance: &Instance<'_>, size: usize, ln_total: f64) -> bool {
    let Some(weight) = instance.common_weight().filter(|_| !instance.cliques) else { return false };
    let ln_weight = if instance.mirrored { -ln_of(&weight) } else { ln_of(&weight) };
    let n = instance.vertices.len();
    let ln_all: f64 = (0..size).map(|k| ((n - k) as f64 / (k + 1) as f64).ln() + ln_weight).sum();
    (ln_all - ln_total).exp() * (size as f64).powi(2) < MAX_PAIRS
}

pub(super) fn draw(instance: &Instance<'_>, size: usize, random: &mut Random) -> VertexSet {
    let graph = &instance.graph;
    loop {
        let members = index::sample(random, graph.vertex_count(), size).into_vec();
        let fits = |(i, &v): (usize, &usize)| {
            !graph.has_loop(v) && members[..i].iter().all(|&u| !graph.has_edge(u, v))
        };
        if members.iter().enumerate().all(fits) {
            return instance.lift(members);
        }
    }
}
