//! One look at a part of the graph: from its spectrum to sets, and to the parts to look at next.

use std::borrow::Cow;

use rand::seq::SliceRandom;

use super::climber::Climber;
use super::meter::Meter;
use super::spectrum::{Entries, VECTORS, loads, lowest_vectors};
use crate::Graph;
use crate::random::Random;
use crate::search::budget::SearchError;

/// Enough Lanczos steps for an eigenvalue 2% outside the bulk to emerge among some thousands.
const LANCZOS_STEPS: usize = 24;
/// The vertices that the starts of one look may visit, each start counted once.
const START_VERTICES: usize = 100_000;
/// The rounds in which a shortlist shrinks from four to two times the size of a greedy set.
const SIFTINGS: usize = 8;
pub const POLISH_SWEEPS: usize = 4;
/// A set stands out at this many times the weight of a greedy set in random order. Local search
/// gets no further on random graphs.
const OUTSTANDING: f64 = 1.5;
/// The vectors live where they have this share of their mean square.
const SUPPORT: f32 = 0.1;

/// Some vertices, none of which has a loop or lacks weight.
#[derive(Clone)]
pub struct Region {
    pub vertices: Vec<usize>,
    /// The weight at which a set stands out, if that is known from a region that held this one.
    pub bar: Option<f64>,
}

/// What a look showed. Vertices have the numbers of the whole graph.
#[derive(Default)]
pub struct Look {
    /// Each with whether it stands out.
    pub sets: Vec<(Vec<usize>, bool)>,
    pub next: Vec<Region>,
}

/// The mean size of a greedy set in random order, and the weight at which a set stands out.
pub fn greedy_level(
    climber: &mut Climber<'_>,
    weights: &[f64],
    random: &mut Random,
) -> (usize, f64) {
    let tries = (START_VERTICES / 10 / weights.len().max(1)).clamp(1, 8);
    let mut order: Vec<_> = (0..weights.len()).collect();
    let (mut size, mut weight) = (0, 0.0);
    for _ in 0..tries {
        order.shuffle(random);
        climber.restart(order.iter().copied());
        size += climber.set().len();
        weight += climber.set().iter().map(|v| weights[v]).sum::<f64>();
    }
    // One vertex more allows for the luck of small sets.
    (size.div_ceil(tries), OUTSTANDING * weight / tries as f64 + weight / size.max(1) as f64)
}

impl Region {
    pub fn look(
        &self,
        whole: &Graph,
        weights: &[f64],
        random: &mut Random,
        meter: &mut Meter<'_>,
    ) -> Result<Look, SearchError> {
        let n = self.vertices.len();
        let graph = match n == whole.vertex_count() {
            true => Cow::Borrowed(whole),
            false => Cow::Owned(whole.induced(&self.vertices)),
        };
        meter.spend(16 * n + 4 * graph.edge_count())?;
        let weights: Vec<_> = self.vertices.iter().map(|&v| weights[v]).collect();
        if graph.edge_count() == 0 {
            let stands_out = self.bar.is_some_and(|bar| weights.iter().sum::<f64>() >= bar);
            return Ok(Look { sets: vec![(self.vertices.clone(), stands_out)], next: Vec::new() });
        }
        let mut climber = Climber::new(&graph, &weights);
        let (greedy_size, own_bar) = greedy_level(&mut climber, &weights, random);
        let bar = self.bar.unwrap_or(own_bar);
        let loads = loads(&graph, &weights);
        let vectors = lowest_vectors(&graph, (&weights, &loads), LANCZOS_STEPS, random, meter)?;

        let (mut look, mut taken) = (Look::default(), vec![false; n]);
        for start in 0..(START_VERTICES / n).clamp(4, 2 * VECTORS) {
            let sign = if start % 2 == 0 { 1.0 } else { -1.0 };
            let ranks = vectors.iter().zip(0..).map(|(entries, v)| (sign * entries[start / 2], v));
            let shortlist = sift(&graph, (&weights, &loads), ranks.collect(), greedy_size, meter)?;
            climber.restart(shortlist);
            climber.anneal(POLISH_SWEEPS, random, meter)?;
            let set = climber.set();
            let stands_out = set.iter().map(|v| weights[v]).sum::<f64>() >= bar;
            set.iter().for_each(|v| taken[v] |= stands_out);
            look.sets.push((set.iter().map(|v| self.vertices[v]).collect(), stands_out));
        }

        // What is found is peeled off, and so is a small part whose eigenvectors mask the others.
        let part = |marks: &[bool], mark: bool, bar| {
            let marked = self.vertices.iter().zip(marks).filter(|it| *it.1 == mark);
            Region { vertices: marked.map(|it| *it.0).collect(), bar }
        };
        if taken.contains(&true) {
            look.next.push(part(&taken, false, Some(bar)));
        }
        let support = support(&graph, &vectors);
        if 10 * support.iter().filter(|&&within| within).count() < 9 * n {
            look.next.extend([true, false].map(|mark| part(&support, mark, None)));
        }
        look.next.retain(|region| !region.vertices.is_empty());
        Ok(look)
    }
}

