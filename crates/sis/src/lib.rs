//! Estimates the number of independent sets, and so of vertex covers, of a graph.

pub mod log_space;
pub mod slides;
