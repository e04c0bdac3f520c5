//! Records the count of the wanted sets, in slices if it does not fit.
//!
//! Each slice comes with the exact weight of its wanted sets, so only those that matter are recorded.

use std::borrow::Cow;
use std::cmp::Reverse;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::algebra::circuit::{Circuit, Wire};
use crate::algebra::fraction::Rational;
use crate::algebra::{Best, Weight};
use crate::driver::Solver;
use crate::meter::{self, Halt};
use crate::model::{Members, Model};
use crate::rules::{Case, Slice};
use crate::tuning::{DENSE_TICKS_PER_SAMPLE, MAX_DENSE_SAMPLED_NODES, MIN_THREADED_TICKS};
use crate::weights::Weights;

/// Some of a model's sets.
pub(crate) struct Node {
    case: usize,
    /// The slice of the case, unless it is whole.
    slice: Option<Slice>,
    /// The weight of its wanted sets.
    pub weight: Rational,
    /// Their gain, if the model has gains.
    gain: i128,
}

impl Node {
    /// Its slice as a case of its own.
    pub fn case<'a>(&self, model: &'a Model<'_>) -> Case<'a> {
        let Case { mut taken, open, rules } = model.case(self.case);
        let Some(slice) = &self.slice else { return Case { taken, open, rules } };
        let items = |nodes: &[usize]| nodes.iter().filter_map(|&v| open.get(v)).copied().collect();
        taken.append(&mut items(&slice.taken));
        Case { taken, open: items(&slice.open), rules: rules.keep(&slice.open) }
    }
}

pub(crate) enum Explored {
    /// The circuit of all the node's solutions or, with gains, of its best ones.
    Recorded(Circuit, Wire),
    /// None of these weighs zero.
    Split(Vec<Node>),
}

/// Which sets of a model are wanted.
pub(crate) struct Recordings {
    odds: Vec<Rational>,
    /// The number of open items in each solution.
    pub taken: Option<usize>,
    /// The highest gain, once it is known.
    best: Option<i128>,
    /// Whether the model is counted far more quickly than it is recorded.
    pub is_dense: bool,
}

impl Recordings {
    /// The nodes that hold the sets of one `size`, or all sets. None weighs zero.
    pub fn new(
        model: &Model<'_>,
        size: Option<usize>,
        solver: &Solver<'_>,
    ) -> Result<(Self, Vec<Node>), Halt> {
        let taken = size.and_then(|size| model.taken_at(size));
        // Within one size, a weight that all items share changes nothing.
        let is_uniform = size.is_some() && model.common_weight().is_some_and(|it| !it.is_zero());
        let odds = model.odds().map(|it| if is_uniform { One::one() } else { it }).collect();
        let mut wanted = Self { odds, taken, best: None, is_dense: false };
        let cases = if model.is_void() || taken.is_some() != size.is_some() {
            0
        } else {
            model.case_count()
        };
        let nodes = (0..cases).map(|case| wanted.weigh(model, case, None, solver));
        let mut nodes: Vec<_> = nodes
            .filter(|it| !it.as_ref().is_ok_and(|it| it.weight.is_zero()))
            .collect::<Result<_, _>>()?;
        wanted.best = nodes.iter().map(|node| node.gain).max();
        nodes.retain(|node| Some(node.gain) == wanted.best);
        // The sets of one small size are counted with no plan.
        let is_costly = |ticks| size.is_some() || ticks > MIN_THREADED_TICKS;
        wanted.is_dense = solver.mostly_branched().is_some_and(is_costly)
            && model.items.len() <= MAX_DENSE_SAMPLED_NODES;
        Ok((wanted, nodes))
    }

    pub fn odds_of(&self, items: &[usize]) -> Vec<Rational> {
        items.iter().map(|&v| self.odds[v].clone()).collect()
    }

    pub fn weigh(
        &self,
        model: &Model<'_>,
        case: usize,
        slice: Option<Slice>,
        solver: &Solver<'_>,
    ) -> Result<Node, Halt> {
        let mut node = Node { case, slice, weight: Rational::zero(), gain: 0 };
        let Case { taken, open, rules } = node.case(model);
        if model.is_maximising() {
            let weight =
                |&v: &usize| Weight::of_member(Best { gain: model.gain(v), count: BigInt::one() });
            let Best { gain, count } = solver.count(&rules, open.iter().map(weight).collect())?;
            node.gain = gain + taken.iter().map(|&v| model.gain(v)).sum::<i128>();
            node.weight = if self.best.is_none_or(|best| best == node.gain) {
                count.into()
            } else {
                node.weight
            };
            return Ok(node);
        }
        let weights = Cow::Owned(Weights::PerVertex(self.odds_of(&open)));
        let rest = Model::new(rules, open.len(), Members::Taken, weights);
        let count = match self.taken.map(|wanted| wanted.checked_sub(taken.len())) {
            None => solver.total(&rest)?,
            Some(Some(size)) => solver.of_size(&rest, size)?,
            Some(None) => Rational::zero(),
        };
        Ok(Node { weight: taken.iter().fold(count, |count, &v| count * &self.odds[v]), ..node })
    }

    /// Records a node for this many `uses` or, if that fits neither the memory nor their worth, splits it.
    pub fn explore(
        &self,
        model: &Model<'_>,
        node: &Node,
        uses: f64,
        solver: &Solver<'_>,
    ) -> Result<Explored, Halt> {
        let Case { open, rules, .. } = node.case(model);
        let budget =
            if self.is_dense { DENSE_TICKS_PER_SAMPLE * (uses + 3.0) } else { f64::INFINITY };
        let (circuit, output) = Circuit::record(open.len(), |wires| {
            solver.within(budget, |solver| match model.is_maximising() {
                false => solver.count(&rules, wires),
                true => {
                    let weight = |(&v, wire): (_, Weight<_>)| {
                        Weight::of_member(Best { gain: model.gain(v), count: wire.inside })
                    };
                    Ok(solver.count(&rules, open.iter().zip(wires).map(weight).collect())?.count)
                }
            })
        });
        match output {
            Ok(output) if model.is_maximising() => {
                let (circuit, output) = circuit.trimmed(output);
                Ok(Explored::Recorded(circuit, output))
            }
            Ok(output) => Ok(Explored::Recorded(circuit, output)),
            Err(halt) => self.split(model, node, halt, solver).map(Explored::Split),
        }
    }

    /// Splits a node whose recording ended with `halt`.
    pub fn split(
        &self,
        model: &Model<'_>,
        node: &Node,
        halt: Halt,
        solver: &Solver<'_>,
    ) -> Result<Vec<Node>, Halt> {
        let Case { open, rules, .. } = node.case(model);
        let pivots = match halt {
            Halt::Slice(pivot) => vec![pivot],
            Halt::Memory | Halt::Work if !open.is_empty() => {
                let mut pivots: Vec<_> = (0..open.len()).collect();
                pivots.sort_by_key(|&v| Reverse(rules.graph().degree(v)));
                pivots.truncate(if halt == Halt::Work { open.len().div_ceil(4) } else { 1 });
                pivots
            }
            _ => return Err(halt),
        };
        let rules = model.case(node.case).rules;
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
            meter::map_all(slices, true, |it| self.weigh(model, node.case, Some(it), solver))?;
        let weight =
            children.iter().fold(node.weight.clone(), |weight, child| weight - &child.weight);
        children.push(Node { slice: rest, weight, ..*node });
        children.retain(|child| !child.weight.is_zero());
        Ok(children)
    }
}
