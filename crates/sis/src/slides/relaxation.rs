//! The random graph that stands in for a graph, and its expected number of covers.

use num_bigint::BigUint;
use num_rational::Ratio;
use num_traits::{One, ToPrimitive, Zero};
use statrs::function::factorial::ln_binomial;
use vsets_graph_core::log_space::ln_add;
use vsets_graph_core::{Control, Graph, Stopped};

use super::ratios::RatioRow;

/// The random graph in which vertex i is joined to each later vertex with probability p_i: the
/// share of the later vertices that are its neighbours in the real graph.
///
/// It depends on the order of the vertices; [`Graph::induced`] renumbers them. A vertex with a
/// loop is in every cover, so it is left out.
///
/// ```
/// use vsets_graph_core::{Control, Graph};
/// use vsets_sis::slides::Relaxation;
///
/// let example = Graph::from_edges(4, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]);
/// let relaxation = Relaxation::new(&example);
/// assert_eq!(relaxation.p()[0].to_string(), "2/3");
/// assert_eq!(relaxation.expected(&Control::default())?.to_string(), "6");
/// # Ok::<(), vsets_graph_core::Stopped>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Relaxation {
    vertices: Vec<usize>,
    q: Vec<Ratio<usize>>,
}

impl Relaxation {
    /// The relaxation that `graph` induces. Takes O(n + m).
    pub fn new(graph: &Graph) -> Self {
        let vertices: Vec<usize> = graph.vertices().filter(|&v| !graph.has_loop(v)).collect();
        let q = vertices.iter().zip((0..vertices.len()).rev()).map(|(&v, later)| {
            let degree = graph.neighbors(v).filter(|&u| u > v && !graph.has_loop(u)).count();
            Ratio::one() - Ratio::new(degree, later.max(1))
        });
        Self { q: q.collect(), vertices }
    }

    /// The n vertices that P and Q describe: those with no loop.
    pub fn vertices(&self) -> &[usize] {
        &self.vertices
    }

    /// The vector P: each vertex's chance of an edge to any one later vertex.
    pub fn p(&self) -> Vec<Ratio<usize>> {
        self.q.iter().map(|q| Ratio::one() - q).collect()
    }

    /// The vector Q = 1 - P.
    pub fn q(&self) -> &[Ratio<usize>] {
        &self.q
    }

    /// The true number of covers, if every q is 0 or 1. Then the graph is the only one in its
    /// relaxation, which is the lemma of the slides.
    pub fn exact_count(&self) -> Option<BigUint> {
        self.q.iter().all(Ratio::is_integer).then(|| {
            // A vertex with q = 0 can only be the last member of an independent set.
            let mut count = BigUint::zero();
            let mut unconstrained = 0usize;
            for q in &self.q {
                if q.is_one() {
                    unconstrained += 1;
                } else {
                    count += BigUint::one() << unconstrained;
                }
            }
            count + (BigUint::one() << unconstrained)
        })
    }

    /// The natural logarithm of the expected number of covers.
    ///
    /// Takes O(n k) time and O(k) memory, where k is the size of a typical independent set.
    pub fn ln_expected(&self, control: &Control) -> Result<f64, Stopped> {
        if let Some(count) = self.exact_count() {
            let shift = count.bits().saturating_sub(u64::BITS.into());
            let leading = (count >> shift).to_f64().expect("64 bits fit a float");
            return Ok(leading.ln() + shift as f64 * std::f64::consts::LN_2);
        }
        let mut row = RatioRow::default();
        self.each_q_backwards(control, |q| row.prepend(to_float(q), 1.0))?;
        Ok(row.ln_total())
    }

    /// The expected number of covers as an exact fraction.
    ///
    /// Unless the lemma applies, it has about n² digits, so this suits a few hundred vertices.
    pub fn expected(&self, control: &Control) -> Result<Ratio<BigUint>, Stopped> {
        if let Some(count) = self.exact_count() {
            return Ok(count.into());
        }
        // The numerators of B(j, k). They share a denominator, which is that of B(j, 0) = 1.
        let mut row = vec![BigUint::one()];
        self.each_q_backwards(control, |q| {
            let common = BigUint::from(*q.denom()).pow(row.len() as u32 - 1);
            let mut power = common.clone();
            let mut from_below = BigUint::zero();
            for entry in &mut row {
                let term = &*entry * &power;
                *entry = &*entry * &common + std::mem::replace(&mut from_below, term);
                power = &power * q.numer() / q.denom();
            }
            if !from_below.is_zero() {
                row.push(from_below);
            }
        })?;
        Ok(Ratio::new(row.iter().sum(), row.swap_remove(0)))
    }

    /// ln A(n, k) for k from 0 to n, where A(n, k) is the chance that leaving out k random
    /// vertices gives a cover. Takes O(n²).
    pub fn ln_table(&self, control: &Control) -> Result<Vec<f64>, Stopped> {
        let mut ln_row = vec![0.0];
        self.each_q_backwards(control, |q| {
            let ln_q = to_float(q).ln();
            ln_row.push(f64::NEG_INFINITY);
            for k in (2..ln_row.len()).rev() {
                ln_row[k] = ln_add(ln_row[k], (k - 1) as f64 * ln_q + ln_row[k - 1]);
            }
            ln_row[1] = ln_add(ln_row[1], 0.0);
        })?;
        let n = self.q.len() as u64;
        Ok(ln_row.iter().zip(0..).map(|(ln_b, k)| (ln_b - ln_binomial(n, k)).min(0.0)).collect())
    }

    fn each_q_backwards(
        &self,
        control: &Control,
        mut prepend: impl FnMut(Ratio<usize>),
    ) -> Result<(), Stopped> {
        for (done, &q) in self.q.iter().rev().enumerate() {
            control.check()?;
            // Rows grow steadily, so the work so far is quadratic.
            control.report("relaxation", Some((done as f64 / self.q.len() as f64).powi(2)));
            prepend(q);
        }
        Ok(())
    }
}

fn to_float(q: Ratio<usize>) -> f64 {
    *q.numer() as f64 / *q.denom() as f64
}
