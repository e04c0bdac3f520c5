//! Vaisman, "Sequential Monte Carlo Method for counting vertex covers" (slides, 2013).
//!
//! - [`Relaxation`] replaces a graph by a random one with the same forward degrees, whose
//!   expected number of covers a dynamic program gives.
//! - [`Sampler`] is the sequential procedure. It decides one vertex after another, with chances
//!   that a [`Guide`] suggests, and returns one over the probability of its choices. The mean of
//!   those weights is the number of covers, whatever the guide and the [`order`].
//!
//! ```
//! use vsets_graph_core::{Control, generators, random};
//! use vsets_sis::slides::Sampler;
//!
//! let sampler = Sampler::new(&generators::hypercube(4));
//! let (mut scratch, mut random) = (sampler.scratch(), random::stream(1, &[]));
//! let mut total = 0.0;
//! for _ in 0..1000 {
//!     total += sampler.draw(&mut scratch, &mut random, &Control::default())?.exp();
//! }
//! assert!((total / 1000.0 - 743.0).abs() < 40.0);
//! # Ok::<(), vsets_graph_core::Stopped>(())
//! ```

mod guide;
mod layout;
pub mod order;
mod ratios;
mod relaxation;
mod relaxation_guide;
mod sampler;
#[cfg(test)]
mod tests;

pub use guide::{CountGuide, Fork, Guide};
pub use relaxation::Relaxation;
pub use relaxation_guide::RelaxationGuide;
pub use sampler::{Sampler, Scratch};
