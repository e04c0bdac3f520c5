//! Every set, one after another.

use vsets_graph_core::Control;

use crate::answer::Error;
use crate::options::Options;
use crate::policy::{Need, Policy, limits};
use crate::question::Question;

/// Seconds of one core that may go into avoiding dead ends before the first set comes.
const PREPARATION_SECONDS: f64 = 2.0;

/// Lists the sets of a question that weigh other than zero, each once and as it is asked for.
///
/// The memory does not grow with the output. The order is the same each time, and otherwise not
/// specified. A set is its members in increasing order.
///
/// ```
/// use vsets_counting::{Control, Lister, Options, Question, Sets, generators};
///
/// let path = generators::path(3);
/// let question = Question::new(&path, Sets::MaximalCliques);
/// let lister = Lister::new(&question, None, &Options::default(), &Control::default())?;
/// let mut cliques = lister.collect::<Result<Vec<_>, _>>()?;
/// cliques.sort();
/// assert_eq!(cliques, [[0, 1], [1, 2]]);
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub struct Lister<'a>(vsets_exact::Lister<'a>);

impl<'a> Lister<'a> {
    /// Prepares to list the sets, or only those of one `size`.
    pub fn new(
        question: &Question<'a>,
        size: Option<usize>,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        question.refuse_optimal(size.map(|_| "a size"))?;
        let (model, control) = if question.optimal {
            // No set can be listed until the optimum is known, so that has to fit the budget.
            let policy = Policy::new(question, Need::Total, options, control)?;
            policy.exactly(|solver, model| solver.optimum(model))?;
            (policy.model, policy.control.into_owned())
        } else {
            options.validate()?;
            let control = options.control(control).into_owned();
            (question.model(&control)?, control)
        };
        let limits = limits(&model, options.exact_seconds.min(PREPARATION_SECONDS), options);
        Ok(Self(vsets_exact::Lister::new(model, size, limits, &control)))
    }

    /// The same lister, with a copy of the graph and the weights.
    pub fn into_owned(self) -> Lister<'static> {
        Lister(self.0.into_owned())
    }

    /// Like [`next`](Iterator::next), with no allocation.
    pub fn next_set(&mut self) -> Result<Option<&[usize]>, Error> {
        Ok(self.0.next_set()?)
    }
}

/// Once its control has stopped it, it yields only errors.
impl Iterator for Lister<'_> {
    type Item = Result<Vec<usize>, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.next_set().map(|set| set.map(<[_]>::to_vec)).transpose()
    }
}
