//! What holds for sure of the sets that obey some groups.
//!
//! A variable's height is ln(1 + weight). If each variable is drawn on its own, the count is e to
//! the sum of the heights, times the chance that the draw obeys every group.

use vsets_graph_core::log_space::{ln_add, ln_sum};

use super::Groups;
use crate::Bounds;
use crate::family::Rule;

impl Groups {
    /// Below: the groups as if they were independent. Each is obeyed by the subsets of what obeys
    /// it, so by Harris's inequality they are positively correlated. Above: groups, or parts of
    /// them, that share no variable.
    pub fn bounds(&self, ln_weights: &[f64], heights: &[f64]) -> Bounds {
        let ln_obeyed = |members: &[u32]| {
            let members = members.iter().map(|&v| (ln_weights[v as usize], heights[v as usize]));
            if self.rule == Rule::AtMostOne {
                let ln_singles = ln_sum(members.clone().map(|it| it.0));
                return ln_add(0.0, ln_singles) - members.map(|it| it.1).sum::<f64>();
            }
            // A sum over the first member that is out, since one less a product would cancel.
            let add = |(ln_some, ln_none), (ln_weight, height): (f64, f64)| {
                (ln_add(ln_some, ln_none - height), ln_none + ln_weight - height)
            };
            members.fold((f64::NEG_INFINITY, 0.0), add).0
        };
        let mut groups: Vec<_> = self.all().map(|members| (ln_obeyed(members), members)).collect();
        groups.sort_by(|a, b| a.0.total_cmp(&b.0));
        let ln_all: f64 = heights.iter().sum();
        let (mut placed, mut ln_upper) = (vec![false; self.variables], ln_all);
        for (_, members) in &groups {
            let rest: Vec<_> = members.iter().copied().filter(|&v| !placed[v as usize]).collect();
            if self.rule == Rule::AtMostOne || rest.len() == members.len() {
                rest.iter().for_each(|&v| placed[v as usize] = true);
                ln_upper += ln_obeyed(&rest);
            }
        }
        let ln_lower = groups.iter().fold(ln_all, |sum, group| sum + group.0);
        Bounds { ln_lower: ln_lower.min(ln_upper), ln_upper }
    }

    /// Under [`Rule::NotAll`], the least sum of heights that a set can leave out, at the least.
    ///
    /// The groups get prices such that no variable's groups cost more than its height. A set leaves
    /// out a member of each, and so pays them all.
    pub fn least_left_out(&self, heights: &[f64]) -> f64 {
        let mut groups: Vec<_> = self.all().collect();
        groups.sort_by_key(|members| members.len());
        let share = |v: usize| heights[v] / self.incidence.degree(v) as f64;
        // Even shares suit regular graphs, and small groups first suit those with hubs.
        let prices = |rounds: &[bool]| {
            let (mut left, mut sum) = (heights.to_vec(), 0.0);
            for (&evenly, members) in
                rounds.iter().flat_map(|it| groups.iter().map(move |g| (it, g)))
            {
                let members = members.iter().map(|&v| v as usize);
                let offers = members.clone().map(|v| if evenly { share(v) } else { left[v] });
                let price = offers.fold(f64::INFINITY, f64::min);
                members.for_each(|v| left[v] -= price);
                sum += price;
            }
            sum
        };
        let least = f64::max(prices(&[true, false]), prices(&[false]));
        match heights {
            [height, rest @ ..] if rest.iter().all(|other| other == height) && *height > 0.0 => {
                height * (least / height - 1e-6).ceil()
            }
            _ => least,
        }
    }
}
