//! Orders that sweep one front across the graph, found by beam search. They suit lattices and
//! random graphs, on which elimination does badly.

use rand::{Rng, RngExt};
use rustc_hash::FxHashSet;
use vsets_graph_core::Graph;
use vsets_graph_core::random::Random;

use super::levels::far_vertex;
use super::{Allowance, ln_states_per_vertex};
use crate::tuning::{FRONT_MEMORY, HORIZON, MAX_SEPARATOR, SHORTLIST};

#[derive(Clone, Copy)]
struct Vertex {
    undecided_neighbors: u16,
    front_neighbors: u16,
    decided: bool,
}

/// A partial order.
#[derive(Clone)]
struct Front {
    vertices: Vec<Vertex>,
    /// The decided vertices that have an undecided neighbour.
    members: Vec<u32>,
    /// Identifies the set of decided vertices.
    hash: u64,
    recent_states: f64,
    /// The last entry of this order in the trail.
    last: u32,
}

impl Front {
    fn decide(&mut self, graph: &Graph, v: usize) {
        self.vertices[v].decided = true;
        self.members.push(v as u32);
        for u in graph.neighbors(v) {
            self.vertices[u].undecided_neighbors -= 1;
            self.vertices[u].front_neighbors += 1;
        }
        self.members.retain(|&u| {
            let stays = self.vertices[u as usize].undecided_neighbors > 0;
            if !stays {
                graph.neighbors(u as usize).for_each(|w| self.vertices[w].front_neighbors -= 1);
            }
            stays
        });
    }

    /// Undoes the last decision, given the members from before it.
    fn undo(&mut self, graph: &Graph, v: usize, members: &[u32]) {
        for u in members.iter().map(|&u| u as usize).chain([v]) {
            if self.vertices[u].undecided_neighbors == 0 {
                graph.neighbors(u).for_each(|w| self.vertices[w].front_neighbors += 1);
            }
        }
        for u in graph.neighbors(v) {
            self.vertices[u].undecided_neighbors += 1;
            self.vertices[u].front_neighbors -= 1;
        }
        self.vertices[v].decided = false;
        self.members.clear();
        self.members.extend_from_slice(members);
    }

    /// A guess at the logarithm of the number of states. A member counts for less if it has
    /// neighbours on the front, or shares its undecided neighbours with other members.
    fn ln_states(&self, graph: &Graph) -> f32 {
        let share_of = |r: usize| {
            let Vertex { decided, front_neighbors, .. } = self.vertices[r];
            f32::from(!decided) / f32::from(front_neighbors)
        };
        let of_member = |&u: &u32| {
            let own: f32 = graph.neighbors(u as usize).map(share_of).sum();
            // The slope past one breaks ties in favour of fronts with fewer edges across.
            let independence = own.min(0.92 + 0.08 * own);
            independence * ln_states_per_vertex(self.vertices[u as usize].front_neighbors.into())
        };
        self.members.iter().map(of_member).sum()
    }
}

struct Candidate {
    parent: usize,
    vertex: usize,
    states: f64,
    score: f64,
}

struct Search<'a> {
    graph: &'a Graph,
    keys: Vec<u64>,
    /// Zero between calls of `shortlist`.
    gains: Vec<f32>,
    ranked: Vec<(f32, usize)>,
    /// Each decision, with the entry of the one before it.
    trail: Vec<(u32, u32)>,
}

