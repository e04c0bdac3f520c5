//! How the fugacities rise, and the importance weight that goes with it.
//!
//! A vertex is free when no neighbour is in the set. Suppose that a free vertex is redrawn at the
//! fugacity f, and that the backward chain, which only the proof runs, redraws it at g. Whatever
//! f and g are, the ratio of the two chains' path probabilities gives an unbiased weight:
//!
//! ```text
//! ln W = Σ over sweeps t and vertices: [free] ln((1 + f_t) / (1 + g_t)) + [in] ln(g_(t+1) / f_t)
//! ```
//!
//! Here g starts at zero and ends at the weight of the vertex. A [`Step`] keeps both logarithms
//! constant through a stage, so that two counters give the sum. The usual choice is
//! g_(t+1) = f_t. Letting f lag behind instead adds a multiple of [in] - P(in | free), which
//! has mean zero and predicts how many vertices the draw will block in the coming sweeps.

use super::layout::{Class, Layout};

const STAGES: usize = 16;
/// Above this ln(1 + fugacity) a free vertex is nearly always in, and a lag gains nothing.
const HIGHEST_LAGGED: f64 = 5.0;

/// What a pilot learns: it holds for schedules of any length.
#[derive(Clone)]
pub struct Tuning {
    /// The share of the sweeps that each stage gets.
    pub shares: Vec<f64>,
    /// For each stage and group, how many free events one vertex in the set costs.
    pub lags: Vec<Vec<f64>>,
}

impl Tuning {
    pub fn new(layout: &Layout) -> Self {
        let stages =
            if layout.classes.iter().any(|class| class.late) { 2 * STAGES } else { STAGES };
        Self {
            shares: vec![1.0 / stages as f64; stages],
            lags: vec![vec![0.0; layout.groups]; stages],
        }
    }

    /// The stages from the empty set to the full weights, of about `sweeps` in all.
    pub fn rising(&self, layout: &Layout, sweeps: usize) -> Vec<Stage> {
        (0..self.shares.len()).map(|at| self.stage(layout, sweeps, at, [at, at + 1])).collect()
    }

    /// The same way back. Its weight estimates one over the count.
    pub fn falling(&self, layout: &Layout, sweeps: usize) -> Vec<Stage> {
        let stages = (0..self.shares.len()).rev();
        stages.map(|at| self.stage(layout, sweeps, at, [at + 1, at])).collect()
    }

    fn stage(&self, layout: &Layout, sweeps: usize, at: usize, ends: [usize; 2]) -> Stage {
        let sweeps = ((self.shares[at] * sweeps as f64).round() as usize).max(1);
        let step = |class: &Class| {
            let [from, to] = ends.map(|end| {
                let done = end.saturating_sub(if class.late { STAGES } else { 0 }).min(STAGES);
                // Most happens while the fugacity is near one over the degree.
                let exponent = layout.crowding.ln_1p();
                class.height * (exponent * done as f64 / STAGES as f64).exp_m1() / exponent.exp_m1()
            });
            let lagged = class.height < HIGHEST_LAGGED;
            Step::new(from, to, sweeps, if lagged { self.lags[at][class.group] } else { 0.0 })
        };
        let walls = if at < STAGES { layout.ceilings } else { layout.walls.len() };
        Stage { sweeps, steps: layout.classes.iter().map(step).collect(), walls }
    }
}

/// Some sweeps, with a step for each class.
pub struct Stage {
    pub sweeps: usize,
    pub steps: Vec<Step>,
    /// How many of the layout's walls stand.
    pub walls: usize,
}

impl Stage {
    /// Sweeps at the full weights, within all walls.
    pub fn level(layout: &Layout, sweeps: usize) -> Self {
        let step = |class: &Class| Step::new(class.height, class.height, sweeps, 0.0);
        Self { sweeps, steps: layout.classes.iter().map(step).collect(), walls: layout.walls.len() }
    }
}

/// The course of one class through one stage.
pub struct Step {
    /// ln(1 + g) before the stage.
    pub from: f64,
    /// Its mean rise in a sweep.
    pub rise: f64,
    /// ln((1 + f_t) / (1 + g_t)).
    pub per_free: f64,
    /// ln(g_(t+1) / f_t).
    pub per_member: f64,
}

impl Step {
    fn new(from: f64, to: f64, sweeps: usize, lag: f64) -> Self {
        let sweeps = sweeps as f64;
        let rise = (to - from) / sweeps;
        let per_member = (lag * rise).clamp(-0.5, 0.5);
        let plain = Self { from, rise, per_free: rise, per_member: 0.0 };
        if per_member == 0.0 {
            return plain;
        }
        // y = 1 + g obeys y' = (1 - e^B) + e^(A + B) y. Secants find the A that ends at `to`.
        let miss = |per_free: f64| {
            let growth = per_free + per_member;
            let series =
                if growth == 0.0 { sweeps } else { (growth * sweeps).exp_m1() / growth.exp_m1() };
            ((from + growth * sweeps).exp() - per_member.exp_m1() * series).ln() - to
        };
        let (mut old, mut new) = (rise, rise + per_member * (-from.max(to)).exp_m1());
        let mut old_miss = miss(old);
        for _ in 0..30 {
            let new_miss = miss(new);
            if new_miss.abs() < 1e-14 {
                return Self { per_free: new, per_member, ..plain };
            }
            (old, new) = (new, new - new_miss * (new - old) / (new_miss - old_miss));
            old_miss = new_miss;
        }
        plain
    }

    /// The chance, sweep after sweep, that a free vertex is drawn into the set.
    pub fn chances(&self) -> Chances {
        Chances {
            out: (-self.from).exp(),
            forward: (-self.per_free).exp(),
            backward: self.per_member.exp(),
        }
    }
}

/// Works on the chance to stay out, 1 / (1 + g), which no weight can overflow.
pub struct Chances {
    out: f64,
    forward: f64,
    backward: f64,
}

impl Chances {
    #[inline(always)]
    pub fn advance(&mut self) -> f64 {
        let out = self.out * self.forward;
        self.out = out / (out + (1.0 - out) * self.backward);
        1.0 - out
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_step_ends_where_it_should_whatever_its_lag() {
        for (from, to) in [(0.0, 0.01), (0.3, 0.69), (0.69, 0.6), (0.02, 0.0)] {
            for (sweeps, lag) in [(1, 0.0), (3, -1.0), (1000, 2.0), (20_000, 0.5)] {
                let step = Step::new(from, to, sweeps, lag);
                assert_eq!(step.per_member, lag * step.rise);
                let mut chances = step.chances();
                assert!((0..sweeps).all(|_| (-1e-9..1.0).contains(&chances.advance())));
                assert!((chances.out.ln() + to).abs() < 1e-10, "{from} {to} {sweeps} {lag}");
            }
        }
    }
}
