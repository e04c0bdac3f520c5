//! The engine for dense rules with clauses: branching on the clause with the fewest members left.
//!
//! Its i-th branch takes the i-th member and leaves out the earlier ones. On the clauses of maximal
//! sets this is the search of Bron and Kerbosch, with the pivot of Tomita, Tanaka and Takahashi.
//! Nothing is cached, so it needs next to no memory and its branches run side by side.

mod cost;
mod node;
mod tallies;
pub(crate) mod word;

use vsets_graph_core::bits::members;

pub(crate) use self::cost::predict;
use self::node::{Node, Tables};
use self::tallies::{Chances, Products, Sizes};
use self::word::Word;
use crate::algebra::{Gradient, Semiring, Weight};
use crate::meter::{self, Halt, Meter};
use crate::rules::Rules;

/// Branches above this depth are shared between threads.
const THREADED_DEPTH: usize = 2;

/// The weighted count of the solutions.
pub(crate) fn count<R: Semiring>(
    rules: &Rules<'_>,
    weights: &[Weight<R>],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<R, Halt> {
    let alike = rules.variables().next().filter(|_| rules.are_alike(weights)).map(|v| &weights[v]);
    let count_word = |word: &Word| match alike {
        Some(weight) => Ok(word.walk(Sizes::default(), meter)?.weigh(weight, word.variables.len())),
        None => Ok(word.walk(Products::new(word, weights), meter)?.sum),
    };
    Search::run(rules, weights, &count_word, threaded, meter)
}

/// Like [`count`] for weights of members that are not negative, with the part that holds each node.
pub(crate) fn count_with_marginals(
    rules: &Rules<'_>,
    weights: &[f64],
    threaded: bool,
    meter: &Meter<'_>,
) -> Result<Gradient, Halt> {
    let of_node = |(v, &weight)| Weight::of_member(Gradient::of_vertex(v, weight));
    let gradients: Vec<_> = (0..).zip(weights).map(of_node).collect();
    let count_word =
        |word: &Word| Ok(word.walk(Chances::new(word, weights), meter)?.gradient(word));
    Search::run(rules, &gradients, &count_word, threaded, meter)
}

/// The number of solutions that take each number of variables, if there are few and one word holds them.
pub(crate) fn tiny_by_size(rules: &Rules<'_>, meter: &Meter<'_>) -> Option<Vec<u64>> {
    let word = Word::of_rules(rules)?;
    word.walk(Sizes::default(), meter).ok()?.by_size()
}

struct Search<'a, R> {
    tables: Tables,
    weights: &'a [Weight<R>],
    count_word: &'a (dyn Fn(&Word) -> Result<R, Halt> + Sync),
    /// Whether some variable weighs other than one when it is out.
    outside_matters: bool,
    threaded: bool,
    meter: &'a Meter<'a>,
}

impl<'a, R: Semiring> Search<'a, R> {
    fn run(
        rules: &Rules<'_>,
        weights: &'a [Weight<R>],
        count_word: &'a (dyn Fn(&Word) -> Result<R, Halt> + Sync),
        threaded: bool,
        meter: &'a Meter<'a>,
    ) -> Result<R, Halt> {
        let outside_matters = weights.iter().any(|weight| !weight.outside.is_one());
        let (tables, threaded) = (Tables::new(rules), threaded && R::THREADED);
        let search = Self { tables, weights, count_word, outside_matters, threaded, meter };
        search.count(&search.tables.root(), 0)
    }

    fn weight(&self, v: usize) -> &Weight<R> {
        &self.weights[self.tables.variables[v] as usize]
    }

    fn count(&self, node: &Node, depth: usize) -> Result<R, Halt> {
        self.meter.spend::<R>(self.tables.ticks(node))?;
        let Some(choices) = self.tables.choices(node) else {
            return Ok(members(&node.live).fold(R::one(), |it, v| it.mul(&self.weight(v).free())));
        };
        if let Some(word) = self.tables.word(node).filter(|_| !choices.is_empty()) {
            return (self.count_word)(&word);
        }
        let threaded = self.threaded && depth < THREADED_DEPTH;
        let terms = meter::map_all((0..choices.len()).collect(), threaded, |index| {
            let (child, taken) = (self.tables.child(node, &choices[..=index]), choices[index]);
            let mut term = self.count(&child, depth + 1)?;
            if self.outside_matters && !term.is_zero() {
                let left = members(&node.live).filter(|&v| !child.is_live(v) && Some(v) != taken);
                term = left.fold(term, |term, v| term.times(&self.weight(v).outside));
            }
            Ok(taken.into_iter().fold(term, |term, v| term.times(&self.weight(v).inside)))
        })?;
        // Terms are added in one order on any threads, so that floats round alike.
        Ok(terms.into_iter().fold(R::zero(), |mut sum, term| {
            sum.absorb(term);
            sum
        }))
    }
}
