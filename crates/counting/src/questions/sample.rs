//! Random sets: exact wherever the exact count is within reach.

use vsets_exact::{Model, Solver};
use vsets_graph_core::{Control, VertexSet, random};
use vsets_sis::{Report, Samples};

use crate::answer::Error;
use crate::options::Options;
use crate::policy::{Division, Need, Policy, limits};
use crate::question::Question;
use crate::sampled::Sampled;

/// The number of the exact sets' streams, apart from those of the estimators.
const EXACT_STREAMS: u64 = u64::MAX;

/// Draws independent samples of a question's sets, in proportion to their weights.
///
/// ```
/// use vsets_counting::{Control, Options, Question, Sampler, Sets, generators};
///
/// let board = generators::queen(8, 8);
/// let question = Question::new(&board, Sets::IndependentSets);
/// let mut sampler = Sampler::new(&question, Some(8), &Options::default(), &Control::default())?;
/// assert!(sampler.approximation().is_none());
/// for queens in sampler.draw(3)? {
///     assert!(queens.len() == 8 && question.of.concept().holds(&board, &queens));
/// }
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub struct Sampler<'a> {
    /// The components that are drawn exactly.
    easy: Model<'a>,
    exact: vsets_exact::Sampler,
    /// The others, their samples, and whether those are what the solutions leave out.
    hard: Option<(Model<'a>, Box<Samples>, bool)>,
    options: Options,
    control: Control,
    drawn: u64,
}

impl<'a> Sampler<'a> {
    /// Prepares to draw sets, all of one `size` if that is given.
    pub fn new(
        question: &Question<'a>,
        size: Option<usize>,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        question.refuse_optimal(size.map(|_| "a size"))?;
        let mut policy = Policy::new(question, Need::Samples, options, control)?;
        let control = Control::clone(&policy.control);
        let finish = |easy, exact: Option<_>, hard| {
            let exact = exact.ok_or(Error::NoSets)?;
            Ok(Self { easy, exact, hard, options: options.clone(), control, drawn: 0 })
        };
        let whole =
            policy.exactly(|solver, model| vsets_exact::Sampler::new(model, size, solver))?;
        if let Some((exact, _)) = whole {
            return finish(policy.model, exact, None);
        }
        let prepare =
            |solver: &Solver<'_>, model: &Model<'_>| vsets_exact::Sampler::new(model, None, solver);
        // One size ties the components together.
        let Division { found, easy, hard } =
            if size.is_some() { policy.undivided(prepare) } else { policy.divide(prepare) }?;
        let sampled = Sampled::new(&hard);
        let taken =
            size.map(|size| policy.model.taken_at(size).ok_or(Error::NoSets)).transpose()?;
        let size = taken.map(|taken| sampled.matching_size(taken));
        let samples = sampled.family().sample(size, &options.for_estimators(), &policy.timed())?;
        let is_complemented = sampled.is_complemented();
        finish(easy, found, Some((hard, Box::new(samples), is_complemented)))
    }

    /// The same sampler, with a copy of the graph and the weights.
    pub fn into_owned(self) -> Sampler<'static> {
        let Self { easy, exact, hard, options, control, drawn } = self;
        let hard = hard.map(|(model, samples, flag)| (model.into_owned(), samples, flag));
        Sampler { easy: easy.into_owned(), exact, hard, options, control, drawn }
    }

    /// Nothing if the samples are exact. Otherwise the report that their trust rests on; if it
    /// has no estimate, drawing fails.
    pub fn approximation(&self) -> Option<&Report> {
        self.hard.as_ref().map(|(_, samples, _)| &samples.report)
    }

    /// The next `count` sets. The same seed and the same calls give the same sets.
    pub fn draw(&mut self, count: usize) -> Result<Vec<VertexSet>, Error> {
        let numbers = self.drawn..self.drawn + count as u64;
        self.drawn = numbers.end;
        let streams =
            numbers.map(|it| random::stream(self.options.estimate.seed, &[EXACT_STREAMS, it]));
        let solver = Solver::new(limits(&self.easy, f64::INFINITY, &self.options), &self.control);
        let mut sets = self.exact.draw(&self.easy, streams, &solver)?;
        if let Some((model, samples, is_complemented)) = &mut self.hard {
            for set in &mut sets {
                let Some(taken) = samples.next().transpose()? else {
                    let stopped = samples.stopped().unwrap_or(vsets_graph_core::Stopped::TimeLimit);
                    return Err(Error::of_report(&samples.report).unwrap_or(stopped.into()));
                };
                let taken = if *is_complemented { taken.complement() } else { taken };
                set.union_with(&model.set_of(taken.iter()));
            }
        }
        Ok(sets)
    }
}
