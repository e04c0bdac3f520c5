//! The time, memory and error of `vsets count --method estimate`, beside a baseline sampler.

use std::f64::consts::LN_10;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use vsets_benches::{
    BaselineRun, Instance, Options, Table, geometric_mean, megabytes, run, seconds, verdict, vsets,
    write_graph,
};
use vsets_graph_core::generators::torus;

const TIME_CAP: Duration = Duration::from_secs(90);
const TARGET_SPEEDUP: f64 = 2000.0;
const TARGET_BYTES: u64 = 1_000_000_000;
/// A quick run is timed this often, and the median counts.
const REPEATS: usize = 5;
/// The count of a large torus is this to the power of its vertices (OEIS A085850).
const HARD_SQUARES: f64 = 1.503_048_082_475_332_3;

/// A generated graph, a fugacity, and the number and size of its ground states.
const PHASES: &[(&str, f64, f64, f64)] = &[
    ("colourable2000", 1.0, 10.0, 200.0),
    ("colourable5000", 1.0, 10.0, 500.0),
    ("colourable20000", 1.0, 8.0, 2500.0),
    ("camouflaged2000", 1.0, 1.0, 55.0),
    ("camouflaged3000", 1.0, 1.0, 150.0),
    ("crowded800", 10.0, 1.0, 26.0),
    ("colourable1000", 10.0, 50.0, 20.0),
    ("torus64", 5.0, 2.0, 2048.0),
    ("torus64", 10.0, 2.0, 2048.0),
    ("grid64", 50.0, 2.0, 2048.0),
    ("triangular30", 20.0, 3.0, 300.0),
];
const PHASE_SECONDS: f64 = 20.0;

/// A graph, a kind of set, and the seconds in which it is to reach 1%.
const KINDS: &[(&str, &str, f64)] = &[
    ("grid100", "dominating-sets", 3.0),
    ("grid100", "matchings", 3.0),
    ("as-22july06", "dominating-sets", 10.0),
    ("facebook", "dominating-sets", 10.0),
];

struct Measured {
    seconds: f64,
    peak_bytes: u64,
    log10: f64,
    error: f64,
    method: String,
}

fn main() -> Result<()> {
    let options = Options::parse();
    speedups(&options)?;
    suites(&options)?;
    phases(&options)?;
    kinds(&options)?;
    growth(&options)
}

fn measure(instance: &Instance, flags: &[&str]) -> Result<Measured> {
    let mut command = vsets(&["count", "--method", "estimate", "--json"]);
    command.args(flags).arg(instance.path()?);
    let first = run(&mut command, TIME_CAP)?;
    ensure!(first.succeeded(), "{}: {}", instance.name, first.stderr);
    let mut times = vec![first.seconds];
    while first.seconds < 0.3 && times.len() < REPEATS {
        times.push(run(&mut command, TIME_CAP)?.seconds);
    }
    times.sort_by(f64::total_cmp);
    let report = first.json()?;
    Ok(Measured {
        seconds: times[times.len() / 2],
        peak_bytes: first.peak_bytes,
        log10: report["log10"].as_f64().context("no log10")?,
        // The reductions may leave nothing to estimate.
        error: report["relative_error"].as_f64().unwrap_or(0.0),
        method: report["method"].as_str().context("no method")?.into(),
    })
}

fn speedups(options: &Options) -> Result<()> {
    let table = Table::new(
        "Time to a relative error of 1%, whole process",
        &["Graph", "Method", "Time", "Baseline", "Speed-up"],
    );
    let mut speedups = Vec::new();
    for instance in options.instances(&["model2", "model3", "model4", "hypercube7"])? {
        let ours = measure(&instance, &[])?;
        let baseline = BaselineRun::time_on(options, &instance)?;
        let speedup = baseline.map(|baseline| baseline / ours.seconds);
        table.row(&[
            &instance.name,
            &ours.method,
            &seconds(ours.seconds),
            &baseline.map(seconds).unwrap_or_default(),
            &speedup.map(|speedup| format!("{speedup:.0}x")).unwrap_or_default(),
        ]);
        speedups.extend(speedup);
    }
    if speedups.len() == BaselineRun::GRAPHS {
        let mean = geometric_mean(&speedups);
        let met = verdict(mean >= TARGET_SPEEDUP);
        table.row(&[
            &"geometric mean",
            &"",
            &"",
            &"",
            &format!("{mean:.0}x (target {TARGET_SPEEDUP}x, {met})"),
        ]);
    }
    Ok(())
}

