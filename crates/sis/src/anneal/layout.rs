//! The order in which a sweep visits the vertices, and the classes that share a schedule.
//!
//! A bit-sliced counter gives all its inputs one coefficient. So the vertices of a class are
//! annealed to one weight, the largest among them, and a last importance step corrects for the
//! rest. Weights share a class only when that step adds little variance.

use std::ops::Range;

use rustc_hash::FxHashMap;
use vsets_graph_core::VertexSet;
use vsets_graph_core::log_space::ln_add;

use super::blocking::listed;
use super::walls::Wall;
use crate::family::Rule;
use crate::groups::Groups;
use crate::problem::Problem;

/// Within blocks of this many nearby vertices, equal degrees are put together, so that the
/// processor can predict the length of the loop over the neighbours.
const BLOCK: usize = 1024;
/// Vertices of one weight are split by degree only into classes of at least this size.
const SMALLEST_SPLIT: usize = 32;

pub struct Class {
    pub vertices: Range<usize>,
    /// ln(1 + fugacity) at the end of the schedule.
    pub height: f64,
    /// Whether it stays empty until the favoured vertices have reached their weights.
    pub late: bool,
    /// Classes of like weight and degree are tuned together.
    pub group: usize,
}

/// What sets the chains of one cell apart.
#[derive(Default)]
pub struct Guidance<'a> {
    /// The vertices to fill first.
    pub favoured: Option<&'a VertexSet>,
    /// The wall to stay above once they are filled.
    pub floor: Option<&'a Wall>,
    /// The walls to stay below.
    pub ceilings: Vec<&'a Wall>,
}

pub struct Layout {
    /// The problem's number of each vertex.
    pub original: Vec<u32>,
    pub degrees: Vec<u32>,
    /// The neighbour lists, one after another, each with the favoured vertices first. With
    /// `limits`, the lists of groups.
    pub neighbors: Vec<u32>,
    /// The problem's groups, in this numbering.
    pub limits: Option<Groups>,
    /// See [`Groups::stiffness`]. Zero without groups.
    pub stiffness: f64,
    pub classes: Vec<Class>,
    pub groups: usize,
    /// The vertices that weigh less than their class, with the logarithm of the ratio.
    pub shortfalls: Vec<(u32, f64)>,
    /// About the inverse of the share of the schedule at which vertices begin to interact.
    pub crowding: f64,
    /// The ceilings, and then the floor if there is one.
    pub walls: Vec<Wall>,
    pub ceilings: usize,
}

