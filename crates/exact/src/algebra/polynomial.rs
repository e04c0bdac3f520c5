//! Polynomials, whose variable marks the size of a set.

use super::Semiring;

/// Room for this many more terms spares most reallocations, and wastes little memory.
const SPARE_TERMS: usize = 4;

/// Coefficients from degree 0 up. Products drop every term above the lesser `max_degree`.
#[derive(Clone, Debug)]
pub(crate) struct Polynomial<C> {
    pub coefficients: Vec<C>,
    max_degree: usize,
}

impl<C: Semiring> Polynomial<C> {
    pub fn new(coefficients: Vec<C>) -> Self {
        Self { coefficients, max_degree: usize::MAX }
    }

    pub fn monomial(coefficient: C, degree: usize, max_degree: usize) -> Self {
        let mut coefficients = vec![C::zero(); degree];
        coefficients.push(coefficient);
        coefficients.truncate(max_degree.saturating_add(1));
        Self { coefficients, max_degree }
    }

    pub fn coefficient(&self, degree: usize) -> C {
        self.coefficients.get(degree).cloned().unwrap_or_else(C::zero)
    }

    pub fn max_degree(&self) -> usize {
        self.max_degree
    }

    pub fn map<D>(&self, convert: impl Fn(&C) -> D) -> Polynomial<D> {
        let coefficients = self.coefficients.iter().map(convert).collect();
        Polynomial { coefficients, max_degree: self.max_degree }
    }

    /// Adds `terms`, shifted up by `shift` degrees.
    #[inline]
    pub fn add_shifted(&mut self, terms: &[C], shift: usize) {
        if self.coefficients.len() < shift {
            self.coefficients.reserve_exact(shift + terms.len() - self.coefficients.len());
            self.coefficients.resize(shift, C::zero());
        }
        let shared = terms.len().min(self.coefficients.len() - shift);
        self.coefficients[shift..].iter_mut().zip(terms).for_each(|(sum, term)| sum.add(term));
        self.coefficients.reserve_exact(terms.len() - shared);
        self.coefficients.extend_from_slice(&terms[shared..]);
    }
}

impl<C: Semiring> PartialEq for Polynomial<C> {
    fn eq(&self, other: &Self) -> bool {
        let length = self.coefficients.len().max(other.coefficients.len());
        (0..length).all(|degree| self.coefficient(degree) == other.coefficient(degree))
    }
}

impl<C: Semiring> Semiring for Polynomial<C> {
    const THREADED: bool = C::THREADED;

    fn zero() -> Self {
        Self::new(Vec::new())
    }

    fn one() -> Self {
        Self::new(vec![C::one()])
    }

    fn is_zero(&self) -> bool {
        self.coefficients.iter().all(C::is_zero)
    }

    fn is_one(&self) -> bool {
        matches!(&self.coefficients[..], [constant] if constant.is_one())
    }

    fn from_count(count: u64) -> Self {
        Self::new(vec![C::from_count(count)])
    }

    fn add(&mut self, other: &Self) {
        self.max_degree = self.max_degree.min(other.max_degree);
        self.add_shifted(&other.coefficients, 0);
    }

    fn add_product(&mut self, value: &Self, factor: &Self) {
        self.max_degree = self.max_degree.min(value.max_degree).min(factor.max_degree);
        let length = self.max_degree.saturating_add(1);
        let [left, right] =
            [value, factor].map(|it| &it.coefficients[..it.coefficients.len().min(length)]);
        if let Some(mut coefficients) = C::convolve(left, right) {
            coefficients.truncate(length);
            return self.absorb(Self::new(coefficients));
        }
        for (shift, scale) in right.iter().enumerate() {
            let terms = &left[..left.len().min(length - shift)];
            if scale.is_one() {
                self.add_shifted(terms, shift);
            } else if !scale.is_zero() {
                let needed = self.coefficients.len().max(shift + terms.len());
                self.coefficients.resize(needed, C::zero());
                for (sum, term) in self.coefficients[shift..].iter_mut().zip(terms) {
                    sum.add_product(term, scale);
                }
            }
        }
    }

    fn absorb(&mut self, mut other: Self) {
        if other.coefficients.len() > self.coefficients.len() {
            std::mem::swap(self, &mut other);
        }
        self.add(&other);
    }

    /// The variable is the commonest factor, and only moves the terms up.
    fn times(mut self, factor: &Self) -> Self {
        match &factor.coefficients[..] {
            [constant] if constant.is_one() => {}
            [constant, linear] if constant.is_zero() && linear.is_one() => {
                self.max_degree = self.max_degree.min(factor.max_degree);
                self.coefficients.truncate(self.max_degree);
                if self.coefficients.len() == self.coefficients.capacity() {
                    self.coefficients.reserve_exact(SPARE_TERMS);
                }
                self.coefficients.insert(0, C::zero());
            }
            _ => return self.mul(factor),
        }
        self
    }

    fn heap_bytes(&self) -> usize {
        let middle = self.coefficients.get(self.coefficients.len() / 2);
        self.coefficients.capacity() * (size_of::<C>() + middle.map_or(0, C::heap_bytes)) + 16
    }

    fn shared_bytes() -> usize {
        C::shared_bytes()
    }
}
