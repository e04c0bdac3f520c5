//! Predicts the work of branching by walking random paths of its tree (Knuth, "Estimating the
//! efficiency of backtrack programs"). Paths favour the subproblems that look expensive.

use std::collections::BinaryHeap;

use rand::RngExt;
use vsets_graph_core::Graph;
use vsets_graph_core::bits::{members, ones};
use vsets_graph_core::random::{self, Random};

use super::node::Node;
use super::weighted::Style;
use super::word::{self, Move, Rows, Tuning};
use crate::rules::Slice;
use crate::tuning::{HOPELESS_COPIES, WORK_EXPONENT};

/// The ticks that a node of several words takes to make its children.
pub(super) fn node_ticks(node: &Node, children: usize) -> u64 {
    (node.pass_ticks() + 150) * children as u64
}

/// The predicted ticks of [`super::count`], from `probes` paths, and the ticks spent on that.
/// Gives infinity for a graph that is plainly out of reach.
pub(crate) fn predict(graph: &Graph, style: Style, probes: usize) -> (f64, f64) {
    let n = graph.vertex_count();
    // Few edges leave a huge number of sets, unless a few vertices have most of them.
    let sparse = n > 128 && graph.edge_count() * 40 < n * n;
    if sparse && (n > 1024 || graph.vertices().filter(|&v| graph.degree(v) * 4 > n).count() == 0) {
        return (f64::INFINITY, 0.0);
    }
    let mut probe = Probe { tuning: style.tuning(), random: random::stream(0, &[]), spent: 0 };
    let ticks = probe.node(&Node::new(graph), probes, 1.0);
    (ticks, probe.spent as f64)
}

fn guess(vertices: u32, degree_sum: usize) -> f64 {
    let sets = word::expected_sets(vertices, word::sparsity(vertices, degree_sum), 1e30);
    f64::from(sets.powf(WORK_EXPONENT)) + 10.0
}

/// Branches until there are about `count` slices, always on the one that looks costliest.
/// Returns them in falling order of that guess.
pub(crate) fn slices(graph: &Graph, count: usize) -> Vec<Slice> {
    let root = Node::new(graph);
    let entry = |taken: Vec<usize>, open: Vec<u64>| {
        let degrees = root.degrees(&open);
        let with_edges = degrees.iter().filter(|&&degree| degree > 0).count() as u32;
        let sparsity = word::sparsity(with_edges, degrees.iter().sum::<u32>() as usize);
        let pivot = degrees.into_iter().zip(members(&open)).max().filter(|&(degree, _)| degree > 0);
        // Positive floats order as their bits do.
        (word::expected_sets(with_edges, sparsity, f32::MAX).to_bits(), pivot, taken, open)
    };
    let mut heap = BinaryHeap::from([entry(Vec::new(), root.all())]);
    while heap.len() < count
        && let Some(&(_, Some((_, v)), ..)) = heap.peek()
        && let Some((_, _, taken, mut open)) = heap.pop()
    {
        open[v / 64] &= !(1 << (v % 64));
        let beside = open.iter().zip(root.row(v)).map(|(open, row)| open & !row).collect();
        heap.push(entry(taken.iter().copied().chain([v]).collect(), beside));
        heap.push(entry(taken, open));
    }
    let costliest_first = heap.into_sorted_vec().into_iter().rev();
    costliest_first
        .map(|(_, _, taken, open)| Slice { taken, open: members(&open).collect() })
        .collect()
}

struct Probe {
    tuning: Tuning,
    random: Random,
    spent: u64,
}

impl Probe {
    /// The predicted ticks of `node`, which stands for `copies` like it, times `copies`.
    fn node(&mut self, node: &Node, probes: usize, copies: f64) -> f64 {
        if copies > HOPELESS_COPIES {
            return f64::INFINITY;
        }
        if let Some(rows) = node.as_word() {
            let live = node.vertices.iter().fold(0, |live, _| live << 1 | 1);
            let total: f64 = (0..probes).map(|_| self.word(&rows, live)).sum();
            return copies * total / probes as f64;
        }
        let children = node.children();
        let own = node_ticks(node, children.len());
        self.spent += own / 2;
        let guesses: Vec<f64> = (children.iter())
            .map(|child| {
                let degrees = node.degrees(&child.open);
                let with_edges = degrees.iter().filter(|&&degree| degree > 0).count();
                guess(with_edges as u32, degrees.iter().sum::<u32>() as usize)
            })
            .collect();
        // Probes are spread evenly over the guesses laid end to end.
        let spacing = guesses.iter().sum::<f64>() / probes as f64;
        let mut position = self.random.random::<f64>();
        let mut total = copies * own as f64;
        for (child, guess) in children.iter().zip(guesses) {
            let share = guess / spacing;
            let hits = (position + share) as usize - position as usize;
            position += share;
            if hits > 0 && total.is_finite() {
                total += self.node(&node.restrict(&child.open).0, hits, copies / share.min(1.0));
            }
        }
        total
    }

    fn word(&mut self, rows: &Rows, live: u64) -> f64 {
        if live == 0 {
            return 0.0;
        }
        let own = word::analysis_ticks(live);
        self.spent += 3 * own;
        let below = match word::analyse(rows, live, &self.tuning) {
            Move::Isolated(isolated) => self.word(rows, live & !isolated),
            Move::Component(part) => self.word(rows, part) + self.word(rows, live & !part),
            Move::Leaf { tail, head_sets, .. } => self.tuning.ticks(head_sets, tail) as f64,
            Move::Branch(v) => {
                let branches = [live & !(1 << v), live & !(1 << v) & !rows[v]];
                let [without, with] = branches.map(|live| {
                    let degrees = ones(live).map(|u| (rows[u] & live).count_ones() as usize);
                    guess(live.count_ones(), degrees.sum())
                });
                let chance = with / (with + without);
                if self.random.random_bool(chance) {
                    self.word(rows, branches[1]) / chance
                } else {
                    self.word(rows, branches[0]) / (1.0 - chance)
                }
            }
        };
        own as f64 + below
    }
}
