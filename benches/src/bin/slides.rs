//! The results of Vaisman's slides beside ours, and the time to a relative error of 1%.

use std::f64::consts::LN_10;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use vsets_benches::{
    BaselineRun, Instance, Options, Table, geometric_mean, megabytes, run, seconds, verdict, vsets,
};
use vsets_graph_core::{Control, random};
use vsets_sis::ln_lower_bound;
use vsets_sis::slides::{RelaxationGuide, Sampler};

/// Graph, sample size, estimate, relative error and seconds, as the slides give them.
const PUBLISHED: [(&str, usize, f64, f64, f64); 8] = [
    ("model1", 100, 2.440e5, 1.614e-2, 1.698),
    ("model2", 100, 1.387e14, 4.171e-2, 56.64),
    ("model3", 100, 4.261e32, 4.813e-2, 648.6),
    ("model4", 100, 2.773e11, 1.579e-2, 1718.0),
    ("hypercube4", 50, 745.9, 2.87e-2, 0.008),
    ("hypercube5", 250, 2.550e5, 2.86e-2, 0.157),
    ("hypercube6", 1_500, 1.983e10, 2.67e-2, 4.841),
    ("hypercube7", 10_000, 7.819e19, 2.89e-2, 199.8),
];
/// The slides average their figures for the hypercubes over this many runs.
const RUNS: usize = 10;
const CONFIDENCE: f64 = 0.99;
const MOST_BOUND_SAMPLES: usize = 100;

const TIME_CAP: Duration = Duration::from_secs(120);
const TARGET_SPEEDUP: f64 = 30.0;
const TARGET_BYTES: u64 = 100_000_000;
const TARGET_STANDARD_ERRORS: f64 = 4.0;

fn main() -> Result<()> {
    let options = Options::parse();
    let models = reproduce(&options)?;
    lower_bounds(&models);
    time_to_one_percent(&options)
}

/// The weights of one graph, with the best figure at hand for its count.
struct Drawn {
    name: &'static str,
    ln_weights: Vec<f64>,
    ln_count: f64,
}

/// Runs Algorithm 1 as the slides do, in file order on one thread. Returns the models' weights.
fn reproduce(options: &Options) -> Result<Vec<Drawn>> {
    let table = Table::new(
        &format!("The slides' results (ours: mean of {RUNS} runs, file order, one thread)"),
        &["Graph", "N", "Slides", "RE", "Time", "Ours", "RE", "Time", "Count of our graph"],
    );
    let mut models = Vec::new();
    for (name, samples, estimate, relative_error, time) in PUBLISHED {
        for instance in options.instances(&[name])? {
            let (ln_weights, our_time) = draw(&instance, samples)?;
            let weights: Vec<f64> = ln_weights.iter().map(|ln| ln.exp()).collect();
            let errors: Vec<f64> = weights.chunks(samples).map(relative_error_of).collect();
            let count = instance.log10.map(|log10| format!("{:.3e}", 10f64.powf(log10)));
            table.row(&[
                &name,
                &samples,
                &format!("{estimate:.3e}"),
                &percent(relative_error),
                &seconds(time),
                &format!("{:.3e}", mean(&weights)),
                &percent(mean(&errors)),
                &seconds(our_time),
                &count.unwrap_or_default(),
            ]);
            if name.starts_with("model") {
                let ln_count = instance.log10.map_or(mean(&weights).ln(), |log10| log10 * LN_10);
                models.push(Drawn { name, ln_weights, ln_count });
            }
        }
    }
    Ok(models)
}

/// The weights of all runs, and the seconds for one run.
fn draw(instance: &Instance, samples: usize) -> Result<(Vec<f64>, f64)> {
    let graph = instance.graph()?;
    let file_order = Vec::from_iter(graph.vertices());
    let start = Instant::now();
    let mut ln_weights = Vec::new();
    for index in 0..RUNS {
        let sampler = Sampler::custom(&graph, None, &file_order, RelaxationGuide);
        let (mut scratch, mut random) = (sampler.scratch(), random::stream(1, &[index as u64]));
        for _ in 0..samples {
            ln_weights.push(sampler.draw(&mut scratch, &mut random, &Control::default())?);
        }
    }
    Ok((ln_weights, start.elapsed().as_secs_f64() / RUNS as f64))
}

