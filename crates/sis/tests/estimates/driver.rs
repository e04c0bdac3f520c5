//! Options, threads, cancellation and bad input.

use std::time::Duration;

use vsets_graph_core::generators::{gnp, grid, hypercube, path};
use vsets_graph_core::{Control, Stopped};
use vsets_sis::{Doubt, Error, Method, Options, bounds, estimate, estimate_marginals, sample};

use crate::oracle::ln_total;
use crate::traps::near_join;
use crate::{report, seeded, unweighted, z_score};

#[test]
fn a_seed_gives_the_same_answer_on_any_number_of_threads() {
    let graphs = [hypercube(5), gnp(250, 0.85, 1), near_join(8, 6, 23).0];
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let (graph, control) = (&graphs[0], Control::default());
            let sequential =
                Options { method: Method::Sequential, samples: Some(500), ..seeded(3) };
            let sets = sample(graph, &unweighted(graph), None, &seeded(3), &control).unwrap();
            (
                graphs.each_ref().map(|graph| report(graph, &seeded(3))),
                report(graph, &sequential),
                estimate_marginals(graph, &unweighted(graph), &seeded(3), &control),
                sets.take(2000).collect::<Vec<_>>(),
            )
        })
    };
    assert_eq!(on(1), on(3));
}

#[test]
fn a_number_of_samples_is_drawn_exactly_and_kept_on_request() {
    for (method, samples) in [(Method::Automatic, 700), (Method::Sequential, 100)] {
        let options = Options { method, samples: Some(samples), keep_weights: true, ..seeded(1) };
        let report = report(&hypercube(4), &options);
        assert!(z_score(&report, 743f64.ln()).abs() < 4.0);
        assert_eq!(
            (report.estimate.unwrap().samples, report.ln_weights.len() as u64),
            (samples, samples)
        );
    }
}

#[test]
fn scaling_moves_every_figure() {
    let scaled = report(&hypercube(4), &seeded(1)).scaled(5000.0);
    let truth = 5000.0 + 743f64.ln();
    assert!(z_score(&scaled, truth).abs() < 4.0);
    let estimate = scaled.estimate.unwrap();
    assert!(estimate.ln_interval.iter().all(|end| (end - truth).abs() < 0.1));
    assert!((truth - 3.0..truth).contains(&estimate.ln_lower_bound));
}

#[test]
fn a_stopped_run_keeps_the_sure_bounds() {
    let graph = grid(8, 8);
    let truth = ln_total(&graph, &unweighted(&graph));
    let cancelled = Control::default();
    cancelled.cancel();
    let late = Control::default().with_time_limit(Duration::ZERO);
    for (control, why) in [(cancelled, Stopped::Cancelled), (late, Stopped::TimeLimit)] {
        for method in [Method::Automatic, Method::Sequential] {
            let options = Options { method, ..seeded(1) };
            let report = estimate(&graph, &unweighted(&graph), &options, &control).unwrap();
            assert_eq!((report.stopped, report.estimate), (Some(why), Err(Doubt::TooFewSamples)));
            assert!((report.bounds.ln_lower..report.bounds.ln_upper).contains(&truth));
        }
    }
}

#[test]
fn a_run_cancelled_while_sampling_gives_a_wider_interval() {
    let handle = Control::default();
    let control = handle.clone().with_observer(move |progress| {
        if progress.stage == "sampling" && progress.fraction > Some(0.0) {
            handle.cancel();
        }
    });
    let (graph, options) = (hypercube(4), Options { relative_error: 1e-7, ..seeded(1) });
    let report = estimate(&graph, &unweighted(&graph), &options, &control).unwrap();
    assert_eq!(report.stopped, Some(Stopped::Cancelled));
    assert!(z_score(&report, 743f64.ln()).abs() < 4.0);
}

#[test]
fn the_sure_bounds_hold_on_random_weighted_graphs() {
    for seed in 0..200 {
        let graph = gnp(12, (seed % 10) as f64 / 9.0, seed);
        let ln_weights: Vec<_> = (0..12).map(|v| ((v * seed + v) % 7) as f64 - 3.0).collect();
        let (bounds, truth) = (bounds(&graph, &ln_weights).unwrap(), ln_total(&graph, &ln_weights));
        assert!(bounds.ln_lower <= truth + 1e-9 && truth <= bounds.ln_upper + 1e-9);
    }
}

#[test]
fn bad_input_is_an_error() {
    let run = |ln_weights: &[f64], options| {
        estimate(&path(2), ln_weights, &options, &Control::default()).unwrap_err()
    };
    assert_eq!(run(&[0.0], seeded(1)), Error::WeightCount { weights: 1, vertices: 2 });
    assert_eq!(run(&[0.0, f64::NAN], seeded(1)), Error::Weight { vertex: 1 });
    assert_eq!(run(&[0.0; 2], Options { samples: Some(1), ..seeded(1) }), Error::TooFewSamples);
    assert_eq!(run(&[0.0; 2], Options { confidence: 1.0, ..seeded(1) }), Error::Confidence(1.0));
    assert_eq!(
        run(&[0.0; 2], Options { relative_error: 0.0, ..seeded(1) }),
        Error::RelativeError(0.0)
    );
}
