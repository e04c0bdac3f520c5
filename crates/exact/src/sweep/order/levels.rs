//! Breadth-first orders, which cross a long and narrow graph from end to end. A greedy front
//! tends to creep along its side instead.

use vsets_graph_core::Graph;

/// The vertices of a connected graph by their distance from `root`, and the number of the farthest.
fn breadth_first(graph: &Graph, root: usize) -> (Vec<usize>, usize) {
    let mut seen = vec![false; graph.vertex_count()];
    seen[root] = true;
    let (mut order, mut level) = (vec![root], 0..1);
    loop {
        for index in level.clone() {
            let neighbors = graph.neighbors(order[index]);
            order.extend(neighbors.filter(|&u| !std::mem::replace(&mut seen[u], true)));
        }
        if order.len() == level.end {
            return (order, level.len());
        }
        level = level.end..order.len();
    }
}

/// A vertex about as far from the others as any: the end of two breadth-first searches.
pub(super) fn far_vertex(graph: &Graph, start: usize) -> usize {
    (0..2).fold(start, |root, _| {
        let (order, farthest) = breadth_first(graph, root);
        let last_level = order[order.len() - farthest..].iter().copied();
        last_level.min_by_key(|&v| graph.degree(v)).unwrap_or(root)
    })
}

pub(super) fn order(graph: &Graph) -> Vec<usize> {
    breadth_first(graph, far_vertex(graph, 0)).0
}
