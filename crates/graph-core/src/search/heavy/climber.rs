//! Local search in O(n) memory, with one move: a vertex enters and puts out its neighbours.
//!
//! Invariant: `against[v]` is the worth of the neighbours of `v` in the set. Worths are the weights
//! scaled to integers, so that the sums do not drift.

use std::collections::BinaryHeap;

use rand::RngExt;

use super::meter::Meter;
use crate::random::Random;
use crate::search::budget::SearchError;
use crate::{Graph, VertexSet};

/// The worth of the heaviest vertex. A sum over all vertices still fits an `i64`.
const TOP_WORTH: f64 = (1u64 << 31) as f64;
/// Annealing takes a loss of one mean weight with chance e^-4 at first, and e^-12 at last.
const COLDNESS: [f64; 2] = [4.0, 12.0];

#[derive(Clone)]
pub struct Climber<'a> {
    graph: &'a Graph,
    /// Zero for a vertex that is in no set.
    worths: Vec<i64>,
    mean_worth: f64,
    against: Vec<i64>,
    held: VertexSet,
    total: i64,
    /// The steps that are not yet paid for.
    owed: usize,
}

impl<'a> Climber<'a> {
    pub fn new(graph: &'a Graph, weights: &[f64]) -> Self {
        let n = graph.vertex_count();
        let top = weights.iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let worth = |&weight: &f64| match weight > 0.0 {
            true => ((weight / top * TOP_WORTH) as i64).max(1),
            false => 0,
        };
        let mut worths: Vec<_> = weights.iter().map(worth).collect();
        graph.loops().for_each(|v| worths[v] = 0);
        let mean_worth = worths.iter().sum::<i64>() as f64 / n as f64;
        let held = VertexSet::empty(n);
        Self { graph, worths, mean_worth, against: vec![0; n], held, total: 0, owed: 0 }
    }

    pub fn set(&self) -> &VertexSet {
        &self.held
    }

    pub fn can_hold(&self, v: usize) -> bool {
        self.worths[v] > 0
    }

    /// Starts again, and takes each vertex of `order` that is still free.
    pub fn restart(&mut self, order: impl IntoIterator<Item = usize>) {
        self.against.fill(0);
        self.held.clear();
        self.total = 0;
        self.owed += 2 * self.against.len();
        for v in order {
            if self.against[v] == 0 {
                self.push(v);
            }
        }
    }

    /// Puts `v` in and its neighbours out.
    pub fn push(&mut self, v: usize) {
        if self.held.contains(v) || !self.can_hold(v) {
            return;
        }
        for u in self.graph.neighbors(v) {
            if self.against[v] == 0 {
                break;
            } else if self.held.contains(u) {
                self.held.remove(u);
                self.shift(u, -self.worths[u]);
            }
        }
        self.held.insert(v);
        self.shift(v, self.worths[v]);
    }

    fn shift(&mut self, v: usize, worth: i64) {
        self.graph.neighbors(v).for_each(|u| self.against[u] += worth);
        self.total += worth;
        self.owed += 8 + self.graph.degree(v);
    }

    /// Offers each vertex a place, which it takes if `accept` allows the loss of worth.
    fn sweep(
        &mut self,
        meter: &mut Meter<'_>,
        mut accept: impl FnMut(i64) -> bool,
    ) -> Result<(), SearchError> {
        for v in self.graph.vertices() {
            if !self.held.contains(v) && accept(self.against[v] - self.worths[v]) {
                self.push(v);
            }
        }
        meter.spend(std::mem::take(&mut self.owed) + 3 * self.against.len())
    }

    /// Makes every move that gains, which leaves the set maximal.
    pub fn climb(&mut self, meter: &mut Meter<'_>) -> Result<(), SearchError> {
        loop {
            let before = self.total;
            self.sweep(meter, |loss| loss < 0)?;
            if self.total == before {
                return Ok(());
            }
        }
    }

    /// Simulated annealing, and then a climb. Even swaps open the way to two vertices for one.
    pub fn anneal(
        &mut self,
        sweeps: usize,
        random: &mut Random,
        meter: &mut Meter<'_>,
    ) -> Result<(), SearchError> {
        for sweep in 1..=sweeps {
            let coldness = COLDNESS[0] + (COLDNESS[1] - COLDNESS[0]) * sweep as f64 / sweeps as f64;
            let rate = coldness / self.mean_worth;
            self.sweep(meter, |loss| {
                let exponent = loss as f64 * rate;
                loss < 0 || exponent < COLDNESS[1] && random.random_bool(0.5 * (-exponent).exp())
            })?;
        }
        self.climb(meter)
    }

    /// Path relinking: walks from `from` to `to`, always by the vertex that costs least. If the way
    /// leads over a clear summit, it ends there and says so. That happens when parts of the graph
    /// can change from one set to the other on their own.
    pub fn relink(
        &mut self,
        [from, to]: [&VertexSet; 2],
        random: &mut Random,
        meter: &mut Meter<'_>,
    ) -> Result<bool, SearchError> {
        self.restart(from.iter());
        let gain = |climber: &Self, v: usize| climber.worths[v] - climber.against[v];
        let mut queue: BinaryHeap<_> =
            to.iter().map(|v| (gain(self, v), random.random::<u32>(), v)).collect();
        let (mut path, mut totals) = (Vec::new(), vec![self.total]);
        while let Some((_, _, v)) = queue.pop() {
            if self.held.contains(v) {
                continue;
            }
            let leaving: Vec<_> =
                self.graph.neighbors(v).filter(|&u| self.held.contains(u)).collect();
            self.push(v);
            let eased = leaving.into_iter().flat_map(|u| self.graph.neighbors(u));
            let waiting = queue.len();
            queue.extend(
                eased.filter(|&u| to.contains(u)).map(|u| (gain(self, u), random.random(), u)),
            );
            meter.spend(std::mem::take(&mut self.owed) + 50 * (queue.len() - waiting))?;
            path.push(v);
            totals.push(self.total);
        }
        let Some(summit) = clear_summit(&totals, 2.0 * self.mean_worth) else { return Ok(false) };
        self.restart(from.iter());
        path[..summit].iter().for_each(|&v| self.push(v));
        self.climb(meter).map(|()| true)
    }
}

/// The point that rises most above the valleys on both sides, if it does so by `least` and gets
/// halfway to the lower end.
fn clear_summit(heights: &[i64], least: f64) -> Option<usize> {
    let mut valleys_after = heights.to_vec();
    for at in (1..heights.len()).rev() {
        valleys_after[at - 1] = valleys_after[at - 1].min(valleys_after[at]);
    }
    let lower_end = heights[0].min(heights[heights.len() - 1]);
    let mut valley_before = heights[0];
    let rises =
        heights.iter().zip(valleys_after).enumerate().filter_map(|(at, (&height, after))| {
            valley_before = valley_before.min(height);
            let rise = height - valley_before.max(after);
            (rise as f64 >= least && rise >= lower_end - height).then_some((rise, at))
        });
    rises.max().map(|(_, at)| at)
}
