//! A child process that answers each line with a line.

use std::ffi::OsString;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdin, ChildStdout, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant, UNIX_EPOCH};

use sysinfo::{Pid, ProcessRefreshKind, RefreshKind, System, UpdateKind};
use vsets_graph_core::{Control, Stopped};

use crate::waiting;

/// How long a program has to exit by itself once its input ends.
const TIME_TO_EXIT: Duration = Duration::from_millis(500);
/// The same after an interruption, which leaves a second for everything.
const TIME_TO_EXIT_IF_STOPPED: Duration = Duration::from_millis(200);
const POLL: Duration = Duration::from_millis(2);
const KILLING_ROUNDS: usize = 5;
/// Everything that the program starts inherits this variable, and can be found by it once orphaned.
/// A process group of its own would be simpler, but would cut the program off from the terminal.
const MARK: &str = "VSETS_TEACHER";

pub struct Process {
    child: Child,
    /// The value of [`MARK`].
    mark: String,
    control: Control,
    /// A thread does the blocking reads and writes, so that a silent program can be interrupted.
    queries: Option<Sender<String>>,
    answers: Receiver<io::Result<Vec<u8>>>,
}

impl Process {
    pub fn start(command: &[OsString], longest_answer: u64, control: &Control) -> io::Result<Self> {
        let since_epoch = UNIX_EPOCH.elapsed().unwrap_or_default();
        let mark = format!("{}-{}", std::process::id(), since_epoch.as_nanos());
        let mut child = Command::new(&command[0])
            .env(MARK, &mark)
            .args(&command[1..])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()?;
        let pipes = child.stdin.take().zip(child.stdout.take()).expect("both are piped");
        let (queries, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        std::thread::spawn(move || relay(pipes, longest_answer, &inbox, &outbox));
        Ok(Self { child, mark, control: control.clone(), queries: Some(queries), answers })
    }

    /// The line that answers `query`. It is empty if the program's output has ended.
    pub fn exchange(&self, query: String) -> Result<io::Result<Vec<u8>>, Stopped> {
        let is_sent = self.queries.as_ref().is_some_and(|queries| queries.send(query).is_ok());
        let answer = if is_sent { waiting::receive(&self.answers, &self.control)? } else { None };
        Ok(answer.unwrap_or(Ok(Vec::new())))
    }

    /// Ends the program's input. Whatever does not exit then, of it and all that it started, is killed.
    pub fn stop(&mut self) -> Option<ExitStatus> {
        if self.queries.take().is_some() {
            let patience = self.control.check().map_or(TIME_TO_EXIT_IF_STOPPED, |()| TIME_TO_EXIT);
            let started = Instant::now();
            while self.is_running() || self.visit_family(|_| ()) > 0 {
                if started.elapsed() >= patience {
                    // A process may start another while it is being killed.
                    let _ =
                        (0..KILLING_ROUNDS).find(|_| self.visit_family(|it| _ = it.kill()) == 0);
                    break;
                }
                std::thread::sleep(POLL);
            }
        }
        self.child.kill().and_then(|()| self.child.wait()).ok()
    }

    fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    /// Visits the live processes that have the mark or descend from one that has, and counts them.
    fn visit_family(&mut self, visit: impl Fn(&sysinfo::Process)) -> usize {
        let root = self.is_running().then(|| Pid::from_u32(self.child.id()));
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_environ(UpdateKind::Always);
        let Ok(system) = System::new_with_specifics(RefreshKind::nothing().with_processes(wanted))
        else {
            return 0;
        };
        let mark = OsString::from(format!("{MARK}={}", self.mark));
        let (mut family, mut others): (Vec<_>, Vec<_>) = (system.processes().values())
            .partition(|process| Some(process.pid()) == root || process.environ().contains(&mark));
        let mut count = 0;
        while let Some(process) = family.pop() {
            visit(process);
            count += 1;
            family.extend(others.extract_if(.., |other| other.parent() == Some(process.pid())));
        }
        count
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.stop();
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
