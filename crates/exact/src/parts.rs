//! Takes rules apart: decides what is forced, folds what can be, and splits the rest into components.

use vsets_graph_core::{Control, Stopped};

use crate::algebra::{Semiring, Weight, product};
use crate::reduce::{self, Reduced};
use crate::rules::{Rules, Slice};
use crate::tuning::MAX_CACHED_NODES;

/// A component of what the reductions leave.
pub(crate) struct Part<'a, A> {
    pub rules: Rules<'a>,
    pub weights: Vec<Weight<A>>,
    /// The node of the whole that each node stands for.
    pub nodes: Vec<usize>,
}

/// The count is this factor times the counts of these parts. The largest comes last.
pub(crate) fn split<'a, A: Semiring>(
    rules: &'a Rules<'_>,
    weights: Vec<Weight<A>>,
    control: &Control,
) -> Result<(A, Vec<Part<'a, A>>), Stopped> {
    let mut rest = Part { rules: rules.borrowed(), weights, nodes: Vec::new() };
    let forced = rest.simplify();
    let weights = std::mem::take(&mut rest.weights);
    let Reduced { nodes, weights, factor } = reduce::exactly(&rest.rules, weights, control)?;
    rest.keep(nodes, weights);
    // Folding twins can leave a clause with one member.
    let factor = product([forced, factor, rest.simplify()]);
    let mut components: Vec<_> = rest.rules.graph().components().collect();
    if components.len() == 1 && rest.nodes.len() <= MAX_CACHED_NODES {
        return Ok((factor, vec![rest]));
    }
    components.sort_by_key(Vec::len);
    let part = |members: Vec<usize>| Part {
        rules: rest.rules.induced(&members),
        weights: members.iter().map(|&v| rest.weights[v].clone()).collect(),
        nodes: members.iter().map(|&v| rest.nodes[v]).collect(),
    };
    Ok((factor, components.into_iter().map(part).collect()))
}

impl<A: Semiring> Part<'_, A> {
    /// Keeps only `nodes`, with these weights. Until the first call, each node stands for itself.
    fn keep(&mut self, nodes: Vec<usize>, weights: Vec<Weight<A>>) {
        if nodes.len() < self.rules.len() {
            self.rules = self.rules.induced(&nodes);
        }
        let old = std::mem::replace(&mut self.nodes, nodes);
        self.nodes.iter_mut().for_each(|v| *v = old.get(*v).copied().unwrap_or(*v));
        self.weights = weights;
    }

    /// Decides what the groups force, drops the clauses that others imply, and returns the weight
    /// of what it decided.
    fn simplify(&mut self) -> A {
        let Self { rules, weights, .. } = self;
        if !rules.has_groups() {
            return A::one();
        }
        let weightless = rules.variables().filter(|&v| weights[v].inside.is_zero());
        let slice = Slice::whole(rules).deciding(rules, weightless.map(|v| (v, false)));
        let factor = slice.as_ref().map_or_else(A::zero, |slice| slice.factor(weights));
        let slice = slice.map_or_else(Slice::default, |slice| slice.without_implied(rules));
        let weights = slice.weights(weights);
        self.keep(slice.open, weights);
        factor
    }
}