/// Starts from the vertices of lowest rank, and again and again keeps those whose kept neighbours
/// weigh least, measured in deviations from what their load predicts. The best come first.
fn sift(
    graph: &Graph,
    (weights, loads): (&[f64], &[f64]),
    mut ranks: Vec<(f32, u32)>,
    greedy_size: usize,
    meter: &mut Meter<'_>,
) -> Result<impl Iterator<Item = usize> + use<>, SearchError> {
    let n = graph.vertex_count();
    let by_rank = |a: &(f32, u32), b: &(f32, u32)| a.0.total_cmp(&b.0);
    let volume: f64 = weights.iter().zip(loads).map(|(weight, load)| weight * load).sum();
    let mean_weight = weights.iter().sum::<f64>() / n as f64;
    let mut pressures = vec![0f32; n];
    for round in 0..SIFTINGS {
        let kept = (greedy_size * (4 * SIFTINGS - 2 * round) / SIFTINGS).min(n / 2);
        // On a sparse graph there is nothing to shrink, and the sweeps that follow do better.
        if round > 0 && 2 * greedy_size > n / 2 {
            break;
        }
        ranks.select_nth_unstable_by(kept, by_rank);
        pressures.fill(0.0);
        let (mut share, mut steps) = (0.0, 12 * n);
        for v in ranks[..kept].iter().map(|it| it.1 as usize) {
            let weight = weights[v] as f32;
            graph.neighbors(v).for_each(|u| pressures[u] += weight);
            share += weights[v] * loads[v] / volume;
            steps += graph.degree(v);
        }
        meter.spend(steps)?;
        for (v, rank) in ranks.iter_mut().enumerate() {
            let expected = (share * loads[v]) as f32;
            *rank = ((pressures[v] - expected) / (expected + mean_weight as f32).sqrt(), v as u32);
        }
    }
    let kept = (2 * greedy_size).min(n / 2);
    ranks.select_nth_unstable_by(kept, by_rank);
    ranks.truncate(kept);
    ranks.sort_unstable_by(by_rank);
    Ok(ranks.into_iter().map(|it| it.1 as usize))
}

/// Whether the vectors are large at each vertex or around it.
fn support(graph: &Graph, vectors: &[Entries]) -> Vec<bool> {
    let squares: Vec<f32> = vectors.iter().map(|it| it.iter().map(|x| x * x).sum()).collect();
    let least = SUPPORT * VECTORS as f32 / squares.len() as f32;
    let around = |v| graph.neighbors(v).map(|u| squares[u]).sum::<f32>();
    let within = |v: usize| squares[v] + around(v) / graph.degree(v).max(1) as f32 > least;
    graph.vertices().map(within).collect()
}
