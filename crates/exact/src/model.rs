//! A family of weighted sets, as the solutions of some rules.
//!
//! Invariant: no open variable has a loop or, unless there are cases, a weight of zero. Those
//! were decided when the model was made.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use num_traits::{One, Signed, Zero};
use vsets_graph_core::VertexSet;
use vsets_graph_core::log_space::ln_sum;

use crate::algebra::Weight;
use crate::algebra::fraction::{Rational, ln_of, product_of};
use crate::rules::{Case, Cases, Rules, Slice};
use crate::weights::Weights;

/// Which variables of a solution are the members of its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Members {
    /// Those that it takes.
    Taken,
    /// Those that it leaves out.
    Left,
}

#[derive(Clone)]
pub(crate) enum Structure<'a> {
    Rules(Rules<'a>),
    Cases(Arc<dyn Cases>),
}

/// Sets of *items*, one for each solution. The items are the first variables: only they have
/// weights and count towards the size.
#[derive(Clone)]
pub struct Model<'a> {
    pub(crate) structure: Structure<'a>,
    pub(crate) members: Members,
    /// The item of each of the first open variables.
    pub(crate) items: Vec<usize>,
    /// The items that are members of every set.
    pub(crate) fixed: Vec<usize>,
    /// What the decided items contribute.
    pub(crate) constant: Rational,
    pub(crate) weights: Cow<'a, Weights>,
    /// What each item adds to the gain of a set, if only the sets of the highest gain count.
    gains: Option<Arc<[i128]>>,
    universe: usize,
    /// The set of the solution that takes nothing.
    base: OnceLock<VertexSet>,
}

impl<'a> Model<'a> {
    /// The sets of the solutions of `rules`, whose first `items` variables are the items.
    ///
    /// # Panics
    /// If the weights are listed, and are fewer than the items.
    pub fn new(
        rules: Rules<'a>,
        items: usize,
        members: Members,
        weights: Cow<'a, Weights>,
    ) -> Self {
        let mut model = Self::open(Structure::Rules(rules), items, members, weights);
        let Structure::Rules(rules) = &model.structure else { unreachable!() };
        let mut choices: Vec<_> = rules.graph().loops().map(|v| (v, false)).collect();
        for v in (0..items).take_while(|_| *model.weights != Weights::Unit) {
            let Weight { outside, inside } = model.weight(v);
            choices.extend(outside.is_zero().then_some((v, true)));
            choices.extend(inside.is_zero().then_some((v, false)));
        }
        if choices.is_empty() && !rules.has_groups() {
            return model;
        }
        let Some(Slice { taken, open }) = Slice::whole(rules).deciding(rules, choices) else {
            return Self { constant: Rational::zero(), ..model.part(&[]) };
        };
        if open.len() == rules.len() {
            return model;
        }
        let mut is_member = vec![Some(members == Members::Left); items];
        open.iter().filter(|&&v| v < items).for_each(|&v| is_member[v] = None);
        (taken.iter().filter(|&&v| v < items))
            .for_each(|&v| is_member[v] = Some(members == Members::Taken));
        let decided = (0..items).filter_map(|v| Some((v, is_member[v]?)));
        model.constant =
            product_of(decided.clone().map(|(v, is)| model.weights.of(v)[usize::from(!is)]));
        model.fixed = decided.filter_map(|(v, is_member)| is_member.then_some(v)).collect();
        model.with_only(&open)
    }

    /// The sets of the items that the solutions of `cases` take.
    ///
    /// # Panics
    /// If the weights are [`Weights::InAndOut`].
    pub fn of_cases(cases: Arc<dyn Cases>, items: usize, weights: Cow<'a, Weights>) -> Self {
        assert!(!matches!(*weights, Weights::InAndOut(_)), "cases weigh their members only");
        Self::open(Structure::Cases(cases), items, Members::Taken, weights)
    }

