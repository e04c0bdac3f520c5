//! Vertices with the same neighbours can lie in the same sets, so one may stand for them all.
//!
//! The smallest cover keeps its size: a cover of the graph restricts to any induced subgraph, and
//! a cover of the representatives extends to their twins.

use rand::seq::SliceRandom;
use rustc_hash::FxHashMap;
use vsets_graph_core::{Graph, VertexSet, random};

pub struct Twins {
    /// The graph on the representatives, in a seeded random order that breaks later ties.
    pub graph: Graph,
    /// The vertices that each representative stands for.
    classes: Vec<Vec<usize>>,
    vertices: usize,
}

impl Twins {
    pub fn merge(graph: &Graph, seed: u64) -> Self {
        let mut classes: Vec<Vec<usize>> = Vec::new();
        let mut class_of = FxHashMap::default();
        for v in graph.vertices() {
            let class = *class_of.entry(graph.neighbor_slice(v)).or_insert_with(|| {
                classes.push(Vec::new());
                classes.len() - 1
            });
            classes[class].push(v);
        }
        // Twins that are adjacent to all else need a set of their own, which takes two to ask for.
        for class in 0..classes.len() {
            let twins = &mut classes[class];
            if twins.len() > 1 && graph.degree(twins[0]) + twins.len() == graph.vertex_count() {
                let second = twins.split_off(1);
                classes.push(second);
            }
        }
        classes.shuffle(&mut random::stream(seed, &[0]));
        let representatives: Vec<_> = classes.iter().map(|class| class[0]).collect();
        Self { graph: graph.induced(&representatives), classes, vertices: graph.vertex_count() }
    }

    /// The vertices that a set of representatives stands for, in increasing order.
    pub fn expand(&self, set: &VertexSet) -> Vec<usize> {
        let vertices = set.iter().flat_map(|v| &self.classes[v]).copied();
        VertexSet::from_vertices(self.vertices, vertices).iter().collect()
    }
}
