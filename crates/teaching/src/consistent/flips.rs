//! Fits a graph to examples of dominating sets of one size, by local search with example weights.
//!
//! A small negative says only that one of many vertices is undominated, and a SAT solver gets lost
//! in those choices from about 20 vertices on. Here a step takes a wrongly labelled example, makes
//! it heavier, and flips the pair that helps it at the least cost to the others. Only examples that
//! were once wrong are weighed, 64 to a word.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use vsets_graph_core::bits::ones;
use vsets_graph_core::random::Random;
use vsets_graph_core::{BitGraph, Control, Graph, Stopped, VertexSet};

use crate::set_list::members;
use crate::{Examples, Label};

/// Every so many steps, and whenever all the weighed examples are right, more are looked for.
const STEPS_BETWEEN_INTAKES: u64 = 100;
const INTAKE: usize = 32;
/// How many examples one intake looks at, unless it must decide whether the search is over.
const INTAKE_SCAN: usize = 5000;
/// Without forgetting, a vertex that has taken on the neighbours of another tends to keep them.
const WEIGHT_HALF_LIFE: u64 = 500;
/// The steps for which a flipped pair stays as it is.
const TENURE: std::ops::RangeInclusive<u64> = 2..=4;

/// A graph that gives every example its label, if `steps` flips from the edgeless one reach it.
pub fn fit(
    examples: &Examples,
    steps: u64,
    random: &mut Random,
    control: &Control,
) -> Result<Option<Graph>, Stopped> {
    let mut search = Search::new(examples, random);
    let mut wrong = Vec::new();
    for step in 1..=steps {
        control.check()?;
        if step % WEIGHT_HALF_LIFE == 0 {
            let weights = search.blocks.iter_mut().flat_map(|block| &mut block.weights);
            weights.for_each(|weight| *weight = 1 + *weight / 2);
        }
        if step % STEPS_BETWEEN_INTAKES == 0 {
            search.take_in(INTAKE_SCAN, control)?;
        }
        wrong.clear();
        for (at, block) in search.blocks.iter().enumerate() {
            wrong.extend(ones(block.wrong()).map(|bit| (at, bit)));
        }
        if let Some(&(at, bit)) = wrong.choose(random) {
            search.help(at, bit, step, step + random.random_range(TENURE));
        } else if search.take_in(usize::MAX, control)? == 0 {
            return Ok(Some(Graph::from(&search.graph)));
        }
    }
    Ok(None)
}

struct Search<'a> {
    graph: BitGraph,
    blocks: Vec<Block>,
    /// The examples that are not weighed, and where the last look at them ended.
    waiting: Vec<(Label, &'a [u32])>,
    cursor: usize,
    /// For each pair, the step before which it should not be flipped.
    frozen_until: Vec<u64>,
}

impl<'a> Search<'a> {
    fn new(examples: &'a Examples, random: &mut Random) -> Self {
        let n = examples.vertices;
        let mut waiting: Vec<_> = examples.labelled().collect();
        waiting.shuffle(random);
        let (graph, frozen_until) = (BitGraph::edgeless(n), vec![0; n * n]);
        Self { graph, blocks: Vec::new(), waiting, cursor: 0, frozen_until }
    }

    /// Starts to weigh some wrong examples among the next `scan`, and tells how many.
    fn take_in(&mut self, scan: usize, control: &Control) -> Result<usize, Stopped> {
        let n = self.graph.vertex_count();
        let mut dominated = VertexSet::empty(n);
        let mut taken = 0;
        // Going down, a removal moves into the gap an example that has been looked at.
        for looked in 0..scan.min(self.waiting.len()) {
            if looked % INTAKE_SCAN == 0 {
                control.check()?;
            }
            self.cursor = self.cursor.checked_sub(1).unwrap_or(self.waiting.len() - 1);
            let (label, set) = self.waiting[self.cursor];
            dominated.clear();
            dominated.extend(members(set));
            members(set).for_each(|v| dominated.union_with(self.graph.row(v)));
            if (dominated.len() == n) != (label == Label::Positive) {
                self.waiting.swap_remove(self.cursor);
                let mut block = self
                    .blocks
                    .pop_if(|last| last.used != u64::MAX)
                    .unwrap_or_else(|| Block::new(n));
                block.push(label, set);
                block.recount(&self.graph, 0..n);
                self.blocks.push(block);
                taken += 1;
                if taken == INTAKE {
                    break;
                }
            }
        }
        Ok(taken)
    }