impl Layout {
    pub fn new(problem: &Problem, Guidance { favoured, floor, ceilings }: &Guidance<'_>) -> Self {
        debug_assert!(
            floor.is_none_or(|floor| favoured.is_some_and(|it| floor.core.is_subset(it)))
        );
        let (graph, rivals) = (problem.links(), problem.rivals());
        let vertices = problem.graph.vertices();
        let rounded = round_up(&problem.ln_weights);
        let late = |v| favoured.is_some_and(|favoured| !favoured.contains(v));
        let fine_key = |v: usize| (late(v), rounded[v].to_bits(), (rivals[v] as usize + 1).ilog2());
        let mut sizes = FxHashMap::default();
        vertices.clone().for_each(|v| *sizes.entry(fine_key(v)).or_insert(0) += 1);
        let key = |v| match fine_key(v) {
            (late, weight, _) if sizes[&fine_key(v)] < SMALLEST_SPLIT => (late, weight, u32::MAX),
            key => key,
        };
        let keys: Vec<_> = vertices.clone().map(key).collect();

        // Breadth-first order keeps the neighbours of a vertex in the cache.
        let mut order: Vec<usize> = problem.components().flatten().collect();
        order.sort_by_key(|&v| keys[v]);
        let mut groups = FxHashMap::default();
        let mut classes: Vec<Class> = Vec::new();
        for members in order.chunk_by_mut(|&u, &v| keys[u] == keys[v]) {
            members.chunks_mut(BLOCK).for_each(|block| block.sort_by_key(|&v| graph.degree(v)));
            let (late, _, band) = keys[members[0]];
            let height = ln_add(0.0, rounded[members[0]]);
            let next_group = groups.len();
            let kind = (late, band, height.log2().clamp(-4.0, 2.0).round() as i32);
            let start = classes.last().map_or(0, |class| class.vertices.end);
            let group = *groups.entry(kind).or_insert(next_group);
            classes.push(Class { vertices: start..start + members.len(), height, late, group });
        }

        let mut place = vec![0; order.len()];
        order.iter().zip(0..).for_each(|(&v, i)| place[v] = i);
        let shortfalls = order.iter().map(|&v| (place[v], problem.ln_weights[v] - rounded[v]));
        let renumbered = |wall: &&Wall| {
            let core = wall.core.iter().map(|v| place[v] as usize);
            Wall { core: VertexSet::from_vertices(order.len(), core), most: wall.most }
        };
        let mut neighbors = Vec::with_capacity(2 * graph.edge_count());
        let limits = problem.groups.as_ref().map(|groups| groups.part(&order));
        let mut degrees = Vec::with_capacity(order.len());
        for (at, &v) in order.iter().enumerate() {
            let start = neighbors.len();
            if let Some(limits) = &limits {
                neighbors.extend(listed(limits, at));
            } else {
                let early = favoured.iter().flat_map(|_| graph.neighbors(v).filter(|&u| !late(u)));
                neighbors.extend(early.map(|u| place[u]));
                let rest = graph.neighbors(v).filter(|&u| favoured.is_none() || late(u));
                neighbors.extend(rest.map(|u| place[u]));
            }
            degrees.push((neighbors.len() - start) as u32);
        }
        let heights = problem.heights();
        let pressure: f64 = vertices.map(|v| heights[v] * rivals[v]).sum();
        Self {
            original: order.iter().map(|&v| v as u32).collect(),
            degrees,
            neighbors,
            stiffness: problem.groups.as_ref().map_or(0.0, |it| it.stiffness(&problem.ln_weights)),
            limits,
            classes,
            groups: groups.len(),
            shortfalls: shortfalls.filter(|&(_, shortfall)| shortfall != 0.0).collect(),
            crowding: heights.into_iter().fold(pressure / order.len() as f64, f64::max).max(0.1),
            walls: ceilings.iter().chain(floor).map(renumbered).collect(),
            ceilings: ceilings.len(),
        }
    }

    /// The work of one sweep, in about nanoseconds.
    pub fn sweep_work(&self) -> f64 {
        let (vertices, classes) = (self.degrees.len() as f64, self.classes.len() as f64);
        let lists = match &self.limits {
            None => 0.35 * self.neighbors.len() as f64,
            Some(groups) if groups.rule == Rule::AtMostOne => self.neighbors.len() as f64,
            Some(groups) => 2.0 * self.neighbors.len() as f64 + 30.0 * groups.count() as f64,
        };
        2.5 * vertices + lists + 60.0 * classes
    }
}

/// Raises each logarithm of a weight to the largest of those that are close to it.
fn round_up(ln_weights: &[f64]) -> Vec<f64> {
    // A light vertex is seldom in the set, so its weight may be rounded further.
    let position = |ln: f64| if ln < 0.0 { 2.0 * (ln / 2.0).exp_m1() } else { ln };
    let tolerance = 1.0 / (ln_weights.len() as f64).sqrt();
    let mut order: Vec<_> = (0..ln_weights.len()).collect();
    order.sort_by(|&u, &v| ln_weights[v].total_cmp(&ln_weights[u]));
    let mut rounded = ln_weights.to_vec();
    let mut top = f64::INFINITY;
    for v in order {
        if position(top) - position(ln_weights[v]) > tolerance {
            top = ln_weights[v];
        }
        // The floor keeps the fugacity of a class within what the masks can resolve.
        rounded[v] = top.max(-16.0);
    }
    rounded
}
