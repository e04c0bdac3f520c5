//! `vsets learn`: plays a learner against a teacher.

mod examples;
mod game;
mod process;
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
use vsets_graph_core::{Concept, Labels};
use vsets_learning::learners::Order;
use vsets_learning::{Algorithm, Strategy, Teacher};

use self::game::Setup;
use self::program::Program;
use self::report::Report;
use self::saving::SavingArgs;
use crate::failure::{Failure, Outcome};
use crate::input::{self, GraphArgs, Graphs};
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
    /// The kind of set to learn [default: covers, or what --algorithm is for]
    #[arg(long, value_parser = arguments::concept(&vsets_learning::CONCEPTS))]
    of: Option<Concept>,
    /// Learn only the sets of exactly K vertices
    #[arg(long, value_name = "K")]
    size: Option<usize>,
    /// The learner, by its name or its theorem, as in theorem-2.6 [default: the one that asks least]
    #[arg(long, value_name = "NAME", value_parser = algorithm())]
    algorithm: Option<(Algorithm, Concept)>,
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

/// Each learner with its help.
const ALGORITHMS: [(Algorithm, &str); 6] = [
    (
        Algorithm::Elimination,
        "Covers and independent sets, of any or one size (Theorems 2.1 and 2.2, Lemma 2.4)",
    ),
    (Algorithm::Neighborhoods, "Dominating sets, vertex by vertex (Theorem 2.3)"),
    (Algorithm::Tree(Order::BreadthFirst), "Covers of one size (Theorem 2.6)"),
    (Algorithm::Splitting, "Dominating sets, feedback sets and covers, by halving"),
    (Algorithm::Fitting, "Dominating and feedback sets of one size, from examples"),
    (Algorithm::BruteForce, "Dominating and feedback sets of one size, one by one"),
];

fn algorithm() -> impl TypedValueParser<Value = (Algorithm, Concept)> {
    let values = ALGORITHMS.map(|(algorithm, help)| {
        PossibleValue::new(algorithm.name()).aliases(algorithm.theorems()).help(help)
    });
    PossibleValuesParser::new(values)
        .map(|name| Algorithm::from_name(&name).expect("only names of learners are allowed"))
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
        let program =
            Program::start(&args.program, setup.rules.family, labels.len(), &setup.control)?;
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