    /// Makes a wrong example heavier, and flips the cheapest pair that brings it nearer to right.
    fn help(&mut self, at: usize, bit: usize, step: u64, thaw: u64) {
        self.blocks[at].weights[bit] += 1;
        let (n, block) = (self.graph.vertex_count(), &self.blocks[at]);
        let has = |word: u64| word >> bit & 1 == 1;
        let joins = has(block.positive);
        let those = |test: fn(&Cell) -> u64| -> Vec<_> {
            (0..n).filter(|&v| has(test(&block.cells[v]))).collect()
        };
        let mut ends =
            those(if joins { |cell| cell.alone } else { |cell| cell.once & !cell.member });
        if ends.is_empty() {
            ends = those(|cell| !cell.member);
        }
        let inside = those(|cell| cell.member);
        let pairs = inside.iter().flat_map(|&u| ends.iter().map(move |&v| (u.min(v), u.max(v))));
        let best =
            pairs.filter(|&(u, v)| self.graph.has_edge(u, v) != joins).min_by_key(|&(u, v)| {
                let cost: i64 = self.blocks.iter().map(|block| block.cost(u, v, joins)).sum();
                let frozen_until = self.frozen_until[u * n + v];
                (frozen_until > step, cost, frozen_until)
            });
        let Some((u, v)) = best else { return };
        if joins {
            self.graph.add_edge(u, v)
        } else {
            self.graph.remove_edge(u, v)
        }
        self.frozen_until[u * n + v] = thaw;
        self.blocks.iter_mut().for_each(|block| block.recount(&self.graph, [u, v]));
    }
}

/// Up to 64 examples, one to each bit.
struct Block {
    cells: Vec<Cell>,
    used: u64,
    positive: u64,
    /// The examples that leave at least one vertex undominated, and at least two.
    fails: u64,
    fails_twice: u64,
    weights: [i64; 64],
}

/// The examples that hold a vertex, and that have none or one of its closed neighbourhood.
#[derive(Clone, Copy, Default)]
struct Cell {
    member: u64,
    alone: u64,
    once: u64,
}

impl Block {
    fn new(vertices: usize) -> Self {
        let cells = vec![Cell::default(); vertices];
        Self { cells, used: 0, positive: 0, fails: 0, fails_twice: 0, weights: [1; 64] }
    }

    fn push(&mut self, label: Label, set: &[u32]) {
        let bit = self.used + 1;
        self.used |= bit;
        if label == Label::Positive {
            self.positive |= bit;
        }
        members(set).for_each(|v| self.cells[v].member |= bit);
    }

    /// Catches up with `graph`, in which only the `changed` vertices have other neighbours.
    fn recount(&mut self, graph: &BitGraph, changed: impl IntoIterator<Item = usize>) {
        for v in changed {
            let around = graph.row(v).iter().chain([v]);
            let (once, twice) = count_to_two(around.map(|u| self.cells[u].member));
            (self.cells[v].alone, self.cells[v].once) = (self.used & !once, once & !twice);
        }
        (self.fails, self.fails_twice) = count_to_two(self.cells.iter().map(|cell| cell.alone));
    }

    fn wrong(&self) -> u64 {
        self.used & !(self.fails ^ self.positive)
    }

    /// What joining or separating a pair adds to the weight of the negatives that dominate, and of
    /// the positives, which count once for each vertex that they miss.
    fn cost(&self, u: usize, v: usize, joins: bool) -> i64 {
        let weight = |examples: u64| ones(examples).map(|bit| self.weights[bit]).sum::<i64>();
        let (u, v) = (self.cells[u], self.cells[v]);
        if joins {
            let gain = (u.member & v.alone) | (v.member & u.alone);
            weight(gain & !self.positive & !self.fails_twice) - weight(gain & self.positive)
        } else {
            let lose = (u.member & v.once) | (v.member & u.once);
            weight(lose & self.positive) - weight(lose & !self.positive & !self.fails)
        }
    }
}

/// The bits that are set in at least one of the `words`, and in at least two.
fn count_to_two(words: impl Iterator<Item = u64>) -> (u64, u64) {
    words.fold((0, 0), |(once, twice), word| (once | word, twice | (once & word)))
}
