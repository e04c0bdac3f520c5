//! Writing what was learned: a graph in any format, or clauses as DIMACS CNF.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use vsets_graph_core::io::{Format, Writer};
use vsets_graph_core::search::{self, Budget};
use vsets_graph_core::{Concept, Control, Family, Graph, Labels};
use vsets_learning::Learned;

use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::{graph_output, input};

#[derive(clap::Args)]
pub struct SavingArgs {
    /// Write what was learned to this file: a graph, or clauses as DIMACS CNF
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Format of --output [default: told by its extension, or else pace or cnf]
    #[arg(long, value_name = "NAME", requires = "output")]
    #[arg(value_parser = input::format(&Format::WRITABLE))]
    to: Option<Format>,
}

impl SavingArgs {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    fn format(&self) -> Option<Format> {
        self.to.or_else(|| Format::from_path(self.path()?))
    }

    /// Refuses, before any learning is done, a format that cannot hold the result.
    pub fn check(&self, is_graph: bool) -> Outcome {
        match self.format() {
            Some(format) if !is_graph && format != Format::Cnf => Err(Failure::input(format!(
                "this learner finds clauses, which {format} cannot hold; name a .cnf file or give \
                 --to cnf"
            ))),
            Some(format) if !Format::WRITABLE.contains(&format) => {
                Err(Failure::input(format!("{format} cannot be written; --to chooses a format")))
            }
            _ => Ok(()),
        }
    }

    pub fn save(
        &self,
        learned: &Learned,
        family: Family,
        labels: &Labels,
        session: &Session,
    ) -> Outcome {
        match learned {
            _ if self.output.is_none() => Ok(()),
            Learned::Graph(graph) => self.save_graph(
                &graph.to_graph().map_err(Failure::no_answer)?,
                family,
                labels,
                session,
            ),
            Learned::Circuit(circuit) => {
                let clauses = circuit.clauses().expect("every learner's circuit is flat");
                self.write(session, |out| write_cnf(out, family, labels, &clauses))
            }
        }
    }

    pub fn save_graph(
        &self,
        graph: &Graph,
        family: Family,
        labels: &Labels,
        session: &Session,
    ) -> Outcome {
        let format = self.format().unwrap_or(Format::Pace);
        if format != Format::Cnf {
            let writer = Writer::new(format, graph, labels).map_err(Failure::input)?;
            return self.write(session, |out| writer.write(out));
        }
        let mut budget = Budget::unlimited(&Control::default());
        let clauses =
            search::clauses(graph, family.concept, &mut budget).map_err(Failure::no_answer)?;
        self.write(session, |out| write_cnf(out, family, labels, &clauses))
    }

    fn write(
        &self,
        session: &Session,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        let Some(path) = self.path() else { return Ok(()) };
        graph_output::save_known(path, session, write)
    }
}

/// A formula whose models are the solutions, with a variable true for each member.
fn write_cnf(
    out: &mut dyn Write,
    family: Family,
    labels: &Labels,
    clauses: &[impl AsRef<[usize]>],
) -> io::Result<()> {
    match family.size {
        None => writeln!(out, "c The models are the {family}.")?,
        Some(k) => writeln!(out, "c The models with exactly {k} true variables are the {family}.")?,
    }
    for (variable, label) in (1_usize..).zip(labels.iter()) {
        if label != variable.to_string() {
            writeln!(out, "c label {variable} {label:?}")?;
        }
    }
    writeln!(out, "p cnf {} {}", labels.len(), clauses.len())?;
    let sign = if family.concept == Concept::IndependentSet { "-" } else { "" };
    for clause in clauses {
        clause.as_ref().iter().try_for_each(|v| write!(out, "{sign}{} ", v + 1))?;
        writeln!(out, "0")?;
    }
    Ok(())
}
