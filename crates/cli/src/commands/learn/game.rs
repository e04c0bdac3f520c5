//! One learner against one teacher, from the checks of the flags to the exit code.

use vsets_graph_core::search::{self, Budget};
use vsets_graph_core::{Concept, Control, Family, Labels};
use vsets_learning::learners::{Order, Tree};
use vsets_learning::oracle::{Counted, Counts, FullOracle, Limited, Recorded};
use vsets_learning::{Algorithm, Error, Learned, Teacher};

use super::transcript::{self, Transcript};
use super::{Args, TreeOrder};
use crate::failure::{Failure, Outcome};
use crate::input::Input;
use crate::output;
use crate::session::Session;

/// The choices that hold for every graph.
pub struct Setup<'a> {
    pub args: &'a Args,
    pub session: &'a Session,
    pub family: Family,
    pub algorithm: Algorithm,
    pub control: Control,
}

/// One learner's run against one teacher, finished or not.
pub struct Game<'a> {
    pub setup: &'a Setup<'a>,
    pub labels: &'a Labels,
    pub counts: Counts,
    pub tree: Option<Tree>,
    pub result: Result<Learned, Error>,
    pub minimal_covers: Option<Result<Vec<Vec<usize>>, Error>>,
}

impl<'a> Setup<'a> {
    pub fn new(args: &'a Args, session: &'a Session) -> Outcome<Self> {
        let implied = args.algorithm.map_or(Concept::Cover, |choice| choice.concept);
        let family = Family { concept: args.of.unwrap_or(implied), size: args.size };
        let algorithm = args.algorithm.map_or(Algorithm::best_for(family), |it| it.algorithm);
        let algorithm = match (algorithm, args.order) {
            (Algorithm::Tree(_), Some(TreeOrder::DepthFirst)) => Algorithm::Tree(Order::DepthFirst),
            (tree @ Algorithm::Tree(_), _) => tree,
            (other, None) if args.dot.is_none() => other,
            _ => return Err(Failure::input("--order and --dot need --algorithm tree")),
        };
        let learns_graph = matches!(algorithm, Algorithm::Elimination | Algorithm::Tree(_));
        if args.minimal_covers && !(learns_graph && family.concept == Concept::Cover) {
            return Err(Failure::input("--minimal-covers needs a graph learned with --of covers"));
        }
        args.saving.check(learns_graph)?;
        Ok(Self {
            args,
            session,
            family,
            algorithm,
            control: session.control_within(args.time_limit),
        })
    }

    pub fn check(&self, vertices: usize) -> Outcome {
        self.algorithm.check(self.family, vertices).map_err(Failure::input)?;
        // The one set of all vertices but one is a cover of any graph, so it tells nothing.
        match self.family.size {
            Some(size) if self.args.minimal_covers && size + 2 > vertices => Err(Failure::input(
                "covers that leave out fewer than two vertices say nothing about minimal covers",
            )),
            _ => Ok(()),
        }
    }

    pub fn play_graph(&'a self, Input { graph, labels, .. }: &'a Input) -> Outcome<Game<'a>> {
        self.check(graph.vertex_count())?;
        let teacher = Teacher::new(graph, self.family, self.args.teacher, self.session.seed);
        let mut teacher =
            teacher.map_err(Failure::input)?.with_budget(self.args.budget, &self.control);
        let game = self.play(&mut teacher, labels);
        if self.session.control.check().is_err() {
            // Freeing millions of clauses would take the time that is left for the report.
            std::mem::forget(teacher);
        }
        game
    }

    /// Plays with the transcript, if there is one, open. Only its file can make this fail.
    pub fn play(&'a self, teacher: impl FullOracle, labels: &'a Labels) -> Outcome<Game<'a>> {
        let Some(path) = &self.args.transcript else { return Ok(self.ask(teacher, labels)) };
        let mut game = None;
        output::to_file(path, |out| {
            let mut transcript = Transcript::begin(out, self.family, labels)?;
            let recorded = Recorded::new(teacher, |round| transcript.record(round));
            game = Some(self.ask(recorded, labels));
            transcript.end()
        })?;
        Ok(game.expect("the transcript was written, so the game was played"))
    }

    fn ask(&'a self, teacher: impl FullOracle, labels: &'a Labels) -> Game<'a> {
        let limit = self.args.max_queries.unwrap_or(u64::MAX);
        let mut oracle = Counted::new(Limited::new(teacher, limit, &self.control));
        let mut tree = None;
        let result = match (self.algorithm, self.family.size) {
            (Algorithm::Tree(order), Some(size)) => {
                tree.insert(Tree::new(size, order)).explore(&mut oracle).map(Learned::Graph)
            }
            (algorithm, _) => algorithm.run(self.family, &mut oracle, &self.control),
        };
        let minimal_covers = match &result {
            Ok(Learned::Graph(graph)) if self.args.minimal_covers => {
                Some(graph.to_graph().and_then(|graph| {
                    let mut budget = Budget::new(self.args.budget, &self.control);
                    let size = self.family.size.unwrap_or(labels.len());
                    Ok(search::minimal_covers(&graph, size, &mut budget)?)
                }))
            }
            _ => None,
        };
        Game { setup: self, labels, counts: oracle.counts(), tree, result, minimal_covers }
    }
}

impl Game<'_> {
    pub fn outcome(&self) -> Outcome {
        let explain = |message: String| Err(Failure::NoAnswer(message));
        let (error, listing) = match (&self.result, &self.minimal_covers) {
            (Err(error), _) => (error, false),
            (_, Some(Err(error))) => (error, true),
            _ => return Ok(()),
        };
        match error {
            Error::Stopped(stopped) => Err((*stopped).into()),
            Error::OverBudget(steps) if listing => explain(format!(
                "listing the minimal covers needs more than {steps} steps; --budget allows more"
            )),
            Error::OverBudget(_) => explain(format!("{error}; --budget allows more")),
            Error::Contradiction(contradiction) => explain(match contradiction.set() {
                Some(set) => format!("{error}: {}", transcript::show_set(set, self.labels)),
                None => error.to_string(),
            }),
            Error::Oracle(_) | Error::Unsupported(_) => Err(Failure::input(error)),
            _ => explain(error.to_string()),
        }
    }
}
