//! Estimates against exact values. Every run is seeded, so none of these tests is flaky.

mod calibration;
mod driver;
mod groups;
mod oracle;
mod phases;
mod questions;
mod shards;
mod traps;

use vsets_graph_core::{Control, Graph};
use vsets_sis::{Estimate, Options, Report, estimate};

fn unweighted(graph: &Graph) -> Vec<f64> {
    vec![0.0; graph.vertex_count()]
}

fn seeded(seed: u64) -> Options {
    Options { seed, ..Options::default() }
}

fn report(graph: &Graph, options: &Options) -> Report {
    estimate(graph, &unweighted(graph), options, &Control::default()).unwrap()
}

/// How many standard errors a trusted estimate is off. Its sure bounds have to hold.
#[track_caller]
fn z_score(report: &Report, ln_truth: f64) -> f64 {
    let rounding = 1e-9 * (1.0 + ln_truth.abs());
    assert!(report.bounds.ln_lower <= ln_truth + rounding, "{report:?} against {ln_truth}");
    assert!(report.bounds.ln_upper >= ln_truth - rounding, "{report:?} against {ln_truth}");
    let Estimate { ln_value, relative_error, .. } = report.estimate.as_ref().unwrap();
    (ln_value - ln_truth) / relative_error.max(rounding)
}

/// The errors are neither understated nor padded.
#[track_caller]
fn assert_calibrated(z_scores: &[f64]) {
    let deviation = (z_scores.iter().map(|z| z * z).sum::<f64>() / z_scores.len() as f64).sqrt();
    assert!((0.7..1.3).contains(&deviation), "{} z-scores deviate by {deviation}", z_scores.len());
    assert!(z_scores.iter().all(|z| z.abs() < 5.0), "{z_scores:?}");
}
