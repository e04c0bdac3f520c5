//! Exact counts beside those of the other counters that are installed.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::Value;
use vsets_benches::{
    Instance, Options, Run, Table, fastest_of, geometric_mean, megabytes, peer_command, run,
    seconds, verdict, vsets, write_graph,
};
use vsets_graph_core::{Graph, generators};

const PEER_CAP: Duration = Duration::from_secs(20);
const OUR_CAP: Duration = Duration::from_secs(600);
const REACH_TARGETS: [(&str, f64); 4] =
    [("power", 1.0), ("model2", 2.0), ("grid24", 3.0), ("model4", 150.0)];

fn main() -> Result<()> {
    let options = Options::parse();
    against_peers(&options)?;
    quick(&options)?;
    reach(&options)?;
    narrow(&options)
}

fn ours(path: &Path, threads: &str) -> Result<Run> {
    fastest_of(
        vsets(&["count", "--json", "--method", "exact", "--threads", threads]).arg(path),
        OUR_CAP,
    )
}

fn checked(instance: &Instance, threads: &str) -> Result<Run> {
    let run = ours(&instance.path()?, threads)?;
    let reference = serde_json::json!({ "count": instance.count, "log10": instance.log10 });
    ensure_same(
        &run.json()?,
        &reference,
        4.0 * instance.log10_error.unwrap_or(0.0),
        &instance.name,
    )?;
    Ok(run)
}

fn ensure_same(ours: &Value, theirs: &Value, tolerance: f64, what: &str) -> Result<()> {
    let agree = match (theirs["count"].as_str(), theirs["log10"].as_f64(), ours["log10"].as_f64()) {
        (Some(count), ..) => ours["count"] == count,
        (None, Some(theirs), Some(ours)) => (theirs - ours).abs() <= tolerance + 1e-8,
        (None, theirs, _) => theirs.is_none(),
    };
    ensure!(agree, "{what}: {ours} differs from {theirs}");
    Ok(())
}

/// The fastest of `peers` and its time. Each gets only as long as the best before it took.
fn fastest_peer<'a>(
    instance: &Instance,
    peers: &[&'a str],
    ours: &Value,
) -> Result<Option<(&'a str, f64)>> {
    let mut peers = peers.to_vec();
    peers.sort_by_key(|&peer| Some(peer) != instance.fastest_peer.as_deref());
    let mut best = None;
    for peer in peers {
        let cap = best.map_or(PEER_CAP, |(_, seconds)| Duration::from_secs_f64(seconds));
        let mut run = run(peer_command("count.py", &[peer]).arg(instance.path()?), cap)?;
        if run.succeeded() {
            // Some of them print a log first.
            run.stdout = run.stdout.lines().last().unwrap_or_default().into();
            ensure_same(ours, &run.json()?, 0.0, &format!("{} by {peer}", instance.name))?;
            best = Some((peer, run.seconds));
        }
    }
    Ok(best)
}

fn against_peers(options: &Options) -> Result<()> {
    let installed = run(&mut peer_command("count.py", &["--list"]), PEER_CAP)
        .map(|run| run.stdout)
        .unwrap_or_default();
    let peers: Vec<&str> = installed.split_whitespace().collect();
    let title = match &peers[..] {
        [] => {
            "Exact counts on one thread (no other counter is installed; see benches/peers)".into()
        }
        _ => format!("Exact counts on one thread, beside {}", peers.join(", ")),
    };
    let header =
        ["Graph", "Fastest peer", "Its time", "vsets", "Engine", "Ratio", "2x or more", "Shuffled"];
    let table = Table::new(&title, &header);
    let mut ratios = Vec::new();
    for instance in options.instances(&["exact"])? {
        let run = checked(&instance, "1")?;
        let json = run.json()?;
        let shuffled =
            ours(&write_graph("shuffled", &generators::shuffled(&instance.graph()?, 1))?, "1")?;
        ensure_same(&shuffled.json()?, &json, 0.0, &instance.name)?;
        let [peer, time, ratio, met] = match fastest_peer(&instance, &peers, &json)? {
            None if peers.is_empty() => [const { String::new() }; 4],
            found => {
                let (peer, time) = found.unwrap_or(("none within the cap", PEER_CAP.as_secs_f64()));
                let ratio = time / run.seconds;
                ratios.push(ratio);
                [peer.into(), seconds(time), format!("{ratio:.0}x"), verdict(ratio >= 2.0).into()]
            }
        };
        let engine = json["method"].as_str().unwrap_or_default();
        table.row(&[
            &instance.name,
            &peer,
            &time,
            &seconds(run.seconds),
            &engine,
            &ratio,
            &met,
            &seconds(shuffled.seconds),
        ]);
    }
    if !ratios.is_empty() {
        let mean = geometric_mean(&ratios);
        println!("\nGeometric mean: {mean:.0}x (target 10x: {}).", verdict(mean >= 10.0));
    }
    Ok(())
}

fn quick(options: &Options) -> Result<()> {
    let table = Table::new("Quick counts", &["Graph", "Time", "Under 50 ms"]);
    for instance in options.instances(&["quick"])? {
        let time = checked(&instance, "2")?.seconds;
        table.row(&[&instance.name, &seconds(time), &verdict(time < 0.05)]);
    }
    Ok(())
}

fn reach(options: &Options) -> Result<()> {
    let header = ["Graph", "Two threads", "Target", "Memory", "One thread", "Speed-up"];
    let table = Table::new("Counts that no peer finishes in 20 s", &header);
    for instance in options.instances(&["reach"])? {
        let two = checked(&instance, "2")?;
        let one = (two.seconds < 10.0).then(|| checked(&instance, "1")).transpose()?;
        let target = REACH_TARGETS.iter().find(|(name, _)| *name == instance.name);
        let target = target.map_or_else(String::new, |(_, limit)| {
            format!(
                "{limit} s: {}",
                verdict(two.seconds < *limit && two.peak_bytes < 4_000_000_000)
            )
        });
        let memory = megabytes(two.peak_bytes);
        let [one, gain] = one.map_or_else(Default::default, |one| {
            [seconds(one.seconds), format!("{:.2}x", one.seconds / two.seconds)]
        });
        table.row(&[&instance.name, &seconds(two.seconds), &target, &memory, &one, &gain]);
    }
    Ok(())
}

fn narrow(options: &Options) -> Result<()> {
    const N: usize = 1_000_000;
    if !options.wants("narrow") {
        return Ok(());
    }
    let table = Table::new(
        "A million vertices (target for the tree: 5 s)",
        &["Graph", "Time", "Memory", "Digits"],
    );
    type Generator = fn() -> Graph;
    let families: [(&str, Generator); 5] = [
        ("random tree", || generators::tree(N, 1)),
        ("star", || generators::star(N)),
        ("path", || generators::path(N)),
        ("cycle", || generators::cycle(N)),
        ("ladder", || generators::grid(2, N / 2)),
    ];
    for (name, generate) in families {
        let run = ours(&write_graph("narrow", &generate())?, "2")?;
        let digits = run.json()?["count"].as_str().map_or(0, str::len);
        table.row(&[&name, &seconds(run.seconds), &megabytes(run.peak_bytes), &digits]);
    }
    Ok(())
}
