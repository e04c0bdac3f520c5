//! Lists the sets of a model, each once, in memory that does not grow with their number.

pub(crate) mod search;
mod terms;

use num_traits::Zero;
use vsets_graph_core::{Control, Stopped};

use self::search::Search;
use self::terms::Terms;
use crate::algebra::circuit::Circuit;
use crate::algebra::fraction::ln_of;
use crate::answers::recordings::{Explored, Node, Recordings};
use crate::driver::{Limits, Solver};
use crate::meter::Halt;
use crate::model::{Members, Model};
use crate::rules::{Case, Rules, Takes};
use crate::weights::Weights;

enum Source {
    Terms(Terms),
    Search(Box<Search>),
}

/// Goes through the sets of a model that weigh other than zero.
pub struct Lister<'a> {
    model: Model<'a>,
    /// The number of open items in each solution.
    taken: Option<usize>,
    cases: std::ops::Range<usize>,
    /// What the present case takes and leaves open, and the source of its solutions.
    case: Option<(Vec<usize>, Vec<usize>, Source)>,
    /// If the model has gains, the slices with best sets that are still to come.
    best: Option<(Recordings, Vec<Node>)>,
    limits: Limits,
    control: Control,
    solution: Vec<usize>,
    members: Vec<usize>,
}

impl<'a> Lister<'a> {
    /// Prepares to list the sets, or those of one `size`. Where a search would meet many dead
    /// ends, it first spends up to `limits` on recording the count, whose terms are the sets.
    pub fn new(model: Model<'a>, size: Option<usize>, limits: Limits, control: &Control) -> Self {
        let taken = size.and_then(|size| model.taken_at(size));
        let is_empty = model.is_void() || taken.is_some() != size.is_some();
        let (cases, control) = (0..if is_empty { 0 } else { model.case_count() }, control.clone());
        Self {
            model,
            taken,
            cases,
            case: None,
            best: None,
            limits,
            control,
            solution: Vec::new(),
            members: Vec::new(),
        }
    }

    /// The same lister, with copies of all that it borrows.
    pub fn into_owned(self) -> Lister<'static> {
        let Self { model, taken, cases, case, best, limits, control, solution, members } = self;
        Lister {
            model: model.into_owned(),
            taken,
            cases,
            case,
            best,
            limits,
            control,
            solution,
            members,
        }
    }

    /// The members of the next set, in increasing order.
    pub fn next_set(&mut self) -> Result<Option<&[usize]>, Halt> {
        loop {
            self.solution.clear();
            let is_found = match &mut self.case {
                Some((.., Source::Terms(terms))) => {
                    terms.next(&mut self.solution, &self.control)?
                }
                Some((.., Source::Search(search))) => {
                    search.next(&mut self.solution, &self.control)?
                }
                None => false,
            };
            if is_found {
                self.find_members();
                // Only a model of cases has open items that weigh zero.
                let (weights, members) = (&*self.model.weights, &self.members);
                if *weights != Weights::Unit
                    && members.iter().any(|&item| weights.of(item)[0].is_zero())
                {
                    continue;
                }
                return Ok(Some(&self.members));
            }
            self.control.check()?;
            if self.model.is_maximising() {
                match self.next_best()? {
                    true => continue,
                    false => return Ok(None),
                }
            }
            let Some(index) = self.cases.clone().next() else { return Ok(None) };
            let Case { taken, open, rules } = self.model.case(index);
            let wanted = self.taken.map(|wanted| wanted.checked_sub(taken.len()));
            let source =
                (wanted != Some(None)).then(|| self.source(rules, open.len(), wanted.flatten()));
            self.case = source.transpose()?.map(|source| (taken, open, source));
            self.cases.next();
        }
    }

    /// Records the next slice of the best sets, if there is one.
    fn next_best(&mut self) -> Result<bool, Halt> {
        let solver = Solver::new(Limits { seconds: f64::INFINITY, ..self.limits }, &self.control);
        let (recordings, nodes) = match &mut self.best {
            Some(best) => best,
            none => none.insert(Recordings::new(&self.model, None, &solver)?),
        };
        while let Some(node) = nodes.last() {
            let explored =
                recordings.explore(&self.model, node, ln_of(&node.weight).exp(), &solver)?;
            let Case { taken, open, .. } = node.case(&self.model);
            nodes.pop();
            match explored {
                Explored::Split(children) => nodes.extend(children),
                Explored::Recorded(circuit, output) => {
                    self.case = Some((taken, open, Source::Terms(Terms::new(circuit, output))));
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    fn source(
        &self,
        rules: Rules<'_>,
        items: usize,
        wanted: Option<usize>,
    ) -> Result<Source, Stopped> {
        let has_dead_ends =
            wanted.is_some() || rules.groups().any(|(_, takes)| takes == Takes::ExactlyOne);
        if has_dead_ends && self.model.rules().is_some() {
            let solver = Solver::new(self.limits, &self.control);
            let (circuit, output) = Circuit::record(items, |wires| solver.count(&rules, wires));
            let recorded = output.and_then(|output| match wanted {
                Some(size) => {
                    circuit.of_size(output, size, solver.meter.memory_limit).ok_or(Halt::Memory)
                }
                None => Ok((circuit, output)),
            });
            match recorded {
                Ok((circuit, output)) => return Ok(Source::Terms(Terms::new(circuit, output))),
                Err(Halt::Stopped(stopped)) => return Err(stopped),
                Err(_) => {}
            }
        }
        Ok(Source::Search(Box::new(Search::new(rules.into_owned(), items, wanted))))
    }

    fn find_members(&mut self) {
        let Self { model, solution, members, .. } = self;
        let (taken, open, _) = self.case.as_ref().expect("a solution has a case");
        let variables = solution.iter().filter_map(|&v| open.get(v)).chain(taken).copied();
        members.clear();
        if model.members == Members::Left {
            members.extend(model.set_of(variables).iter());
        } else {
            members.extend(variables.map(|v| model.items[v]).chain(model.fixed.iter().copied()));
            members.sort_unstable();
        }
    }
}
