//! Branch and bound on bitsets, for the heaviest independent set of a dense graph.
//!
//! Each node covers its candidates with weighted cliques, of which a set meets each at most once.
//! Only the vertices that are covered after the total has passed the floor are branched on
//! (San Segundo et al. 2011; weights are split as by Tavares 2016).

use rayon::prelude::*;

use super::tree::Found;
use crate::Graph;
use crate::bits::{members, ones};
use crate::search::{Budget, SearchError};

/// The branches of the root that run side by side. They share no floor, so that the answer does
/// not depend on the threads.
const BATCH: usize = 32;
/// Smaller graphs are not worth a second thread.
const PARALLEL_VERTICES: usize = 150;

pub struct Dense {
    names: Vec<usize>,
    weights: Vec<u64>,
    is_uniform: bool,
    words: usize,
    rows: Vec<u64>,
    /// The root's branches that are left, each with a bound on it and those before it.
    branches: Vec<(usize, i128)>,
}

/// The candidates of a node, and its branches.
#[derive(Clone, Default)]
struct Level {
    open: Vec<u64>,
    branches: Vec<(usize, i128)>,
    /// The vertex that led here, and the weight so far.
    vertex: usize,
    weight: i128,
}

#[derive(Default)]
struct Scratch {
    levels: Vec<Level>,
    uncovered: Vec<u64>,
    fitting: Vec<u64>,
    residues: Vec<u64>,
    clique: Vec<usize>,
}

impl Dense {
    pub fn new(graph: &Graph, weights: &[u64]) -> Self {
        let degrees = graph.vertices().map(|v| graph.degree(v)).collect();
        Self::ordered(graph.vertices().collect(), degrees, weights, |v| graph.neighbors(v))
    }

    /// The graph on `names`, which `neighbors` must keep to.
    fn ordered<Neighbors: Iterator<Item = usize>>(
        mut names: Vec<usize>,
        mut degrees: Vec<usize>,
        weights: &[u64],
        neighbors: impl Fn(usize) -> Neighbors,
    ) -> Self {
        // The vertex with the most neighbours among those left goes last.
        let (n, mut places) = (names.len(), vec![0; weights.len()]);
        for last in (0..n).rev() {
            let most = (0..=last).max_by_key(|&at| degrees[names[at]]).unwrap_or(last);
            names.swap(most, last);
            places[names[last]] = last;
            neighbors(names[last]).for_each(|u| degrees[u] -= 1);
        }
        let words = if n <= 512 { n.div_ceil(64).next_power_of_two() } else { n.div_ceil(64) };
        let mut rows = vec![0; n * words];
        for (row, &v) in rows.chunks_mut(words).zip(&names) {
            neighbors(v).for_each(|u| flip(row, places[u]));
        }
        let weights = Vec::from_iter(names.iter().map(|&v| weights[v]));
        let is_uniform = weights.iter().all(|&weight| weight == weights[0]);
        let mut dense = Self { names, weights, is_uniform, words, rows, branches: Vec::new() };
        let mut root = Level { open: vec![0; words], ..Level::default() };
        (0..n).for_each(|v| flip(&mut root.open, v));
        dense.cover(&mut root, -1, &mut Scratch::default());
        dense.branches = root.branches;
        dense
    }

    /// A heaviest set, if one weighs more than `floor`.
    pub fn best(self, floor: i128, budget: &mut Budget) -> Result<Option<Found>, SearchError> {
        let mut best = (floor < 0).then(|| Found { value: 0, set: Vec::new() });
        let mut scratch = Scratch::default();
        for branch in (0..self.branches.len()).rev() {
            let floor = best.as_ref().map_or(floor, |it| it.value);
            if self.branches[branch].1 > floor {
                best = self.search(branch, floor, &mut scratch, budget)?.or(best);
            }
        }
        Ok(best)
    }

    /// Like [`search`](Self::search), but a large branch gets shorter rows and an order of its own.
    fn search_apart(
        &self,
        branch: usize,
        floor: i128,
        budget: &mut Budget,
    ) -> Result<Option<Found>, SearchError> {
        let (v, mut open) = (self.branches[branch].0, vec![0; self.words]);
        self.branches[..branch].iter().for_each(|&(u, _)| flip(&mut open, u));
        open.iter_mut().zip(self.row(v)).for_each(|(open, row)| *open &= !row);
        let (names, weight) = (Vec::from_iter(members(&open)), i128::from(self.weights[v]));
        if names.len() < PARALLEL_VERTICES || self.branches[branch].1 <= floor {
            return self.search(branch, floor, &mut Scratch::default(), budget);
        }
        budget.spend(names.len().pow(2))?;
        let neighbors = |u: usize| {
            let words = self.row(u).iter().zip(&open).enumerate();
            words.flat_map(|(at, (row, open))| ones(row & open).map(move |bit| at * 64 + bit))
        };
        let mut degrees = vec![0; self.names.len()];
        names.iter().for_each(|&u| degrees[u] = neighbors(u).count());
        let found =
            Self::ordered(names, degrees, &self.weights, neighbors).best(floor - weight, budget)?;
        Ok(found.map(|Found { value, set }| Found {
            value: value + weight,
            set: set.into_iter().chain([v]).map(|u| self.names[u]).collect(),
        }))
    }

