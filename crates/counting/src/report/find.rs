//! The result of a search for one optimal set.

use serde::Serialize;
use vsets_exact::ln_of;
use vsets_graph_core::{Control, Stopped, VertexSet};

use crate::options::Options;
use crate::question::{Question, Scope, Subject};
use crate::questions::{BestSet, FindError, find};

/// The best set found, with the fields of `vsets find --json`.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FindReport<Set> {
    /// What the set is of.
    #[serde(flatten)]
    pub subject: Subject,
    /// Whether it is proved to be optimal.
    pub optimal: bool,
    /// Its size or weight, as an integer or a fraction.
    pub value: String,
    /// No set has a better value than this.
    pub bound: String,
    /// The difference of the two, as a share of the greater.
    pub gap: f64,
    /// The wall time, for the caller to fill in.
    pub seconds: f64,
    /// Its members.
    pub set: Set,
    /// Why it is not proved, if it is not.
    #[serde(skip)]
    pub stopped: Option<Stopped>,
}

impl<Set> FindReport<Set> {
    /// Searches, and has `members` put the set into the caller's own form.
    pub fn new(
        question: &Question<'_>,
        options: &Options,
        control: &Control,
        members: impl FnOnce(VertexSet) -> Set,
    ) -> Result<Self, FindError> {
        let BestSet { set, value, bound, stopped } = find(question, options, control)?;
        let (lesser, greater) = if value < bound { (&value, &bound) } else { (&bound, &value) };
        Ok(Self {
            subject: Subject::new(&question.optimal(), Scope::Total),
            optimal: stopped.is_none(),
            gap: stopped.map_or(0.0, |_| ln_of(&((greater - lesser) / greater)).exp()),
            value: value.to_string(),
            bound: bound.to_string(),
            seconds: 0.0,
            set: members(set),
            stopped,
        })
    }
}
