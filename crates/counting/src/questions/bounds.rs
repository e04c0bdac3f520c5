//! What is certain of a total that was not counted.

use vsets_graph_core::Control;
use vsets_graph_core::bounds::ln_quick_bounds;
use vsets_sis::Bounds;

use crate::answer::Error;
use crate::options::Options;
use crate::question::Question;
use crate::sampled::rounding;

/// The estimators' bounds take about a quarter of a second on a graph of this size.
const MAX_SURVEYED_ELEMENTS: usize = 300_000;

/// Bounds on the count that hold for sure, found quickly enough to answer an interruption.
pub fn bounds(question: &Question<'_>, options: &Options) -> Result<Bounds, Error> {
    options.validate()?;
    if question.optimal {
        // Where there is any set, one is optimal.
        let all = bounds(&Question::new(question.graph, question.of), options)?;
        return Ok(Bounds {
            ln_lower: if all.ln_lower.is_finite() { 0.0 } else { all.ln_lower },
            ..all
        });
    }
    let model = question.model(&Control::default())?;
    if model.has_negative_weight() {
        return Err(Error::NegativeWeight);
    } else if model.is_void() {
        return Ok(Bounds { ln_lower: f64::NEG_INFINITY, ln_upper: f64::NEG_INFINITY });
    }
    let (ln_weights, ln_factor) = model.ln_weights();
    let conflicts = model.rules().filter(|rules| !rules.has_groups()).map(|rules| rules.graph());
    let [low, high] = match conflicts {
        Some(graph) if graph.vertex_count() + graph.edge_count() / 8 <= MAX_SURVEYED_ELEMENTS => {
            vsets_sis::bounds(graph, &ln_weights).map(|it| [it.ln_lower, it.ln_upper])?
        }
        Some(graph) => ln_quick_bounds(graph, &ln_weights),
        None => model.ln_bounds().map(|end| end - ln_factor),
    };
    let rounding = rounding(
        high.max(0.0) + ln_factor.abs(),
        question.graph.vertex_count().max(ln_weights.len()),
    );
    Ok(Bounds { ln_lower: low + ln_factor - rounding, ln_upper: high + ln_factor + rounding })
}
