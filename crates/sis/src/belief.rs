//! Belief propagation for a planted independent set, in the form that needs no message for each
//! edge (approximate message passing).
//!
//! Below the spectrum's threshold, even beliefs are a stable state. Taking one vertex as a member
//! often tips them over, if that vertex is one.

use std::array::from_fn;

use multiversion::multiversion;
use rand::RngExt;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Graph, Stopped};

/// The guesses that are followed side by side: as many as one AVX2 register holds.
const GUESSES: usize = 8;
type PerGuess = [f32; GUESSES];

const ROUNDS: usize = 48;
/// The share of its belief that a vertex keeps in each round.
const DAMPING: f32 = 0.3;
/// The sizes that are guessed give these signals, where the spectrum shows a set from 1 on.
const SIGNALS: [f32; 4] = [0.6, 0.75, 0.9, 1.05];

/// The work of [`believed_sets`], in about nanoseconds.
pub fn belief_work(graph: &Graph) -> u64 {
    (ROUNDS * (graph.edge_count() + 100 * graph.vertex_count())) as u64
}

/// For a few guesses of a member and a size, the vertices that are then likely members too. They
/// need not be independent. The graph must have an edge.
#[multiversion(targets("x86_64+avx2"))]
pub fn believed_sets(
    graph: &Graph,
    random: &mut Random,
    control: &Control,
) -> Result<Vec<Vec<usize>>, Stopped> {
    let n = graph.vertex_count();
    let density = 2.0 * graph.edge_count() as f32 / (n as f32).powi(2);
    let edge_odds = density / (1.0 - density);
    let shares: PerGuess = from_fn(|i| {
        let odds = (SIGNALS[i % SIGNALS.len()] / (edge_odds * n as f32)).sqrt();
        odds / (1.0 + odds)
    });
    let mut allowed = vec![[1f32; GUESSES]; n];
    let members: [usize; GUESSES] = from_fn(|_| random.random_range(0..n));
    for (i, &member) in members.iter().enumerate() {
        graph.neighbors(member).for_each(|v| allowed[v][i] = 0.0);
    }
    // The beliefs, and the echoes of those before them, are kept as excesses over the shares.
    let mut beliefs = vec![[0f32; GUESSES]; n];
    let (mut echoes, mut odds) = (beliefs.clone(), beliefs.clone());
    for _ in 0..ROUNDS {
        control.check()?;
        let doubts = sum(beliefs.iter().map(|excess| {
            from_fn(|i| (shares[i] + excess[i]) * (1.0 - shares[i] - excess[i]) * edge_odds)
        }));
        for (v, odds) in odds.iter_mut().enumerate() {
            let around = sum(graph.neighbor_slice(v).iter().map(|&u| beliefs[u as usize]));
            for i in 0..GUESSES {
                // Onsager's term takes out what the neighbours only heard from this vertex.
                let outside = 1.0 - shares[i];
                let against = around[i] / (1.0 - density) + doubts[i] * echoes[v][i] / outside;
                odds[i] = allowed[v][i] * (-against / outside.powi(2)).clamp(-30.0, 30.0).exp();
            }
        }
        // The odds are scaled so that the beliefs add up to the size.
        let chance = |odds: f32, scale: f32| scale * odds / (1.0 + scale * odds);
        let total = sum(odds.iter().copied());
        let mut scales: PerGuess = from_fn(|i| shares[i] * n as f32 / total[i]);
        for _ in 0..3 {
            let size = sum(odds.iter().map(|odds| from_fn(|i| chance(odds[i], scales[i]))));
            scales = from_fn(|i| scales[i] * shares[i] * n as f32 / size[i]);
        }
        let damped = |old: f32, new: f32| DAMPING * old + (1.0 - DAMPING) * new;
        for ((belief, echo), odds) in beliefs.iter_mut().zip(&mut echoes).zip(&odds) {
            *echo = from_fn(|i| damped(echo[i], belief[i]));
            *belief = from_fn(|i| damped(belief[i], chance(odds[i], scales[i]) - shares[i]));
        }
    }
    let likely = |i: usize| (0..n).filter(|&v| shares[i] + beliefs[v][i] > 0.5).collect();
    Ok((0..GUESSES).map(likely).collect())
}

#[inline(always)]
fn sum(terms: impl Iterator<Item = PerGuess>) -> PerGuess {
    let mut total = [0.0; GUESSES];
    for term in terms {
        total.iter_mut().zip(term).for_each(|(total, term)| *total += term);
    }
    total
}
