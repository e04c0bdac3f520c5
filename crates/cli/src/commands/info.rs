//! `vsets info`: what was read from a file, and what was dropped.

use std::io::{self, Write};

use serde::Serialize;
use vsets_graph_core::io::VertexWeights;

use crate::failure::Outcome;
use crate::input::{GraphArgs, Graphs, Input};
use crate::session::Session;
use crate::wording::counted;

/// Show what was read from a graph file, and what was dropped
#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    graph: GraphArgs,
}

#[derive(Serialize)]
struct Report {
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<u64>,
    format: &'static str,
    vertices: usize,
    edges: usize,
    loops: usize,
    isolated: usize,
    components: usize,
    min_degree: usize,
    max_degree: usize,
    /// `"optional"`, or `"literals"` for those of a formula.
    #[serde(skip_serializing_if = "Option::is_none")]
    vertex_weights: Option<&'static str>,
    dropped: Dropped,
}

#[derive(Serialize)]
struct Dropped {
    repeats: usize,
    loops: usize,
    diagonal: usize,
    heading_rows: usize,
    direction: bool,
    weights: bool,
}

pub fn run(args: &Args, session: &Session) -> Outcome {
    let graphs = args.graph.open(session)?;
    let many = matches!(graphs, Graphs::Many(_));
    let readable = |report: &Report, input: &Input, out: &mut dyn Write| match many {
        true => report.write_line(out),
        false => report.write_table(out, input),
    };
    graphs.print_each(session, |input| Ok(Report::of(input)), readable)
}

impl Report {
    fn of(input: &Input) -> Self {
        let (graph, dropped) = (&input.graph, &input.dropped);
        let degrees = graph.vertices().map(|v| graph.degree(v));
        Self {
            line: input.line,
            format: input.format.name(),
            vertices: graph.vertex_count(),
            edges: graph.edge_count(),
            loops: graph.loops().len(),
            isolated: graph
                .vertices()
                .filter(|&v| graph.degree(v) == 0 && !graph.has_loop(v))
                .count(),
            components: graph.components().count(),
            min_degree: degrees.clone().min().unwrap_or(0),
            max_degree: degrees.max().unwrap_or(0),
            vertex_weights: input.weights.as_ref().map(|weights| match weights {
                VertexWeights::Optional(_) => "optional",
                VertexWeights::Literals(_) => "literals",
            }),
            dropped: Dropped {
                repeats: dropped.repeats,
                loops: dropped.loops,
                diagonal: dropped.diagonal,
                heading_rows: dropped.heading_rows,
                direction: dropped.direction,
                weights: dropped.weights,
            },
        }
    }

    fn write_table(&self, out: &mut dyn Write, input: &Input) -> io::Result<()> {
        writeln!(out, "format      {}", self.format)?;
        writeln!(out, "vertices    {}", self.vertices)?;
        writeln!(out, "edges       {}", self.edges)?;
        writeln!(out, "loops       {}", self.loops)?;
        writeln!(out, "isolated    {}", self.isolated)?;
        writeln!(out, "components  {}", self.components)?;
        if self.vertices > 0 {
            writeln!(out, "degrees     {} to {}", self.min_degree, self.max_degree)?;
            let label = |v| format!("{:?}", input.labels.get(v));
            let labels: Vec<_> = match self.vertices {
                n @ ..=5 => (0..n).map(label).collect(),
                n => (0..3).map(label).chain(["...".into(), label(n - 1)]).collect(),
            };
            writeln!(out, "labels      {}", labels.join(", "))?;
        }
        match &input.weights {
            Some(VertexWeights::Optional(weights)) => {
                let weighed = counted(weights.len() as u64, "vertex", "vertices");
                writeln!(out, "weights     of {weighed}, used only with --file-weights")?;
            }
            Some(VertexWeights::Literals(weights)) => {
                let weighed = counted(weights.len() as u64, "variable", "variables");
                writeln!(out, "weights     of the literals of {weighed}, which every count uses")?;
            }
            None => {}
        }
        writeln!(out, "dropped     {}", self.dropped.in_words())
    }

    fn write_line(&self, out: &mut dyn Write) -> io::Result<()> {
        let Self { format, vertices, edges, loops, components, .. } = self;
        let line = self.line.unwrap_or(1);
        writeln!(
            out,
            "line {line}: {format}, vertices {vertices}, edges {edges}, loops {loops}, components {components}"
        )
    }
}

impl Dropped {
    fn in_words(&self) -> String {
        let counts = [
            (self.repeats, "repeated edge", "repeated edges"),
            (self.loops, "loop", "loops"),
            (self.diagonal, "diagonal entry", "diagonal entries"),
            (self.heading_rows, "heading row", "heading rows"),
        ];
        let found = counts.into_iter().filter(|&(count, ..)| count > 0);
        let mut parts: Vec<_> =
            found.map(|(count, one, many)| counted(count as u64, one, many)).collect();
        parts.extend(self.direction.then(|| "direction".into()));
        parts.extend(self.weights.then(|| "weights or further columns".into()));
        if parts.is_empty() { "nothing".into() } else { parts.join(", ") }
    }
}
