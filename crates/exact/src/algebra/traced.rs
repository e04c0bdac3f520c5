//! Floats that remember which share of them came from which other.
//!
//! Handing a chance of one back along those shares gives, for each weight, the chance that a
//! random term of the count has it as a factor.

use std::cell::RefCell;

use super::{Float, Semiring, Weight};

/// A value on the tape that this thread is writing.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Traced {
    pub value: Float,
    /// Zero for a constant.
    node: u32,
}

#[derive(Default)]
struct Tape {
    nodes: u32,
    /// A node, an earlier one, and the chance that a term of the first has the second as a factor.
    shares: Vec<(u32, u32, f64)>,
}

thread_local! {
    static TAPE: RefCell<Tape> = RefCell::default();
}

impl Traced {
    /// What `count` makes of these weights, and the chance that a random term takes each inside.
    pub fn trace<E>(
        weights: impl Iterator<Item = Weight<Float>>,
        count: impl FnOnce(Vec<Weight<Self>>) -> Result<Self, E>,
    ) -> Result<(Float, Vec<f64>), E> {
        let traced = |(weight, node): (Weight<Float>, u32)| Weight {
            outside: Self { value: weight.outside, node: 0 },
            inside: Self { value: weight.inside, node },
        };
        let weights: Vec<_> = weights.zip(1..).map(traced).collect();
        let inputs = weights.len();
        // A thread that waits for another may take up other work, so tapes can nest.
        let outer = TAPE.replace(Tape { nodes: inputs as u32, shares: Vec::new() });
        let result = count(weights);
        let (tape, result) = (TAPE.replace(outer), result?);

        let mut chances = vec![0.0; tape.nodes as usize + 1];
        // A hub gets a million terms, so what their sum loses to rounding is kept (Kahan).
        let mut lost = vec![0.0; inputs + 1];
        chances[result.node as usize] = 1.0;
        for &(from, to, share) in tape.shares.iter().rev() {
            let (term, to) = (chances[from as usize] * share, to as usize);
            let before = chances[to];
            chances[to] += term;
            if let Some(lost) = lost.get_mut(to) {
                *lost += term - (chances[to] - before);
            }
        }
        let chances = chances.iter().zip(lost).skip(1).map(|(chance, lost)| chance + lost);
        Ok((result.value, chances.map(|chance| chance.clamp(0.0, 1.0)).collect()))
    }

    /// A count of these weights that was found off the tape, with the chances of their insides.
    pub fn summary(value: Float, weights: &[Weight<Self>], chances: &[f64]) -> Self {
        let shares = weights.iter().zip(chances);
        Self::new(
            value,
            shares.flat_map(|(it, &share)| [(it.inside, share), (it.outside, 1.0 - share)]),
        )
    }

    #[inline]
    fn new(value: Float, shares: impl IntoIterator<Item = (Self, f64)>) -> Self {
        TAPE.with_borrow_mut(|tape| {
            tape.nodes += 1;
            let (node, shares) = (tape.nodes, shares.into_iter().filter(|(term, _)| term.node > 0));
            tape.shares.extend(shares.map(|(term, share)| (node, term.node, share)));
            Self { value, node }
        })
    }
}

impl Semiring for Traced {
    const THREADED: bool = false;

    fn zero() -> Self {
        Self { value: Float::zero(), node: 0 }
    }

    fn one() -> Self {
        Self { value: Float::one(), node: 0 }
    }

    fn is_zero(&self) -> bool {
        self.value.is_zero()
    }

    fn is_one(&self) -> bool {
        *self == Self::one()
    }

    #[inline]
    fn add(&mut self, other: &Self) {
        self.add_product(other, &Self::one());
    }

    #[inline]
    fn add_product(&mut self, value: &Self, factor: &Self) {
        let (term, mut sum) = (value.value.mul(&factor.value), self.value);
        if self.is_zero() && (value.is_one() || factor.is_one()) {
            *self = if value.is_one() { *factor } else { *value };
        } else if !term.is_zero() {
            sum.add(&term);
            let [old, new] = [self.value, term].map(|part| part.share_of(&sum).0);
            *self = Self::new(sum, [(*self, old), (*value, new), (*factor, new)]);
        }
    }

    fn shared_bytes() -> usize {
        TAPE.with_borrow(|tape| match tape.nodes {
            nodes @ ..0x8000_0000 => 8 * nodes as usize + size_of_val(&tape.shares[..]),
            _ => usize::MAX,
        })
    }
}
