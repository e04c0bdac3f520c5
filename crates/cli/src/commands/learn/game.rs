//! One learner against one teacher, from the checks of the flags to the exit code.

use vsets_graph_core::{Control, Labels};
use vsets_learning::learners::Order;
use vsets_learning::oracle::{FullOracle, Recorded};
use vsets_learning::{Error, Game as Rules, Played, Teacher};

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
    pub rules: Rules,
    pub control: Control,
}

/// One learner's run against one teacher, finished or not.
pub struct Game<'a> {
    pub setup: &'a Setup<'a>,
    pub labels: &'a Labels,
    pub played: Played,
}

impl<'a> Setup<'a> {
    pub fn new(args: &'a Args, session: &'a Session) -> Outcome<Self> {
        let mut rules = Rules::new(args.of, args.size, args.algorithm);
        if args.order.is_some() || args.dot.is_some() {
            let order = match args.order {
                Some(TreeOrder::DepthFirst) => Order::DepthFirst,
                _ => Order::BreadthFirst,
            };
            let no_tree = || Failure::input("--order and --dot need --algorithm tree");
            rules = rules.in_order(order).ok_or_else(no_tree)?;
        }
        rules.max_queries = args.max_queries;
        rules.minimal_covers = args.minimal_covers;
        rules.budget = args.budget;
        args.saving.check(rules.learns_graph())?;
        Ok(Self { args, session, rules, control: session.control_within(args.time_limit) })
    }

    pub fn check(&self, vertices: usize) -> Outcome {
        self.rules.check(vertices).map_err(Failure::input)
    }

    pub fn play_graph(&'a self, Input { graph, labels, .. }: &'a Input) -> Outcome<Game<'a>> {
        self.check(graph.vertex_count())?;
        let teacher = Teacher::new(graph, self.rules.family, self.args.teacher, self.session.seed);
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
            let mut transcript = Transcript::begin(out, self.rules.family, labels)?;
            let recorded = Recorded::new(teacher, |round| transcript.record(round));
            game = Some(self.ask(recorded, labels));
            transcript.end()
        })?;
        Ok(game.expect("the transcript was written, so the game was played"))
    }

    fn ask(&'a self, teacher: impl FullOracle, labels: &'a Labels) -> Game<'a> {
        Game { setup: self, labels, played: self.rules.play(teacher, &self.control) }
    }
}

impl Game<'_> {
    pub fn outcome(&self) -> Outcome {
        let explain = |message: String| Err(Failure::NoAnswer(message));
        let Some(error) = self.played.error() else { return Ok(()) };
        let listing = self.played.result.is_ok();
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
