//! Optimal sets, with proofs. Weights are whole numbers, and add.

mod confinement;
mod relaxation;
#[expect(dead_code, reason = "edges are added only by reductions that lose some optima")]
mod shrinking;

pub use confinement::never_heaviest;
