//! The heaviest independent set of a grid, by counting in the semiring of maxima and sums.

use std::borrow::Cow;

use vsets_exact::graph_core::{Control, generators};
use vsets_exact::{Algebra, Halt, Limits, Members, Model, Rules, Semiring, Solver, Weight};

#[derive(Clone, PartialEq)]
struct Heaviest(Option<u64>);

impl Semiring for Heaviest {
    fn zero() -> Self {
        Self(None)
    }

    fn one() -> Self {
        Self(Some(0))
    }

    fn is_zero(&self) -> bool {
        *self == Self::zero()
    }

    fn is_one(&self) -> bool {
        *self == Self::one()
    }

    fn add(&mut self, other: &Self) {
        self.0 = self.0.max(other.0);
    }

    fn add_product(&mut self, value: &Self, factor: &Self) {
        self.add(&Self(value.0.zip(factor.0).map(|(value, factor)| value + factor)));
    }
}

impl Algebra for Heaviest {}

fn main() -> Result<(), Halt> {
    let rules = Rules::new(Cow::Owned(generators::grid(10, 10)));
    let model = Model::new(rules, 100, Members::Taken, Cow::default());
    let weights = (0..100).map(|v| Weight::of_member(Heaviest(Some(v * v % 7)))).collect();
    let Heaviest(weight) = Solver::new(Limits::NONE, &Control::default()).solve(&model, weights)?;
    println!("the heaviest set weighs {}", weight.unwrap_or(0));
    Ok(())
}
