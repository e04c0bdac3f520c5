//! Balanced splitting: each test is chosen to be a fair coin, so its answer is worth a whole bit.
//!
//! An open pair uv has mass t(u) · t(v), where t grows with the conflicts found at an item. A set
//! whose open pairs have mass M is expected to work with chance e^-M.

use rand::RngExt;
use vsets_graph_core::random::Random;
use vsets_graph_core::{Control, Stopped, VertexSet};

use super::conflicts::{Conflicts, Selection};
use super::pairs::OpenPairs;

/// How many conflicts' worth of trust an item's weight puts in the overall density.
const DEGREE_PRIOR: f64 = 4.0;

/// The expected number of conflicts in each open pair and single.
pub struct Masses {
    weights: Vec<f32>,
    single: f32,
}

impl Masses {
    /// Estimates from what is decided among the `sound` items, which are not known to fail alone.
    /// `density` is the share of pairs that conflict, and `jitter` breaks ties between items.
    pub fn estimate(
        density: f64,
        sound: usize,
        open: &OpenPairs,
        conflicts: &Conflicts,
        jitter: &[f32],
    ) -> Self {
        let scale = (-(-density).ln_1p()).sqrt();
        let weight = |(v, jitter): (usize, &f32)| {
            let decided = sound.saturating_sub(1 + open.partner_count(v)) as f64;
            let found = conflicts.rival_count(v) as f64;
            (scale * (found + DEGREE_PRIOR) / (density * decided + DEGREE_PRIOR)) as f32 * jitter
        };
        let (broken, cleared) = (conflicts.broken.len(), sound - open.single_count());
        let single = (broken as f32 / (cleared + 1) as f32).ln_1p();
        Self { weights: jitter.iter().enumerate().map(weight).collect(), single }
    }

    /// Roughly the same masses, which favour other items.
    pub fn shaken(mut self, random: &mut Random) -> Self {
        self.weights.iter_mut().for_each(|weight| *weight *= random.random_range(0.7..1.3));
        self
    }

    /// All pairs count about the same.
    pub fn even(jitter: Vec<f32>) -> Self {
        Self { weights: jitter, single: 0.0 }
    }
}

pub struct Chooser<'a> {
    pub open: &'a OpenPairs,
    pub conflicts: &'a Conflicts,
    pub masses: &'a Masses,
    pub control: &'a Control,
}

#[derive(Clone, Copy)]
struct Candidate {
    item: usize,
    weight: f32,
    /// The mass that the item would add.
    gain: f32,
}

impl Chooser<'_> {
    /// A proper subset of `core` that fails half the time, given that `core` holds a conflict.
    pub fn split(&self, core: &VertexSet, max_size: usize) -> Result<VertexSet, Stopped> {
        let target = -((-self.mass(core)).exp_m1() / 2.0).ln_1p();
        self.grow(core, &[], target, max_size.min(core.len() - 1))
    }

    fn mass(&self, set: &VertexSet) -> f64 {
        let Masses { weights, single } = self.masses;
        let at = |v: usize| {
            let partners = self.open.row(v).intersection(set).take_while(|&u| u < v);
            let alone = if self.open.has_single(v) { *single } else { 0.0 };
            f64::from(weights[v] * partners.map(|u| weights[u]).sum::<f32>() + alone)
        };
        set.iter().map(at).sum()
    }

    /// A subset of `pool` with mass near `target`, and with no known conflict.
    ///
    /// It shares no open pair with a `reserved` set. It has something open, or else it is empty.
    pub fn grow(
        &self,
        pool: &VertexSet,
        reserved: &[VertexSet],
        target: f64,
        max_size: usize,
    ) -> Result<VertexSet, Stopped> {
        let mut selection = self.conflicts.select_from(pool);
        let candidate = |item| {
            let is_alone = self.open.has_single(item) && !reserved.iter().any(|r| r.contains(item));
            let gain = if is_alone { self.masses.single } else { 0.0 };
            Candidate { item, weight: self.masses.weights[item], gain }
        };
        let items = selection.allowed.iter().filter(|&v| self.open.involves(v));
        let mut candidates: Vec<_> = items.map(candidate).collect();
        let (mut mass, mut size) = (0.0, 0);
        while size < max_size && mass < target {
            self.control.check()?;
            let left = (target - mass) as f32;
            let Some(mut next) = heaviest(&candidates) else { break };
            if next.gain > left {
                let miss = |candidate: &Candidate| (candidate.gain - left).abs();
                let useful = candidates.iter().filter(|candidate| candidate.gain > 0.0);
                next = *useful.min_by(|a, b| miss(a).total_cmp(&miss(b))).unwrap_or(&next);
                if mass > 0.0 && miss(&next) >= left {
                    break;
                }
            } else if next.gain == 0.0 && !self.has_prospects(next.item, &selection, reserved) {
                candidates.retain(|candidate| candidate.item != next.item);
                selection.allowed.remove(next.item);
                continue;
            }
            (mass, size) = (mass + f64::from(next.gain), size + 1);
            selection.add(next.item);
            let partners = self.open.row(next.item);
            for taken in reserved.iter().filter(|taken| taken.contains(next.item)) {
                partners.intersection(taken).for_each(|v| selection.allowed.remove(v));
            }
            candidates.retain_mut(|candidate| {
                let is_partner = f32::from(partners.contains(candidate.item));
                candidate.gain += is_partner * next.weight * candidate.weight;
                selection.allowed.contains(candidate.item)
            });
        }
        Ok(selection.set)
    }

    /// Whether `v` is open alone, or with an item that could follow it into the selection.
    fn has_prospects(&self, v: usize, selection: &Selection<'_>, reserved: &[VertexSet]) -> bool {
        let mut partners = self.open.row(v).intersection(&selection.allowed);
        partners.any(|u| !reserved.iter().any(|taken| taken.contains(u) && taken.contains(v)))
    }
}

/// The candidate with the largest gain, and among those the largest weight.
fn heaviest(candidates: &[Candidate]) -> Option<Candidate> {
    // Floats that are not negative have the order of their bits.
    let key = |c: &Candidate| u64::from(c.gain.to_bits()) << 32 | u64::from(c.weight.to_bits());
    candidates.iter().max_by_key(|candidate| key(candidate)).copied()
}
