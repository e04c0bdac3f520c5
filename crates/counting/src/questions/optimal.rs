//! The optimum, and the number of sets that reach it.

use vsets_exact::{BigInt, Engines, Rational};
use vsets_graph_core::Control;

use crate::answer::Error;
use crate::objective::Objective;
use crate::options::Options;
use crate::policy::{Need, Policy};
use crate::question::Question;

/// What [`count_optimal`] found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Optimal {
    /// The size of the optimal sets or, with weights, their total weight. Absent if there is no set.
    pub optimum: Option<Rational>,
    /// Their number.
    pub count: BigInt,
    /// The engines that ran.
    pub engines: Engines,
}

/// Counts the [optimal](Question::optimal) sets. This is only ever exact.
///
/// ```
/// use vsets_counting::{Control, Options, Question, Sets, count_optimal, generators};
///
/// let board = generators::queen(8, 8);
/// let question = Question::new(&board, Sets::IndependentSets);
/// let queens = count_optimal(&question, &Options::default(), &Control::default())?;
/// assert_eq!((queens.optimum.unwrap().to_string(), queens.count), ("8".into(), 92.into()));
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub fn count_optimal(
    question: &Question<'_>,
    options: &Options,
    control: &Control,
) -> Result<Optimal, Error> {
    let policy = Policy::new(&question.optimal(), Need::Total, options, control)?;
    let (found, engines) =
        policy.exactly(|solver, model| solver.optimum(model))?.ok_or(Error::NoEstimator)?;
    let objective = Objective::new(question.graph, question.of, question.weights)?;
    let (optimum, count) = found.map(|(gain, count)| (objective.value(gain), count)).unzip();
    Ok(Optimal { optimum, count: count.unwrap_or_default(), engines })
}
