//! Reads a graph file in any format, and prints its size and its graph in DOT.
//!
//! `cargo run -p vsets-graph-core --features io --example describe -- fixtures/petersen.gr`

use std::error::Error;

use vsets_graph_core::io::{self, Format, ReadOptions, Writer};

fn main() -> Result<(), Box<dyn Error>> {
    let path = std::env::args().nth(1).ok_or("give the path of a graph file")?;
    let loaded =
        io::read_file(&path, &ReadOptions::default()).map_err(|error| error.in_file(&path))?;
    let (vertices, edges) = (loaded.graph.vertex_count(), loaded.graph.edge_count());
    println!("// {}: {vertices} vertices, {edges} edges", loaded.format);
    Writer::new(Format::Dot, &loaded.graph, &loaded.labels)?.write(std::io::stdout().lock())?;
    Ok(())
}