    /// Works off branches until one has a set above `floor`. After an error it can be called again.
    pub fn next(&mut self, floor: i128, budget: &mut Budget) -> Result<Option<Found>, SearchError> {
        let mut scratch = Scratch::default();
        while self.branches.last().is_some_and(|&(_, bound)| bound > floor) {
            let end = self.branches.len();
            let (start, found) = if self.names.len() < PARALLEL_VERTICES {
                (end - 1, self.search(end - 1, floor, &mut scratch, budget)?)
            } else {
                let start = end.saturating_sub(BATCH);
                let batch = (start..end).into_par_iter().map(|branch| {
                    let mut own = budget.clone();
                    let found = self.search_apart(branch, floor, &mut own)?;
                    Ok((found, own.spent() - budget.spent()))
                });
                let batch: Vec<_> = batch.collect::<Result<_, SearchError>>()?;
                // The work is done, so an overdraft is left for the next payment to notice.
                let _ = budget.spend(batch.iter().map(|it| it.1 as usize).sum());
                (start, batch.into_iter().filter_map(|it| it.0).max_by_key(|it| it.value))
            };
            self.branches.truncate(start);
            if found.is_some() {
                return Ok(found);
            }
        }
        Ok(None)
    }

    fn row(&self, v: usize) -> &[u64] {
        &self.rows[v * self.words..][..self.words]
    }

    /// The heaviest set above `floor` whose last vertex is that of this branch of the root.
    fn search(
        &self,
        branch: usize,
        mut floor: i128,
        scratch: &mut Scratch,
        budget: &mut Budget,
    ) -> Result<Option<Found>, SearchError> {
        let mut levels = std::mem::take(&mut scratch.levels);
        levels.resize(levels.len().max(1), Level::default());
        levels[0].open = vec![0; self.words];
        self.branches[..=branch].iter().for_each(|&(v, _)| flip(&mut levels[0].open, v));
        levels[0].branches = vec![self.branches[branch]];
        let (mut depth, mut best) = (0, None);
        loop {
            let next = levels[depth].branches.pop();
            let Some((v, _)) = next.filter(|(_, bound)| levels[depth].weight + bound > floor)
            else {
                let Some(above) = depth.checked_sub(1) else { break };
                depth = above;
                continue;
            };
            depth += 1;
            if depth == levels.len() {
                levels.push(Level::default());
            }
            let [parent, level] = &mut levels[depth - 1..=depth] else { unreachable!() };
            flip(&mut parent.open, v);
            level.open.clear();
            level.open.extend(parent.open.iter().zip(self.row(v)).map(|(open, row)| open & !row));
            (level.vertex, level.weight) = (v, parent.weight + i128::from(self.weights[v]));
            budget.spend(self.cover(level, floor - level.weight, scratch))?;
            if level.weight > floor {
                floor = level.weight;
                let set = levels[1..=depth].iter().map(|level| self.names[level.vertex]).collect();
                best = Some(Found { value: floor, set });
            }
        }
        scratch.levels = levels;
        Ok(best)
    }

    /// Lists the vertices that cliques of weight `floor` leave uncovered. Returns its work.
    fn cover(&self, level: &mut Level, floor: i128, scratch: &mut Scratch) -> usize {
        let Scratch { uncovered, fitting, residues, clique, .. } = scratch;
        macro_rules! with {
            ($uncovered:expr, $fitting:expr) => {
                match self.is_uniform {
                    true => self.cover_in::<true>(
                        level,
                        floor,
                        [$uncovered, $fitting],
                        residues,
                        clique,
                    ),
                    false => self.cover_in::<false>(
                        level,
                        floor,
                        [$uncovered, $fitting],
                        residues,
                        clique,
                    ),
                }
            };
        }
        // Rows of a length that is known when compiling need no loops.
        match self.words {
            1 => with!(&mut [0; 1], &mut [0; 1]),
            2 => with!(&mut [0; 2], &mut [0; 2]),
            4 => with!(&mut [0; 4], &mut [0; 4]),
            8 => with!(&mut [0; 8], &mut [0; 8]),
            words => {
                uncovered.resize(words, 0);
                fitting.resize(words, 0);
                with!(uncovered, fitting)
            }
        }
    }

    #[inline(always)]
    fn cover_in<const UNIFORM: bool>(
        &self,
        level: &mut Level,
        floor: i128,
        [uncovered, fitting]: [&mut [u64]; 2],
        residues: &mut Vec<u64>,
        clique: &mut Vec<usize>,
    ) -> usize {
        let words = uncovered.len();
        level.branches.clear();
        uncovered.copy_from_slice(&level.open);
        if !UNIFORM {
            residues.resize(self.weights.len(), 0);
            members(uncovered).for_each(|v| residues[v] = self.weights[v]);
        }
        let (mut total, mut visits) = (0, 2);
        while uncovered.iter().any(|&word| word != 0) {
            fitting.copy_from_slice(uncovered);
            clique.clear();
            let mut least = if UNIFORM { self.weights[0] } else { u64::MAX };
            let counts = total + i128::from(least) > floor;
            for word in 0..words {
                while fitting[word] != 0 {
                    let bit = fitting[word].trailing_zeros();
                    let v = word * 64 + bit as usize;
                    let row = &self.rows[v * words..][..words];
                    (word..words).for_each(|later| fitting[later] &= row[later]);
                    visits += 1;
                    if UNIFORM {
                        uncovered[word] ^= 1 << bit;
                        if counts {
                            level.branches.push((v, total + i128::from(least)));
                        }
                    } else {
                        least = least.min(residues[v]);
                        clique.push(v);
                    }
                }
            }
            total += i128::from(least);
            for &v in clique.iter() {
                residues[v] -= least;
                if residues[v] == 0 {
                    flip(uncovered, v);
                    if total > floor {
                        level.branches.push((v, total));
                    }
                }
            }
        }
        visits * (4 + words / 2)
    }
}

fn flip(set: &mut [u64], v: usize) {
    set[v / 64] ^= 1 << (v % 64);
}
