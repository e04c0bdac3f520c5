//! Conversions to and from petgraph.

use petgraph::graph::UnGraph;
use petgraph::visit::{EdgeRef, IntoEdgeReferences, IntoNodeIdentifiers, NodeIndexable};

use crate::Graph;

impl Graph {
    /// The graph of any petgraph graph, and the node that each vertex stands for.
    ///
    /// Direction, repeats and weights are dropped. The gaps that removed nodes leave in a
    /// `StableGraph` do not become vertices.
    ///
    /// ```
    /// use petgraph::stable_graph::StableDiGraph;
    /// use vsets_graph_core::Graph;
    ///
    /// let mut theirs = StableDiGraph::<(), ()>::from_edges([(0, 1), (2, 3), (3, 2), (3, 3)]);
    /// theirs.remove_node(1.into());
    /// let (graph, nodes) = Graph::from_petgraph(&theirs);
    /// assert_eq!(graph, Graph::from_edges(3, [(1, 2), (2, 2)]));
    /// assert_eq!(nodes, [0.into(), 2.into(), 3.into()]);
    /// assert_eq!(Graph::from_petgraph(&graph.to_petgraph()).0, graph);
    /// ```
    pub fn from_petgraph<G>(graph: G) -> (Self, Vec<G::NodeId>)
    where
        G: IntoNodeIdentifiers + IntoEdgeReferences + NodeIndexable,
    {
        let nodes: Vec<_> = graph.node_identifiers().collect();
        let mut vertices = vec![0; graph.node_bound()];
        for (v, &node) in nodes.iter().enumerate() {
            vertices[graph.to_index(node)] = v;
        }
        let vertex = |node| vertices[graph.to_index(node)];
        let edges =
            graph.edge_references().map(|edge| (vertex(edge.source()), vertex(edge.target())));
        (Self::from_edges(nodes.len(), edges), nodes)
    }

    /// The same graph in petgraph, loops included. Vertex `v` is the node with index `v`.
    pub fn to_petgraph(&self) -> UnGraph<(), ()> {
        let mut graph = UnGraph::with_capacity(self.vertex_count(), self.edge_count());
        let nodes: Vec<_> = self.vertices().map(|_| graph.add_node(())).collect();
        let edges = self.edges().chain(self.loops().map(|v| (v, v)));
        graph.extend_with_edges(edges.map(|(u, v)| (nodes[u], nodes[v])));
        graph
    }
}
