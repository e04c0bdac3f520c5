//! The largest input that the readers accept. Past these they refuse before they allocate.
//!
//! Fuzzers get a lower limit on vertices, since ten bytes can declare 800 MB of them.

/// The most vertices in a graph.
pub const VERTICES: usize = if cfg!(fuzzing) { 100_000 } else { 100_000_000 };
/// The most edges that a file may list, repeats included.
pub const EDGES: usize = 500_000_000;
/// The most bytes in a file of one graph, or in one line of a file of many, once decompressed.
pub const BYTES: usize = 2 << 30;
/// The deepest nesting of GML lists, GraphML elements and DOT subgraphs.
pub const NESTING: usize = 100;
