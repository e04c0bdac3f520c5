//! The readers and writers, on small files that each show one quirk.

mod faults;
mod lists;
mod quirks;
mod round_trip;
mod streams;

use vsets_graph_core::io::{self, Loaded, ReadError, ReadOptions};

fn read(text: impl AsRef<[u8]>) -> Result<Loaded, ReadError> {
    io::read(text.as_ref(), &ReadOptions::default())
}

/// The edges, loops and isolated vertices by label, sorted: `a-b c-c d`.
fn sketch(Loaded { graph, labels, .. }: &Loaded) -> String {
    let pair = |(u, v)| {
        let mut ends = [labels.get(u), labels.get(v)];
        ends.sort();
        ends.join("-")
    };
    let isolated = graph.vertices().filter(|&v| graph.degree(v) == 0 && !graph.has_loop(v));
    let mut parts: Vec<_> = graph.edges().chain(graph.loops().map(|v| (v, v))).map(pair).collect();
    parts.extend(isolated.map(|v| labels.get(v).into_owned()));
    parts.sort();
    parts.join(" ")
}

/// Fails with every case that `fault` objects to, not only the first.
fn check_all<T>(cases: &[T], fault: impl Fn(&T) -> Option<String>) {
    let faults: Vec<_> = cases.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
