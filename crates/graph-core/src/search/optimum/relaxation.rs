//! The linear relaxation of the heaviest independent set, as a maximum flow in the double cover.
//!
//! Each vertex has a left copy that supplies its weight and a right copy that absorbs it. What
//! spare supply can still reach is a crown: left copies that are in every heaviest set, and right
//! copies that are in none (Nemhauser and Trotter 1975; Hammer, Hansen and Simeone 1982).

use crate::Graph;
use crate::search::{Budget, SearchError};

const UNREACHED: u32 = u32::MAX;

/// The vertices that are 0 in every optimum of the relaxation. Loops are ignored.
///
/// If there are none, no independent set has more than half of the weight of the vertices that
/// have neighbours.
pub fn always_zero(
    graph: &Graph,
    weights: &[u64],
    budget: &mut Budget,
) -> Result<Vec<usize>, SearchError> {
    let mut network = Network::new(graph, weights);
    while network.layer(budget)? {
        for source in graph.vertices() {
            while network.spare[source] > 0 && network.augment(source, budget)? {}
        }
    }
    Ok(graph.vertices().filter(|v| network.levels[weights.len() + v] != UNREACHED).collect())
}

/// Dinic's algorithm. Node `v` is a left copy, and node `n + v` a right one.
struct Network<'a> {
    graph: &'a Graph,
    starts: Vec<usize>,
    /// For each arc, the place of its tail among the neighbours of its head.
    mirrors: Vec<u32>,
    /// What each right copy takes from each neighbour.
    inflows: Vec<u64>,
    spare: Vec<u64>,
    levels: Vec<u32>,
    cursors: Vec<u32>,
    path: Vec<usize>,
}

impl<'a> Network<'a> {
    fn new(graph: &'a Graph, weights: &[u64]) -> Self {
        let n = graph.vertex_count();
        let (mut starts, mut mirrors, mut seen) = (Vec::new(), Vec::new(), vec![0; n]);
        for v in graph.vertices() {
            starts.push(mirrors.len());
            for u in graph.neighbors(v) {
                mirrors.push(seen[u]);
                seen[u] += 1;
            }
        }
        let (inflows, spare) = (vec![0; mirrors.len()], weights.repeat(2));
        let (levels, cursors) = (vec![0; 2 * n], vec![0; 2 * n]);
        Self { graph, starts, mirrors, inflows, spare, levels, cursors, path: Vec::new() }
    }

    fn degree(&self, node: usize) -> usize {
        self.graph.degree(node.checked_sub(self.starts.len()).unwrap_or(node))
    }

    /// Where an arc of `node` leads, unless it can carry no more.
    fn head(&self, node: usize, arc: usize) -> Option<usize> {
        let n = self.starts.len();
        match node.checked_sub(n) {
            None => Some(n + self.graph.neighbor_slice(node)[arc] as usize),
            Some(v) => (self.inflows[self.starts[v] + arc] > 0)
                .then(|| self.graph.neighbor_slice(v)[arc] as usize),
        }
    }

    fn absorbs(&self, node: usize) -> bool {
        node >= self.starts.len() && self.spare[node] > 0
    }

    /// Finds each node's distance from spare supply, and tells whether more can flow.
    fn layer(&mut self, budget: &mut Budget) -> Result<bool, SearchError> {
        budget.spend(self.levels.len())?;
        self.levels.fill(UNREACHED);
        self.cursors.fill(0);
        let mut queue = Vec::from_iter(self.graph.vertices().filter(|&v| self.spare[v] > 0));
        queue.iter().for_each(|&v| self.levels[v] = 0);
        let mut done = 0;
        while let Some(&node) = queue.get(done) {
            done += 1;
            budget.spend(self.degree(node))?;
            for arc in 0..self.degree(node) {
                if let Some(next) = self.head(node, arc).filter(|&it| self.levels[it] == UNREACHED)
                {
                    self.levels[next] = self.levels[node] + 1;
                    queue.push(next);
                }
            }
        }
        Ok(queue.iter().any(|&node| self.absorbs(node)))
    }

    /// Sends flow along one path of rising levels, if there is one.
    fn augment(&mut self, source: usize, budget: &mut Budget) -> Result<bool, SearchError> {
        self.path.clear();
        let mut node = source;
        while !self.absorbs(node) {
            budget.spend(1)?;
            let arc = self.cursors[node] as usize;
            if arc == self.degree(node) {
                let Some(back) = self.path.pop() else { return Ok(false) };
                node = back;
            } else if let Some(next) = self.head(node, arc)
                && self.levels[next] == self.levels[node] + 1
            {
                self.path.push(std::mem::replace(&mut node, next));
                continue;
            }
            self.cursors[node] += 1;
        }
        let n = self.starts.len();
        let arc_of = |v: usize, node: usize| self.starts[v] + self.cursors[node] as usize;
        let returns = self.path.iter().skip(1).step_by(2).map(|&right| arc_of(right - n, right));
        let ends = self.spare[source].min(self.spare[node]);
        let amount = returns.clone().map(|arc| self.inflows[arc]).fold(ends, u64::min);
        returns.for_each(|arc| self.inflows[arc] -= amount);
        for &left in self.path.iter().step_by(2) {
            let right = self.graph.neighbor_slice(left)[self.cursors[left] as usize] as usize;
            self.inflows[self.starts[right] + self.mirrors[arc_of(left, left)] as usize] += amount;
        }
        self.spare[source] -= amount;
        self.spare[node] -= amount;
        Ok(true)
    }
}
