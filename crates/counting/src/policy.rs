//! The one choice between exact and estimated.
//!
//! A question is first tried whole. If that does not fit the budget, the components that do are
//! answered exactly, and only the others are left to an estimator.

use std::borrow::Cow;
use std::time::Instant;

use vsets_exact::{Engines, Halt, Limits, Model, Solver};
use vsets_graph_core::Control;

use crate::answer::Error;
use crate::kinds;
use crate::options::{Method, Options};
use crate::question::Question;

/// Under a time limit, an exact answer may be predicted to take this share of it.
const EXACT_SHARE_OF_TIME_LIMIT: f64 = 0.4;
/// With no estimate to fall back on, an exact answer gets this many budgets: about as long as one.
const ALLOWANCE_WITH_NO_ESTIMATOR: f64 = 8.0;
/// The seconds that [`Method::Estimate`] gives to the lesser components.
const LESSER_SECONDS: f64 = 0.02;
/// Components this small are all easy, and are answered as one.
const MAX_SMALL_NODES: usize = 32;

/// What the policy must know of a question.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Need {
    Total,
    /// Estimating these is slow too, so an exact answer gets twice the budget of a total.
    Sizes,
    /// So does this. Like samples, it needs weights that make a distribution.
    Marginals,
    /// These have no estimator.
    MarginalsOfSize,
    Samples,
}

/// An exact answer for the easy components, and the model of the others.
pub(crate) struct Division<'a, T> {
    pub found: T,
    pub easy: Model<'a>,
    pub hard: Model<'a>,
}

pub(crate) struct Policy<'q, 'a> {
    pub model: Model<'q>,
    /// The budget of an exact answer.
    pub seconds: f64,
    pub options: &'a Options,
    pub control: Cow<'a, Control>,
    question: Question<'q>,
    need: Need,
    is_estimated: bool,
    /// When the call began, if estimates have a time limit of their own.
    began: Option<Instant>,
}

impl<'q, 'a> Policy<'q, 'a> {
    pub fn new(
        question: &Question<'q>,
        need: Need,
        options: &'a Options,
        control: &'a Control,
    ) -> Result<Self, Error> {
        options.validate()?;
        let began = options.estimate_time_limit.filter(|_| options.time_limit.is_none());
        let (began, control) = (began.map(|_| Instant::now()), options.control(control));
        question.refuse_optimal(
            matches!(need, Need::Sizes | Need::MarginalsOfSize).then_some("a size"),
        )?;
        let model = question.model(&control)?;
        let is_signed = model.has_negative_weight();
        let limit = options.time_limit.map_or(f64::INFINITY, |limit| limit.as_secs_f64());
        let allowance = if matches!(need, Need::Sizes | Need::Marginals) { 2.0 } else { 1.0 };
        let is_estimated =
            question.of.is_estimated() && !question.optimal && need != Need::MarginalsOfSize;
        let has_groups = model.rules().is_some_and(|rules| rules.has_groups());
        let seconds = match options.method {
            _ if is_signed
                && matches!(need, Need::Marginals | Need::MarginalsOfSize | Need::Samples) =>
            {
                Err(Error::NegativeWeight)
            }
            Method::Auto if !is_signed && !is_estimated => {
                Ok(ALLOWANCE_WITH_NO_ESTIMATOR * options.exact_seconds)
            }
            Method::Auto if !is_signed => {
                Ok(allowance * options.exact_seconds.min(EXACT_SHARE_OF_TIME_LIMIT * limit))
            }
            Method::Auto | Method::Exact => Ok(f64::INFINITY),
            Method::Sequential if need != Need::Total || has_groups => Err(Error::TotalsOnly),
            _ if !is_estimated => Err(Error::NoEstimator),
            _ if is_signed => Err(Error::NegativeWeight),
            _ => Ok(0.0),
        }?;
        Ok(Self {
            model,
            seconds,
            options,
            control,
            question: *question,
            need,
            began,
            is_estimated,
        })
    }

    /// The control of an estimate.
    pub fn timed(&self) -> Control {
        let spent = self.began.zip(self.options.estimate_time_limit);
        let left = spent.map(|(began, limit)| limit.saturating_sub(began.elapsed()));
        left.into_iter().fold(Control::clone(&self.control), Control::with_time_limit)
    }

