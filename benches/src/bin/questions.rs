//! Polynomials, single sizes, marginals, samples and streams of graphs.

use std::fs::File;
use std::io::BufWriter;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use vsets_benches::{Options, Table, run, scratch_folder, seconds, verdict, vsets, write_graph};
use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::{Graph, Labels, generators};

fn main() -> Result<()> {
    let options = Options::parse();
    if options.wants("questions") {
        targets()?;
    }
    marginals(&options)
}

/// The time of a command that succeeds with `lines` lines, all of them exact.
fn time(args: &str, path: &Path, lines: usize) -> Result<f64> {
    let args: Vec<&str> = args.split(' ').collect();
    let run = run(vsets(&args).arg(path), Duration::from_secs(120))?;
    ensure!(run.succeeded() && run.stdout.lines().count() == lines, "{args:?}: {}", run.stderr);
    ensure!(
        !run.stdout.contains('~') && !run.stdout.contains("\"exact\":false"),
        "{args:?} is not exact"
    );
    Ok(run.seconds)
}

fn write_stream(name: &str, graphs: impl Iterator<Item = Graph>) -> Result<PathBuf> {
    let path = scratch_folder()?.join(name);
    let mut out = BufWriter::new(File::create(&path)?);
    for graph in graphs {
        Writer::new(Format::Graph6, &graph, &Labels::consecutive(0, graph.vertex_count()))?
            .write(&mut out)?;
    }
    out.into_inner()?;
    Ok(path)
}

/// The truncated icosahedron: a vertex for each directed edge of the icosahedron.
fn buckyball() -> Graph {
    let around = |i: usize| {
        let (upper, lower, next) = (1 + i, 6 + i, (i + 1) % 5);
        [
            (0, upper),
            (upper, 1 + next),
            (upper, lower),
            (lower, 1 + next),
            (lower, 6 + next),
            (lower, 11),
        ]
    };
    let solid = Graph::from_edges(12, (0..5).flat_map(around));
    let arcs: Vec<_> = solid.edges().flat_map(|(u, v)| [(u, v), (v, u)]).collect();
    let bonded = |&(i, j): &(usize, usize)| {
        let ((a, b), (c, d)) = (arcs[i], arcs[j]);
        (a, b) == (d, c) || a == c && solid.has_edge(b, d)
    };
    Graph::from_edges(arcs.len(), generators::complete(arcs.len()).edges().filter(bonded))
}

fn targets() -> Result<()> {
    let table = Table::new("Other questions", &["Task", "Time", "Target"]);
    let row = |task: &str, time: f64, limit: f64| {
        table.row(&[&task, &seconds(time), &format!("{limit} s: {}", verdict(time < limit))]);
    };
    let grid = write_graph("grid20", &generators::grid(20, 20))?;
    row(
        "polynomial of the 20 x 20 grid",
        time("count --json --by-size --of independent-sets", &grid, 1)?,
        5.0,
    );
    let planted = write_graph("planted", &generators::planted_cover(100_000, 15, 0.1, 1))?;
    let covers = time("count --json --size 20 --of covers", &planted, 1)?;
    row("20-covers of 100,000 vertices with a planted 15-cover", covers, 2.0);
    let samples = time(
        "sample -n 100000 --json --of independent-sets",
        &write_graph("c60", &buckyball())?,
        100_000,
    )?;
    row("100,000 exact samples of C60", samples, 1.0);
    let tiny = write_stream("tiny.g6", (0..1_000_000).map(|seed| generators::gnp(10, 0.5, seed)))?;
    row("a million graph6 lines of 10 vertices", time("count", &tiny, 1_000_000)?, 1.0);
    row("the same, as JSON", time("count --json", &tiny, 1_000_000)?, 1.0);
    let cubic = write_stream("cubic.g6", (0..10_000).map(|seed| generators::regular(60, 3, seed)))?;
    row("10,000 cubic graphs of 60 vertices", time("count", &cubic, 10_000)?, 10.0);
    Ok(())
}

fn marginals(options: &Options) -> Result<()> {
    let table =
        Table::new("Exact marginals", &["Graph", "Count", "Marginals", "Ratio", "Under 5x"]);
    for instance in options.instances(&["exact"])? {
        let path = instance.path()?;
        let count = time("count --json --method exact", &path, 1)?;
        let marginals = time("marginals --json --method exact --of covers", &path, 1)?;
        let ratio = marginals / count;
        table.row(&[
            &instance.name,
            &seconds(count),
            &seconds(marginals),
            &format!("{ratio:.1}x"),
            &verdict(ratio < 5.0),
        ]);
    }
    Ok(())
}
