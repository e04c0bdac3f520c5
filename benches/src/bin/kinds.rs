//! Exact counts of dominating sets, maximal sets and matchings, beside other counters, and listing.

use std::process::Command;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use vsets_benches::{
    Options, Table, fastest_of, geometric_mean, megabytes, peer_command, run, seconds, verdict,
    vsets, write_graph,
};
use vsets_graph_core::Graph;
use vsets_graph_core::generators::*;

const PEER_CAP: Duration = Duration::from_secs(20);
const OUR_CAP: Duration = Duration::from_secs(120);

type Task = (&'static str, &'static str, fn() -> Graph);

const BESIDE_PEERS: [Task; 12] = [
    ("king12", "dominating-sets", || king(12, 12)),
    ("grid11", "dominating-sets", || grid(11, 11)),
    ("cubic80", "dominating-sets", || regular(80, 3, 1)),
    ("random40", "dominating-sets", || gnp(40, 0.2, 1)),
    ("queen7", "dominating-sets", || queen(7, 7)),
    ("grid13", "total-dominating-sets", || grid(13, 13)),
    ("grid13", "maximal-independent-sets", || grid(13, 13)),
    ("queen10", "maximal-independent-sets", || queen(10, 10)),
    ("random300", "maximal-cliques", || gnp(300, 0.5, 1)),
    ("grid16", "matchings", || grid(16, 16)),
    ("complete20", "matchings", || complete(20)),
    ("grid9", "maximal-matchings", || grid(9, 9)),
];

/// With their targets in seconds.
const REACH: [(Task, f64); 7] = [
    (("cubic140", "matchings", || regular(140, 3, 1)), 1.0),
    (("grid18", "perfect-matchings", || grid(18, 18)), 1.0),
    (("grid16", "dominating-sets", || grid(16, 16)), 3.0),
    (("queen8", "dominating-sets", || queen(8, 8)), 3.0),
    (("hypercube6", "perfect-matchings", || hypercube(6)), 10.0),
    (("hypercube6", "maximal-independent-sets", || hypercube(6)), 1.0),
    (("tree1000000", "dominating-sets", || tree(1_000_000, 1)), 5.0),
];

fn main() -> Result<()> {
    let options = Options::parse();
    beside_peers(&options)?;
    let table =
        Table::new("Larger counts, on two threads", &["Graph", "Kind", "Time", "Memory", "Target"]);
    for (task, target) in REACH.iter().filter(|(task, _)| options.wants(task.0)) {
        let run = fastest_of(&mut count(task, "2")?, OUR_CAP)?;
        let met = format!("{target} s: {}", verdict(run.succeeded() && run.seconds < *target));
        table.row(&[&task.0, &task.1, &seconds(run.seconds), &megabytes(run.peak_bytes), &met]);
    }
    listing(&options)
}

fn count((name, kind, generate): &Task, threads: &str) -> Result<Command> {
    let mut command = vsets(&["count", "--json", "--of", kind, "--threads", threads]);
    command.arg(write_graph(name, &shuffled(&generate(), 1))?);
    Ok(command)
}

fn beside_peers(options: &Options) -> Result<()> {
    let installed = run(&mut peer_command("kinds.py", &["--list"]), PEER_CAP)?.stdout;
    let header = ["Graph", "Kind", "Fastest peer", "Its time", "vsets", "Ratio", "3x or more"];
    let (table, mut ratios) =
        (Table::new("Other kinds of set, on one thread", &header), Vec::new());
    for task in BESIDE_PEERS.iter().filter(|task| options.wants(task.0)) {
        let mut command = count(task, "1")?;
        let ours = fastest_of(&mut command, OUR_CAP)?;
        let mut best = ("none", PEER_CAP.as_secs_f64());
        for peer in installed.split_whitespace() {
            // The peer reports its own time, which leaves out starting Python and reading.
            let cap = Duration::from_secs_f64(best.1 + 1.0);
            let mut theirs = run(
                peer_command("kinds.py", &[peer, task.1]).args(command.get_args().last()),
                cap,
            )?;
            if theirs.succeeded() {
                theirs.stdout = theirs.stdout.lines().last().unwrap_or_default().into();
                let (found, ours) = (theirs.json()?, ours.json()?);
                ensure!(
                    found["count"] == ours["count"],
                    "{}: {peer} finds {found}, not {ours}",
                    task.0
                );
                best = found["seconds"]
                    .as_f64()
                    .filter(|&it| it < best.1)
                    .map_or(best, |it| (peer, it));
            }
        }
        let ratio = best.1 / ours.seconds;
        ratios.push(ratio);
        let cells = match installed.trim() {
            "" => Default::default(),
            _ => [
                best.0.into(),
                seconds(best.1),
                format!("{ratio:.0}x"),
                verdict(ratio >= 3.0).into(),
            ],
        };
        table.row(&[
            &task.0,
            &task.1,
            &cells[0],
            &cells[1],
            &seconds(ours.seconds),
            &cells[2],
            &cells[3],
        ]);
    }
    if !installed.trim().is_empty() && !ratios.is_empty() {
        let mean = geometric_mean(&ratios);
        println!("\nGeometric mean: {mean:.0}x (target 20x: {}).", verdict(mean >= 20.0));
    }
    Ok(())
}

fn listing(options: &Options) -> Result<()> {
    let tasks: [Task; 3] = [
        ("random200", "independent-sets", || gnp(200, 0.5, 1)),
        ("random250", "maximal-cliques", || gnp(250, 0.5, 1)),
        ("complete15", "matchings", || complete(15)),
    ];
    let table = Table::new(
        "Listing to a file (target: 5 million sets a second)",
        &["Graph", "Kind", "Sets", "Millions a second"],
    );
    for (name, kind, generate) in tasks.into_iter().filter(|task| options.wants(task.0)) {
        let run = fastest_of(
            vsets(&["list", "--of", kind]).arg(write_graph(name, &generate())?),
            OUR_CAP,
        )?;
        let sets = run.stdout.lines().count();
        table.row(&[&name, &kind, &sets, &format!("{:.1}", sets as f64 / run.seconds / 1e6)]);
    }
    Ok(())
}
