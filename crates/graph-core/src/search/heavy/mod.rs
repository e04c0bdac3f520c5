//! A heuristic search for heavy independent sets, and for all the places where they lie.
//!
//! - [`crystal`] grows the ground states of lattices.
//! - [`region`] rounds the vectors of [`spectrum`] to sets, which shows planted ones. It then looks
//!   again without what it has found.
//! - [`climber`] is the local search for any graph, and [`plateau`] a faster one for dense graphs.
//! - [`pool`] keeps the sets, and tells which are new.

mod climber;
mod crystal;
mod meter;
mod plateau;
mod pool;
mod region;
mod spectrum;

use std::collections::VecDeque;

use rand::seq::{IteratorRandom, SliceRandom};

use self::climber::Climber;
use self::meter::Meter;
use self::plateau::Plateau;
pub use self::pool::HeavySet;
use self::pool::Pool;
use self::region::{POLISH_SWEEPS, Region, greedy_level};
use super::budget::{Budget, SearchError};
use crate::random::{Random, stream};
use crate::{Control, Graph, VertexSet};

/// Lattices have no higher mean degree, and no more ground states that are disjoint.
const LATTICE_DEGREE: usize = 32;
/// Crystals are of different phases if no more than this share of one is in the others.
const CRYSTAL_OVERLAP: f64 = 0.25;
/// A graph is dense if a greedy set has no more vertices than this, and its rows fit in 32 MB.
const DENSE_SET: usize = 40;
const DENSE_VERTICES: usize = 16_384;
/// The moves between two looks at what a walk on a dense graph has found.
const WALK_MOVES: usize = 2048;
/// A relinking can pass by a summit, so each landmark gets several.
const RELINKINGS: usize = 3;
/// An offered set is a landmark only with this share of the weight of the best.
const RIVAL_WEIGHT: f64 = 0.8;

/// Finds heavy maximal independent sets, in O(n + m) memory. Weights add.
///
/// [`explore`](Self::explore) finds the sets that structure gives away, and [`dig`](Self::dig) goes
/// on by local search. Each runs for its `patience`, in steps of a nanosecond or two, and longer
/// while new landmarks turn up, unless the budget ends first. What was found is kept either way.
/// Nothing is proved: a heavier set may exist.
///
/// ```
/// use vsets_graph_core::search::{Budget, HeavySetSearch};
/// use vsets_graph_core::{Control, generators};
///
/// let (torus, weights) = (generators::torus(20, 20), vec![1.0; 400]);
/// let mut search = HeavySetSearch::new(&torus, &weights, 1);
/// search.explore(0, &mut Budget::unlimited(&Control::default()))?;
/// let landmarks = search.sets().iter().filter(|set| set.is_landmark());
/// assert_eq!(landmarks.map(|set| set.weight).collect::<Vec<_>>(), [200.0, 200.0]);
/// # Ok::<(), vsets_graph_core::search::SearchError>(())
/// ```
#[derive(Clone)]
pub struct HeavySetSearch<'a> {
    graph: &'a Graph,
    weights: &'a [f64],
    climber: Climber<'a>,
    pool: Pool,
    random: Random,
    greedy_size: usize,
    /// The weight at which a set stands out from those that luck gives.
    bar: f64,
}

impl<'a> HeavySetSearch<'a> {
    /// Starts with two greedy sets. A vertex with a loop, or a weight of 0 or less, is in no set.
    ///
    /// # Panics
    /// Unless each vertex has a finite weight.
    pub fn new(graph: &'a Graph, weights: &'a [f64], seed: u64) -> Self {
        assert_eq!(weights.len(), graph.vertex_count(), "each vertex needs a weight");
        assert!(weights.iter().all(|weight| weight.is_finite()), "weights must be finite");
        let (mut climber, mut random) = (Climber::new(graph, weights), stream(seed, &[]));
        let (greedy_size, bar) = greedy_level(&mut climber, weights, &mut random);
        let pool = Pool::default();
        let mut search = Self { graph, weights, climber, pool, random, greedy_size, bar };
        search.keep(None);
        let mut cheapest: Vec<_> = search.usable().iter().collect();
        // Positive floats are in the order of their bits.
        cheapest.sort_by_cached_key(|&v| ((graph.degree(v) + 1) as f64 / weights[v]).to_bits());
        search.climber.restart(cheapest);
        search.keep(None);
        search
    }

    /// Distinct sets, heaviest first: the landmarks, and a few hundred others at most. Never empty.
    pub fn sets(&self) -> &[HeavySet] {
        self.pool.sets()
    }

