//! Estimates the hard square entropy constant, 1.5030480..., from a torus of 2,500 vertices.

use std::time::Duration;

use vsets_graph_core::{Control, generators};
use vsets_sis::{Options, estimate};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let torus = generators::torus(50, 50);
    let ln_weights = vec![0.0; torus.vertex_count()];
    let control = Control::default().with_time_limit(Duration::from_secs(60));
    let found = estimate(&torus, &ln_weights, &Options::default(), &control)?.estimate?;
    let [low, high] = found.ln_interval.map(|ln| (ln / torus.vertex_count() as f64).exp());
    println!("{low:.6} to {high:.6} independent sets a vertex, from {} chains", found.samples);
    Ok(())
}
