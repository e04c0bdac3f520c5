//! Tests used by `discover` against the information bound, with exact and with flaky answers.

use std::fs;
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use clap::Parser;
use rand::RngExt;
use vsets_benches::{Options, Table, megabytes, run, scratch_folder, seconds, verdict, vsets};
use vsets_graph_core::generators::{complete, complete_bipartite, gnm, gnp, star};
use vsets_graph_core::{Concept, Control, Graph, VertexSet, random};
use vsets_learning::Error;
use vsets_learning::discover::{self, Report};
use vsets_learning::oracle::{Counted, Predicate};

/// Items, conflicts, seeds, and whether the targets apply.
const SIZES: [(usize, usize, u64, bool); 7] = [
    (30, 2, 100, false),
    (30, 30, 100, false),
    (50, 50, 100, false),
    (100, 100, 50, true),
    (1000, 100, 10, true),
    (1000, 1000, 3, true),
    (100, 1000, 5, false),
];

fn main() -> Result<()> {
    let options = Options::parse();
    type Print = fn() -> Result<()>;
    let tables: [(&str, Print); 4] = [
        ("discover-tests", tests),
        ("discover-dense", dense),
        ("discover-flaky", flaky),
        ("discover-speed", speed),
    ];
    tables.into_iter().filter(|(name, _)| options.wants(name)).try_for_each(|(_, table)| table())
}

/// B = log2 C(C(n, 2), m).
fn bound(n: usize, m: usize) -> f64 {
    let pairs = n * (n - 1) / 2;
    (0..m).map(|i| ((pairs - i) as f64 / (i + 1) as f64).log2()).sum()
}

fn bare(hidden: &Graph, seed: u64) -> Result<u64> {
    let holds = |set: &VertexSet| Ok(Concept::IndependentSet.holds(hidden, set));
    let mut oracle = Counted::new(Predicate::new(hidden.vertex_count(), holds));
    let learned = discover::graph(&mut oracle, NonZeroUsize::MIN, seed, &Control::default())?;
    ensure!(learned == *hidden, "the bare learner is wrong");
    Ok(oracle.counts().membership)
}

/// Runs with the options of the command, and flips this share of the answers.
fn checked(hidden: &Graph, jobs: usize, flipped: f64, seed: u64) -> Report {
    let mut options = discover::Options::default();
    (options.jobs, options.seed) = (NonZeroUsize::new(jobs).expect("some jobs"), seed);
    options.positives = Some(|graph, seed, control| {
        vsets_teaching::covering_independent_sets(graph, seed, 0.01, control).map_err(Error::oracle)
    });
    let mut noise = random::stream(seed, &[1]);
    let mut oracle = Predicate::new(hidden.vertex_count(), |set| {
        Ok(Concept::IndependentSet.holds(hidden, set) != noise.random_bool(flipped))
    });
    discover::run(&mut oracle, &options, &Control::default())
}

fn is_right(report: &Report, hidden: &Graph) -> bool {
    report.doubt.is_none()
        && report.graph == *hidden
        && report.conflicts.len() == hidden.edge_count()
}

fn tests() -> Result<()> {
    let header = ["n, m", "B", "Bare", "With checks", "8 jobs: tests", "8 jobs: rounds", "Targets"];
    let title = "Mean tests. Targets: bare 1.05 B, with checks 1.25 B, 6x fewer rounds with 8 jobs";
    let table = Table::new(title, &header);
    for (n, m, seeds, has_targets) in SIZES {
        let mut totals = [0; 4];
        for seed in 0..seeds {
            let hidden = gnm(n, m, seed);
            let [one, eight] = [1, 8].map(|jobs| checked(&hidden, jobs, 0.0, seed));
            ensure!(is_right(&one, &hidden) && is_right(&eight, &hidden), "a result is wrong");
            let counts = [bare(&hidden, seed)?, one.tests, eight.tests, eight.rounds];
            totals.iter_mut().zip(counts).for_each(|(total, count)| *total += count);
        }
        let [bare, one, eight, rounds] = totals.map(|total| total as f64 / seeds as f64);
        let b = bound(n, m);
        let cell = |tests: f64| format!("{tests:.0} ({:.3} B)", tests / b);
        let met = bare <= 1.05 * b && one <= 1.25 * b && 6.0 * rounds <= one;
        table.row(&[
            &format!("{n}, {m}"),
            &format!("{b:.0}"),
            &cell(bare),
            &cell(one),
            &cell(eight),
            &format!("{rounds:.0} ({:.1}x fewer)", one / rounds),
            &if has_targets { verdict(met) } else { "" },
        ]);
    }
    Ok(())
}

