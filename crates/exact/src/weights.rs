//! Exact weights, and how they are read from text and from floats.

use std::sync::LazyLock;

use num_bigint::BigInt;
use num_traits::{One, Zero};

use crate::algebra::fraction::Rational;

/// Larger exponents would make numbers of absurd length from a few characters.
const MAX_EXPONENT: u32 = 10_000;

/// A set counts as the product of the weights of its members.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Weights {
    /// Every vertex weighs one.
    #[default]
    Unit,
    /// Every vertex has this weight.
    Fugacity(Rational),
    /// One weight for each vertex.
    PerVertex(Vec<Rational>),
    /// For each vertex, its weight as a member, and a factor for the sets that lack it.
    InAndOut(Vec<[Rational; 2]>),
}

impl Weights {
    /// One weight for each vertex, each read as by [`weight_from_f64`].
    pub fn from_floats(weights: impl IntoIterator<Item = f64>) -> Result<Self, WeightError> {
        weights.into_iter().map(weight_from_f64).collect::<Result<_, _>>().map(Self::PerVertex)
    }

    /// The number of weights, if they are listed.
    pub fn listed(&self) -> Option<usize> {
        match self {
            Self::Unit | Self::Fugacity(_) => None,
            Self::PerVertex(weights) => Some(weights.len()),
            Self::InAndOut(weights) => Some(weights.len()),
        }
    }

    /// What `item` contributes as a member, and otherwise.
    pub fn of(&self, item: usize) -> [&Rational; 2] {
        static ONE: LazyLock<Rational> = LazyLock::new(Rational::one);
        match self {
            Self::Unit => [&ONE, &ONE],
            Self::Fugacity(weight) => [weight, &ONE],
            Self::PerVertex(weights) => [&weights[item], &ONE],
            Self::InAndOut(weights) => weights[item].each_ref(),
        }
    }
}

/// Why a text or a float is not a weight.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum WeightError {
    /// It has some other form, or is not finite.
    #[error("{0:?} is not an integer, a decimal or a fraction p/q")]
    NotANumber(String),
    /// It is a fraction over zero.
    #[error("{0:?} divides by zero")]
    DividesByZero(String),
}

/// Reads `3`, `-0.25`, `1.5e-3` or `2/3` exactly.
pub fn parse_weight(text: &str) -> Result<Rational, WeightError> {
    let (top, bottom) = text.split_once('/').unwrap_or((text, "1"));
    match [top, bottom].map(|part| decimal(part.trim())) {
        [Some(_), Some(bottom)] if bottom.is_zero() => Err(WeightError::DividesByZero(text.into())),
        [Some(top), Some(bottom)] => Ok(top / bottom),
        _ => Err(WeightError::NotANumber(text.into())),
    }
}

/// The shortest decimal that stands for a float, so that `0.1` is 1/10.
pub fn weight_from_f64(weight: f64) -> Result<Rational, WeightError> {
    parse_weight(&format!("{weight:e}"))
}

fn decimal(text: &str) -> Option<Rational> {
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let exponent = exponent.parse::<i32>().ok().filter(|it| it.unsigned_abs() <= MAX_EXPONENT)?;
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let unsigned = whole.strip_prefix(['-', '+']).unwrap_or(whole);
    if !unsigned.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let digits: BigInt = [whole, fraction].concat().parse().ok()?;
    let shift = exponent.checked_sub(fraction.len().try_into().ok()?)?;
    Some(Rational::from(BigInt::from(10)).pow(shift) * digits)
}
