//! The time and memory that `vsets info` takes on each format, at two sizes and at ten million edges.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use rand::RngExt;
use vsets_benches::{Options, Run, Table, megabytes, run, scratch_folder, seconds, verdict, vsets};
use vsets_graph_core::random;

/// What a file of n vertices and m edges starts with, and how it writes an edge and ends.
struct Style {
    name: &'static str,
    start: fn(u64, u64) -> String,
    edge: [&'static str; 3],
    end: &'static str,
}

const LINE: [&str; 3] = ["", " ", "\n"];

fn nodes(start: &str, n: u64, [before, after]: [&str; 2]) -> String {
    (1..=n).fold(start.into(), |text, v| text + &format!("{before}{v}{after}\n"))
}

#[rustfmt::skip]
const STYLES: &[Style] = &[
    Style { name: "edge-list", start: |_, _| String::new(), edge: LINE, end: "" },
    Style { name: "weighted", start: |_, _| String::new(), edge: ["", " ", " 0.25\n"], end: "" },
    Style { name: "pace", start: |n, m| format!("p tw {n} {m}\n"), edge: LINE, end: "" },
    Style { name: "dimacs", start: |n, m| format!("p edge {n} {m}\n"), edge: ["e ", " ", "\n"], end: "" },
    Style { name: "cnf", start: |n, m| format!("p cnf {n} {m}\n"), edge: ["", " ", " 0\n"], end: "" },
    Style { name: "matrix-market", start: |n, m| format!("%%MatrixMarket matrix coordinate pattern general\n{n} {n} {m}\n"), edge: LINE, end: "" },
    Style { name: "pajek", start: |n, _| format!("*Vertices {n}\n*Edges\n"), edge: LINE, end: "" },
    Style { name: "csv", start: |_, _| "source,target\n".into(), edge: ["name ", ",name ", "\n"], end: "" },
    Style { name: "dot", start: |_, _| "graph {\n".into(), edge: ["", " -- ", ";\n"], end: "}" },
    Style { name: "gml", start: |n, _| nodes("graph [\n", n, ["node [ id ", " ]"]), edge: ["edge [ source ", " target ", " ]\n"], end: "]" },
    Style { name: "graphml", start: |n, _| nodes("<graphml><graph>\n", n, ["<node id='", "'/>"]), edge: ["<edge source='", "' target='", "'/>\n"], end: "</graph></graphml>" },
];

/// Loads random edges, ten for each vertex, written in `style` and converted `to` another format.
fn load(style: &Style, edges: u64, to: Option<&str>) -> Result<Run> {
    let cap = Duration::from_secs(60);
    let path = scratch_folder()?.join("formats-input");
    let mut out = BufWriter::new(File::create(&path)?);
    let (n, [before, between, after]) = (edges / 10, style.edge);
    let mut random = random::stream(1, &[]);
    write!(out, "{}", (style.start)(n, edges))?;
    for _ in 0..edges {
        let (u, v) = (random.random_range(1..=n), random.random_range(1..=n));
        write!(out, "{before}{u}{between}{v}{after}")?;
    }
    write!(out, "{}", style.end)?;
    out.flush()?;
    if let Some(to) = to {
        let converted =
            run(vsets(&["convert", "--loops", "ignore", "--to", to]).args([&path, &path]), cap)?;
        ensure!(converted.succeeded(), "{}", converted.stderr);
    }
    let loaded = run(vsets(&["info", "--json"]).arg(&path), cap)?;
    std::fs::remove_file(path)?;
    let format = to.unwrap_or(if style.name == "weighted" { "edge-list" } else { style.name });
    ensure!(loaded.json()?["format"] == format, "{}", loaded.stdout);
    Ok(loaded)
}

fn main() -> Result<()> {
    let options = Options::parse();
    if options.wants("ten-million") {
        let table = Table::new(
            "A numeric edge list of 10 million edges",
            &["Time", "Memory", "Under 1.5 s and 400 MB"],
        );
        let run = load(&STYLES[0], 10_000_000, None)?;
        let met = run.seconds < 1.5 && run.peak_bytes < 400_000_000;
        table.row(&[&seconds(run.seconds), &megabytes(run.peak_bytes), &verdict(met)]);
    }
    let table = Table::new(
        "Time against size",
        &["Format", "100,000 edges", "800,000 edges", "Ratio", "Memory"],
    );
    let converted = ["metis", "sparse6"].map(|to| (&STYLES[1], Some(to)));
    for (style, to) in STYLES.iter().map(|style| (style, None)).chain(converted) {
        let name = to.unwrap_or(style.name);
        if options.wants(name) {
            let (small, large) = (load(style, 100_000, to)?, load(style, 800_000, to)?);
            let ratio = format!("{:.1}", large.seconds / small.seconds);
            table.row(&[
                &name,
                &seconds(small.seconds),
                &seconds(large.seconds),
                &ratio,
                &megabytes(large.peak_bytes),
            ]);
        }
    }
    Ok(())
}
