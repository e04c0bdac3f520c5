//! Exact samples within a memory limit.
//!
//! If the recorded count does not fit, each sample picks a slice by their exact counts, and only
//! the slices that some sample reaches are recorded.

use num_bigint::BigInt;
use rayon::prelude::*;
use vsets_graph_core::VertexSet;
use vsets_graph_core::random::{self, Random};

use super::descent::{Descent, below};
use super::recordings::{Explored, Node, Recordings};
use super::subsets;
use crate::algebra::fraction::{common_denominator, ln_of, numerator_over};
use crate::driver::Solver;
use crate::meter::Halt;
use crate::model::Model;
use crate::rules::Case;

/// A thread takes samples with about this many variables between them.
const MIN_THREADED_VARIABLES: usize = 8192;

/// A sample on its way down: its place in the batch, and its own stream.
type Ticket = (usize, Random);
/// A node, and the choice between its parts once it has turned out too large to record.
type Child = (Node, Option<Choice>);

struct Choice {
    children: Vec<Child>,
    /// The running totals of their weights, over a common denominator.
    totals: Vec<BigInt>,
}

impl Choice {
    fn new(nodes: Vec<Node>) -> Self {
        let common = common_denominator(nodes.iter().map(|node| &node.weight));
        let totals = nodes.iter().scan(BigInt::ZERO, |total, node| {
            *total += numerator_over(&node.weight, &common);
            Some(total.clone())
        });
        Self {
            totals: totals.collect(),
            children: nodes.into_iter().map(|node| (node, None)).collect(),
        }
    }

    /// Sends each ticket to a child, and lists the children that get any.
    fn deal(&mut self, tickets: Vec<Ticket>) -> impl Iterator<Item = (&mut Child, Vec<Ticket>)> {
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
    recordings: Recordings,
    root: Choice,
    /// Kept between batches if it serves all sets.
    whole: Option<Descent>,
    /// Whether solutions are common among all subsets of their size, and weigh the same.
    by_subsets: bool,
}

impl Sampler {
    /// Counts the sets, all of one `size` if that is given, which shows whether they are within
    /// the solver's reach. Gives nothing if they weigh zero. No weight may be negative.
    pub fn new(
        model: &Model<'_>,
        size: Option<usize>,
        solver: &Solver<'_>,
    ) -> Result<Option<Self>, Halt> {
        let (recordings, nodes) = Recordings::new(model, size, solver)?;
        let Some(first) = nodes.first() else { return Ok(None) };
        let by_subsets = matches!((model.rules(), recordings.taken), (Some(rules), Some(taken))
            if model.common_weight().is_some() && !rules.has_groups() && subsets::suit(rules.graph(), taken, ln_of(&first.weight)));
        Ok(Some(Self { recordings, root: Choice::new(nodes), whole: None, by_subsets }))
    }

    /// One set for each stream. The `model` must be the one that the sampler was made for.
    pub fn draw(
        &mut self,
        model: &Model<'_>,
        streams: impl Iterator<Item = Random>,
        solver: &Solver<'_>,
    ) -> Result<Vec<VertexSet>, Halt> {
        let control = solver.meter.control;
        if let (true, Some(rules), Some(taken)) =
            (self.by_subsets, model.rules(), self.recordings.taken)
        {
            let draw = |mut random| model.set_of(subsets::draw(rules.graph(), taken, &mut random));
            return streams.map(|it| Ok(control.check().map(|()| draw(it))?)).collect();
        }
        let tickets: Vec<Ticket> = streams.enumerate().collect();
        let mut sets = vec![VertexSet::default(); tickets.len()];
        let mut is_whole = self.root.children.len() == 1;
        let mut waiting: Vec<_> = self.root.deal(tickets).collect();
        while let Some(((node, choice), tickets)) = waiting.pop() {
            let mut descent = self.whole.take();
            if descent.is_none() && choice.is_none() {
                match prepare(&self.recordings, model, node, tickets.len(), solver)? {
                    Ok(found) => descent = Some(found),
                    Err(children) => *choice = Some(Choice::new(children)),
                }
            }
            let Some(descent) = descent else {
                is_whole = false;
                waiting.extend(
                    choice.as_mut().map(|choice| choice.deal(tickets)).into_iter().flatten(),
                );
                continue;
            };
            let Case { taken, open, .. } = node.case(model);
            let at_a_time = MIN_THREADED_VARIABLES.div_ceil(open.len() + 64);
            let drawn =
                tickets.into_par_iter().with_min_len(at_a_time).map(|(place, mut random)| {
                    control.check()?;
                    let drawn = descent.draw(&mut random).into_iter().map(|v| open[v]);
                    Ok((place, model.set_of(drawn.chain(taken.iter().copied()))))
                });
            drawn
                .collect::<Result<Vec<_>, Halt>>()?
                .into_iter()
                .for_each(|(place, set)| sets[place] = set);
            self.whole = is_whole.then_some(descent);
        }
        Ok(sets)
    }
}

/// The descent for this many `samples` of a node, or else its parts.
fn prepare(
    recordings: &Recordings,
    model: &Model<'_>,
    node: &Node,
    samples: usize,
    solver: &Solver<'_>,
) -> Result<Result<Descent, Vec<Node>>, Halt> {
    let (circuit, output) = match recordings.explore(model, node, samples as f64, solver)? {
        Explored::Recorded(circuit, output) => (circuit, output),
        Explored::Split(children) => return Ok(Err(children)),
    };
    let Case { taken, open, .. } = node.case(model);
    let descent = Descent::new(circuit, output, recordings.odds_of(&open));
    let Some(wanted) = recordings.taken else { return Ok(Ok(descent)) };
    match descent.of_size(wanted - taken.len(), &solver.meter, &mut random::stream(0, &[])) {
        Ok(descent) => Ok(Ok(descent)),
        Err(halt) => recordings.split(model, node, halt, solver).map(Err),
    }
}
