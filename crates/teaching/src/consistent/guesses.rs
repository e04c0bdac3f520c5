//! Guesses closed neighbourhoods from examples of dominating sets of one size.
//!
//! A small negative says only that one of many vertices is undominated, and a SAT solver gets lost
//! in those choices from about 15 vertices on. But a closed neighbourhood meets every positive, so
//! a small set that does so and avoids a negative probably is one.

use fixedbitset::FixedBitSet;
use rand::seq::SliceRandom;
use vsets_graph_core::{Control, Stopped, VertexSet, random};

use crate::set_list::members;
use crate::{Examples, Label};

/// The random orders in which each guess is shrunk.
const TRIES: usize = 64;

/// Up to a few sets for each vertex, the smallest and so likeliest first.
pub fn closed_neighborhoods(
    examples: &Examples,
    control: &Control,
) -> Result<Vec<VertexSet>, Stopped> {
    let n = examples.vertices;
    let mut meets = vec![FixedBitSet::with_capacity(examples.positive.len()); n];
    for (index, set) in examples.positive.iter().enumerate() {
        members(set).for_each(|v| meets[v].insert(index));
    }
    let mut met = FixedBitSet::with_capacity(examples.positive.len());
    let mut meets_all = |set: &VertexSet| {
        met.clear();
        set.iter().for_each(|v| met.union_with(&meets[v]));
        met.is_full()
    };
    let mut random = random::stream(0, &[]);
    let mut unexplained: Vec<_> = examples.informative(Label::Negative).collect();
    unexplained.shuffle(&mut random);
    let mut guesses = Vec::new();
    while !unexplained.is_empty() && guesses.len() < 4 * n {
        let mut best = VertexSet::full(n);
        for negative in unexplained.iter().cycle().take(TRIES) {
            let mut guess = VertexSet::from_vertices(n, members(negative)).complement();
            let mut order: Vec<_> = guess.iter().collect();
            order.shuffle(&mut random);
            for v in order {
                control.check()?;
                guess.remove(v);
                if !meets_all(&guess) {
                    guess.insert(v);
                }
            }
            if guess.len() < best.len() {
                best = guess;
            }
        }
        unexplained.retain(|negative| members(negative).any(|v| best.contains(v)));
        guesses.push(best);
    }
    guesses.sort_by_key(VertexSet::len);
    Ok(guesses)
}
