//! The size of teaching sets, and the time to build and verify them with the `vsets` command.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use serde_json::Value;
use vsets_benches::{Options, Run, Table, megabytes, run, scratch_folder, seconds, verdict, vsets};
use vsets_graph_core::generators::{gnm, gnp, grid, hypercube, planted_cover};
use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::{Graph, Labels};

const SEED: u64 = 1;
const CAP: Duration = Duration::from_secs(120);

enum Target {
    /// At most this many positives, built in under 5 s and verified in under 0.1 s.
    Positives(u64),
    /// Built and verified in under 60 s and 500 MB.
    Scale,
    None,
}

type Case<T> = (&'static str, fn() -> Graph, T);

const EVERY_SIZE: &[Case<Target>] = &[
    ("random100-100", || gnm(100, 100, SEED), Target::Positives(17)),
    ("random1000-3000", || gnm(1_000, 3_000, SEED), Target::Positives(60)),
    ("random200-half", || gnp(200, 0.5, SEED), Target::Positives(750)),
    ("hypercube7", || hypercube(7), Target::Positives(36)),
    ("random10000-30000", || gnm(10_000, 30_000, SEED), Target::Scale),
    ("grid30", || grid(30, 30), Target::None),
    ("random1000-half", || gnp(1_000, 0.5, SEED), Target::None),
];

const OTHER_LESSONS: &[Case<&str>] = &[
    ("random100-100", || gnm(100, 100, SEED), "--of independent-sets --size 5"),
    ("random100-100", || gnm(100, 100, SEED), "--of covers --size 60"),
    ("planted200-6", || planted_cover(200, 6, 0.01, SEED), "--of covers --size 12"),
    ("random16-half", || gnp(16, 0.5, SEED), "--of covers --minimum"),
    ("grid5", || grid(5, 5), "--of dominating-sets"),
    ("grid6", || grid(6, 6), "--of dominating-sets"),
];

fn main() -> Result<()> {
    let options = Options::parse();
    let table = Table::new(
        "Teaching independent sets",
        &[
            "Graph",
            "Paper's positives",
            "Greedy",
            "Positives",
            "Lower bound",
            "Build",
            "Verify",
            "Memory",
            "Target",
        ],
    );
    for (name, generate, target) in EVERY_SIZE.iter().filter(|case| options.wants(case.0)) {
        let graph = generate();
        let greedy = Trial::run(name, &graph, "--of independent-sets --effort 0")?;
        let trial = Trial::run(name, &graph, "--of independent-sets")?;
        let (n, m) = (graph.vertex_count() as u64, graph.edge_count() as u64);
        table.row(&[
            name,
            &(n * (n - 1) / 2 - m),
            &greedy.summary["positives"],
            &trial.summary["positives"],
            &(trial.summary["lower_bound"].as_u64().unwrap_or(m) - m),
            &seconds(trial.build.seconds),
            &seconds(trial.verify.seconds),
            &megabytes(trial.peak_bytes()),
            &trial.judge(target),
        ]);
    }

    let header = ["Graph", "Options", "Positives", "Negatives", "Build", "Verify"];
    let table = Table::new("Other lessons", &header);
    for (name, generate, flags) in OTHER_LESSONS.iter().filter(|case| options.wants(case.0)) {
        let Trial { summary, build, verify } = Trial::run(name, &generate(), flags)?;
        let (build, verify) = (seconds(build.seconds), seconds(verify.seconds));
        table.row(&[
            name,
            &format!("`{flags}`"),
            &summary["positives"],
            &summary["negatives"],
            &build,
            &verify,
        ]);
    }
    Ok(())
}

/// One set that has been built and found to teach.
struct Trial {
    summary: Value,
    build: Run,
    verify: Run,
}

impl Trial {
    fn run(name: &str, graph: &Graph, flags: &str) -> Result<Self> {
        let path = scratch_folder()?.join(format!("teach-{name}.gr"));
        let examples = path.with_extension("json");
        let mut out = BufWriter::new(File::create(&path)?);
        Writer::new(Format::Pace, graph, &Labels::consecutive(1, graph.vertex_count()))?
            .write(&mut out)?;
        out.flush()?;
        let mut teach = vsets(&["teach", "--json", "--output"]);
        let build = run(teach.arg(&examples).arg(&path).args(flags.split(' ')), CAP)?;
        ensure!(build.succeeded(), "{name} {flags}: {}", build.stderr);
        let verify = run(vsets(&["verify"]).arg(&path).arg(&examples), CAP)?;
        ensure!(verify.succeeded(), "{name} {flags}: {}{}", verify.stdout, verify.stderr);
        Ok(Self { summary: build.json()?, build, verify })
    }

    fn peak_bytes(&self) -> u64 {
        self.build.peak_bytes.max(self.verify.peak_bytes)
    }

    fn judge(&self, target: &Target) -> String {
        let (build, verify) = (self.build.seconds, self.verify.seconds);
        match *target {
            Target::Positives(most) => {
                let is_few = self.summary["positives"].as_u64().is_some_and(|count| count <= most);
                format!("{most}, 5 s, 0.1 s: {}", verdict(is_few && build < 5.0 && verify < 0.1))
            }
            Target::Scale => {
                let is_met = build + verify < 60.0 && self.peak_bytes() < 500_000_000;
                format!("60 s, 500 MB: {}", verdict(is_met))
            }
            Target::None => String::new(),
        }
    }
}
