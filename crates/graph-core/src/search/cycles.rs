//! Lists the chordless cycles, in polynomial time for each.
//!
//! Each cycle is found once, from its least edge. A chordless path grows from that edge, and only
//! towards vertices from which it can still be closed, so no branch is a dead end.

use super::{Budget, SearchError};
use crate::{Graph, VertexSet};

/// What keeping one vertex of a cycle costs, so that a budget also bounds the memory.
const STEPS_PER_KEPT_VERTEX: usize = 500;

/// The vertex sets of the chordless cycles, loops included, each in increasing order.
///
/// A set is a feedback vertex set exactly when it meets them all. There can be exponentially many.
pub fn chordless_cycles(
    graph: &Graph,
    budget: &mut Budget,
) -> Result<Vec<Vec<usize>>, SearchError> {
    let mut cycles: Vec<_> = graph.loops().map(|v| vec![v]).collect();
    let mut core = Core::new(graph);
    graph.loops().for_each(|v| core.remove(v));
    for root in graph.vertices() {
        if !core.live.contains(root) {
            continue;
        }
        let mut open = core.live.clone();
        open.remove(root);
        for second in graph.neighbors(root).filter(|&v| core.live.contains(v)) {
            open.remove(second);
            close_paths(graph, [root, second], open.clone(), &mut cycles, budget)?;
        }
        core.remove(root);
    }
    Ok(cycles)
}

/// Adds the chordless cycles that start with `edge` and go on through `open` vertices.
fn close_paths(
    graph: &Graph,
    edge: [usize; 2],
    open: VertexSet,
    cycles: &mut Vec<Vec<usize>>,
    budget: &mut Budget,
) -> Result<(), SearchError> {
    let [root, second] = edge;
    let mut path = vec![root];
    // The next vertex, the length of the path before it, and the vertices that may follow it.
    let mut pending = vec![(second, 1, open)];
    while let Some((tip, length, mut open)) = pending.pop() {
        path.truncate(length);
        path.push(tip);
        let next: Vec<_> = graph.neighbors(tip).filter(|&v| open.contains(v)).collect();
        next.iter().for_each(|&v| open.remove(v));
        budget.spend(graph.degree(tip) + open.words().len())?;
        let (closing, onward): (Vec<_>, Vec<_>) =
            next.into_iter().partition(|&v| graph.has_edge(root, v));
        for last in closing {
            budget.spend(STEPS_PER_KEPT_VERTEX * (path.len() + 1))?;
            let mut cycle = [path.as_slice(), &[last]].concat();
            cycle.sort_unstable();
            cycles.push(cycle);
        }
        // A path with one way on is followed blindly: the next fork or its end will tell.
        if onward.len() > 1 {
            open = reachable(graph, root, &open, budget)?;
        }
        let leads_back = |&v: &usize| graph.neighbors(v).any(|u| open.contains(u));
        let onward = onward.into_iter().filter(leads_back);
        pending.extend(onward.map(|v| (v, path.len(), open.clone())));
    }
    Ok(())
}

/// The `open` vertices that `root` reaches through open vertices.
fn reachable(
    graph: &Graph,
    root: usize,
    open: &VertexSet,
    budget: &mut Budget,
) -> Result<VertexSet, SearchError> {
    let mut reached = VertexSet::empty(open.universe());
    let mut stack = vec![root];
    while let Some(v) = stack.pop() {
        budget.spend(graph.degree(v))?;
        stack.extend(graph.neighbors(v).filter(|&u| open.contains(u) && reached.insert(u)));
    }
    Ok(reached)
}

/// Invariant: every live vertex has two live neighbours or more, as a vertex on a cycle must.
struct Core<'a> {
    graph: &'a Graph,
    live: VertexSet,
    degrees: Vec<usize>,
}

impl<'a> Core<'a> {
    fn new(graph: &'a Graph) -> Self {
        let degrees = graph.vertices().map(|v| graph.degree(v)).collect();
        let mut core = Self { graph, live: VertexSet::full(graph.vertex_count()), degrees };
        graph.vertices().filter(|&v| graph.degree(v) < 2).for_each(|v| core.remove(v));
        core
    }

    fn remove(&mut self, v: usize) {
        let mut doomed = vec![v];
        while let Some(v) = doomed.pop() {
            if self.live.contains(v) {
                self.live.remove(v);
                self.graph.neighbors(v).for_each(|u| self.degrees[u] -= 1);
                doomed.extend(self.graph.neighbors(v).filter(|&u| self.degrees[u] < 2));
            }
        }
    }
}