    fn solver(&self, model: &Model<'_>, seconds: f64) -> Solver<'_> {
        Solver::new(limits(model, seconds, self.options), &self.control)
    }

    /// The answer to the whole question, if it fits the budget.
    pub fn exactly<T>(
        &self,
        answer: impl FnOnce(&Solver<'_>, &Model<'_>) -> Result<T, Halt>,
    ) -> Result<Option<(T, Engines)>, Error> {
        self.within(self.seconds, &self.model, answer)
    }

    /// The answer for `model`, or nothing if an estimate is to take its place.
    pub fn within<T>(
        &self,
        seconds: f64,
        model: &Model<'_>,
        answer: impl FnOnce(&Solver<'_>, &Model<'_>) -> Result<T, Halt>,
    ) -> Result<Option<(T, Engines)>, Error> {
        if self.options.method == Method::Sequential && !model.is_void() {
            return Ok(None);
        }
        let solver = self.solver(model, seconds);
        match answer(&solver, model) {
            Ok(found) => Ok(Some((found, solver.engines()))),
            Err(Halt::Work) if !self.is_estimated => {
                Err(Error::OverBudget(solver.refused_seconds()))
            }
            Err(Halt::Work | Halt::Memory) if seconds.is_finite() && self.is_estimated => Ok(None),
            Err(halt) => Err(halt.into()),
        }
    }

    /// Restates a model of cases as one set of rules, which the estimators need.
    fn state_rules(&mut self) -> Result<(), Error> {
        let (Question { graph, weights, .. }, memory) = (self.question, self.options.memory_limit);
        self.model = match self.model.rules() {
            Some(_) => return Ok(()),
            None if self.need == Need::Total && self.options.method != Method::Sequential => {
                let solver = self.solver(&self.model, f64::INFINITY);
                kinds::with_folded_periphery(graph, weights, memory, &solver)?
            }
            None => kinds::complemented(graph, weights.clone(), memory)?,
        };
        Ok(())
    }

    /// Answers the easy components of a question that does not fit the budget.
    pub fn divide<T>(
        &mut self,
        answer: impl Fn(&Solver<'_>, &Model<'_>) -> Result<T, Halt>,
    ) -> Result<Division<'q, T>, Error> {
        self.state_rules()?;
        let seconds = if self.seconds == 0.0 { LESSER_SECONDS } else { self.seconds };
        let is_easy = self.easy_nodes(seconds)?;
        let nodes =
            |wanted| (0..is_easy.len()).filter(|&v| is_easy[v] == wanted).collect::<Vec<_>>();
        let easy = self.model.with_only(&nodes(true));
        if let Some((found, _)) = self.within(seconds, &easy, &answer)? {
            return Ok(Division { found, easy, hard: self.model.part(&nodes(false)) });
        }
        self.undivided(answer)
    }

    /// Leaves every component to the estimator, and answers only for what is already decided.
    pub fn undivided<T>(
        &mut self,
        answer: impl Fn(&Solver<'_>, &Model<'_>) -> Result<T, Halt>,
    ) -> Result<Division<'q, T>, Error> {
        self.state_rules()?;
        let all = self.model.rules().map(|rules| Vec::from_iter(rules.graph().vertices()));
        let easy = self.model.with_only(&[]);
        let found = answer(&self.solver(&easy, f64::INFINITY), &easy)?;
        Ok(Division { found, easy, hard: self.model.part(&all.unwrap_or_default()) })
    }

    /// Marks the components that are predicted to fit `seconds` together, but never the costliest.
    /// Shards must agree on them, so the memory limit plays no part.
    fn easy_nodes(&self, mut seconds: f64) -> Result<Vec<bool>, Error> {
        let graph = self.model.rules().expect("the rules are stated").graph();
        let (small, mut groups): (Vec<_>, Vec<_>) =
            graph.components().partition(|nodes| nodes.len() <= MAX_SMALL_NODES);
        let mut is_easy = vec![true; graph.vertex_count()];
        let mut mark_hard = |nodes: &[usize]| nodes.iter().for_each(|&v| is_easy[v] = false);
        if groups.len() <= 1 {
            mark_hard(&groups.pop().unwrap_or_else(|| small.concat()));
            return Ok(is_easy);
        }
        groups.iter_mut().for_each(|nodes| nodes.sort_unstable());
        groups.sort_by_key(Vec::len);
        let mut costliest = (0.0, &groups[0]);
        for nodes in &groups {
            let solver = Solver::new(Limits { seconds, ..Limits::NONE }, &self.control);
            let cost = match solver.predict(&self.model.part(nodes)) {
                Ok(cost) => cost.seconds,
                Err(Halt::Stopped(stopped)) => return Err(stopped.into()),
                Err(_) => f64::INFINITY,
            };
            if cost <= seconds {
                seconds -= cost
            } else {
                mark_hard(nodes)
            }
            costliest = if cost >= costliest.0 { (cost, nodes) } else { costliest };
        }
        mark_hard(costliest.1);
        Ok(is_easy)
    }
}

/// The limits that `options` set on `seconds` of exact work.
pub(crate) fn limits(model: &Model<'_>, seconds: f64, options: &Options) -> Limits {
    Limits { engine: options.engine, ..Limits::new(model, seconds, options.memory_limit) }
}
