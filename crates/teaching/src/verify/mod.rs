//! Decides whether examples teach a graph. Nothing here calls the constructions or their searches.

mod dominating;
mod fixed_size;
mod independent;
mod region;

use rustc_hash::FxHashSet;
use vsets_graph_core::search::{Formula, Lit, SearchError, binomial};
use vsets_graph_core::{Concept, Control, Graph, VertexSet};

use crate::set_list::members;
use crate::{Error, Examples, Label, scope};

/// Whether examples teach a graph, with the evidence if they do not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The graph is consistent with the examples, and every consistent graph is equivalent to it.
    Teaches,
    /// The graph gives an example the other label.
    Mislabelled {
        /// The list that the example is in.
        label: Label,
        /// Its place in that list, from 0.
        index: usize,
    },
    /// The labels are right, but they are right for an inequivalent graph too.
    Ambiguous(Rival),
}

/// A graph that is consistent with the examples, but not equivalent to the graph being taught.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rival {
    /// The rival graph.
    pub graph: Graph,
    /// A set that belongs to the family in exactly one of the two graphs. It is never complemented.
    pub witness: VertexSet,
}

/// Decides exactly whether every graph that is consistent with `examples` is equivalent to `graph`.
///
/// For covers and independent sets of every size, the time is O(n² + n · volume / 64) beside
/// checking the labels, and the memory is linear. Fixed sizes and dominating sets go to a SAT
/// solver, which may take exponential time.
pub fn verify(graph: &Graph, examples: &Examples, control: &Control) -> Result<Verdict, Error> {
    let (family, n) = (examples.family, graph.vertex_count());
    scope::check_on(family, graph)?;
    if examples.vertices != n {
        return Err(Error::VertexCount { examples: examples.vertices, graph: n });
    }
    let examples = &*examples.normalized()?;
    control.report("verifying", None);
    if let Some(mislabelled) = find_mislabelled(graph, examples, control)? {
        return Ok(mislabelled);
    }
    let rival = match (family.concept, family.mirror_size(n)) {
        (_, Some(size)) if lists_every_set(examples, size) => None,
        (Concept::DominatingSet, _) => dominating::find_rival(graph, examples, control)?,
        (_, Some(size)) => fixed_size::find_rival(graph, examples, size, control)?,
        (_, None) => independent::find_rival(graph, examples, control)?,
    };
    Ok(rival.map_or(Verdict::Teaches, |mut rival| {
        if examples.complemented {
            rival.witness = rival.witness.complement();
        }
        Verdict::Ambiguous(rival)
    }))
}

fn find_mislabelled(
    graph: &Graph,
    examples: &Examples,
    control: &Control,
) -> Result<Option<Verdict>, Error> {
    let mut scratch = VertexSet::empty(graph.vertex_count());
    for label in Label::BOTH {
        for (index, set) in examples.listed(label).iter().enumerate() {
            control.check()?;
            let belongs = examples.has_family_size(set)
                && if examples.family.concept == Concept::DominatingSet {
                    Concept::DominatingSet.holds(graph, &examples.set(label, index))
                } else {
                    independent::first_two_edges(graph, set, &mut scratch)[0].is_none()
                };
            if belongs != (label == Label::Positive) {
                return Ok(Some(Verdict::Mislabelled { label, index }));
            }
        }
    }
    Ok(None)
}

/// Whether all C(n, `size`) sets are among the examples. SAT would take a conflict for each.
fn lists_every_set(examples: &Examples, size: usize) -> bool {
    let sets = || examples.labelled().map(|(_, set)| set);
    let all = binomial(examples.vertices, size);
    all <= sets().count() as f64 && all == sets().collect::<FxHashSet<_>>().len() as f64
}

/// Requires that the `subset`, which has the size of `set`, is another set, by the shorter clause.
fn require_other_than(
    formula: &mut Formula,
    subset: &[Lit],
    set: &[u32],
) -> Result<(), SearchError> {
    if 2 * set.len() <= subset.len() {
        formula.require(members(set).map(|v| !subset[v]))
    } else {
        require_not_within(formula, subset, set)
    }
}

fn require_not_within(
    formula: &mut Formula,
    subset: &[Lit],
    set: &[u32],
) -> Result<(), SearchError> {
    let inside = VertexSet::from_vertices(subset.len(), members(set));
    formula.require(inside.missing().map(|v| subset[v]))
}

/// The graph with one more edge.
fn with_edge(graph: &Graph, edge: (usize, usize)) -> Graph {
    Graph::from_edges(graph.vertex_count(), graph.edges().chain([edge]))
}
