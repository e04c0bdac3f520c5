//! What is counted: weighted sets, of a family that holds all subsets of each of its sets.

use vsets_graph_core::Graph;

/// What a graph says about the sets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Rule {
    /// Each vertex is a variable, and no set holds both ends of an edge: independent sets.
    Conflicts,
    /// A set holds at most one member of each group. Matchings have a variable for each edge, and
    /// a group for each vertex.
    AtMostOne,
    /// A set holds no group whole. With a group for each closed neighbourhood, the sets are the
    /// complements of the dominating sets.
    NotAll,
}

/// The sets of variables that obey a rule. Each weighs the product of its variables' weights.
///
/// The variables are the first vertices of the graph, one for each weight. Unless the rule is
/// [`Rule::Conflicts`], each further vertex is a group, and its neighbours are its members.
///
/// ```
/// use vsets_graph_core::{Control, Graph};
/// use vsets_sis::{Family, Options, Rule};
///
/// // The matchings of a ring of 30 edges.
/// let ends = Graph::from_edges(60, (0..30).flat_map(|e| [(e, 30 + e), (e, 30 + (e + 1) % 30)]));
/// let matchings = Family { graph: &ends, ln_weights: &[0.0; 30], rule: Rule::AtMostOne };
/// let report = matchings.estimate(&Options::default(), &Control::default())?;
/// let [low, high] = report.estimate?.ln_interval.map(f64::exp);
/// assert!(low < 1860498.0 && 1860498.0 < high);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Family<'a> {
    /// The variables, and their conflicts or groups. A variable with a loop is in no set.
    pub graph: &'a Graph,
    /// The natural logarithm of each variable's weight.
    pub ln_weights: &'a [f64],
    /// How to read the graph.
    pub rule: Rule,
}

impl<'a> Family<'a> {
    /// The independent sets of a graph.
    pub fn independent_sets(graph: &'a Graph, ln_weights: &'a [f64]) -> Self {
        Self { graph, ln_weights, rule: Rule::Conflicts }
    }
}
