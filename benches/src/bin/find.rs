//! The time to find and prove one optimal set, and the gap where that is out of reach.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use vsets_benches::{Options, Table, fastest_of, megabytes, seconds, vsets, write_graph};
use vsets_graph_core::Graph;
use vsets_graph_core::generators::*;

type Task = (&'static str, &'static str, fn() -> Graph);

const TASKS: [Task; 13] = [
    ("tree1000000", "covers", || tree(1_000_000, 1)),
    ("sparse1000000", "covers", || gnm(1_000_000, 2_500_000, 1)),
    ("grid1000", "independent-sets", || grid(1000, 1000)),
    ("cubic260", "independent-sets", || regular(260, 3, 1)),
    ("random200", "independent-sets", || gnp(200, 0.3, 1)),
    ("random1000", "independent-sets", || gnp(1000, 0.5, 1)),
    ("sparse1000000", "cliques", || gnm(1_000_000, 2_500_000, 1)),
    ("queen8", "dominating-sets", || queen(8, 8)),
    ("cubic100", "dominating-sets", || regular(100, 3, 1)),
    ("grid14", "dominating-sets", || grid(14, 14)),
    ("tree1000000", "dominating-sets", || tree(1_000_000, 1)),
    ("cubic100", "total-dominating-sets", || regular(100, 3, 1)),
    ("sparse1000000", "matchings", || gnm(1_000_000, 2_500_000, 1)),
];

fn main() -> Result<()> {
    let options = Options::parse();
    let header = ["Graph", "Kind", "Value", "Bound", "Time", "Memory"];
    let table = Table::new("One optimal set, on one thread and within 20 s", &header);
    for (name, kind, generate) in TASKS.iter().filter(|task| options.wants(task.0)) {
        let mut command =
            vsets(&["find", "--json", "--of", kind, "--threads", "1", "--time-limit", "20s"]);
        command.arg(write_graph(name, &shuffled(&generate(), 1))?);
        let run = fastest_of(&mut command, Duration::from_secs(60))?;
        let found = run.json()?;
        ensure!(run.succeeded() == (found["value"] == found["bound"]), "{name}: {}", run.stderr);
        let [value, bound] =
            ["value", "bound"].map(|field| found[field].as_str().unwrap_or_default());
        table.row(&[name, kind, &value, &bound, &seconds(run.seconds), &megabytes(run.peak_bytes)]);
    }
    Ok(())
}