fn suites(options: &Options) -> Result<()> {
    let table = Table::new(
        "`vsets count --method estimate` under its defaults, whole process",
        &["Graph", "Method", "log10", "Error", "Errors off", "Time", "Memory", "Target", "Verdict"],
    );
    for instance in options.instances(&["estimate", "trap", "large", "huge"])? {
        let ours = measure(&instance, &[])?;
        let (most_error, most_seconds) = match (instance.suite.as_str(), instance.name.as_str()) {
            ("huge", "brightkite") => (0.1, 61.0),
            ("huge", _) => (0.5, 61.0),
            ("large", _) => (0.01, 20.0),
            (_, "hypercube10") => (0.01, 3.0),
            _ => (0.01, 1.0),
        };
        let spread = (ours.error / LN_10).hypot(instance.log10_error.unwrap_or(0.0)).max(1e-8);
        let deviation = instance.log10.map(|reference| (ours.log10 - reference) / spread);
        let met = ours.error <= most_error
            && ours.seconds < most_seconds
            && ours.peak_bytes < TARGET_BYTES;
        table.row(&[
            &instance.name,
            &ours.method,
            &format!("{:.3}", ours.log10),
            &format!("{:.4}", ours.error),
            &deviation.map(|deviation| format!("{deviation:+.1}")).unwrap_or_default(),
            &seconds(ours.seconds),
            &megabytes(ours.peak_bytes),
            &format!("{most_error} in {most_seconds} s"),
            &verdict(met),
        ]);
    }
    Ok(())
}

fn phases(options: &Options) -> Result<()> {
    let table = Table::new(
        "Hidden and ordered phases (target: 1% in 20 s, and at least the ground states' subsets)",
        &["Graph", "Fugacity", "log10", "Floor", "Error", "Time", "Memory", "Verdict"],
    );
    let generated = Options { suite: None, ..options.clone() };
    for &(name, fugacity, states, size) in PHASES {
        for instance in generated.instances(&[name])? {
            let flags = ["--of", "independent-sets", "--fugacity", &fugacity.to_string()];
            let ours = measure(&instance, &flags)?;
            let floor = states.log10() + size * (1.0 + fugacity).log10();
            let met =
                ours.log10 + 1e-6 >= floor && ours.error <= 0.01 && ours.seconds < PHASE_SECONDS;
            table.row(&[
                &name,
                &fugacity,
                &format!("{:.4}", ours.log10),
                &format!("{floor:.4}"),
                &format!("{:.4}", ours.error),
                &seconds(ours.seconds),
                &megabytes(ours.peak_bytes),
                &verdict(met),
            ]);
        }
    }
    Ok(())
}

fn kinds(options: &Options) -> Result<()> {
    let table = Table::new(
        "Other kinds of set (target: 1%, in 2 GB)",
        &["Graph", "Of", "log10", "Error", "Time", "Memory", "Target", "Verdict"],
    );
    for &(name, of, limit) in KINDS {
        for instance in options.instances(&[name])? {
            let ours = measure(&instance, &["--of", of])?;
            let met =
                ours.error <= 0.01 && ours.seconds < limit && ours.peak_bytes < 2 * TARGET_BYTES;
            table.row(&[
                &name,
                &of,
                &format!("{:.3}", ours.log10),
                &format!("{:.4}", ours.error),
                &seconds(ours.seconds),
                &megabytes(ours.peak_bytes),
                &seconds(limit),
                &verdict(met),
            ]);
        }
    }
    Ok(())
}

fn growth(options: &Options) -> Result<()> {
    if !options.wants("growth") {
        return Ok(());
    }
    let table = Table::new(
        "Growth on the torus (target: linear memory)",
        &["Vertices", "Method", "Error", "Errors off", "Time", "Memory"],
    );
    for side in [100, 316, 1000] {
        let path = write_graph("torus", &torus(side, side))?;
        let run = run(vsets(&["count", "--method", "estimate", "--json"]).arg(path), TIME_CAP)?;
        let (report, vertices) = (run.json()?, side * side);
        let found = report["log10"].as_f64().zip(report["relative_error"].as_f64());
        let [error, off] = found.map_or(["refused".into(), String::new()], |(log10, error)| {
            let off = (log10 * LN_10 - vertices as f64 * HARD_SQUARES.ln()) / error;
            [format!("{error:.4}"), format!("{off:+.1}")]
        });
        let method = report["method"].as_str().unwrap_or_default();
        let (time, memory) = (seconds(run.seconds), megabytes(run.peak_bytes));
        table.row(&[&vertices, &method, &error, &off, &time, &memory]);
    }
    Ok(())
}
