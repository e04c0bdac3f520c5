//! `cargo xtask bench`: criterion's `benches/benches/LAYER.rs`, then `benches/src/bin/TABLE.rs`.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::repository;

/// Each layer with its comparison tables.
const LAYERS: &[(&str, &[&str])] = &[
    ("graph-core", &["formats"]),
    ("sis", &["slides", "estimates", "calibration"]),
    ("counting", &["counting", "kinds", "find", "questions", "shards"]),
    ("learning", &["learning", "discover"]),
    ("teaching", &["teaching"]),
];

/// Criterion's defaults would spend ten minutes on calls that vary by a few percent.
const CRITERION_OPTIONS: &[&str] = &["--warm-up-time", "0.2", "--measurement-time", "1"];

pub fn run(args: &[&str]) -> Result<()> {
    let (name, flags) = match args {
        [name, flags @ ..] if !name.starts_with('-') => (Some(*name), flags),
        flags => (None, flags),
    };
    let (tables_only, options): (Vec<&str>, Vec<&str>) =
        flags.iter().partition(|&&flag| flag == "--tables-only");

    let is_layer = LAYERS.iter().any(|&(layer, _)| name == Some(layer));
    let (mut layers, mut tables) = (Vec::new(), Vec::new());
    for &(layer, its_tables) in LAYERS {
        if name.is_none_or(|name| name == layer) {
            layers.push(layer);
            tables.extend(its_tables.iter().copied());
        } else if !is_layer {
            tables.extend(its_tables.iter().copied().filter(|&table| name == Some(table)));
        }
    }
    ensure!(!tables.is_empty(), "no such layer or table; the layers and their tables: {LAYERS:?}");
    layers.retain(|_| tables_only.is_empty());

    cargo("build", &["--release", "--package", "vsets"])?;
    for layer in layers {
        let target = ["--package", "vsets-benches", "--bench", layer, "--"];
        cargo("bench", &[&target, CRITERION_OPTIONS].concat())?;
    }
    for table in tables {
        let target = ["--quiet", "--release", "--package", "vsets-benches", "--bin", table, "--"];
        cargo("run", &[&target, &options[..]].concat())?;
    }
    Ok(())
}

/// Stays in the caller's folder, so that relative paths in the options keep their meaning.
fn cargo(subcommand: &str, args: &[&str]) -> Result<()> {
    let status = Command::new(env!("CARGO"))
        .args([subcommand, "--manifest-path"])
        .arg(repository().join("Cargo.toml"))
        .args(args)
        .status()?;
    ensure!(status.success(), "cargo {subcommand} {} failed", args.join(" "));
    Ok(())
}
