//! `vsets learn`: plays a learner against a teacher.

mod examples;
mod program;
mod report;
mod saving;
mod transcript;

use std::ffi::OsString;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use serde::Serialize;
use vsets_graph_core::search::{self, Budget};
use vsets_graph_core::{Concept, Control, Family, Labels};
use vsets_learning::learners::{Order, Tree};
use vsets_learning::oracle::{Counted, Counts, FullOracle, Limited, Recorded};
use vsets_learning::{Algorithm, Error, Learned, Strategy, Teacher};

use self::program::Program;
use self::report::Report;
use self::saving::SavingArgs;
use self::transcript::Transcript;
use crate::failure::{Failure, Outcome};
use crate::input::{self, GraphArgs, Graphs, Input};
use crate::session::Session;
use crate::{arguments, output};

/// Learn the vertex sets of a hidden graph by asking a teacher, and count the queries
#[derive(clap::Args)]
#[command(override_usage = "vsets learn [OPTIONS] <GRAPH>\n       \
                            vsets learn [OPTIONS] --examples <FILE>\n       \
                            vsets learn [OPTIONS] --vertices <N> -- <PROGRAM>...")]
pub struct Args {
    #[command(flatten)]
    graph: Option<GraphArgs>,
    /// Ask nothing, and rebuild a graph from the examples that `vsets teach` wrote
    #[arg(long, value_name = "FILE", conflicts_with_all = [
        "graph", "of", "size", "algorithm", "teacher", "transcript", "minimal_covers", "order", "dot",
        "max_queries", "budget", "vertices",
    ])]
    examples: Option<PathBuf>,
    /// The kind of set to learn
    #[arg(long, default_value = "covers", value_parser = arguments::concept(&vsets_learning::CONCEPTS))]
    of: Concept,
    /// Learn only the sets of exactly K vertices
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// The learner, by its name or its theorem, as in theorem-2.6 [default: the one that asks least]
    #[arg(long, value_name = "NAME", value_parser = algorithm())]
    algorithm: Option<Algorithm>,
    /// How the teacher chooses its counterexamples
    #[arg(long, default_value = "random", value_parser = strategy())]
    teacher: Strategy,
    /// Write each round to this file
    #[arg(long, value_name = "FILE")]
    transcript: Option<PathBuf>,
    #[command(flatten)]
    saving: SavingArgs,
    /// List the minimal covers of the learned graph, with --size those of at most K (Lemma 2.5)
    #[arg(long)]
    minimal_covers: bool,

    /// The order in which the tree is explored [default: breadth-first]
    #[arg(long, value_enum, help_heading = "The tree")]
    order: Option<TreeOrder>,
    /// Draw the explored tree in this Graphviz file
    #[arg(long, value_name = "FILE", help_heading = "The tree")]
    dot: Option<PathBuf>,

    /// Give up after this many queries
    #[arg(long, value_name = "N", help_heading = "Limits")]
    max_queries: Option<u64>,
    /// Give up after this long, as in 90s or 5m
    #[arg(long, value_name = "TIME", value_parser = arguments::duration, help_heading = "Limits")]
    time_limit: Option<Duration>,
    /// Steps of search that the teacher may spend on one equivalence query
    #[arg(long, value_name = "STEPS", default_value_t = Teacher::DEFAULT_BUDGET)]
    #[arg(help_heading = "Limits")]
    budget: u64,

    /// The number of vertices that PROGRAM teaches about
    #[arg(long, value_name = "N", requires = "program", conflicts_with_all = ["graph", "teacher"])]
    #[arg(value_parser = clap::value_parser!(u32).range(..=10_000_000))]
    #[arg(help_heading = "An outside teacher")]
    vertices: Option<u32>,
    /// A program that answers the queries, one line each (see docs/learning-protocol.md)
    #[arg(last = true, requires = "vertices", help_heading = "An outside teacher")]
    program: Vec<OsString>,
}