    fn open(
        structure: Structure<'a>,
        universe: usize,
        members: Members,
        weights: Cow<'a, Weights>,
    ) -> Self {
        let (items, fixed, constant) = ((0..universe).collect(), Vec::new(), Rational::one());
        Self {
            structure,
            members,
            items,
            fixed,
            constant,
            weights,
            gains: None,
            universe,
            base: OnceLock::new(),
        }
    }

    /// The model of only the sets whose members' `gains` have the highest sum. Its total, its
    /// marginals, its samples and its list are of those, with no regard to sizes or shares.
    ///
    /// Each weight must be zero or one, and the magnitudes of the gains must have a sum below 2^126.
    #[must_use]
    pub fn maximising(self, gains: Vec<i128>) -> Self {
        Self { gains: Some(gains.into()), ..self }
    }

    pub(crate) fn is_maximising(&self) -> bool {
        self.gains.is_some()
    }

    /// What taking the open item `v` gains.
    pub(crate) fn gain(&self, v: usize) -> i128 {
        let gain = self.gains.as_ref().map_or(0, |gains| gains[self.items[v]]);
        if self.members == Members::Left { -gain } else { gain }
    }

    /// The gain of the solution that takes nothing.
    pub(crate) fn gain_of_none(&self) -> i128 {
        self.gains.as_ref().map_or(0, |gains| self.set_of([]).iter().map(|item| gains[item]).sum())
    }

