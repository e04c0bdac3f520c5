//! What is certain of a total that was not counted.

use vsets_graph_core::bounds::ln_quick_bounds;
use vsets_sis::Bounds;

use crate::answer::Error;
use crate::kinds::complemented;
use crate::options::Options;
use crate::question::Question;
use crate::sampled::{Sampled, rounding};

/// A larger complement takes too long to build for mere bounds.
const MAX_COMPLEMENT_BYTES: usize = 64_000_000;
/// The estimators' bounds take about a quarter of a second on a graph of this size.
const MAX_SURVEYED_ELEMENTS: usize = 300_000;

/// Bounds on the count that hold for sure, found quickly enough to answer an interruption.
pub fn bounds(question: &Question<'_>, options: &Options) -> Result<Bounds, Error> {
    let mut model = question.model()?;
    if model.has_negative_weight() {
        return Err(Error::NegativeWeight);
    } else if model.is_void() {
        return Ok(Bounds { ln_lower: f64::NEG_INFINITY, ln_upper: f64::NEG_INFINITY });
    } else if model.rules().is_none() {
        let memory = options.memory_limit.min(MAX_COMPLEMENT_BYTES);
        model = complemented(question.graph, question.weights.clone(), memory)?;
    }
    let Sampled { graph, ln_weights, ln_factor } = Sampled::new(&model);
    let [low, high] = match graph.vertex_count() + graph.edge_count() / 8 {
        ..=MAX_SURVEYED_ELEMENTS => {
            vsets_sis::bounds(&graph, &ln_weights).map(|it| [it.ln_lower, it.ln_upper])?
        }
        _ => ln_quick_bounds(&graph, &ln_weights),
    };
    let rounding = rounding(high + ln_factor.abs(), question.graph.vertex_count());
    Ok(Bounds { ln_lower: low + ln_factor - rounding, ln_upper: high + ln_factor + rounding })
}
