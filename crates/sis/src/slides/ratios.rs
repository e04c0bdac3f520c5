//! The dynamic program for counts of any size.
//!
//! With B(j, k) = C(j, k) A(j, k), recursion (3) of the slides is
//! B(j + 1, k) = B(j, k) + q^(k - 1) B(j, k - 1).
//!
//! One scale for a whole row is not enough: the entries that decide the final sum can lie any
//! number of powers of ten below the row's peak. So a row is kept as the ratios of neighbouring
//! entries, which stay moderate, and B(j, 0) = 1 anchors it.
//!
//! An entry with a larger k never gains more from the vertices to come than one with a smaller
//! k. So the end of a row can be dropped once it is negligible beside an earlier entry.

use multiversion::multiversion;
use vsets_graph_core::log_space::ln_sum;

/// Each drop changes the final sum by less than this share.
const NEGLIGIBLE: f64 = 1e-22;
const LANES: usize = 16;

/// One row of B, at first that of no vertices.
#[derive(Clone, Debug, Default)]
pub(super) struct RatioRow {
    /// B(k) / B(k + 1).
    ratios: Vec<f64>,
    /// The factor by which the last vertex raised B(k).
    growth: Vec<f64>,
}

impl RatioRow {
    /// Puts a vertex in front, which misses each later one with probability `q`.
    pub fn prepend(&mut self, q: f64, weight: f64) {
        let top = self.ratios.len();
        self.growth.resize(top + 1, 1.0);
        grow(&mut self.ratios, &mut self.growth, q, weight);
        self.ratios.push(self.growth[top] / (weight * q.powi(top as i32)));
        while self.ends_negligibly() {
            self.ratios.pop();
        }
    }

    fn ends_negligibly(&self) -> bool {
        let mut fall = 1.0;
        self.ratios.iter().rev().take_while(|&&ratio| ratio > 1.0).any(|ratio| {
            fall *= ratio;
            fall > 1.0 / NEGLIGIBLE
        })
    }

    /// The natural logarithm of the sum of the row.
    pub fn ln_total(&self) -> f64 {
        let ln_entries = self.ratios.iter().scan(0.0, |ln_entry, ratio| {
            *ln_entry -= ratio.ln();
            Some(*ln_entry)
        });
        ln_sum(ln_entries.chain([0.0]).collect::<Vec<_>>())
    }
}

/// Updates the ratios. `growth` is one longer than they are, and starts with a 1.
#[multiversion(targets("x86_64+avx2"))]
fn grow(ratios: &mut [f64], growth: &mut [f64], q: f64, weight: f64) {
    let mut powers = [weight; LANES];
    (1..LANES).for_each(|lane| powers[lane] = powers[lane - 1] * q);
    let stride = q.powi(LANES as i32);
    let (ratio_chunks, ratio_rest) = ratios.as_chunks::<LANES>();
    let (growth_chunks, growth_rest) = growth[1..].as_chunks_mut::<LANES>();
    for (growth, ratios) in growth_chunks.iter_mut().zip(ratio_chunks) {
        for lane in 0..LANES {
            growth[lane] = 1.0 + powers[lane] * ratios[lane];
            powers[lane] *= stride;
        }
    }
    for ((growth, ratio), power) in growth_rest.iter_mut().zip(ratio_rest).zip(powers) {
        *growth = 1.0 + power * ratio;
    }
    for ((ratio, lower), upper) in ratios.iter_mut().zip(&*growth).zip(&growth[1..]) {
        *ratio *= lower / upper;
    }
}
