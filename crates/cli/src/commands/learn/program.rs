//! An outside teacher: a program that reads a query on each line and writes an answer on each.

use std::ffi::OsString;
use std::fmt::{self, Display, Write};

use vsets_graph_core::{Control, Family, VertexSet};
use vsets_learning::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use vsets_learning::{Circuit, Error, Hypothesis};

use super::process::Process;
use crate::failure::{Failure, Outcome};

const PROTOCOL_VERSION: u32 = 1;
const MAX_EDGES_IN_A_QUERY: u64 = 20_000_000;
const ITEMS_BETWEEN_CHECKS: usize = 1 << 12;
const MAX_QUOTED_CHARACTERS: usize = 60;

pub struct Program {
    name: String,
    vertices: usize,
    control: Control,
    process: Process,
    /// What goes before the next query.
    greeting: String,
    lines: u64,
}

impl Program {
    pub fn start(
        command: &[OsString],
        family: Family,
        vertices: usize,
        control: &Control,
    ) -> Outcome<Self> {
        let name = command[0].to_string_lossy().into_owned();
        let process = Process::start(command, 4096 + 16 * vertices as u64, control)
            .map_err(|error| Failure::input(format!("cannot start {name}: {error}")))?;
        let size = family.size.map_or("any".to_owned(), |size| size.to_string());
        let greeting =
            format!("task {PROTOCOL_VERSION} {} {vertices} {size}\n", family.concept.name());
        Ok(Self { name, vertices, control: control.clone(), process, greeting, lines: 0 })
    }

    fn ask(&mut self, word: &str, items: impl Iterator<Item: Display>) -> Result<String, Error> {
        let mut query = std::mem::take(&mut self.greeting) + word;
        for (written, item) in items.enumerate() {
            if written % ITEMS_BETWEEN_CHECKS == 0 {
                self.control.check()?;
            }
            write!(query, " {item}").map_err(Error::oracle)?;
        }
        self.lines += 1;
        let line = self.process.exchange(query + "\n")?;
        let line = line.map_err(|error| self.fault(error.to_string()))?;
        if line.is_empty() {
            let status = self.process.stop();
            // Ctrl-C reaches the program too, and is then the real cause.
            self.control.check()?;
            let how = status.map_or(String::new(), |status| format!(" ({status})"));
            return Err(self.fault(format!("the program ended without an answer{how}")));
        }
        let line = String::from_utf8_lossy(&line).trim().to_owned();
        match line.strip_prefix("error") {
            Some(message) => Err(self.fault(format!("the program reports: {}", message.trim()))),
            None => Ok(line),
        }
    }

    fn fault(&self, cause: String) -> Error {
        Error::oracle(format!("{}, answer {}: {cause}", self.name, self.lines))
    }

    fn unexpected(&self, found: &str, expected: &str) -> Error {
        let found: String = found.chars().take(MAX_QUOTED_CHARACTERS).collect();
        self.fault(format!("expected {expected}, but found {found:?}"))
    }

    fn verdict(&self, line: &str) -> Result<Option<Counterexample>, Error> {
        let mut words = line.split_whitespace();
        let positive = match words.next() {
            Some("finished") if line == "finished" => return Ok(None),
            Some("positive") => true,
            Some("negative") => false,
            _ => return Err(self.unexpected(line, "finished, positive or negative")),
        };
        let n = self.vertices;
        let mut set = VertexSet::empty(n);
        for word in words {
            let vertex = word.parse().ok().filter(|vertex| (1..=n).contains(vertex));
            let expected = || self.unexpected(word, &format!("a vertex from 1 to {n}"));
            set.insert(vertex.ok_or_else(expected)? - 1);
        }
        Ok(Some(Counterexample { set, positive }))
    }
}

impl Oracle for Program {
    fn vertex_count(&self) -> usize {
        self.vertices
    }
}

impl MembershipOracle for Program {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let answer = |set: &VertexSet| match self.ask("member", set.iter().map(|v| v + 1))?.as_str()
        {
            "yes" => Ok(true),
            "no" => Ok(false),
            other => Err(self.unexpected(other, "yes or no")),
        };
        sets.iter().map(answer).collect()
    }
}

impl EquivalenceOracle for Program {
    fn check_graph(&mut self, graph: &Hypothesis) -> Result<Option<Counterexample>, Error> {
        if graph.edge_count() > MAX_EDGES_IN_A_QUERY {
            return Err(Error::Unsupported(format!(
                "a query would list {} edges, and a line holds at most {MAX_EDGES_IN_A_QUERY}",
                graph.edge_count()
            )));
        }
        let edges =
            graph.edges().map(|(u, v)| fmt::from_fn(move |f| write!(f, "{}-{}", u + 1, v + 1)));
        let line = self.ask("graph", edges)?;
        self.verdict(&line)
    }
}

impl ExtendedEquivalenceOracle for Program {
    fn check_circuit(&mut self, circuit: &Circuit) -> Result<Option<Counterexample>, Error> {
        let clauses = circuit.clauses().expect("every learner's circuit is flat");
        let ended = clauses.iter().flat_map(|clause| clause.iter().map(|v| v + 1).chain([0]));
        let line = self.ask("clauses", ended)?;
        self.verdict(&line)
    }
}