    /// The same model, with copies of all that it borrows.
    pub fn into_owned(self) -> Model<'static> {
        let Self { members, items, fixed, constant, gains, universe, base, .. } = self;
        let structure = match self.structure {
            Structure::Rules(rules) => Structure::Rules(rules.into_owned()),
            Structure::Cases(cases) => Structure::Cases(cases),
        };
        let weights = Cow::Owned(self.weights.into_owned());
        Model { structure, members, items, fixed, constant, weights, gains, universe, base }
    }

    /// The rules of the variables that are still open, unless the model is made of cases.
    pub fn rules(&self) -> Option<&Rules<'a>> {
        match &self.structure {
            Structure::Rules(rules) => Some(rules),
            Structure::Cases(_) => None,
        }
    }

    /// The item of each of the first open variables.
    pub fn open_items(&self) -> &[usize] {
        &self.items
    }

    /// The model of some whole components of its [`rules`](Self::rules), whose nodes are given in
    /// increasing order. It has none of the decided items.
    ///
    /// # Panics
    /// If the model is made of cases.
    pub fn part(&self, nodes: &[usize]) -> Self {
        let rules = self.rules().expect("only rules have components").induced(nodes);
        let items = nodes.iter().map_while(|&v| self.items.get(v).copied()).collect();
        let empty = Self::open(Structure::Rules(rules), 0, self.members, self.weights.clone());
        Self { items, universe: self.universe, gains: self.gains.clone(), ..empty }
    }

    /// Like [`part`](Self::part), with the decided items.
    pub fn with_only(&self, nodes: &[usize]) -> Self {
        Self { fixed: self.fixed.clone(), constant: self.constant.clone(), ..self.part(nodes) }
    }

    /// Whether every set plainly weighs nothing.
    pub fn is_void(&self) -> bool {
        self.constant.is_zero()
    }

    /// Whether some weight is below zero.
    pub fn has_negative_weight(&self) -> bool {
        let listed = 0..self.weights.listed().unwrap_or(1).min(self.universe);
        listed.flat_map(|item| self.weights.of(item)).any(Signed::is_negative)
    }

    /// For each open item, the logarithm of its weight when taken over that when left out; and
    /// the logarithm of the weight of the solution that takes nothing.
    pub fn ln_weights(&self) -> (Vec<f64>, f64) {
        let mut ln_factor = ln_of(&self.constant);
        if *self.weights == Weights::Unit {
            return (vec![0.0; self.items.len()], ln_factor);
        }
        let ln_odds = |v| {
            let Weight { outside, inside } = self.weight(v).map(|weight| ln_of(weight));
            ln_factor += outside;
            inside - outside
        };
        ((0..self.items.len()).map(ln_odds).collect(), ln_factor)
    }

    /// Logarithms between which that of the total lies, up to rounding, from greedy passes. No
    /// weight may be negative.
    pub fn ln_bounds(&self) -> [f64; 2] {
        let (ln_odds, ln_factor) = self.ln_weights();
        let of_case = |Case { taken, open, rules }| {
            let (ln_taken, ln_open) = (
                taken.iter().map(|&v| ln_odds[v]).sum::<f64>(),
                Vec::from_iter(open.iter().map(|&v| ln_odds[v])),
            );
            [rules.ln_lower_bound(&ln_open), rules.ln_upper_bound(&ln_open)].map(|ln| ln + ln_taken)
        };
        let bounds: Vec<_> = (0..self.case_count()).map(|case| of_case(self.case(case))).collect();
        [0, 1].map(|end| ln_factor + ln_sum(bounds.iter().map(|bounds| bounds[end])))
    }

    /// The set of the solution that takes these open variables.
    pub fn set_of(&self, taken: impl IntoIterator<Item = usize>) -> VertexSet {
        let left = if self.members == Members::Left { &self.items[..] } else { &[] };
        let base =
            || VertexSet::from_vertices(self.universe, self.fixed.iter().chain(left).copied());
        let mut set = self.base.get_or_init(base).clone();
        for &item in taken.into_iter().filter_map(|v| self.items.get(v)) {
            if !set.insert(item) {
                set.remove(item);
            }
        }
        set
    }

    /// The chance of each item to be a member, given that of each open one to be taken.
    pub fn chances_of(&self, taken: &[f64]) -> Vec<f64> {
        let mut chances = vec![0.0; self.universe];
        self.fixed.iter().for_each(|&item| chances[item] = 1.0);
        for (&item, &chance) in self.items.iter().zip(taken) {
            chances[item] = if self.members == Members::Left { 1.0 - chance } else { chance };
        }
        chances
    }

    /// The number of open items that a solution takes if its set has `size`, if that can be.
    pub fn taken_at(&self, size: usize) -> Option<usize> {
        let members = size.checked_sub(self.fixed.len())?;
        let others = self.items.len().checked_sub(members)?;
        Some(if self.members == Members::Left { others } else { members })
    }

    /// The weight of the open item `v`.
    pub(crate) fn weight(&self, v: usize) -> Weight<&Rational> {
        match (self.weights.of(self.items[v]), self.members) {
            ([inside, outside], Members::Taken) | ([outside, inside], Members::Left) => {
                Weight { outside, inside }
            }
        }
    }

    /// For each open item, its weight when taken over that when left out.
    pub(crate) fn odds(&self) -> impl Iterator<Item = Rational> {
        (0..self.items.len()).map(|v| match self.weight(v) {
            Weight { outside, inside } if outside.is_one() => inside.clone(),
            Weight { outside, inside } => inside / outside,
        })
    }

    /// The weight that all open items have as members, if they weigh one otherwise.
    pub(crate) fn common_weight(&self) -> Option<&Rational> {
        let [first, _] = self.items.first().map_or(Weights::Unit.of(0), |&v| self.weights.of(v));
        let is_like = |&item: &usize| matches!(self.weights.of(item), [it, other] if it == first && other.is_one());
        (self.weights.listed().is_none() || self.items.iter().all(is_like)).then_some(first)
    }

    pub(crate) fn case_count(&self) -> usize {
        match &self.structure {
            Structure::Rules(_) => 1,
            Structure::Cases(cases) => cases.count(),
        }
    }

    pub(crate) fn case(&self, index: usize) -> Case<'_> {
        match &self.structure {
            Structure::Rules(rules) => {
                let open = (0..self.items.len()).collect();
                Case { taken: Vec::new(), open, rules: rules.borrowed() }
            }
            Structure::Cases(cases) => cases.case(index),
        }
    }
}