impl Search<'_> {
    /// Ranks the most promising next vertices. Returns the number of edges that it looked at.
    fn shortlist(&mut self, front: &Front) -> usize {
        self.ranked.clear();
        let mut edges = 0;
        for &u in &front.members {
            let gain = 1.0 / f32::from(front.vertices[u as usize].undecided_neighbors);
            edges += self.graph.degree(u as usize);
            for r in self.graph.neighbors(u as usize).filter(|&r| !front.vertices[r].decided) {
                if self.gains[r] == 0.0 {
                    self.ranked.push((0.0, r));
                }
                self.gains[r] += gain;
            }
        }
        for (rank, r) in &mut self.ranked {
            let Vertex { undecided_neighbors, front_neighbors, .. } = front.vertices[*r];
            let ahead = f32::from(undecided_neighbors);
            let gain = std::mem::take(&mut self.gains[*r]);
            let tie = (self.keys[*r] % 1024) as f32 * 1e-6;
            *rank = ahead / (ahead + f32::from(front_neighbors)) - gain + tie;
        }
        // A vertex with nothing ahead of it can only shrink the front.
        let free = self.ranked.iter().find(|&&(_, r)| front.vertices[r].undecided_neighbors == 0);
        if let Some(&free) = free {
            self.ranked.clear();
            self.ranked.push(free);
        } else if self.ranked.len() > SHORTLIST {
            self.ranked.select_nth_unstable_by(SHORTLIST, |a, b| a.0.total_cmp(&b.0));
            self.ranked.truncate(SHORTLIST);
        }
        edges
    }

    fn extend(&mut self, mut front: Front, v: usize, states: f64) -> Front {
        front.decide(self.graph, v);
        front.hash ^= self.keys[v];
        front.recent_states = front.recent_states * FRONT_MEMORY + states;
        self.trail.push((front.last, v as u32));
        front.last = self.trail.len() as u32 - 1;
        front
    }
}

/// An order of a connected graph that starts with `prefix`, keeping `width` fronts at each step.
pub(super) fn order(
    graph: &Graph,
    prefix: &[usize],
    width: usize,
    random: &mut Random,
    allowance: &mut Allowance<'_>,
) -> Option<Vec<usize>> {
    let n = graph.vertex_count();
    let vertex = |v| {
        let undecided_neighbors = graph.degree(v).try_into().ok()?;
        Some(Vertex { undecided_neighbors, front_neighbors: 0, decided: false })
    };
    let vertices = graph.vertices().map(vertex).collect::<Option<_>>()?;
    let empty =
        Front { vertices, members: Vec::new(), hash: 0, recent_states: 0.0, last: u32::MAX };
    let keys = graph.vertices().map(|_| random.next_u64()).collect();
    let mut search =
        Search { graph, keys, gains: vec![0.0; n], ranked: Vec::new(), trail: Vec::new() };

    let mut fronts = Vec::new();
    if prefix.is_empty() {
        let far = far_vertex(graph, random.random_range(0..n));
        let starts = [far].into_iter().chain((1..width).map(|_| random.random_range(0..n)));
        fronts.extend(starts.map(|v| search.extend(empty.clone(), v, 0.0)));
    } else {
        fronts.push(prefix.iter().fold(empty, |front, &v| search.extend(front, v, 0.0)));
    }

    let (mut candidates, mut members, mut seen) = (Vec::new(), Vec::new(), FxHashSet::default());
    for _ in prefix.len().max(1)..n {
        candidates.clear();
        for (parent, front) in fronts.iter_mut().enumerate() {
            let edges = search.shortlist(front);
            allowance.spend(
                (edges + 40) * (4 + 2 * search.ranked.len()) + n / 8 * usize::from(width > 1),
            )?;
            members.clone_from(&front.members);
            for &(_, vertex) in &search.ranked {
                front.decide(graph, vertex);
                let states = f64::from(front.ln_states(graph)).exp();
                front.undo(graph, vertex, &members);
                let score = front.recent_states + HORIZON * states;
                candidates.push(Candidate { parent, vertex, states, score });
            }
        }
        candidates.sort_unstable_by(|a, b| a.score.total_cmp(&b.score));
        seen.clear();
        candidates.retain(|next| {
            seen.len() < width && seen.insert(fronts[next.parent].hash ^ search.keys[next.vertex])
        });

        // The last child of a front takes it over, so that a beam of one never copies.
        let mut children = vec![0; fronts.len()];
        candidates.iter().for_each(|next| children[next.parent] += 1);
        let mut parents: Vec<_> = fronts.drain(..).map(Some).collect();
        for next in &candidates {
            children[next.parent] -= 1;
            let parent = &mut parents[next.parent];
            let front = if children[next.parent] == 0 { parent.take() } else { parent.clone() };
            fronts.push(search.extend(front?, next.vertex, next.states));
        }
        if fronts.first()?.members.len() > MAX_SEPARATOR {
            return None;
        }
    }
    let entry = |index: u32| search.trail.get(index as usize).copied();
    let backwards = std::iter::successors(entry(fronts[0].last), |&(before, _)| entry(before));
    let mut order: Vec<usize> = backwards.map(|(_, v)| v as usize).collect();
    order.reverse();
    Some(order)
}
