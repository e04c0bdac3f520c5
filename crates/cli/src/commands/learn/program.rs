//! An outside teacher: a program that reads a query on each line and writes an answer on each.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;

use vsets_graph_core::{Control, Family, VertexSet};
use vsets_learning::oracle::{
    Counterexample, EquivalenceOracle, ExtendedEquivalenceOracle, MembershipOracle, Oracle,
};
use vsets_learning::{Circuit, Error, Hypothesis};

use crate::failure::{Failure, Outcome};

const PROTOCOL_VERSION: u32 = 1;
const POLL: Duration = Duration::from_millis(5);
/// How many polls a program has to exit by itself once its input ends.
const POLLS_TO_EXIT: usize = 100;
const MAX_EDGES_IN_A_QUERY: u64 = 20_000_000;
const MAX_QUOTED_CHARACTERS: usize = 60;

pub struct Program {
    name: String,
    vertices: usize,
    control: Control,
    child: Child,
    /// A thread does the blocking reads and writes, so that a silent program can be interrupted.
    queries: Option<Sender<String>>,
    answers: Receiver<io::Result<Vec<u8>>>,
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
        let mut child = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(|error| Failure::input(format!("cannot start {name}: {error}")))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (queries, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        let longest_answer = 4096 + 16 * vertices as u64;
        std::thread::spawn(move || relay(pipes, longest_answer, &inbox, &outbox));

        let size = family.size.map_or("any".to_owned(), |size| size.to_string());
        let greeting =
            format!("task {PROTOCOL_VERSION} {} {vertices} {size}\n", family.concept.name());
        let (control, queries) = (control.clone(), Some(queries));
        Ok(Self { name, vertices, control, child, queries, answers, greeting, lines: 0 })
    }

    fn ask(&mut self, word: &str, items: impl Iterator<Item = String>) -> Result<String, Error> {
        let mut query = std::mem::take(&mut self.greeting) + word;
        query.extend(items.flat_map(|item| [" ".to_owned(), item]).chain(["\n".to_owned()]));
        self.lines += 1;
        // The thread outlives this sender unless it panics, which the wait below reports.
        let _ = self.queries.as_ref().map(|queries| queries.send(query));
        let answer = loop {
            self.control.check()?;
            match self.answers.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) => {}
                other => break other.map_err(Error::oracle)?,
            }
        };
        let line = answer.map_err(|error| self.fault(error.to_string()))?;
        if line.is_empty() {
            let status = self.stop();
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

    /// Ends the program's input and, unless it then exits, kills it.
    fn stop(&mut self) -> Option<ExitStatus> {
        self.queries = None;
        for _ in 0..POLLS_TO_EXIT {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            std::thread::sleep(POLL);
        }
        self.child.kill().and_then(|()| self.child.wait()).ok()
    }
}

/// Writes each query, and reads the line that answers it.
fn relay(
    (mut input, output): (ChildStdin, ChildStdout),
    longest_answer: u64,
    queries: &Receiver<String>,
    answers: &Sender<io::Result<Vec<u8>>>,
) {
    let mut output = BufReader::new(output);
    for query in queries {
        // A program that has stopped reading may still have said why.
        let _ = input.write_all(query.as_bytes());
        let mut line = Vec::new();
        let read = output.by_ref().take(longest_answer).read_until(b'\n', &mut line);
        let answer = read.and_then(|length| match length as u64 == longest_answer {
            true => Err(io::Error::other("the line is longer than any answer")),
            false => Ok(line),
        });
        if answers.send(answer).is_err() {
            return;
        }
    }
}

fn number(v: usize) -> String {
    (v + 1).to_string()
}

impl Drop for Program {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Oracle for Program {
    fn vertex_count(&self) -> usize {
        self.vertices
    }
}

impl MembershipOracle for Program {
    fn are_members(&mut self, sets: &[VertexSet]) -> Result<Vec<bool>, Error> {
        let answer = |set: &VertexSet| match self.ask("member", set.iter().map(number))?.as_str() {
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
        let edges = graph.edges().map(|(u, v)| format!("{}-{}", u + 1, v + 1));
        let line = self.ask("graph", edges)?;
        self.verdict(&line)
    }
}

impl ExtendedEquivalenceOracle for Program {
    fn check_circuit(&mut self, circuit: &Circuit) -> Result<Option<Counterexample>, Error> {
        let clauses = circuit.clauses().expect("every learner's circuit is flat");
        let ended = |clause: &&[usize]| {
            clause.iter().map(|&v| number(v)).chain(["0".to_owned()]).collect::<Vec<_>>()
        };
        let line = self.ask("clauses", clauses.iter().flat_map(ended))?;
        self.verdict(&line)
    }
}