impl Args {
    /// Prints a report, as a note if a file goes to standard output.
    fn print(&self, report: &(impl Serialize + Display), session: &Session) -> Outcome {
        let stdout = Some(Path::new("-"));
        let is_taken = [self.dot.as_deref(), self.saving.path()].contains(&stdout);
        // A dialogue may come before readable text, but not before JSON.
        if is_taken || (session.json && self.transcript.as_deref() == stdout) {
            session.note(report.to_string().trim_end());
            return Ok(());
        }
        session.print(report, |out| write!(out, "{report}"))
    }
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum TreeOrder {
    BreadthFirst,
    DepthFirst,
}

/// Each learner with the results of the paper that also name it, and its help.
const ALGORITHMS: [(Algorithm, &[&str], &str); 6] = [
    (
        Algorithm::Elimination,
        &["theorem-2.1", "theorem-2.2", "lemma-2.4"],
        "Covers and independent sets, of any or one size (Theorems 2.1 and 2.2, Lemma 2.4)",
    ),
    (Algorithm::Neighborhoods, &["theorem-2.3"], "Dominating sets, vertex by vertex (Theorem 2.3)"),
    (Algorithm::Tree(Order::BreadthFirst), &["theorem-2.6"], "Covers of one size (Theorem 2.6)"),
    (Algorithm::Splitting, &[], "Dominating sets, feedback sets and covers, by halving"),
    (Algorithm::Fitting, &[], "Dominating and feedback sets of one size, from examples"),
    (Algorithm::BruteForce, &[], "Dominating and feedback sets of one size, one by one"),
];

fn algorithm() -> impl TypedValueParser<Value = Algorithm> {
    let values = ALGORITHMS.map(|(algorithm, aliases, help)| {
        PossibleValue::new(algorithm.name()).aliases(aliases).help(help)
    });
    PossibleValuesParser::new(values).map(|name| {
        let mut known = ALGORITHMS.into_iter();
        let found = known.find(|(it, aliases, _)| it.name() == name || aliases.contains(&&*name));
        found.expect("only names of learners are allowed").0
    })
}

fn strategy() -> impl TypedValueParser<Value = Strategy> {
    PossibleValuesParser::new(Strategy::ALL.map(Strategy::name)).map(|name| {
        let found = Strategy::ALL.into_iter().find(|strategy| strategy.name() == name);
        found.expect("only names of strategies are allowed")
    })
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let source = args.graph.as_ref().map(GraphArgs::path).or(args.examples.as_deref());
    let outputs = [args.transcript.as_deref(), args.dot.as_deref(), args.saving.path()];
    input::check_distinct([source].into_iter().chain(outputs))?;
    if let Some(path) = &args.examples {
        return examples::run(path, args, session);
    }
    let setup = Setup::new(args, session)?;
    let Some(graph) = &args.graph else {
        let labels = Labels::consecutive(1, args.vertices.unwrap_or_default() as usize);
        setup.check(labels.len())?;
        let program = Program::start(&args.program, setup.family, labels.len(), &setup.control)?;
        return setup.play(program, &labels)?.finish();
    };
    let graphs = match outputs.iter().any(Option::is_some) {
        true => Graphs::One(graph.load_simple(session)?),
        false => graph.open_simple(session)?,
    };
    match graphs {
        Graphs::One(input) => setup.play_graph(&input)?.finish(),
        Graphs::Many(stream) => stream.print_each(|input, out| {
            graph.refuse_loops(&input)?;
            let game = setup.play_graph(&input)?;
            let report = Report::new(&game);
            match session.json {
                true => output::json_line(out, &report).map_err(Failure::input)?,
                false => out.extend(format!("{report}\n").bytes()),
            }
            game.outcome()
        }),
    }
}

/// The choices that hold for every graph.
struct Setup<'a> {
    args: &'a Args,
    session: &'a Session,
    family: Family,
    algorithm: Algorithm,
    control: Control,
}

/// One learner's run against one teacher, finished or not.
struct Game<'a> {
    setup: &'a Setup<'a>,
    labels: &'a Labels,
    counts: Counts,
    tree: Option<Tree>,
    result: Result<Learned, Error>,
    minimal_covers: Option<Result<Vec<Vec<usize>>, Error>>,
}

impl<'a> Setup<'a> {
    fn new(args: &'a Args, session: &'a Session) -> Outcome<Self> {
        let family = Family { concept: args.of, size: args.size };
        let algorithm = match (args.algorithm.unwrap_or(Algorithm::best_for(family)), args.order) {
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

    fn check(&self, vertices: usize) -> Outcome {
        self.algorithm.check(self.family, vertices).map_err(Failure::input)?;
        // The one set of all vertices but one is a cover of any graph, so it tells nothing.
        match self.family.size {
            Some(size) if self.args.minimal_covers && size + 2 > vertices => Err(Failure::input(
                "covers that leave out fewer than two vertices say nothing about minimal covers",
            )),
            _ => Ok(()),
        }
    }

    fn play_graph(&'a self, Input { graph, labels, .. }: &'a Input) -> Outcome<Game<'a>> {
        self.check(graph.vertex_count())?;
        let teacher = Teacher::new(graph, self.family, self.args.teacher, self.session.seed);
        let teacher = teacher.map_err(Failure::input)?;
        self.play(teacher.with_budget(self.args.budget, &self.control), labels)
    }

    /// Plays with the transcript, if there is one, open. Only its file can make this fail.
    fn play(&'a self, teacher: impl FullOracle, labels: &'a Labels) -> Outcome<Game<'a>> {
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
    /// Prints the report and writes the files.
    fn finish(&self) -> Outcome {
        let Setup { args, session, family, .. } = *self.setup;
        args.print(&Report::new(self), session)?;
        if let Some((tree, path)) = self.tree.as_ref().zip(args.dot.as_ref()) {
            output::to_file(path, |out| tree.write_dot(self.labels, out))?;
        }
        if let Ok(learned) = &self.result {
            args.saving.save(learned, family, self.labels)?;
        }
        self.outcome()
    }

    fn outcome(&self) -> Outcome {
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
