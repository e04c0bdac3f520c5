//! A checked input: a finite weight on each variable, and any one variable is a set.

use vsets_graph_core::Graph;
use vsets_graph_core::log_space::ln_add;

use crate::Error;
use crate::family::{Family, Rule};
use crate::groups::Groups;

#[derive(Clone)]
pub struct Problem {
    /// The conflicts. With groups, their [shadow](Groups::shadow) or else no edges.
    pub graph: Graph,
    pub groups: Option<Groups>,
    pub ln_weights: Vec<f64>,
    /// The caller's number of each vertex.
    pub original: Vec<usize>,
}

impl Problem {
    /// The independent sets of a graph.
    pub fn new(graph: &Graph, ln_weights: &[f64]) -> Result<Self, Error> {
        Self::of(Family::independent_sets(graph, ln_weights))
    }

    /// Drops the variables that are in no set: those with a loop, of weight zero, or alone in a
    /// group that no set holds whole.
    pub fn of(Family { graph, ln_weights, rule }: Family<'_>) -> Result<Self, Error> {
        let (weights, vertices) = (ln_weights.len(), graph.vertex_count());
        if weights > vertices || weights < vertices && rule == Rule::Conflicts {
            return Err(Error::WeightCount { weights, vertices });
        }
        if let Some(vertex) = ln_weights.iter().position(|ln| ln.is_nan() || *ln == f64::INFINITY) {
            return Err(Error::Weight { vertex });
        }
        let is_misplaced = |&v: &usize| {
            graph.neighbors(v).any(|u| (u < weights) == (v < weights))
                || rule == Rule::NotAll && v >= weights && graph.degree(v) == 0
        };
        if rule != Rule::Conflicts
            && let Some(vertex) = graph.vertices().find(is_misplaced)
        {
            return Err(Error::Group { vertex });
        }
        let is_barred =
            |v| rule == Rule::NotAll && graph.neighbors(v).any(|it| graph.degree(it) == 1);
        let usable = |&v: &usize| ln_weights[v].is_finite() && !graph.has_loop(v) && !is_barred(v);
        let original: Vec<_> = (0..weights).filter(usable).collect();
        let ln_weights = original.iter().map(|&v| ln_weights[v]).collect();
        let groups = (rule != Rule::Conflicts).then(|| Groups::among(graph, rule, &original));
        let graph = match &groups {
            Some(groups) => {
                groups.shadow().unwrap_or_else(|| Graph::from_edges(original.len(), []))
            }
            None if original.len() == vertices => graph.clone(),
            None => graph.induced(&original),
        };
        Ok(Self { graph, groups, ln_weights, original })
    }

    /// The problem on some of the components.
    pub fn part(&self, vertices: &[usize]) -> Self {
        Self {
            graph: self.graph.induced(vertices),
            groups: self.groups.as_ref().map(|groups| groups.part(vertices)),
            ln_weights: vertices.iter().map(|&v| self.ln_weights[v]).collect(),
            original: vertices.iter().map(|&v| self.original[v]).collect(),
        }
    }

    pub fn rule(&self) -> Rule {
        self.groups.as_ref().map_or(Rule::Conflicts, |groups| groups.rule)
    }

    /// The graph that joins each variable to its conflicts, or to its groups.
    pub fn links(&self) -> &Graph {
        self.groups.as_ref().map_or(&self.graph, |groups| &groups.incidence)
    }

    /// The variables of each component, in breadth-first order.
    pub fn components(&self) -> impl Iterator<Item = Vec<usize>> {
        self.links().components().map(|mut nodes| {
            nodes.retain(|&node| node < self.ln_weights.len());
            nodes
        })
    }

    /// For each vertex, its degree, or what its groups amount to.
    pub fn rivals(&self) -> Vec<f64> {
        let rivals =
            |v| self.groups.as_ref().map_or(self.graph.degree(v) as f64, |it| it.rivals(v));
        self.graph.vertices().map(rivals).collect()
    }

    /// For each vertex, ln(1 + weight): what it adds to the logarithm of the count when alone.
    pub fn heights(&self) -> Vec<f64> {
        self.ln_weights.iter().map(|&ln_weight| ln_add(0.0, ln_weight)).collect()
    }
}
