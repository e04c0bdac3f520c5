//! Exact samples within a memory limit.
//!
//! If the recorded count does not fit, the sets are split into slices. Each sample picks its
//! slice by their exact counts, and only the slices that some sample reaches are recorded.

use std::cmp::Reverse;

use num_bigint::BigInt;
use num_traits::Zero;
use rayon::prelude::*;
use vsets_graph_core::VertexSet;
use vsets_graph_core::random::{self, Random};
use vsets_sis::log_space::ln_sum;

use super::descent::{Descent, below};
use crate::algebra::fraction::{common_denominator, numerator_over};
use crate::instance::Instance;
use crate::meter::{self, Halt};
use crate::slice::Slice;
use crate::solver::{Engines, Solver};
use crate::{Question, Rational, Sets, Weights, ln_of, sizes};

/// A dense graph is counted far more quickly than it is recorded, so a slice of one is recorded
/// only if that takes at most this many ticks for each sample that has reached it.
const DENSE_TICKS_PER_SAMPLE: f64 = 3e5;
/// A choice between the slices of a dense graph takes memory quadratic in its vertices.
const MAX_DENSE_VERTICES: usize = 8192;
/// A thread takes samples with about this many vertices between them.
const MIN_THREADED_VERTICES: usize = 8192;

/// A sample on its way down: its place in the batch, and its own stream.
type Ticket = (usize, Random);

struct Node {
    slice: Slice,
    /// The weight of the wanted sets of the slice.
    weight: Rational,
    /// Set once the slice has turned out too large to record.
    choice: Option<Choice>,
}

struct Choice {
    children: Vec<Node>,
    /// The running totals of their weights, over a common denominator.
    totals: Vec<BigInt>,
}

impl Choice {
    fn new(mut children: Vec<Node>) -> Self {
        children.retain(|child| !child.weight.is_zero());
        let common = common_denominator(children.iter().map(|child| &child.weight));
        let totals = children.iter().scan(BigInt::zero(), |total, Node { weight, .. }| {
            *total += numerator_over(weight, &common);
            Some(total.clone())
        });
        Self { totals: totals.collect(), children }
    }

    /// Sends each ticket to a child, and lists the children that get any.
    fn deal(&mut self, tickets: Vec<Ticket>) -> impl Iterator<Item = (&mut Node, Vec<Ticket>)> {
        let mut dealt: Vec<Vec<Ticket>> = self.children.iter().map(|_| Vec::new()).collect();
        for (place, mut random) in tickets {
            let child = match &self.totals[..] {
                [_, .., all] => {
                    let point = below(all, &mut random);
                    self.totals.partition_point(|total| *total <= point)
                }
                _ => 0,
            };
            dealt[child].push((place, random));
        }
        self.children.iter_mut().zip(dealt).filter(|(_, tickets)| !tickets.is_empty())
    }
}

pub(super) struct ExactSampler {
    root: Choice,
    /// Kept between batches if it serves all sets.
    whole: Option<Descent>,
    weights: Vec<Rational>,
    size: Option<usize>,
    dense: bool,
}

struct Batch<'a> {
    instance: &'a Instance<'a>,
    solver: &'a Solver<'a>,
    weights: &'a [Rational],
    size: Option<usize>,
}

impl ExactSampler {
    /// Counts the wanted sets, which shows whether they are within the solver's reach.
    /// Gives nothing if there are none.
    pub fn new(
        instance: &Instance<'_>,
        size: Option<usize>,
        solver: &Solver<'_>,
    ) -> Result<Option<Self>, Halt> {
        let weights = instance.member_weights();
        let batch = Batch { instance, solver, weights: &weights, size };
        let root = Choice::new(
            instance
                .slices()
                .into_iter()
                .map(|slice| batch.weigh(slice))
                .collect::<Result<_, _>>()?,
        );
        let dense = solver.engines() == Engines::BRANCHING && weights.len() <= MAX_DENSE_VERTICES;
        Ok((!root.children.is_empty()).then_some(Self { root, whole: None, weights, size, dense }))
    }

    /// The logarithm of the weight of all wanted sets.
    pub fn ln_total(&self) -> f64 {
        ln_sum(self.root.children.iter().map(|child| ln_of(&child.weight)))
    }

