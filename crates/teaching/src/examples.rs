//! Labelled sets.

use std::borrow::Cow;

use vsets_graph_core::{Family, VertexSet};

use crate::set_list::members;
use crate::{Error, SetList};

/// The most vertices that a list may hold after its sets are complemented: 1 GiB.
const MAX_COMPLEMENTED_VOLUME: usize = 1 << 28;

/// What an example claims about its set.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    /// It belongs to the family.
    Positive,
    /// It does not.
    Negative,
}

impl Label {
    /// Both labels.
    pub const BOTH: [Self; 2] = [Self::Positive, Self::Negative];

    /// `positive` or `negative`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Positive => "positive",
            Self::Negative => "negative",
        }
    }
}

/// Labelled subsets of the vertices `0..vertices`. Calls panic on a vertex outside that range.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Examples {
    /// The family that the labels refer to.
    pub family: Family,
    /// The number of vertices of the graph.
    pub vertices: usize,
    /// Whether each example lists the vertices that it leaves out.
    pub complemented: bool,
    /// Sets that belong to the family.
    pub positive: SetList,
    /// Sets that do not.
    pub negative: SetList,
}

impl Examples {
    /// No examples yet, to be listed as [`Family::is_mirrored`] says.
    pub fn new(family: Family, vertices: usize) -> Self {
        let (positive, negative) = Default::default();
        Self { family, vertices, complemented: family.is_mirrored(), positive, negative }
    }

    /// The examples with this label, as listed.
    pub fn listed(&self, label: Label) -> &SetList {
        match label {
            Label::Positive => &self.positive,
            Label::Negative => &self.negative,
        }
    }

    /// The set that an example stands for, whichever way it is listed.
    pub fn set(&self, label: Label, index: usize) -> VertexSet {
        let listed = members(self.listed(label).get(index));
        let listed = VertexSet::from_vertices(self.vertices, listed);
        if self.complemented { listed.complement() } else { listed }
    }

    /// The same examples, listed as [`Family::is_mirrored`] says.
    pub(crate) fn normalized(&self) -> Result<Cow<'_, Self>, Error> {
        if self.complemented == self.family.is_mirrored() {
            return Ok(Cow::Borrowed(self));
        }
        let n = self.vertices;
        let complements = |list: &SetList| {
            if list.len().saturating_mul(n) > MAX_COMPLEMENTED_VOLUME + list.volume() {
                return Err(Error::TooLarge(
                    "the complements of the examples are too large".into(),
                ));
            }
            let mut flipped = SetList::default();
            for set in list.iter() {
                flipped.push(VertexSet::from_vertices(n, members(set)).missing());
            }
            Ok(flipped)
        };
        let (positive, negative) = (complements(&self.positive)?, complements(&self.negative)?);
        Ok(Cow::Owned(Self { positive, negative, ..Self::new(self.family, n) }))
    }

    /// The sets with this label that have the family's size. A set of another size is outside
    /// the family in every graph, so it tells nothing. The examples must be normalized.
    pub(crate) fn informative(&self, label: Label) -> impl Iterator<Item = &[u32]> + Clone {
        self.listed(label).iter().filter(|set| self.has_family_size(set))
    }

    /// The [`informative`](Self::informative) sets of both labels.
    pub(crate) fn labelled(&self) -> impl Iterator<Item = (Label, &[u32])> {
        Label::BOTH
            .into_iter()
            .flat_map(|label| self.informative(label).map(move |set| (label, set)))
    }

    /// The examples must be normalized.
    pub(crate) fn has_family_size(&self, listed: &[u32]) -> bool {
        self.family.mirror_size(self.vertices).is_none_or(|size| listed.len() == size)
    }
}