fn lower_bounds(models: &[Drawn]) {
    let header: Vec<&str> =
        ["m"].into_iter().chain(models.iter().map(|model| model.name)).collect();
    let title = format!("Lower bound from m weights at confidence {CONFIDENCE}, over the count");
    let table = Table::new(&title, &header);
    let print = |label: String, cell: &dyn Fn(&Drawn) -> String| {
        let cells: Vec<String> = [label].into_iter().chain(models.iter().map(cell)).collect();
        table.row(&cells.iter().map(|cell| cell as _).collect::<Vec<_>>());
    };
    let share = |model: &Drawn, m: usize| {
        (ln_lower_bound(&model.ln_weights[..m], CONFIDENCE) - model.ln_count).exp()
    };
    let sizes = 1..=MOST_BOUND_SAMPLES;
    for m in sizes.clone().filter(|m| *m < 10 || m % 10 == 0) {
        print(m.to_string(), &|model| format!("{:.3}", share(model, m)));
    }
    print(format!("Bounds that hold, of m = 1 to {MOST_BOUND_SAMPLES}"), &|model| {
        sizes.clone().filter(|&m| share(model, m) <= 1.0).count().to_string()
    });
}

fn time_to_one_percent(options: &Options) -> Result<()> {
    let table = Table::new(
        "`vsets count --method sequential` to a relative error of 1%, whole process",
        &[
            "Graph",
            "Estimate",
            "Standard errors off",
            "Samples",
            "Memory",
            "Time",
            "Baseline",
            "Speed-up",
        ],
    );
    let names: Vec<&str> = PUBLISHED.iter().map(|row| row.0).chain(["anna"]).collect();
    let (mut speedups, mut deviations, mut most_bytes) = (Vec::new(), Vec::new(), 0);
    for instance in options.instances(&names)? {
        let path = instance.path()?;
        let mut command = vsets(&["count", "--method", "sequential", "--json"]);
        let ours = run(command.args(["--relative-error", "0.01"]).arg(&path), TIME_CAP)?;
        ensure!(ours.succeeded(), "{}: {}", instance.name, ours.stderr);
        let report = ours.json()?;
        let number = |field: &str| report[field].as_f64().with_context(|| format!("no {field}"));
        let (log10, error) = (number("log10")?, number("relative_error")? / LN_10);
        let spread = error.hypot(instance.log10_error.unwrap_or(0.0));
        let deviation = instance.log10.map(|reference| (log10 - reference) / spread);

        let baseline = BaselineRun::time_on(options, &instance)?;
        let speedup = baseline.map(|baseline| baseline / ours.seconds);
        table.row(&[
            &instance.name,
            &report["count"].as_str().unwrap_or_default(),
            &deviation.map(|deviation| format!("{deviation:+.1}")).unwrap_or_default(),
            &report["samples"],
            &megabytes(ours.peak_bytes),
            &seconds(ours.seconds),
            &baseline.map(seconds).unwrap_or_default(),
            &speedup.map(|speedup| format!("{speedup:.0}x")).unwrap_or_default(),
        ]);
        speedups.extend(speedup);
        deviations.extend(deviation.map(f64::abs));
        most_bytes = most_bytes.max(ours.peak_bytes);
    }

    let targets = Table::new("Targets", &["Measure", "Target", "Found", "Verdict"]);
    if let Some(worst) = deviations.into_iter().reduce(f64::max) {
        let met = verdict(worst <= TARGET_STANDARD_ERRORS);
        targets.row(&[
            &"Most standard errors off",
            &TARGET_STANDARD_ERRORS,
            &format!("{worst:.1}"),
            &met,
        ]);
    }
    let met = verdict(most_bytes < TARGET_BYTES);
    targets.row(&[&"Most memory", &megabytes(TARGET_BYTES), &megabytes(most_bytes), &met]);
    if speedups.len() == BaselineRun::GRAPHS {
        let speedup = geometric_mean(&speedups);
        let (target, found) = (format!("{TARGET_SPEEDUP}x"), format!("{speedup:.0}x"));
        targets.row(&[
            &"Mean speed-up (geometric)",
            &target,
            &found,
            &verdict(speedup >= TARGET_SPEEDUP),
        ]);
    }
    Ok(())
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// The standard error of the mean, over the mean.
fn relative_error_of(weights: &[f64]) -> f64 {
    let (samples, mean) = (weights.len() as f64, mean(weights));
    let squares: f64 = weights.iter().map(|weight| (weight / mean - 1.0).powi(2)).sum();
    (squares / (samples - 1.0) / samples).sqrt()
}

fn percent(share: f64) -> String {
    format!("{:.2}%", 100.0 * share)
}
