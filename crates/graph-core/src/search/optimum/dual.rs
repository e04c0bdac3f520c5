//! Lagrangian bounds on the lightest set that has a demanded number of vertices of each row.
//!
//! For any prices y ≥ 0 on the rows, no such set weighs less than the sum of y · demand and of the
//! negative reduced costs. A vertex's reduced cost is its weight less the prices of its rows.
//! The prices rise by the volume algorithm (Barahona and Anbil 2000). Floats only choose them:
//! each bound is lowered by more than its rounding error.

use super::rows::Rows;
use crate::search::{Budget, SearchError};

/// The first step aims at this share of the way to the goal. Success lengthens the next.
const FIRST_PACE: f64 = 0.3;
/// An ascent goes on while it closes this share of what is missing within its patience.
const LEAST_PROGRESS: f64 = 0.1;

pub struct Dual<'a, Demand> {
    rows: &'a Rows,
    weights: &'a [u64],
    demand: Demand,
    pub prices: Vec<f64>,
    pub costs: Vec<f64>,
    /// Nearly a solution of the linear relaxation.
    pub shares: Vec<f64>,
    value: f64,
}

impl<'a, Demand: Fn(usize) -> f64> Dual<'a, Demand> {
    /// `demand` is given the length of a row.
    pub fn new(rows: &'a Rows, weights: &'a [u64], demand: Demand, prices: Vec<f64>) -> Self {
        let mut costs = Vec::new();
        let mut dual = Self {
            rows,
            weights,
            demand,
            prices,
            costs: Vec::new(),
            shares: Vec::new(),
            value: 0.0,
        };
        dual.value = dual.evaluate(&dual.prices, &mut costs);
        dual.costs = costs;
        dual
    }

    fn evaluate(&self, prices: &[f64], costs: &mut Vec<f64>) -> f64 {
        costs.clear();
        costs.extend(self.weights.iter().map(|&weight| weight as f64));
        let (mut income, mut magnitude) = (0.0, costs.iter().sum::<f64>());
        for (row, &price) in prices.iter().enumerate().filter(|(_, price)| **price > 0.0) {
            let members = self.rows.row(row);
            income += price * (self.demand)(members.len());
            magnitude += price * 2.0 * members.len() as f64;
            members.for_each(|v| costs[v] -= price);
        }
        // No sum has more terms than there are rows and vertices, or passes the magnitude.
        let error = 4.0 * f64::EPSILON * (prices.len() + costs.len() + 4) as f64 * magnitude;
        income + costs.iter().map(|cost| cost.min(0.0)).sum::<f64>() - error
    }

    /// The least weight of a set.
    pub fn bound(&self) -> i128 {
        (self.value.ceil() as i128).max(0)
    }

    /// The least weight of a set that goes against the sign of the reduced cost of `v`.
    pub fn bound_against(&self, v: usize) -> i128 {
        (self.value + self.costs[v].abs()).ceil() as i128
    }

    /// Raises the bound towards `goal`, and gives up after `patience` steps that gained too little.
    /// The bound holds after an error too.
    pub fn ascend(
        &mut self,
        goal: i128,
        patience: usize,
        budget: &mut Budget,
    ) -> Result<(), SearchError> {
        let (mut prices, mut costs) = (self.prices.clone(), Vec::new());
        let mut slopes = vec![0.0; prices.len()];
        let taken = |cost: f64| f64::from(u8::from(cost < 0.0));
        self.shares = self.costs.iter().map(|&cost| taken(cost)).collect();
        let (mut pace, mut milestone) = (FIRST_PACE, self.value);
        for step in 1.. {
            // Weights are whole, so it is enough to pass the number below the goal.
            let missing = goal as f64 - 1.0 - self.value;
            if self.bound() >= goal {
                break;
            }
            if step % patience == 0 {
                if self.value - milestone <= LEAST_PROGRESS * missing.max(0.0) {
                    break;
                }
                milestone = self.value;
            }
            budget.spend(2 * self.rows.size() + 2 * self.weights.len())?;
            let mut norm = 1e-9;
            for (row, slope) in slopes.iter_mut().enumerate() {
                let members = self.rows.row(row);
                let lack =
                    (self.demand)(members.len()) - members.map(|v| self.shares[v]).sum::<f64>();
                *slope = if self.prices[row] > 0.0 { lack } else { lack.max(0.0) };
                norm += *slope * *slope;
            }
            let stride = pace * (missing + 1.0) / norm;
            for ((price, old), slope) in prices.iter_mut().zip(&self.prices).zip(&slopes) {
                *price = (old + stride * slope).max(0.0);
            }
            let value = self.evaluate(&prices, &mut costs);
            let newest = (1.0 / (step + 1) as f64).max(if step < 200 { 0.1 } else { 0.02 });
            for (share, &cost) in self.shares.iter_mut().zip(&costs) {
                *share += newest * (taken(cost) - *share);
            }
            if value > self.value {
                self.value = value;
                std::mem::swap(&mut self.prices, &mut prices);
                std::mem::swap(&mut self.costs, &mut costs);
                pace = (pace * 1.3).min(2.0);
            } else {
                pace *= 0.93;
            }
        }
        Ok(())
    }
}