    /// One set for each stream.
    pub fn draw(
        &mut self,
        instance: &Instance<'_>,
        streams: Vec<Random>,
        solver: &Solver<'_>,
    ) -> Result<Vec<VertexSet>, Halt> {
        let batch = Batch { instance, solver, weights: &self.weights, size: self.size };
        let mut sets = vec![VertexSet::default(); streams.len()];
        let mut is_whole = self.root.children.len() == 1;
        let mut waiting: Vec<_> =
            self.root.deal(streams.into_iter().enumerate().collect()).collect();
        while let Some((node, tickets)) = waiting.pop() {
            let descent = match self.whole.take() {
                None if node.choice.is_none() => {
                    let budget = if self.dense {
                        DENSE_TICKS_PER_SAMPLE * (tickets.len() + 3) as f64
                    } else {
                        f64::INFINITY
                    };
                    batch.explore(node, budget)?
                }
                kept => kept,
            };
            if let Some(descent) = descent {
                batch.finish(&descent, &node.slice, tickets, &mut sets)?;
                self.whole = is_whole.then_some(descent);
            } else if let Some(choice) = &mut node.choice {
                is_whole = false;
                waiting.extend(choice.deal(tickets));
            }
        }
        Ok(sets)
    }
}

impl Batch<'_> {
    /// Records a slice or, if that fits neither the memory nor `budget`, gives it a choice.
    fn explore(&self, node: &mut Node, budget: f64) -> Result<Option<Descent>, Halt> {
        let Instance { graph, cliques, .. } = self.instance;
        let conflicts = node.slice.conflicts(graph, *cliques);
        let recorded = self.solver.within(budget, |solver| solver.record(&conflicts)).and_then(
            |(circuit, output)| {
                let descent = Descent::new(circuit, output, node.slice.weights(self.weights));
                let Some(size) = self.size else { return Ok(descent) };
                descent.of_size(
                    size - node.slice.taken.len(),
                    &self.solver.meter,
                    &mut random::stream(0, &[]),
                )
            },
        );
        let pivots = match recorded {
            Ok(descent) => return Ok(Some(descent)),
            Err(Halt::Slice(pivot)) => vec![pivot],
            Err(halt @ (Halt::Memory | Halt::Work)) => {
                let mut pivots: Vec<_> =
                    conflicts.vertices().filter(|&v| !conflicts.has_loop(v)).collect();
                pivots.sort_by_key(|&v| Reverse(conflicts.degree(v)));
                pivots.truncate(if halt == Halt::Work { pivots.len().div_ceil(4) } else { 1 });
                Some(pivots).filter(|pivots| !pivots.is_empty()).ok_or(Halt::Memory)?
            }
            Err(halt) => return Err(halt),
        };
        let (mut rest, mut slices) = (node.slice.clone(), Vec::new());
        for pivot in pivots {
            let [without, with] = rest.split(graph, *cliques, node.slice.open[pivot]);
            rest = without;
            slices.push(with);
        }
        let mut children = meter::map_all(slices, true, |slice| self.weigh(slice))?;
        let weight =
            children.iter().fold(node.weight.clone(), |weight, child| weight - &child.weight);
        children.push(Node { slice: rest, weight, choice: None });
        node.choice = Some(Choice::new(children));
        Ok(None)
    }

    fn weigh(&self, mut slice: Slice) -> Result<Node, Halt> {
        if self.size == Some(slice.taken.len()) {
            slice.open.clear();
        }
        let conflicts = slice.conflicts(&self.instance.graph, self.instance.cliques);
        let weights = Weights::PerVertex(slice.weights(self.weights));
        let question = Question::new(&conflicts, Sets::IndependentSets).weighted(&weights);
        let open = Instance::new(&question).expect("each open vertex has a weight");
        let count = match self.size.map(|size| size.checked_sub(slice.taken.len())) {
            None => {
                let (weights, scale) = open.scaled();
                scale.apply(self.solver.count(&conflicts, weights)?)
            }
            Some(Some(size)) if size <= slice.open.len() => {
                sizes::of_size(&open, size, self.solver)?
            }
            Some(_) => Rational::zero(),
        };
        let weight = slice.taken.iter().fold(count, |count, &v| count * &self.weights[v]);
        Ok(Node { slice, weight, choice: None })
    }

    fn finish(
        &self,
        descent: &Descent,
        slice: &Slice,
        tickets: Vec<Ticket>,
        sets: &mut [VertexSet],
    ) -> Result<(), Halt> {
        let at_a_time = MIN_THREADED_VERTICES.div_ceil(slice.open.len() + 64);
        let drawn = tickets.into_par_iter().with_min_len(at_a_time).map(|(place, mut random)| {
            self.solver.meter.control.check()?;
            let open = descent.draw(&mut random).into_iter().map(|v| slice.open[v]);
            Ok((place, self.instance.lift(open.chain(slice.taken.iter().copied()))))
        });
        for (place, set) in drawn.collect::<Result<Vec<_>, Halt>>()? {
            sets[place] = set;
        }
        Ok(())
    }
}
