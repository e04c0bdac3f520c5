//! Exact samples within a memory limit.
//!
//! If the recorded count does not fit, the sets are split into slices. Each sample picks its
//! slice by their exact counts, and only the slices that some sample reaches are recorded.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Zero};
use rayon::prelude::*;
use vsets_graph_core::VertexSet;
use vsets_graph_core::random::{self, Random};

use super::descent::{Descent, below};
use crate::instance::{Instance, Scaled};
use crate::meter::Halt;
use crate::slice::Slice;
use crate::solver::Solver;
use crate::{Question, Rational, Sets, Weights, sizes};

/// A sample on its way down: its place in the batch, and its own stream.
type Ticket = (usize, Random);

enum Node {
    Unexplored(Slice),
    /// The running totals of the children's weights, and the children.
    Choice(Vec<BigInt>, Vec<Node>),
}

pub(super) struct ExactSampler {
    root: Node,
    /// Kept between batches if it serves all sets.
    whole: Option<Descent>,
    weights: Vec<Rational>,
    size: Option<usize>,
}

struct Batch<'a> {
    instance: &'a Instance<'a>,
    solver: &'a Solver<'a>,
    weights: &'a [Rational],
    size: Option<usize>,
    sets: Vec<VertexSet>,
}

impl ExactSampler {
    /// There is a set of `size`, if one is given.
    pub fn new(
        instance: &Instance<'_>,
        size: Option<usize>,
        solver: &Solver<'_>,
    ) -> Result<Self, Halt> {
        let weights = instance.member_weights();
        let batch = Batch { instance, solver, weights: &weights, size, sets: Vec::new() };
        let mut slices = instance.slices();
        let (root, whole) = if instance.cliques {
            (batch.choice(slices)?, None)
        } else {
            let mut root = Node::Unexplored(slices.remove(0));
            let whole = batch.explore(&mut root)?;
            (root, whole)
        };
        Ok(Self { root, whole, weights, size })
    }

    /// One set for each stream.
    pub fn draw(
        &mut self,
        instance: &Instance<'_>,
        streams: Vec<Random>,
        solver: &Solver<'_>,
    ) -> Result<Vec<VertexSet>, Halt> {
        let sets = vec![VertexSet::default(); streams.len()];
        let mut batch = Batch { instance, solver, weights: &self.weights, size: self.size, sets };
        let tickets = streams.into_iter().enumerate().collect();
        if let (Some(descent), Node::Unexplored(slice)) = (&self.whole, &self.root) {
            batch.finish(descent, slice, tickets)?;
            return Ok(batch.sets);
        }
        let mut waiting = vec![(&mut self.root, tickets)];
        while let Some((node, tickets)) = waiting.pop() {
            let descent = batch.explore(node)?;
            match node {
                Node::Unexplored(slice) => {
                    batch.finish(
                        &descent.expect("a slice that stays whole is recorded"),
                        slice,
                        tickets,
                    )?;
                }
                Node::Choice(totals, children) => {
                    let mut dealt: Vec<Vec<Ticket>> = children.iter().map(|_| Vec::new()).collect();
                    for (place, mut random) in tickets {
                        let point = below(&totals[totals.len() - 1], &mut random);
                        dealt[totals.partition_point(|total| *total <= point)]
                            .push((place, random));
                    }
                    waiting.extend(
                        children.iter_mut().zip(dealt).filter(|(_, tickets)| !tickets.is_empty()),
                    );
                }
            }
        }
        Ok(batch.sets)
    }
}

impl Batch<'_> {
    /// Records an unexplored slice or, if that does not fit, turns it into a choice.
    fn explore(&self, node: &mut Node) -> Result<Option<Descent>, Halt> {
        let Node::Unexplored(slice) = node else { return Ok(None) };
        let conflicts = slice.conflicts(&self.instance.graph, self.instance.cliques);
        let recorded = self.solver.record(&conflicts).and_then(|(circuit, output)| {
            let descent = Descent::new(circuit, output, slice.weights(self.weights));
            let Some(size) = self.size else { return Ok(descent) };
            let limit = self.solver.meter.memory_limit;
            descent.of_size(size - slice.taken.len(), limit, &mut random::stream(0, &[]))
        });
        let pivot = match recorded {
            Ok(descent) => return Ok(Some(descent)),
            Err(Halt::Slice(pivot)) => pivot,
            Err(Halt::Memory) => {
                let takeable = conflicts.vertices().filter(|&v| !conflicts.has_loop(v));
                takeable.max_by_key(|&v| conflicts.degree(v)).ok_or(Halt::Memory)?
            }
            Err(halt) => return Err(halt),
        };
        let v = slice.open[pivot];
        *node = self
            .choice(slice.clone().split(&self.instance.graph, self.instance.cliques, v).into())?;
        Ok(None)
    }

    fn choice(&self, slices: Vec<Slice>) -> Result<Node, Halt> {
        let weights: Vec<Rational> =
            slices.iter().map(|slice| self.weigh(slice)).collect::<Result<_, _>>()?;
        let common =
            weights.iter().fold(BigInt::one(), |common, weight| common.lcm(weight.denom()));
        let totals = weights.iter().scan(BigInt::zero(), |total, weight| {
            *total += weight.numer() * (&common / weight.denom());
            Some(total.clone())
        });
        Ok(Node::Choice(totals.collect(), slices.into_iter().map(Node::Unexplored).collect()))
    }

    /// The weight of the wanted sets of a slice.
    fn weigh(&self, slice: &Slice) -> Result<Rational, Halt> {
        let conflicts = slice.conflicts(&self.instance.graph, self.instance.cliques);
        let weights = Weights::PerVertex(slice.weights(self.weights));
        let question = Question::new(&conflicts, Sets::IndependentSets).weighted(&weights);
        let open = Instance::new(&question).expect("each open vertex has a weight");
        let count = match self.size.map(|size| size.checked_sub(slice.taken.len())) {
            None => {
                let Scaled { weights, denominator } = open.scaled();
                open.unscaled(self.solver.count(&conflicts, weights)?, &denominator)
            }
            Some(Some(size)) if size <= slice.open.len() => {
                sizes::of_size(&open, size, self.solver)?
            }
            Some(_) => Rational::zero(),
        };
        Ok(slice.taken.iter().fold(count, |count, &v| count * &self.weights[v]))
    }

    fn finish(
        &mut self,
        descent: &Descent,
        slice: &Slice,
        tickets: Vec<Ticket>,
    ) -> Result<(), Halt> {
        let drawn = tickets.into_par_iter().with_min_len(64).map(|(place, mut random)| {
            self.solver.meter.control.check()?;
            let open = descent.draw(&mut random).into_iter().map(|v| slice.open[v]);
            Ok((place, self.instance.lift(open.chain(slice.taken.iter().copied()))))
        });
        for (place, set) in drawn.collect::<Result<Vec<_>, Halt>>()? {
            self.sets[place] = set;
        }
        Ok(())
    }
}
