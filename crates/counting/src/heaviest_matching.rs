//! A heaviest matching: Edmonds' algorithm for equal weights, and otherwise that of rustworkx.

use std::convert::Infallible;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use rustworkx_core::max_weight_matching::max_weight_matching;
use rustworkx_core::petgraph::graph::UnGraph;
use vsets_graph_core::{Control, Graph, Stopped, VertexSet, search};

/// The library recurses into nested blossoms.
const STACK_BYTES: usize = 64 << 20;
const POLL: Duration = Duration::from_millis(10);

/// The edges of a maximal matching, and a bound that it meets unless `control` stopped the search.
/// There is none if it must be perfect and cannot be.
pub(crate) fn heaviest_matching(
    graph: &Graph,
    weights: &[u64],
    is_perfect: bool,
    control: &Control,
) -> Result<Option<(VertexSet, u128)>, Stopped> {
    let mut matching = Matching::new(graph);
    let is_uniform = weights.iter().all(|&weight| weight == weights[0]);
    let mut is_largest = false;
    if is_uniform || is_perfect {
        let (pairs, stopped) = search::largest_matching(graph, control);
        if is_perfect && 2 * pairs.len() < graph.vertex_count() {
            return stopped.map_or(Ok(None), Err);
        }
        is_largest = stopped.is_none();
        pairs.into_iter().for_each(|pair| matching.offer(matching.edge(pair)));
    }
    let solved = match is_uniform {
        true => Vec::from_iter(is_largest.then(|| graph.vertices().collect())),
        false => solve_components(graph, weights, is_perfect, control, &mut matching),
    };
    let mut heaviest_first = Vec::from_iter(0..weights.len());
    heaviest_first.sort_by_key(|&edge| std::cmp::Reverse(weights[edge]));
    heaviest_first.into_iter().for_each(|edge| matching.offer(edge));

    // Each vertex adds half the weight of its edge, or where that is open, of its heaviest.
    let mut shares = vec![0; graph.vertex_count()];
    for (&(u, v), &weight) in matching.edges.iter().zip(weights) {
        (shares[u], shares[v]) = (weight.max(shares[u]), weight.max(shares[v]));
    }
    for v in solved.into_iter().flatten() {
        shares[v] = matching.at[v].map_or(0, |edge| weights[edge]);
    }
    let bound = shares.into_iter().map(u128::from).sum::<u128>() / 2;
    Ok(Some((VertexSet::from_vertices(weights.len(), matching.at.into_iter().flatten()), bound)))
}

struct Matching {
    edges: Vec<(usize, usize)>,
    /// The chosen edge at each vertex.
    at: Vec<Option<usize>>,
}

impl Matching {
    fn new(graph: &Graph) -> Self {
        Self { edges: graph.edges().collect(), at: vec![None; graph.vertex_count()] }
    }

    fn edge(&self, (u, v): (usize, usize)) -> usize {
        self.edges.binary_search(&(u.min(v), u.max(v))).expect("the pair is an edge")
    }

    /// Takes the edge if both its ends are free.
    fn offer(&mut self, edge: usize) {
        let (u, v) = self.edges[edge];
        if self.at[u].or(self.at[v]).is_none() {
            (self.at[u], self.at[v]) = (Some(edge), Some(edge));
        }
    }
}

/// Matches the components anew, smallest first, and returns those that were done in time.
///
/// The library cannot be interrupted, so it has a thread, which is left to end with its component.
fn solve_components(
    graph: &Graph,
    weights: &[u64],
    is_perfect: bool,
    control: &Control,
    matching: &mut Matching,
) -> Vec<Vec<usize>> {
    let mut components = Vec::from_iter(graph.components().filter(|it| it.len() > 1));
    components.sort_by_key(Vec::len);
    let wanted = components.len();
    let weighted = |names: Vec<usize>| {
        let edge = |(u, v): (usize, usize)| {
            (u as u32, v as u32, weights[matching.edge((names[u], names[v]))])
        };
        (UnGraph::<(), u64>::from_edges(graph.induced(&names).edges().map(edge)), names)
    };
    let tasks = Vec::from_iter(
        components.into_iter().take_while(|_| control.check().is_ok()).map(weighted),
    );
    let (sender, receiver) = mpsc::channel();
    let work = move || {
        tasks.into_iter().try_for_each(|(part, names)| {
            let weigh = |edge: rustworkx_core::petgraph::graph::EdgeReference<'_, u64>| {
                Ok::<_, Infallible>(i128::from(*edge.weight()))
            };
            let Ok(pairs) = max_weight_matching(&part, is_perfect, weigh, false);
            sender.send((pairs, names)).ok()
        })
    };
    std::thread::Builder::new().stack_size(STACK_BYTES).spawn(work).expect("a thread can start");
    let mut solved = Vec::new();
    while solved.len() < wanted && control.check().is_ok() {
        match receiver.recv_timeout(POLL) {
            Ok((pairs, names)) => {
                names.iter().for_each(|&v| matching.at[v] = None);
                for (u, v) in pairs {
                    matching.offer(matching.edge((names[u], names[v])));
                }
                solved.push(names);
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => break,
        }
    }
    solved
}
