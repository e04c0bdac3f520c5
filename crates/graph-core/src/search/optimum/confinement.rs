//! Rules out a vertex by what a heaviest set that held it would also have to hold.
//!
//! Let the set hold S, and let u outweigh its neighbours in S. Then the set must hold a neighbour
//! of u outside N[S], or u would be swapped in. If there is just one, it joins S. If u makes up for
//! all of them too, the vertex is unconfined (Xiao and Nagamochi 2013). Domination, and a vertex
//! that outweighs its neighbourhood, are the cases in which S is one vertex.

use super::relaxation::always_zero;
use super::shrinking::Shrinking;
use crate::search::{Budget, SearchError};
use crate::{Control, Graph, Stopped};

/// Longer chains of consequences rarely end in a contradiction.
const MAX_HELD: usize = 8;

pub struct Confinement {
    /// Whether a tie counts as a reason to swap. If so, some heaviest set lacks an unconfined
    /// vertex. If not, all do.
    ties: bool,
    /// For the vertices of N[S], one more than the weight of their neighbours in S; otherwise 0.
    pressures: Vec<u128>,
    around: Vec<usize>,
    held: Vec<usize>,
}

impl Confinement {
    pub fn new(vertices: usize, ties: bool) -> Self {
        Self { ties, pressures: vec![0; vertices], around: Vec::new(), held: Vec::new() }
    }

    pub fn rules_out(
        &mut self,
        graph: &Shrinking,
        v: usize,
        budget: &mut Budget,
    ) -> Result<bool, SearchError> {
        self.around.drain(..).chain(self.held.drain(..)).for_each(|u| self.pressures[u] = 0);
        let mut forced = Some(v);
        while let Some(next) = forced.take().filter(|_| self.held.len() < MAX_HELD) {
            self.held.push(next);
            self.pressures[next] = 1;
            for u in graph.neighbors(next) {
                if self.pressures[u] == 0 {
                    self.pressures[u] = 1;
                    self.around.push(u);
                }
                self.pressures[u] += u128::from(graph.weights[next]);
            }
            budget.spend(4 * self.around.len() + 1)?;
            'children: for &u in &self.around {
                let strength = u128::from(graph.weights[u]) + u128::from(self.ties);
                let Some(lead) = strength.checked_sub(self.pressures[u]) else { continue };
                let (mut outside, mut only) = (0, None);
                for x in graph.neighbors(u).filter(|&x| self.pressures[x] == 0) {
                    outside += u128::from(graph.weights[x]);
                    if only.replace(x).is_some() && outside > lead {
                        continue 'children;
                    }
                }
                if outside <= lead {
                    return Ok(true);
                }
                // The next round would scan all the neighbours of a hub.
                forced = forced.or(only.filter(|&x| graph.degree(x) <= 64 + graph.degree(v)));
            }
        }
        Ok(false)
    }
}

/// Vertices that are in no heaviest independent set, in increasing order. There may be others.
///
/// Those with a loop are among them. Without them, the graph has the same heaviest sets.
///
/// # Panics
/// Unless each vertex has a weight.
pub fn never_heaviest(
    graph: &Graph,
    weights: &[u64],
    control: &Control,
) -> Result<Vec<usize>, Stopped> {
    assert_eq!(weights.len(), graph.vertex_count(), "each vertex needs a weight");
    let mut rest = Shrinking::new(graph, weights);
    match remove_hopeless(&mut rest, &mut Budget::unlimited(control)) {
        Err(SearchError::Stopped(stopped)) => Err(stopped),
        _ => Ok(graph.vertices().filter(|&v| !rest.is_live(v)).collect()),
    }
}

fn remove_hopeless(rest: &mut Shrinking, budget: &mut Budget) -> Result<(), SearchError> {
    let mut confinement = Confinement::new(rest.weights.len(), false);
    loop {
        let before = Vec::from_iter(rest.vertices());
        before.iter().for_each(|&v| rest.touch(v));
        while let Some(v) = rest.changed[0].pop() {
            if rest.is_live(v) && confinement.rules_out(rest, v, budget)? {
                rest.remove(v);
            }
        }
        for part in rest.parts().iter().filter(|part| part.names.len() > 2) {
            let hopeless = always_zero(&part.graph, &part.weights, budget)?;
            hopeless.into_iter().for_each(|v| rest.remove(part.names[v]));
        }
        if rest.vertices().count() == before.len() {
            return Ok(());
        }
    }
}
