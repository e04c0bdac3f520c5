//! Exact samples within a memory limit.
//!
//! If the recorded count does not fit, the sets are split into slices. Each sample picks its
//! slice by their exact counts, and only the slices that some sample reaches are recorded.

use std::borrow::Cow;
use std::cmp::Reverse;

use num_bigint::BigInt;
use num_traits::{One, Zero};
use rayon::prelude::*;
use vsets_graph_core::VertexSet;
use vsets_graph_core::random::{self, Random};

use super::descent::{Descent, below};
use super::subsets;
use crate::algebra::circuit::Circuit;
use crate::algebra::fraction::{Rational, common_denominator, ln_of, numerator_over};
use crate::driver::Solver;
use crate::meter::{self, Halt};
use crate::model::{Members, Model};
use crate::rules::{Case, Slice};
use crate::tuning::{DENSE_TICKS_PER_SAMPLE, MAX_DENSE_SAMPLED_NODES};
use crate::weights::Weights;

/// A thread takes samples with about this many variables between them.
const MIN_THREADED_VARIABLES: usize = 8192;

/// A sample on its way down: its place in the batch, and its own stream.
type Ticket = (usize, Random);

struct Node {
    case: usize,
    /// The slice of the case, unless it is whole.
    slice: Option<Slice>,
    /// The weight of its wanted sets.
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

/// Draws sets of one model, exactly in proportion to their weights.
pub struct Sampler {
    root: Choice,
    /// Kept between batches if it serves all sets.
    whole: Option<Descent>,
    odds: Vec<Rational>,
    /// The number of open items in each solution.
    taken: Option<usize>,
    dense: bool,
    /// Whether solutions are common among all subsets of their size, and weigh the same.
    by_subsets: bool,
}

struct Batch<'a> {
    model: &'a Model<'a>,
    solver: &'a Solver<'a>,
    odds: &'a [Rational],
    taken: Option<usize>,
}

impl Sampler {
    /// Counts the sets, all of one `size` if that is given, which shows whether they are within
    /// the solver's reach. Gives nothing if they weigh zero. No weight may be negative.
    pub fn new(
        model: &Model<'_>,
        size: Option<usize>,
        solver: &Solver<'_>,
    ) -> Result<Option<Self>, Halt> {
        let taken = size.and_then(|size| model.taken_at(size));
        if model.is_void() || taken.is_some() != size.is_some() {
            return Ok(None);
        }
        // Within one size, a weight that all items share changes nothing.
        let is_uniform = size.is_some() && model.common_weight().is_some_and(|it| !it.is_zero());
        let odds: Vec<_> =
            model.odds().map(|it| if is_uniform { One::one() } else { it }).collect();
        let batch = Batch { model, solver, odds: &odds, taken };
        let cases = (0..model.case_count()).map(|case| batch.weigh(case, None));
        let root = Choice::new(cases.collect::<Result<_, _>>()?);
        let Some(first) = root.children.first() else { return Ok(None) };
        let by_subsets = matches!((model.rules(), taken), (Some(rules), Some(taken))
            if is_uniform && !rules.has_groups() && subsets::suit(rules.graph(), taken, ln_of(&first.weight)));
        let engines = solver.engines();
        let dense = engines.branching && !engines.sweep && odds.len() <= MAX_DENSE_SAMPLED_NODES;
        Ok(Some(Self { root, whole: None, odds, taken, dense, by_subsets }))
    }

