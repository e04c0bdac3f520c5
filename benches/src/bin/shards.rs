//! What splitting a count into shards costs, and that merging them gives the count.

use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Parser;
use vsets_benches::{Options, Table, run, scratch_folder, seconds, verdict, vsets};

const CAP: Duration = Duration::from_secs(600);
const JOBS: [(&str, &str, usize); 4] = [
    ("model2", "exact", 16),
    ("cubic160", "exact", 16),
    ("grid20", "exact", 4),
    ("hypercube8", "estimate", 8),
];

fn main() -> Result<()> {
    let options = Options::parse();
    let header = [
        "Graph",
        "Method",
        "Shards",
        "Unsplit",
        "All shards",
        "Ratio",
        "Longest over mean",
        "Target",
    ];
    let table = Table::new("Shards, on one thread each (target for model2: 1.3x and 3x)", &header);
    for (name, method, shards) in JOBS {
        for instance in options.instances(&[name])? {
            let path = instance.path()?;
            let count = |extra: &[&str]| {
                run(
                    vsets(&["count", "--json", "--threads", "1", "--method", method])
                        .args(extra)
                        .arg(&path),
                    CAP,
                )
            };
            let whole = count(&[])?;
            let parts: Vec<_> = (1..=shards)
                .map(|i| count(&["--shard", &format!("{i}/{shards}")]))
                .collect::<Result<_>>()?;
            let file = scratch_folder()?.join("shards.json");
            std::fs::write(
                &file,
                parts.iter().map(|part| part.stdout.as_str()).collect::<String>(),
            )?;
            let merged = run(vsets(&["merge", "--json"]).arg(&file), CAP)?.json()?;
            let right = match (merged["log10_interval"].as_array(), instance.log10) {
                (Some(ends), Some(truth)) => {
                    ends[0].as_f64() < Some(truth) && Some(truth) < ends[1].as_f64()
                }
                _ => merged["count"] == whole.json()?["count"],
            };
            ensure!(right, "{name}: the shards merge to {merged}");

            let total: f64 = parts.iter().map(|part| part.seconds).sum();
            let longest =
                parts.iter().map(|part| part.seconds).fold(0.0, f64::max) * shards as f64 / total;
            let ratio = total / whole.seconds;
            let target =
                if name == "model2" { verdict(ratio <= 1.3 && longest <= 3.0) } else { "" };
            let [ratio, longest] = [ratio, longest].map(|factor| format!("{factor:.2}x"));
            table.row(&[
                &name,
                &method,
                &shards,
                &seconds(whole.seconds),
                &seconds(total),
                &ratio,
                &longest,
                &target,
            ]);
        }
    }
    Ok(())
}