fn dense() -> Result<()> {
    let header = ["Graph on 60 vertices", "Bare", "C(n,2) + n + 2", "Verdict"];
    let table = Table::new("Dense and lopsided graphs", &header);
    let graphs = [
        ("G(60, 0.3)", gnp(60, 0.3, 1)),
        ("G(60, 0.5)", gnp(60, 0.5, 1)),
        ("G(60, 0.9)", gnp(60, 0.9, 1)),
        ("complete", complete(60)),
        ("complete bipartite", complete_bipartite(30, 30)),
        ("star", star(60)),
    ];
    for (name, graph) in graphs {
        let n = graph.vertex_count() as u64;
        let (used, limit) = (bare(&graph, 1)?, n * (n + 1) / 2 + 2);
        table.row(&[&name, &used, &limit, &verdict(used <= limit)]);
    }
    Ok(())
}

fn flaky() -> Result<()> {
    const RUNS: u64 = 1000;
    let header =
        ["Flipped", "Right", "Right in 4 B", "Mean tests", "Gave up", "Silently wrong", "Target"];
    let title = "1,000 flaky runs on (50, 50). Target at 2%: 95% right in 4 B, no false conflict";
    let table = Table::new(title, &header);
    let b = bound(50, 50);
    for percent in [0.2, 2.0, 5.0, 10.0] {
        let (mut right, mut in_time, mut gave_up, mut tests) = (0, 0, 0, 0);
        for seed in 0..RUNS {
            let hidden = gnm(50, 50, seed);
            let report = checked(&hidden, 1, percent / 100.0, seed);
            right += u64::from(is_right(&report, &hidden));
            in_time += u64::from(is_right(&report, &hidden) && report.tests as f64 <= 4.0 * b);
            gave_up += u64::from(report.doubt.is_some());
            tests += report.tests;
        }
        let (mean, wrong) = (tests as f64 / RUNS as f64, RUNS - right - gave_up);
        let met = 100 * in_time >= 95 * RUNS && wrong == 0;
        table.row(&[
            &format!("{percent}%"),
            &right,
            &in_time,
            &format!("{mean:.0} ({:.2} B)", mean / b),
            &gave_up,
            &wrong,
            &if percent == 2.0 { verdict(met) } else { "" },
        ]);
    }
    Ok(())
}

fn speed() -> Result<()> {
    let table = Table::new("Time and memory", &["Run", "Tests", "Measured", "Target", "Verdict"]);
    // This goes first, since a child's peak memory is never below its parent's.
    let (n, m) = (10_000, 100);
    let hidden = gnm(n, m, 1);
    let folder = scratch_folder()?;
    let [items, edges] = ["discover-items.txt", "discover-edges.txt"].map(|name| folder.join(name));
    fs::write(&items, (0..n).map(|v| format!("{v}\n")).collect::<String>())?;
    fs::write(&edges, hidden.edges().map(|(u, v)| format!("{u} {v}\n")).collect::<String>())?;
    let judge = "NR == FNR { on[$1]; next } $1 in on && $2 in on { exit 1 }";
    let mut command = vsets(&["discover", "--json", "--no-output"]);
    command.arg(&items).args(["--", "awk", judge, "{items-file}"]).arg(&edges);
    let outcome = run(&mut command, Duration::from_secs(600))?;
    let json = outcome.json()?;
    ensure!(json["conflicts"].as_array().map(Vec::len) == Some(m), "the command is wrong");
    table.row(&[
        &"the command around awk, (10000, 100)",
        &json["tests"],
        &format!("{} in {}", megabytes(outcome.peak_bytes), seconds(outcome.seconds)),
        &"200 MB",
        &verdict(outcome.peak_bytes < 200_000_000),
    ]);

    for (n, m) in [(1000, 100), (1000, 1000)] {
        let hidden = gnm(n, m, 1);
        let start = Instant::now();
        let tests = checked(&hidden, 1, 0.0, 1).tests;
        let each = start.elapsed().as_secs_f64() * 1e3 / tests as f64;
        let name = format!("the library with all checks, ({n}, {m})");
        table.row(&[&name, &tests, &format!("{each:.3} ms a test"), &"1 ms", &verdict(each < 1.0)]);
    }
    Ok(())
}
