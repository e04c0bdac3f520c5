//! A child process that answers each line with a line.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, RefreshKind, System};
use vsets_graph_core::{Control, Stopped};

use crate::waiting;

/// How long a program has to exit by itself once its input ends.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// The same after an interruption, which leaves a second for everything.
const TIME_TO_EXIT_IF_STOPPED: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(2);

pub struct Process {
    child: Child,
    control: Control,
    /// A thread does the blocking reads and writes, so that a silent program can be interrupted.
    queries: Option<Sender<String>>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

impl Process {
    pub fn start(command: &[OsString], longest_answer: u64, control: &Control) -> io::Result<Self> {
        let mut child = Command::new(&command[0])
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (queries, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        std::thread::spawn(move || relay(pipes, longest_answer, &inbox, &outbox));
        Ok(Self { child, control: control.clone(), queries: Some(queries), answers })
    }

    /// The line that answers `query`. It is empty if the program's output has ended.
    pub fn exchange(&self, query: String) -> Result<io::Result<Vec<u8>>, Stopped> {
        let is_sent = self.queries.as_ref().is_some_and(|queries| queries.send(query).is_ok());
        let answer = if is_sent { waiting::receive(&self.answers, &self.control)? } else { None };
        Ok(answer.unwrap_or(Ok(Vec::new())))
    }

    /// Ends the program's input and, unless it then exits, kills it with all that it started.
    pub fn stop(&mut self) -> Option<ExitStatus> {
        self.queries = None;
        let patience = self.control.check().map_or(TIME_TO_EXIT_IF_STOPPED, |()| TIME_TO_EXIT);
        let started = Instant::now();
        while started.elapsed() < patience {
            if let Ok(Some(status)) = self.child.try_wait() {
                return Some(status);
            }
            std::thread::sleep(POLL);
        }
        kill_tree(Pid::from_u32(self.child.id()));
        self.child.kill().and_then(|()| self.child.wait()).ok()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
    }
}

/// A process group of its own would be simpler, but would cut the program off from the terminal.
fn kill_tree(root: Pid) {
    let processes = RefreshKind::nothing().with_processes(ProcessRefreshKind::nothing());
    let Ok(system) = System::new_with_specifics(processes) else { return };
    let mut doomed: Vec<_> = system.process(root).into_iter().collect();
    while let Some(process) = doomed.pop() {
        process.kill();
        let all = system.processes().values();
        doomed.extend(all.filter(|other| other.parent() == Some(process.pid())));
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