    /// The mean size of a greedy set in random order.
    pub fn greedy_size(&self) -> usize {
        self.greedy_size
    }

    /// Whether sets are so small that [`dig`](Self::dig) can find one that no structure gives away.
    pub fn is_dense(&self) -> bool {
        (1..=DENSE_SET).contains(&self.greedy_size) && self.graph.vertex_count() <= DENSE_VERTICES
    }

    /// A copy that goes its own way, for another thread.
    #[must_use]
    pub fn fork(&self, seed: u64) -> Self {
        Self { random: stream(seed, &[]), ..self.clone() }
    }

    /// Takes in sets that were found for the same graph, whatever its weights were then.
    pub fn absorb(&mut self, sets: &[HeavySet]) {
        for set in sets {
            self.pool.add(set.members.clone(), self.weigh(&set.members), set.core().cloned());
        }
    }

    /// Takes in an independent set that came to light elsewhere. It is made maximal, and a landmark.
    pub fn suggest(&mut self, set: &VertexSet) {
        self.climber.restart(set.iter().chain(self.graph.vertices()));
        self.keep(Some(self.climber.set().clone()));
    }

    /// Improves an independent set that came to light elsewhere, and keeps it. Tells whether it is a
    /// new landmark: one that stands out, rivals the best, and lies mostly outside each of the others.
    pub fn offer(&mut self, set: &VertexSet) -> bool {
        let budget = &mut Budget::unlimited(&Control::default());
        self.climber.restart(set.iter());
        self.climber
            .anneal(POLISH_SWEEPS, &mut self.random, &mut Meter::new(budget))
            .expect("nothing can end this budget");
        let set = self.climber.set();
        let is_new = self.weigh(set) >= self.bar.max(RIVAL_WEIGHT * self.sets()[0].weight)
            && self.pool.landmarks().all(|old| 2 * old.members.intersection_len(set) < set.len());
        self.keep(is_new.then(|| set.clone()))
    }

    /// The vertices that can be in a set, and are in no landmark.
    pub fn rest(&self) -> Vec<usize> {
        let mut rest = self.usable();
        self.pool.landmarks().for_each(|set| rest.difference_with(&set.members));
        rest.iter().collect()
    }

    /// Looks at the spectrum of the [`rest`](Self::rest), where the landmarks' siblings are plainer,
    /// until nothing new turns up.
    pub fn explore_rest(&mut self, budget: &mut Budget) -> Result<(), SearchError> {
        let (meter, mut left) = (&mut Meter::new(budget), usize::MAX);
        loop {
            let vertices = self.rest();
            if !(1..left).contains(&vertices.len()) {
                return Ok(());
            }
            left = vertices.len();
            self.look_into(Region { vertices, bar: Some(self.bar) }, 0, meter)?;
        }
    }

    /// Grows crystals, looks at the spectrum of the graph and of ever smaller parts of it, and
    /// combines the landmarks. The first look is made whatever the `patience`.
    pub fn explore(&mut self, patience: u64, budget: &mut Budget) -> Result<(), SearchError> {
        let meter = &mut Meter::new(budget);
        let vertices: Vec<_> = self.usable().iter().collect();
        self.grow_crystals(vertices.clone(), meter)?;
        self.look_into(Region { vertices, bar: None }, patience, meter)
    }

    fn look_into(
        &mut self,
        region: Region,
        patience: u64,
        meter: &mut Meter<'_>,
    ) -> Result<(), SearchError> {
        let mut regions = VecDeque::from([region]);
        while let Some(region) = regions.pop_front() {
            let look = region.look(self.graph, self.weights, &mut self.random, meter)?;
            let mut found = false;
            for (set, stands_out) in look.sets {
                // Outside its region, a set borrows from a landmark. That tries their combinations.
                let base = self.pool.landmarks().choose(&mut self.random);
                self.climber.restart(base.unwrap_or(&self.pool.sets()[0]).members.iter());
                set.iter().for_each(|&v| self.climber.push(v));
                self.climber.climb(meter)?;
                let core = || VertexSet::from_vertices(self.graph.vertex_count(), set);
                found |= self.keep(stands_out.then(core));
            }
            regions.extend(look.next);
            if found {
                meter.barren = 0;
            } else if meter.barren >= patience {
                break;
            }
        }
        self.combine_landmarks(meter)
    }

