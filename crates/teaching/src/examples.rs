//! What is taught, and the examples that teach it.

use std::borrow::Cow;
use std::fmt;

use vsets_graph_core::{Concept, Graph, VertexSet};

use crate::set_list::members;
use crate::{Error, SetList};

/// The most vertices that a list may hold after its sets are complemented: 1 GiB.
const MAX_COMPLEMENTED_VOLUME: usize = 1 << 28;

/// The family of sets to teach.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lesson {
    /// One of [`Lesson::CONCEPTS`].
    pub concept: Concept,
    /// If given, only the sets of exactly this many vertices belong to the family.
    pub size: Option<usize>,
}

impl Lesson {
    /// The concepts that can be taught.
    pub const CONCEPTS: [Concept; 3] =
        [Concept::Cover, Concept::IndependentSet, Concept::DominatingSet];

    /// The sets of every size.
    pub fn all(concept: Concept) -> Self {
        Self { concept, size: None }
    }

    /// The sets of exactly `size` vertices.
    pub fn of_size(concept: Concept, size: usize) -> Self {
        Self { concept, size: Some(size) }
    }

    /// Whether `set` belongs to the family in `graph`.
    pub fn holds(self, graph: &Graph, set: &VertexSet) -> bool {
        self.size.is_none_or(|size| set.len() == size) && self.concept.holds(graph, set)
    }

    /// Whether this crate lists a set by what it leaves out. That turns covers into independent
    /// sets, so that one piece of code serves both.
    pub fn lists_complements(self) -> bool {
        self.concept == Concept::Cover
    }

    /// The fixed size of the listed sets. Above `n`, it says that the family is empty.
    pub(crate) fn listed_size(self, n: usize) -> Option<usize> {
        self.size.map(|size| if self.lists_complements() && size <= n { n - size } else { size })
    }

    pub(crate) fn check(self) -> Result<(), Error> {
        let is_supported = Self::CONCEPTS.contains(&self.concept);
        is_supported.then_some(()).ok_or(Error::Unsupported(self.concept))
    }

    pub(crate) fn check_on(self, graph: &Graph) -> Result<(), Error> {
        if graph.loops().len() > 0 { Err(Error::Loops) } else { self.check() }
    }
}

/// In prose, such as `vertex covers of size 3`.
impl fmt::Display for Lesson {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.concept.plural())?;
        self.size.map_or(Ok(()), |size| write!(f, " of size {size}"))
    }
}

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
    pub lesson: Lesson,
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
    /// No examples yet, to be listed as [`Lesson::lists_complements`] says.
    pub fn new(lesson: Lesson, vertices: usize) -> Self {
        let (positive, negative) = Default::default();
        Self { lesson, vertices, complemented: lesson.lists_complements(), positive, negative }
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

    /// The same examples, listed as [`Lesson::lists_complements`] says.
    pub(crate) fn normalized(&self) -> Result<Cow<'_, Self>, Error> {
        if self.complemented == self.lesson.lists_complements() {
            return Ok(Cow::Borrowed(self));
        }
        let n = self.vertices;
        let complements = |list: &SetList| {
            if list.len().saturating_mul(n) > MAX_COMPLEMENTED_VOLUME + list.volume() {
                return Err(Error::TooLarge("the complements of the examples are too large"));
            }
            let mut flipped = SetList::default();
            for set in list.iter() {
                flipped.push(VertexSet::from_vertices(n, members(set)).missing());
            }
            Ok(flipped)
        };
        let (positive, negative) = (complements(&self.positive)?, complements(&self.negative)?);
        Ok(Cow::Owned(Self { positive, negative, ..Self::new(self.lesson, n) }))
    }

    /// The sets with this label that have the lesson's size. A set of another size is outside
    /// the family in every graph, so it tells nothing. The examples must be normalized.
    pub(crate) fn informative(&self, label: Label) -> impl Iterator<Item = &[u32]> + Clone {
        self.listed(label).iter().filter(|set| self.has_lesson_size(set))
    }

    /// The examples must be normalized.
    pub(crate) fn has_lesson_size(&self, listed: &[u32]) -> bool {
        self.lesson.listed_size(self.vertices).is_none_or(|size| listed.len() == size)
    }
}