    /// One set for each stream. The `model` must be the one that the sampler was made for.
    pub fn draw(
        &mut self,
        model: &Model<'_>,
        streams: impl Iterator<Item = Random>,
        solver: &Solver<'_>,
    ) -> Result<Vec<VertexSet>, Halt> {
        if let (true, Some(rules), Some(taken)) = (self.by_subsets, model.rules(), self.taken) {
            let draw = |mut random| model.set_of(subsets::draw(rules.graph(), taken, &mut random));
            return streams
                .map(|it| Ok(solver.meter.control.check().map(|()| draw(it))?))
                .collect();
        }
        let batch = Batch { model, solver, odds: &self.odds, taken: self.taken };
        let tickets: Vec<Ticket> = streams.enumerate().collect();
        let mut sets = vec![VertexSet::default(); tickets.len()];
        let mut is_whole = self.root.children.len() == 1;
        let mut waiting: Vec<_> = self.root.deal(tickets).collect();
        while let Some((node, tickets)) = waiting.pop() {
            let descent = match self.whole.take() {
                None if node.choice.is_none() => {
                    let ticks = DENSE_TICKS_PER_SAMPLE * (tickets.len() + 3) as f64;
                    batch.explore(node, if self.dense { ticks } else { f64::INFINITY })?
                }
                kept => kept,
            };
            if let Some(descent) = descent {
                batch.finish(&descent, node, tickets, &mut sets)?;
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
    /// A slice of a case, as a case of its own.
    fn case(&self, case: usize, slice: Option<&Slice>) -> Case<'_> {
        let Case { mut taken, open, rules } = self.model.case(case);
        let Some(slice) = slice else { return Case { taken, open, rules } };
        let items = |nodes: &[usize]| nodes.iter().filter_map(|&v| open.get(v)).copied().collect();
        taken.append(&mut items(&slice.taken));
        Case { taken, open: items(&slice.open), rules: rules.keep(&slice.open) }
    }

    fn odds_of(&self, items: &[usize]) -> Vec<Rational> {
        items.iter().map(|&v| self.odds[v].clone()).collect()
    }

    fn weigh(&self, case: usize, slice: Option<Slice>) -> Result<Node, Halt> {
        let Case { taken, open, rules } = self.case(case, slice.as_ref());
        let weights = Cow::Owned(Weights::PerVertex(self.odds_of(&open)));
        let rest = Model::new(rules, open.len(), Members::Taken, weights);
        let count = match self.taken.map(|wanted| wanted.checked_sub(taken.len())) {
            None => self.solver.total(&rest)?,
            Some(Some(size)) => self.solver.of_size(&rest, size)?,
            Some(None) => Rational::zero(),
        };
        let weight = taken.iter().fold(count, |count, &v| count * &self.odds[v]);
        Ok(Node { case, slice, weight, choice: None })
    }

    /// Records a slice or, if that fits neither the memory nor `budget`, gives it a choice.
    fn explore(&self, node: &mut Node, budget: f64) -> Result<Option<Descent>, Halt> {
        let Case { taken, open, rules } = self.case(node.case, node.slice.as_ref());
        let (circuit, output) = Circuit::record(open.len(), |wires| {
            self.solver.within(budget, |solver| solver.count(&rules, wires))
        });
        let recorded = output.and_then(|output| {
            let descent = Descent::new(circuit, output, self.odds_of(&open));
            let Some(wanted) = self.taken else { return Ok(descent) };
            descent.of_size(wanted - taken.len(), &self.solver.meter, &mut random::stream(0, &[]))
        });
        let pivots = match recorded {
            Ok(descent) => return Ok(Some(descent)),
            Err(Halt::Slice(pivot)) => vec![pivot],
            Err(halt @ (Halt::Memory | Halt::Work)) if !open.is_empty() => {
                let mut pivots: Vec<_> = (0..open.len()).collect();
                pivots.sort_by_key(|&v| Reverse(rules.graph().degree(v)));
                pivots.truncate(if halt == Halt::Work { open.len().div_ceil(4) } else { 1 });
                pivots
            }
            Err(halt) => return Err(halt),
        };
        let rules = self.model.case(node.case).rules;
        let whole = node.slice.clone().unwrap_or_else(|| Slice::whole(&rules));
        let (mut rest, mut slices) = (Some(whole.clone()), Vec::new());
        for v in pivots.into_iter().map(|pivot| whole.open[pivot]) {
            if let Some(open) = rest.take_if(|rest| rest.open.binary_search(&v).is_ok()) {
                let [without, with] = open.split(&rules, v);
                rest = without;
                slices.extend(with);
            }
        }
        let mut children =
            meter::map_all(slices, true, |slice| self.weigh(node.case, Some(slice)))?;
        let weight =
            children.iter().fold(node.weight.clone(), |weight, child| weight - &child.weight);
        children.push(Node { case: node.case, slice: rest, weight, choice: None });
        node.choice = Some(Choice::new(children));
        Ok(None)
    }

    fn finish(
        &self,
        descent: &Descent,
        node: &Node,
        tickets: Vec<Ticket>,
        sets: &mut [VertexSet],
    ) -> Result<(), Halt> {
        let Case { taken, open, .. } = self.case(node.case, node.slice.as_ref());
        let at_a_time = MIN_THREADED_VARIABLES.div_ceil(open.len() + 64);
        let drawn = tickets.into_par_iter().with_min_len(at_a_time).map(|(place, mut random)| {
            self.solver.meter.control.check()?;
            let drawn = descent.draw(&mut random).into_iter().map(|v| open[v]);
            Ok((place, self.model.set_of(drawn.chain(taken.iter().copied()))))
        });
        for (place, set) in drawn.collect::<Result<Vec<_>, Halt>>()? {
            sets[place] = set;
        }
        Ok(())
    }
}