    /// Local search. On a dense graph, a set is a landmark if it weighs `notable` or more, which by
    /// default is more than luck gives. On others, ever slower annealing improves the best set.
    pub fn dig(
        &mut self,
        notable: Option<f64>,
        patience: u64,
        budget: &mut Budget,
    ) -> Result<(), SearchError> {
        let meter = &mut Meter::new(budget);
        if self.is_dense() {
            return self.walk_plateaus(notable.unwrap_or(self.bar), patience, meter);
        }
        let mut sweeps = 16;
        while meter.barren < patience && self.greedy_size > 0 {
            self.climber.restart(self.pool.sets()[0].members.iter());
            self.climber.anneal(sweeps, &mut self.random, meter)?;
            self.keep(None);
            sweeps += sweeps / 2;
        }
        Ok(())
    }

    fn usable(&self) -> VertexSet {
        let usable = self.graph.vertices().filter(|&v| self.climber.can_hold(v));
        VertexSet::from_vertices(self.graph.vertex_count(), usable)
    }

    fn weigh(&self, set: &VertexSet) -> f64 {
        set.iter().map(|v| self.weights[v]).sum()
    }

    /// Keeps the climber's set. Tells whether it is a landmark in a new place.
    fn keep(&mut self, core: Option<VertexSet>) -> bool {
        let set = self.climber.set();
        self.pool.add(set.clone(), self.weigh(set), core)
    }

    /// Grows each from a vertex that the others left out. Those that tile the graph are landmarks.
    fn grow_crystals(
        &mut self,
        mut seeds: Vec<usize>,
        meter: &mut Meter<'_>,
    ) -> Result<(), SearchError> {
        let (n, m) = (self.graph.vertex_count(), self.graph.edge_count());
        let (mut covered, mut crystals) = (VertexSet::empty(n), Vec::new());
        seeds.shuffle(&mut self.random);
        while 2 * m <= LATTICE_DEGREE * n && crystals.len() < LATTICE_DEGREE {
            meter.spend(20 * (n + m))?;
            seeds.sort_by_key(|&v| covered.contains(v));
            let crystal = crystal::grow(self.graph, seeds.iter().copied());
            if crystal.intersection_len(&covered) as f64 >= CRYSTAL_OVERLAP * crystal.len() as f64 {
                break;
            }
            covered.union_with(&crystal);
            crystals.push(crystal);
        }
        let tiling = crystals.len() > 1 && 1.0 - covered.len() as f64 / n as f64 <= CRYSTAL_OVERLAP;
        for crystal in crystals {
            self.climber.restart(crystal.iter());
            self.climber.climb(meter)?;
            self.keep(tiling.then_some(crystal));
        }
        Ok(())
    }

    /// Finds the sets that follow one landmark in one part of the graph, and another elsewhere.
    fn combine_landmarks(&mut self, meter: &mut Meter<'_>) -> Result<(), SearchError> {
        let mut waiting: Vec<_> = self.pool.landmarks().map(|set| set.members.clone()).collect();
        while let Some(from) = waiting.pop() {
            for _ in 0..RELINKINGS {
                let others = self.pool.landmarks().filter(|set| set.members != from);
                let Some(to) = others.choose(&mut self.random) else { return Ok(()) };
                if self.climber.relink([&from, &to.members], &mut self.random, meter)? {
                    let set = self.climber.set().clone();
                    waiting.extend(self.keep(Some(set.clone())).then_some(set));
                }
            }
        }
        Ok(())
    }

    /// Walks take turns to be fair or not, and to shun the landmarks or not.
    fn walk_plateaus(
        &mut self,
        notable: f64,
        patience: u64,
        meter: &mut Meter<'_>,
    ) -> Result<(), SearchError> {
        let mut plateau = Plateau::new(self.graph, self.weights);
        let usable = self.usable();
        let moves = WALK_MOVES.min(1 + patience as usize / plateau.move_steps() / 4);
        for turn in 0.. {
            if meter.barren >= patience {
                break;
            }
            let mut allowed = usable.clone();
            let shunned = self.pool.landmarks().filter(|_| turn % 4 < 2);
            shunned.for_each(|set| allowed.difference_with(&set.members));
            let set =
                plateau.walk(self.weights, &allowed, (moves, turn % 2 == 0), &mut self.random);
            meter.spend(moves * plateau.move_steps())?;
            self.climber.restart(set);
            self.climber.climb(meter)?;
            let set = self.climber.set();
            if self.keep((self.weigh(set) >= notable).then(|| set.clone())) {
                meter.barren = meter.barren.min(patience / 2);
            }
        }
        Ok(())
    }
}
