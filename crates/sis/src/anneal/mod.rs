//! Annealed importance sampling (Neal, 2001) of the hard-core model, 256 chains at a time.
//!
//! A chain starts from the empty set. Each sweep redraws every vertex, at a fugacity that rises
//! from zero to the vertex's weight. The chain's importance weight has the count as its mean,
//! however short the schedule; a longer one only lowers the variance.
//!
//! - [`lanes`] holds one bit for each chain, so that a redraw is a few vector instructions.
//! - [`masks`] supplies the random bits, and [`layout`] the order of the vertices.
//! - [`blocking`] tells where a vertex is free, under conflicts or under groups.
//! - [`schedule`] derives the weight, and [`chains`] runs the sweeps.
//! - [`pilot`] tunes the schedule.
//! - [`annealer`] runs them in each of the [`cells`] that part the sets, behind [`walls`].
//! - [`inspection`] looks for sets that the chains fail to reach, and [`phases`] gives cells to
//!   those and to the [`seeds`], the ground states that the survey has found.
//! - [`coupling`] shows when chains are typical without their weights.

pub mod annealer;
pub mod blocking;
pub mod cells;
pub mod chains;
pub mod coupling;
pub mod inspection;
pub mod lanes;
pub mod layout;
pub mod masks;
pub mod phases;
pub mod pilot;
pub mod schedule;
pub mod seeds;
pub mod walls;
