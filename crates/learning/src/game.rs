//! One learner against one teacher, with the books kept.

use vsets_graph_core::search::{self, Budget};
use vsets_graph_core::{Concept, Control, Family};

use crate::learners::{Order, Tree};
use crate::oracle::{Counted, Counts, FullOracle, Limited};
use crate::{Algorithm, Error, Learned, Teacher};

/// What to learn, and how.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The sets that are taught.
    pub family: Family,
    /// The learner.
    pub algorithm: Algorithm,
    /// The most queries that it may ask.
    pub max_queries: Option<u64>,
    /// Whether to list the minimal covers of the learned graph (Lemma 2.5).
    pub minimal_covers: bool,
    /// The steps of search that listing them may take.
    pub budget: u64,
}

/// How a [`Game`] went, finished or not.
#[derive(Debug)]
#[non_exhaustive]
pub struct Played {
    /// The game.
    pub game: Game,
    /// The number of vertices.
    pub vertices: usize,
    /// The queries asked.
    pub counts: Counts,
    /// The explored tree, if the learner has one.
    pub tree: Option<Tree>,
    /// What the teacher accepted.
    pub result: Result<Learned, Error>,
    /// The minimal covers, if they were wanted and a graph was learned.
    pub minimal_covers: Option<Result<Vec<Vec<usize>>, Error>>,
}

impl Game {
    /// By default the sets are covers, or what the `learner` is for, and the learner is the one
    /// that asks least. `learner` is as [`Algorithm::from_name`] gives it.
    pub fn new(
        concept: Option<Concept>,
        size: Option<usize>,
        learner: Option<(Algorithm, Concept)>,
    ) -> Self {
        let implied = learner.map_or(Concept::Cover, |(_, concept)| concept);
        let family = Family { concept: concept.unwrap_or(implied), size };
        Self {
            family,
            algorithm: learner.map_or(Algorithm::best_for(family), |(algorithm, _)| algorithm),
            max_queries: None,
            minimal_covers: false,
            budget: Teacher::DEFAULT_BUDGET,
        }
    }

    /// The same game with the tree explored in this `order`, unless the learner has no tree.
    pub fn in_order(self, order: Order) -> Option<Self> {
        let has_tree = matches!(self.algorithm, Algorithm::Tree(_));
        has_tree.then_some(Self { algorithm: Algorithm::Tree(order), ..self })
    }

    /// Whether the learner proposes graphs, and not circuits.
    pub fn learns_graph(&self) -> bool {
        matches!(self.algorithm, Algorithm::Elimination | Algorithm::Tree(_))
    }

    /// Fails unless the game can be played on this many vertices.
    pub fn check(&self, vertices: usize) -> Result<(), Error> {
        self.algorithm.check(self.family, vertices)?;
        let cause = match self.family.size {
            _ if !self.minimal_covers => return Ok(()),
            _ if !self.learns_graph() || self.family.concept != Concept::Cover => {
                "--minimal-covers needs a graph learned with --of covers"
            }
            // The one set of all vertices but one is a cover of any graph, so it tells nothing.
            Some(size) if size + 2 > vertices => {
                "covers that leave out fewer than two vertices say nothing about minimal covers"
            }
            _ => return Ok(()),
        };
        Err(Error::Unsupported(cause.into()))
    }

    /// Plays against `teacher`. The game must have passed its [`check`](Self::check).
    pub fn play(&self, teacher: impl FullOracle, control: &Control) -> Played {
        let vertices = teacher.vertex_count();
        let limit = self.max_queries.unwrap_or(u64::MAX);
        let mut oracle = Counted::new(Limited::new(teacher, limit, control));
        let mut tree = None;
        let result = match (self.algorithm, self.family.size) {
            (Algorithm::Tree(order), Some(size)) => {
                tree.insert(Tree::new(size, order)).explore(&mut oracle).map(Learned::Graph)
            }
            (algorithm, _) => algorithm.run(self.family, &mut oracle, control),
        };
        let minimal_covers = match &result {
            Ok(Learned::Graph(graph)) if self.minimal_covers => {
                Some(graph.to_graph().and_then(|graph| {
                    let mut budget = Budget::new(self.budget, control);
                    let size = self.family.size.unwrap_or(vertices);
                    Ok(search::minimal_covers(&graph, size, &mut budget)?)
                }))
            }
            _ => None,
        };
        Played { game: *self, vertices, counts: oracle.counts(), tree, result, minimal_covers }
    }
}

impl Played {
    /// What kept the game, or the listing after it, from finishing.
    pub fn error(&self) -> Option<&Error> {
        self.result.as_ref().err().or_else(|| self.minimal_covers.as_ref()?.as_ref().err())
    }
}
