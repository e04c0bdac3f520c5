//! Random sets: exact wherever the exact count is within reach.

mod descent;
mod exact;
mod subsets;

use vsets_graph_core::{Control, VertexSet, random};
use vsets_sis::{Report, Samples};

use self::exact::ExactSampler;
use crate::instance::Instance;
use crate::remainder::Remainder;
use crate::solver::Solver;
use crate::{Error, Options, Question};

/// Draws independent samples of a question's sets, in proportion to their weights.
///
/// ```
/// use vsets_counting::{Options, Question, Sampler, Sets};
/// use vsets_graph_core::{Concept, Control, generators};
///
/// let board = generators::queen(8, 8);
/// let question = Question::new(&board, Sets::IndependentSets);
/// let mut sampler = Sampler::new(&question, Some(8), &Options::default(), &Control::default())?;
/// assert!(sampler.approximation().is_none());
/// for queens in sampler.draw(3)? {
///     assert!(queens.len() == 8 && Concept::IndependentSet.holds(&board, &queens));
/// }
/// # Ok::<(), vsets_counting::Error>(())
/// ```
pub struct Sampler<'a> {
    instance: Instance<'a>,
    source: Source,
    options: Options,
    control: Control,
    drawn: u64,
}

enum Source {
    Exact(Box<ExactSampler>),
    /// Sets of this size are common among all subsets of that size, and weigh the same.
    Subsets(usize),
    Approximate(Box<Samples>),
}

impl<'a> Sampler<'a> {
    /// Prepares to draw sets, all of one `size` if that is given.
    pub fn new(
        question: &Question<'a>,
        size: Option<usize>,
        options: &Options,
        control: &Control,
    ) -> Result<Self, Error> {
        let timed = options.estimate_control(control);
        let instance = Instance::new(question)?;
        instance.require_distribution()?;
        let possible =
            |size| instance.mirror_size(size).filter(|&size| size <= instance.vertices.len());
        let size = size.map(|size| possible(size).ok_or(Error::NoSets)).transpose()?;
        let exactly = |solver: &Solver<'_>| ExactSampler::new(&instance, size, solver);
        let source = match instance.try_exactly(1.0, options, control, exactly)? {
            Some((None, _)) => return Err(Error::NoSets),
            Some((Some(sampler), _)) => {
                match size.filter(|&size| subsets::suit(&instance, size, sampler.ln_total())) {
                    Some(size) => Source::Subsets(size),
                    None => Source::Exact(Box::new(sampler)),
                }
            }
            None => {
                let Remainder { graph, ln_weights, .. } = Remainder::whole(&instance, options)?;
                let samples =
                    vsets_sis::sample(&graph, &ln_weights, size, &options.estimate, &timed)?;
                Source::Approximate(Box::new(samples))
            }
        };
        Ok(Self {
            instance,
            source,
            options: options.exactly(),
            control: control.clone(),
            drawn: 0,
        })
    }

    /// Nothing if the samples are exact. Otherwise the report that their trust rests on; if it
    /// has no estimate, there are no samples.
    pub fn approximation(&self) -> Option<&Report> {
        match &self.source {
            Source::Exact(_) | Source::Subsets(_) => None,
            Source::Approximate(samples) => Some(&samples.report),
        }
    }

    /// The next `count` sets. The same seed and the same calls give the same sets on any threads.
    pub fn draw(&mut self, count: usize) -> Result<Vec<VertexSet>, Error> {
        let Self { instance, options, control, .. } = self;
        let numbers = self.drawn..self.drawn + count as u64;
        self.drawn = numbers.end;
        let streams = numbers.map(|number| random::stream(options.estimate.seed, &[number]));
        match &mut self.source {
            Source::Subsets(size) => {
                let draw = |mut random| {
                    Ok(control.check().map(|()| subsets::draw(instance, *size, &mut random))?)
                };
                streams.map(draw).collect()
            }
            Source::Exact(sampler) => Ok(sampler.draw(
                instance,
                streams.collect(),
                &instance.solver(options, control)?,
            )?),
            Source::Approximate(samples) => {
                samples.take(count).map(|set| Ok(instance.lift(set?.iter()))).collect()
            }
        }
    }
}
