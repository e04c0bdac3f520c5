//! A weighted count together with the part of it that holds each vertex.

use rustc_hash::FxHashMap;

use super::Semiring;

/// Products follow the product rule, since the factors of a count share no vertex.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Gradient {
    pub total: f64,
    pub with_vertex: FxHashMap<u32, f64>,
}

impl Gradient {
    pub fn of_vertex(v: u32, weight: f64) -> Self {
        Self { total: weight, with_vertex: [(v, weight)].into_iter().collect() }
    }

    fn add_parts(&mut self, other: &Self, scale: f64) {
        for (&v, part) in &other.with_vertex {
            *self.with_vertex.entry(v).or_default() += part * scale;
        }
    }
}

impl Semiring for Gradient {
    fn zero() -> Self {
        Self { total: 0.0, with_vertex: FxHashMap::default() }
    }

    fn one() -> Self {
        Self { total: 1.0, ..Self::zero() }
    }

    fn is_zero(&self) -> bool {
        self.total == 0.0
    }

    fn is_one(&self) -> bool {
        self.total == 1.0 && self.with_vertex.is_empty()
    }

    fn add(&mut self, other: &Self) {
        self.total += other.total;
        self.add_parts(other, 1.0);
    }

    fn add_product(&mut self, value: &Self, factor: &Self) {
        self.total += value.total * factor.total;
        self.add_parts(value, factor.total);
        self.add_parts(factor, value.total);
    }

    fn times(mut self, factor: &Self) -> Self {
        self.with_vertex.values_mut().for_each(|part| *part *= factor.total);
        self.add_parts(factor, self.total);
        self.total *= factor.total;
        self
    }
}
