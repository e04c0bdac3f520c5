//! Statistics of importance weights, in bounded memory and without overflow.

use vsets_graph_core::log_space::ln_sum;

/// The most weights that the tail index is taken from.
const TAIL: usize = 512;
/// The weights that are kept as drawn, unless the caller asks for more.
const KEPT: usize = 4096;

/// The slides' probabilistic lower bound, from the logarithms of m independent unbiased estimates:
/// their least, over (1 - `confidence`)^(-1/m).
///
/// It holds with that confidence however heavy the tails are. It also holds when m depends on the
/// estimates, by Ville's inequality for the product of their ratios to the truth.
pub fn ln_lower_bound(ln_estimates: &[f64], confidence: f64) -> f64 {
    let least = ln_estimates.iter().copied().reduce(f64::min);
    discount(least, ln_estimates.len() as u64, confidence)
}

fn discount(ln_least: Option<f64>, estimates: u64, confidence: f64) -> f64 {
    ln_least.map_or(f64::NEG_INFINITY, |least| least + (-confidence).ln_1p() / estimates as f64)
}

pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

pub fn covariance(first: &[f64], second: &[f64]) -> f64 {
    let (x, y) = (mean(first), mean(second));
    let products = first.iter().zip(second).map(|(a, b)| (a - x) * (b - y));
    products.sum::<f64>() / (first.len() - 1) as f64
}

/// A summary of weights that come in independent batches. All its numbers are finite.
#[derive(Clone, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Tally {
    count: u64,
    /// The logarithms of the largest weights, in falling order.
    largest: Vec<f64>,
    /// The sums of the weights and of their squares, in units of the largest weight.
    sum: f64,
    squares: f64,
    batches: u64,
    /// The least mean of a batch, unless that is zero.
    ln_least_batch: Option<f64>,
    /// The logarithms of the first weights above zero.
    #[cfg_attr(feature = "serde", serde(skip))]
    kept: Vec<f64>,
    #[cfg_attr(feature = "serde", serde(skip))]
    extra_room: usize,
}

impl Tally {
    /// An empty tally that keeps `extra_room` more weights than usual.
    pub fn keeping(extra_room: usize) -> Self {
        Self { extra_room, ..Self::default() }
    }

    /// Adds one batch.
    pub fn add(&mut self, ln_weights: &[f64]) {
        let kept: Vec<_> = ln_weights.iter().copied().filter(|ln| ln.is_finite()).collect();
        let ln_total = ln_sum(kept.iter().copied());
        let top = kept.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        let floor = self.largest.get(TAIL).map_or(f64::NEG_INFINITY, |&floor| floor.min(top));
        let mut largest: Vec<_> = kept.iter().copied().filter(|&ln| ln >= floor).collect();
        largest.sort_unstable_by(|a, b| b.total_cmp(a));
        self.merge(&Self {
            count: ln_weights.len() as u64,
            largest,
            sum: if kept.is_empty() { 0.0 } else { (ln_total - top).exp() },
            squares: kept.iter().map(|ln| (2.0 * (ln - top)).exp()).sum(),
            batches: 1,
            ln_least_batch: (!kept.is_empty()).then(|| ln_total - (ln_weights.len() as f64).ln()),
            kept,
            extra_room: 0,
        });
    }

