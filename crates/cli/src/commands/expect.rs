//! `vsets expect`: the relaxation's expected number of covers.

use std::f64::consts::LN_10;
use std::io::{self, Write};

use serde::Serialize;
use vsets_graph_core::{Concept, Control};
use vsets_sis::slides::Relaxation;

use crate::failure::{Failure, Outcome};
use crate::input::{GraphArgs, Input};
use crate::numbers::readable;
use crate::session::Session;

const DIGITS: usize = 8;
/// The fraction has about n² digits, and takes seconds at this size.
const MOST_FRACTION_VERTICES: usize = 200;

/// Give the expected number of covers of a random graph that resembles this one
///
/// In the random graph, each vertex is joined to each later one with probability p: the share of
/// the later vertices that are its real neighbours. So the value depends on the order of the
/// vertices in the file. It guides `count --method sequential`, and is itself the count only when
/// every p is 0 or 1.
#[derive(clap::Args)]
pub struct Args {
    /// Give the value as an exact fraction (up to 200 vertices)
    #[arg(long, visible_alias = "exact")]
    fraction: bool,
    /// Also print the vectors P and Q = 1 - P
    #[arg(long)]
    vectors: bool,
    /// Also print A(n,k), the chance that leaving out k random vertices gives a cover
    #[arg(long)]
    table: bool,
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Serialize)]
struct Report {
    of: &'static str,
    vertices: usize,
    edges: usize,
    expected: String,
    log10: f64,
    /// Whether the value is the graph's own count.
    exact: bool,
    #[serde(flatten)]
    vectors: Option<Vectors>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<Vec<String>>,
}

#[derive(Serialize)]
struct Vectors {
    order: Vec<String>,
    p: Vec<String>,
    q: Vec<String>,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let report = |input: &Input| Report::new(args, input, &session.control);
    args.graph.open(session)?.print_each(session, report, |report, _, out| report.write(out))
}

impl Report {
    fn new(args: &Args, input: &Input, control: &Control) -> Outcome<Self> {
        let relaxation = Relaxation::new(&input.graph);
        let count = relaxation.exact_count();
        let n = relaxation.vertices().len();
        if args.fraction && count.is_none() && n > MOST_FRACTION_VERTICES {
            return Err(Failure::input(format!(
                "--fraction takes up to {MOST_FRACTION_VERTICES} vertices, and this graph has {n}"
            )));
        }
        let ln_expected = relaxation.ln_expected(control)?;
        let expected = match &count {
            Some(count) => count.to_string(),
            None if args.fraction => relaxation.expected(control)?.to_string(),
            None => decimal(ln_expected),
        };
        let vectors = args.vectors.then(|| Vectors {
            order: relaxation.vertices().iter().map(|&v| input.labels.get(v).into()).collect(),
            p: relaxation.p().iter().map(ToString::to_string).collect(),
            q: relaxation.q().iter().map(ToString::to_string).collect(),
        });
        let ln_table = args.table.then(|| relaxation.ln_table(control)).transpose()?;
        Ok(Self {
            of: Concept::Cover.name(),
            vertices: input.graph.vertex_count(),
            edges: input.graph.edge_count(),
            expected,
            log10: ln_expected / LN_10,
            exact: count.is_some(),
            vectors,
            table: ln_table.map(|ln_table| ln_table.into_iter().map(decimal).collect()),
        })
    }

    fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        let meaning = match self.exact {
            true => "(exact: every q is 0 or 1)",
            false => "expected in the relaxation (not this graph's count)",
        };
        writeln!(out, "{} vertex covers {meaning}", self.expected)?;
        if let Some(Vectors { order, p, q }) = &self.vectors {
            let width =
                |column: &[String], least| column.iter().map(String::len).fold(least, usize::max);
            let (first, second) = (width(order, "vertex".len()), width(p, 1));
            writeln!(out, "\n{:first$}  {:second$}  q", "vertex", "p")?;
            for ((vertex, p), q) in order.iter().zip(p).zip(q) {
                writeln!(out, "{vertex:first$}  {p:second$}  {q}")?;
            }
        }
        if let Some(table) = &self.table {
            let n = (table.len() - 1).to_string();
            writeln!(out, "\n{:1$}  A({n},k)", "k", n.len())?;
            for (k, chance) in table.iter().enumerate() {
                writeln!(out, "{k:<0$}  {chance}", n.len())?;
            }
        }
        Ok(())
    }
}

/// The number e^`ln`, with no zeros at the end of a plain decimal.
fn decimal(ln: f64) -> String {
    let text = readable(ln / LN_10, DIGITS);
    match text.contains('.') && !text.contains('e') {
        true => text.trim_end_matches('0').trim_end_matches('.').to_owned(),
        false => text,
    }
}
