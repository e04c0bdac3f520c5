//! The engine for dense graphs: i(G) = i(G - v) + i(G - N\[v\]) on a vertex of highest degree.
//!
//! Nothing is cached, so it needs next to no memory and its branches run side by side.

mod bits;
mod cost;
mod leaf;
mod marginals;
mod node;
pub(crate) mod small;
mod weighted;
mod word;

use vsets_graph_core::Graph;

pub(crate) use self::bits::pack;
pub(crate) use self::cost::{predict, slices};
use self::node::{Child, Node};
pub(crate) use self::weighted::Style;
use self::weighted::Weights;
use crate::algebra::{Gradient, Semiring, Weight};
use crate::meter::{self, Halt, Meter};
use crate::rules::Rules;
use crate::tuning::MAX_TINY_NODES;

/// Smaller nodes finish too soon to be worth sharing between threads.
const MIN_THREADED_VERTICES: usize = 80;

/// The weighted count of the independent sets of a graph with no loop.
pub(crate) fn count<R: Semiring>(
    graph: &Graph,
    weights: &[Weight<R>],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<R, Halt> {
    let weighted = Weights::new(weights);
    Search::run(
        graph,
        weights,
        &|rows, vertices, ticks| weighted.count(rows, vertices, ticks),
        threaded,
        meter,
    )
}

/// Like [`count`] for weights of members that are not negative, with the part that holds each vertex.
pub(crate) fn count_with_marginals(
    graph: &Graph,
    weights: &[f64],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<Gradient, Halt> {
    let weights: Vec<_> = (0..)
        .zip(weights)
        .map(|(v, &weight)| Weight::of_member(Gradient::of_vertex(v, weight)))
        .collect();
    Search::run(
        graph,
        &weights,
        &|rows, vertices, ticks| marginals::count(&weights, rows, vertices, ticks),
        threaded,
        meter,
    )
}

/// The number of solutions of a few variables, with no planning and no allocation.
pub(crate) fn tiny(rules: &Rules<'_>) -> Option<u64> {
    let (rows, live) = tiny_rows(rules)?;
    Some(leaf::Scratch::with(|it| word::count(&mut leaf::Counts(it), &rows, live, &mut 0).0[0]))
}

/// Like [`tiny`], for each size.
pub(crate) fn tiny_by_size(rules: &Rules<'_>) -> Option<Vec<u64>> {
    let (rows, live) = tiny_rows(rules)?;
    let sizes = leaf::Scratch::with(|it| word::count(&mut leaf::Sizes(it), &rows, live, &mut 0));
    Some(sizes.coefficients.into_iter().map(|count| count.0[0]).collect())
}

fn tiny_rows(rules: &Rules<'_>) -> Option<(word::Rows, u64)> {
    let (graph, mut rows) = (
        Some(rules.graph()).filter(|_| rules.len() <= MAX_TINY_NODES && !rules.has_groups())?,
        [0; 64],
    );
    graph.vertices().for_each(|v| rows[v] = graph.neighbors(v).fold(0, |row, u| row | 1 << u));
    Some((rows, (1 << rules.len()) - 1))
}

/// Counts the subproblem with these rows and vertices, and adds its work to the ticks.
type CountWord<'a, R> = &'a (dyn Fn(&word::Rows, &[u32], &mut u64) -> R + Sync);

struct Search<'a, R> {
    weights: &'a [Weight<R>],
    count_word: CountWord<'a, R>,
    /// Whether some vertex weighs other than one when it is out.
    outside_matters: bool,
    threaded: bool,
    meter: &'a Meter<'a>,
}

impl<'a, R: Semiring> Search<'a, R> {
    /// The meter is shared between threads, so it hears of work only in pieces this large.
    const UNREPORTED_TICKS: u64 = 1 << 17;

    fn run(
        graph: &Graph,
        weights: &'a [Weight<R>],
        count_word: CountWord<'a, R>,
        threaded: bool,
        meter: &'a Meter<'a>,
    ) -> Result<R, Halt> {
        let outside_matters = weights.iter().any(|weight| !weight.outside.is_one());
        let search =
            Self { weights, count_word, outside_matters, threaded: threaded && R::THREADED, meter };
        let (root, mut ticks) = (Node::new(graph), 0);
        let count = search.term(&root, &Child { taken: None, open: root.all() }, 0, &mut ticks)?;
        meter.spend::<R>(ticks).map(|()| count)
    }

    /// Adds to `ticks` the work that the meter has not yet heard of.
    fn count(&self, node: &Node, depth: usize, ticks: &mut u64) -> Result<R, Halt> {
        if *ticks > Self::UNREPORTED_TICKS {
            self.meter.spend::<R>(std::mem::take(ticks))?;
        }
        if let Some(rows) = node.as_word() {
            return Ok((self.count_word)(&rows, &node.vertices, ticks));
        }
        let children = node.children();
        *ticks += cost::node_ticks(node, children.len());
        // Terms are added in one order on any threads, so that floats round alike.
        let mut sum = R::zero();
        if self.threaded && (depth < 2 || depth < 4 && node.vertices.len() >= MIN_THREADED_VERTICES)
        {
            let terms = meter::map_all(children, true, |child| {
                let mut ticks = 0;
                let term = self.term(node, &child, depth, &mut ticks)?;
                self.meter.spend::<R>(ticks).map(|()| term)
            })?;
            terms.into_iter().for_each(|term| sum.absorb(term));
        } else {
            for child in &children {
                sum.absorb(self.term(node, child, depth, ticks)?);
            }
        }
        Ok(sum)
    }

    fn term(&self, node: &Node, child: &Child, depth: usize, ticks: &mut u64) -> Result<R, Halt> {
        let weight = |v: u32| &self.weights[v as usize];
        let (rest, isolated) = node.restrict(&child.open);
        let mut term = self.count(&rest, depth + 1, ticks)?;
        term = isolated.iter().fold(term, |term, &v| term.times(&weight(v).free()));
        if self.outside_matters {
            let is_out =
                |&v: &usize| child.open[v / 64] >> (v % 64) & 1 == 0 && Some(v) != child.taken;
            let outside = (0..node.vertices.len()).filter(is_out);
            term = outside.fold(term, |term, v| term.times(&weight(node.vertices[v]).outside));
        }
        Ok(child
            .taken
            .into_iter()
            .fold(term, |term, v| term.times(&weight(node.vertices[v]).inside)))
    }
}