    pub fn merge(&mut self, other: &Self) {
        let top = self.ln_largest().max(other.ln_largest());
        if top.is_finite() {
            let [own, their] = [self.ln_largest(), other.ln_largest()].map(|ln| (ln - top).exp());
            self.sum = self.sum * own + other.sum * their;
            self.squares = self.squares * own * own + other.squares * their * their;
        }
        self.ln_least_batch = match (self.batches, other.batches) {
            (_, 0) => self.ln_least_batch,
            (0, _) => other.ln_least_batch,
            _ => self.ln_least_batch.zip(other.ln_least_batch).map(|(a, b)| a.min(b)),
        };
        self.count += other.count;
        self.batches += other.batches;
        self.largest.extend(&other.largest);
        self.largest.sort_by(|a, b| b.total_cmp(a));
        self.largest.truncate(TAIL + 1);
        let room = (KEPT + self.extra_room).saturating_sub(self.kept.len());
        self.kept.extend(other.kept.iter().take(room));
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn kept(&self) -> &[f64] {
        &self.kept
    }

    pub fn ln_largest(&self) -> f64 {
        self.largest.first().copied().unwrap_or(f64::NEG_INFINITY)
    }

    pub fn ln_mean(&self) -> f64 {
        self.ln_largest() + (self.sum / self.count.max(1) as f64).ln()
    }

    /// The variance of one weight, over the square of the mean.
    pub fn relative_variance(&self) -> f64 {
        let count = self.count as f64;
        if self.count < 2 || self.sum == 0.0 {
            return f64::INFINITY;
        }
        (count * self.squares / self.sum.powi(2) - 1.0).max(0.0) * count / (count - 1.0)
    }

    /// The standard error of the mean, over the mean.
    pub fn relative_error(&self) -> f64 {
        (self.relative_variance() / self.count as f64).sqrt()
    }

    /// The share of the variance that is due to the largest weight.
    pub fn largest_share(&self) -> f64 {
        let mean = self.sum / self.count as f64;
        (1.0 - mean).powi(2) / (self.squares - self.sum * mean).max(1e-9)
    }

    /// Hill's estimate of the Pareto index k of the upper tail. Moments from 1/k up are infinite.
    pub fn tail_index(&self) -> f64 {
        let count = self.count as f64;
        let length = ((count / 5.0).min(3.0 * count.sqrt()) as usize).max(4);
        match self.largest[..self.largest.len().min(length + 1)].split_last() {
            Some((threshold, tail)) if !tail.is_empty() => mean(tail) - threshold,
            _ => f64::INFINITY,
        }
    }

    pub fn mean_of_logs(&self) -> f64 {
        if self.kept.is_empty() { f64::NEG_INFINITY } else { mean(&self.kept) }
    }

    /// The variance of ln W, but without the harmless part that is due to very small weights.
    pub fn spread(&self) -> f64 {
        if self.kept.len() < 2 {
            return 0.0;
        }
        let of_logs = covariance(&self.kept, &self.kept);
        let effective = self.sum.powi(2) / self.squares;
        if effective < 20.0 { of_logs } else { of_logs.min(self.relative_variance().ln_1p()) }
    }

    /// What the true mean hardly exceeds, even if the weights scatter too much to show it.
    pub fn ln_ceiling(&self) -> f64 {
        let spread = self.spread();
        (self.mean_of_logs() + spread + 3.0 * spread.sqrt()).max(self.ln_largest())
    }

    /// The logarithm of the mean and its standard error, if ln W looks normal and taken to be so.
    pub fn log_normal_fit(&self) -> Option<(f64, f64)> {
        let (count, center) = (self.kept.len() as f64, self.mean_of_logs());
        let moment =
            |order| self.kept.iter().map(|ln| (ln - center).powi(order)).sum::<f64>() / count;
        let variance = moment(2);
        let skewness = moment(3) / variance.powf(1.5);
        let kurtosis = moment(4) / variance.powi(2) - 3.0;
        let jarque_bera = count / 6.0 * (skewness.powi(2) + kurtosis.powi(2) / 4.0);
        let error = ((variance + variance.powi(2) / 2.0) / count).sqrt();
        (jarque_bera < 25.0).then_some((center + variance / 2.0, error))
    }

    /// See [`ln_lower_bound`]. The estimates are the means of the batches.
    pub fn ln_lower_bound(&self, confidence: f64) -> f64 {
        discount(self.ln_least_batch, self.batches, confidence)
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;
    use vsets_graph_core::random::stream;

    use super::*;

    fn pareto(index: f64, count: usize, seed: u64) -> Vec<f64> {
        let mut random = stream(seed, &[]);
        (0..count).map(|_| -index * (1.0 - random.random::<f64>()).ln()).collect()
    }

    #[test]
    fn batches_add_up_to_the_plain_statistics_far_past_overflow() {
        let mut ln_weights = pareto(0.2, 3000, 1);
        ln_weights[..10].fill(f64::NEG_INFINITY);
        let weights: Vec<_> = ln_weights.iter().map(|ln| ln.exp()).collect();
        let mut tally = Tally::default();
        let shifted: Vec<_> = ln_weights.iter().map(|ln| ln + 5000.0).collect();
        shifted.chunks(7).for_each(|batch| tally.add(batch));
        assert!((tally.ln_mean() - 5000.0 - mean(&weights).ln()).abs() < 1e-9);
        let relative_variance = covariance(&weights, &weights) / mean(&weights).powi(2);
        assert!((tally.relative_variance() - relative_variance).abs() < 1e-9);
        assert_eq!(tally.ln_lower_bound(0.99), f64::NEG_INFINITY);
    }

    #[test]
    fn the_tail_index_is_that_of_a_pareto_law() {
        for index in [0.3, 1.0] {
            let mut tally = Tally::default();
            pareto(index, 20_000, 2).chunks(100).for_each(|batch| tally.add(batch));
            assert!((tally.tail_index() / index - 1.0).abs() < 0.15);
        }
    }

    #[test]
    fn the_lower_bound_survives_stopping_at_the_worst_moment() {
        // Fair bets that pay 2 or nothing meet the theorem's inequality with equality.
        let broken = (0..4000).filter(|&seed| {
            let mut random = stream(seed, &[]);
            let bet = |_| if random.random() { 2f64.ln() } else { f64::NEG_INFINITY };
            let bets: Vec<_> = (0..20).map(bet).collect();
            (1..=20).any(|m| ln_lower_bound(&bets[..m], 0.87) > 0.0)
        });
        assert!((400..=0.13f64.mul_add(4000.0, 40.0) as usize).contains(&broken.count()));
    }
}
