//! The part of a count that holds each vertex, by running every chain backwards and then forwards.
//!
//! The sets that take a vertex in some state weigh as much as the ways to reach that state times
//! the ways to finish from its successor. The ways to finish are kept only between segments, and
//! worked out again within one.

use std::ops::Range;

use super::compiler::compile;
use super::keys::Transition;
use super::layer::Bucket;
use super::order::Tree;
use super::rows::Arranged;
use super::trail::{Fork, Passage, Record, Trail};
use super::{Sweep, cost};
use crate::algebra::{Semiring, Weight};
use crate::meter::{self, Halt, Meter};

/// The weighted count of the tree's graph, and the part of it that holds each vertex.
pub(crate) fn count_with_marginals<R: Semiring>(
    tree: &Tree,
    weights: &[Weight<R>],
    meter: &Meter<'_>,
) -> Result<(R, Vec<R>), Halt> {
    let program = compile(tree).ok_or(Halt::Memory)?;
    let sweep = Sweep { program: &program, weights, meter, keeps_trails: true };
    let start = Bucket { keys: vec![0; program.words], payload: Vec::new(), lease: meter.lease() };
    let (mut counts, trail) = sweep.backward(0..program.ops.len(), vec![start])?;
    let mut with_vertex = vec![R::zero(); weights.len()];
    sweep.credit(trail, vec![vec![R::one()]], &mut with_vertex)?;
    Ok((counts.remove(0).remove(0), with_vertex))
}

impl<'a, R: Semiring> Sweep<'a, R> {
    /// Credits the vertices of a chain, given the weight of all that goes with each first state.
    fn credit(
        &self,
        trail: Trail<'a, R>,
        mut reached: Vec<Vec<R>>,
        with_vertex: &mut [R],
    ) -> Result<(), Halt> {
        for leg in trail.into_iter().rev() {
            match leg.record {
                Record::Regrouped { origins, .. } => {
                    let old = |(bucket, index)| reached[bucket as usize][index as usize].clone();
                    reached = meter::map_all(origins, R::THREADED, |origins| {
                        self.meter.spend::<R>(cost::of_return(origins.len(), size_of::<R>()))?;
                        Ok(origins.into_iter().map(old).collect())
                    })?;
                }
                Record::Decided { ops, passages } => {
                    let buckets = passages.into_iter().zip(reached).zip(leg.after).collect();
                    let cross = |((passage, before), after)| match passage {
                        Passage::Singly { ways, .. } => {
                            self.cross_singly(ops.clone(), &ways, before, after)
                        }
                        Passage::ByRows(rows) => self.cross_rows(ops.len(), &rows, before, after),
                    };
                    let parts: Vec<Vec<R>>;
                    (reached, parts) =
                        meter::map_all(buckets, R::THREADED, cross)?.into_iter().unzip();
                    for (op, part) in parts.iter().flat_map(|parts| ops.clone().zip(parts)) {
                        with_vertex[self.program.vertex(op)].add(part);
                    }
                }
                Record::Forked { forks, side } => {
                    let buckets = forks.into_iter().zip(reached).zip(leg.after).collect();
                    let cross = |((fork, before), after)| self.cross_fork(&fork, before, after);
                    let beside;
                    (reached, beside) =
                        meter::map_all(buckets, R::THREADED, cross)?.into_iter().unzip();
                    self.credit(side, beside, with_vertex)?;
                }
            }
        }
        Ok(())
    }

    /// The ways to reach each state after `ops`, and the part of the count that takes each of
    /// their vertices in this bucket.
    fn cross_singly(
        &self,
        ops: Range<usize>,
        ways: &[Transition],
        mut reached: Vec<R>,
        after: Vec<R>,
    ) -> Result<(Vec<R>, Vec<R>), Halt> {
        let mut finishes = vec![after];
        for (op, way) in ops.clone().zip(ways).skip(1).rev() {
            finishes.push(self.pull_decision(op, way, &finishes[finishes.len() - 1])?);
        }
        let mut parts = Vec::with_capacity(ways.len());
        for ((op, way), finish) in ops.zip(ways).zip(finishes.into_iter().rev()) {
            self.meter.spend::<R>(cost::of_return(reached.len(), size_of::<R>()))?;
            let taken = way.inside.iter();
            let part =
                dot(taken.map(|&(from, to)| (&reached[from as usize], &finish[to as usize])));
            parts.push(part.times(&self.weights[self.program.vertex(op)].inside));
            let mut next = finish;
            next.fill(R::zero());
            self.push_values(op, way, reached, &mut next);
            reached = next;
        }
        Ok((reached, parts))
    }

    /// Like [`Self::cross_singly`], a row at a time.
    fn cross_rows(
        &self,
        decisions: usize,
        rows: &Arranged<'a>,
        before: Vec<R>,
        after: Vec<R>,
    ) -> Result<(Vec<R>, Vec<R>), Halt> {
        self.meter.spend::<R>(cost::of_moves(3 * rows.moves(), size_of::<R>()))?;
        let (mut reached, mut parts) =
            (Vec::with_capacity(after.len()), vec![R::zero(); decisions]);
        let (mut slots, mut taken) = (Vec::new(), Vec::new());
        for (recipe, row) in rows.rows() {
            let outputs = after[reached.len()..][..recipe.outputs.len()].iter().cloned();
            let inputs = row.iter().map(|&index| before[index as usize].clone());
            recipe.run(inputs, self.weights, &mut slots, &mut reached, |choice| {
                taken.extend(choice.inside().cloned());
            });
            let mut step = decisions;
            recipe.run_back(outputs, self.weights, &mut slots, |choice| {
                let first = taken.len() - choice.inside().len();
                step -= 1;
                parts[step].absorb(dot(taken[first..].iter().zip(choice.inside())));
                taken.truncate(first);
            });
        }
        Ok((reached, parts))
    }

    /// The ways to reach each state after a branch, and the weight of all that goes with each
    /// first state of its side.
    fn cross_fork(
        &self,
        fork: &Fork<'a, R>,
        before: Vec<R>,
        after: Vec<R>,
    ) -> Result<(Vec<R>, Vec<R>), Halt> {
        self.spend(fork.main.len(), size_of::<R>())?;
        let (mut reached, mut beside) =
            (vec![R::zero(); after.len()], vec![R::zero(); fork.counts.len()]);
        for ((value, (to, count)), &side) in before.iter().zip(fork.terms()).zip(&fork.side) {
            reached[to].add_product(value, count);
            beside[side as usize].add_product(value, &after[to]);
        }
        Ok((reached, beside))
    }
}

#[inline]
fn dot<'v, R: Semiring + 'v>(pairs: impl Iterator<Item = (&'v R, &'v R)>) -> R {
    let mut sum = R::zero();
    pairs.for_each(|(left, right)| sum.add_product(left, right));
    sum
}
