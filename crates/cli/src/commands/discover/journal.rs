//! The journal: a header and then one JSON event a line, only ever appended to.
//!
//! The learner is deterministic, so under the same plan a resumed run asks what the journal holds,
//! and is answered from it. Under another plan the answers so far become its starting knowledge.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use vsets_graph_core::VertexSet;
use vsets_learning::discover::{Doubt, Options, Report};

use super::answer::{Answer, Tally};
use super::items::Items;
use super::{Args, Find, OnTimeout};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;

const VERSION: u64 = 1;
const KIND: &str = "vsets discover";
/// Every answer survives the death of the process. All but this last stretch survive a power cut.
const SYNC_INTERVAL: Duration = Duration::from_secs(1);

/// What the answers are answers to. Items are named by their position, from 0.
#[derive(Serialize, Deserialize)]
struct Header {
    journal: String,
    version: u64,
    items: Vec<String>,
    /// Empty if a person tests.
    command: Vec<String>,
    separator: String,
    find: Find,
    pinned: Vec<usize>,
    requires: Vec<(usize, usize)>,
}

/// Whatever else decides which sets are tested.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Plan {
    program: String,
    seed: u64,
    jobs: usize,
    spot_checks: u16,
    max_larger: usize,
    timeout: Option<(String, OnTimeout)>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Event {
    Plan(Plan),
    Works(Vec<usize>),
    Fails(Vec<usize>),
    /// The plan says what that means.
    TimedOut(Vec<usize>),
    /// The run came to an end, with these conflicts.
    Finished(Vec<Vec<usize>>),
}

/// The state of the journal's last run.
#[derive(Default)]
struct History {
    plan: Option<Plan>,
    /// The answers under earlier plans, and then those under `plan`.
    answers: Vec<(VertexSet, Answer)>,
    under_earlier_plans: usize,
    /// The conflicts of the last run that finished.
    suspects: Option<Vec<Vec<usize>>>,
}

impl History {
    /// `None` if the event does not fit the journal.
    fn apply(&mut self, event: Event, item_count: usize) -> Option<()> {
        let are_items = |items: &[usize]| items.iter().all(|&item| item < item_count);
        let (items, works, timed_out) = match event {
            Event::Works(items) => (items, true, false),
            Event::Fails(items) => (items, false, false),
            Event::TimedOut(items) => {
                (items, self.plan.as_ref()?.timeout.as_ref()?.1 == OnTimeout::Pass, true)
            }
            Event::Plan(plan) => {
                if self.plan.as_ref().is_some_and(|old| old.timeout != plan.timeout) {
                    self.answers.retain(|(_, answer)| !answer.timed_out);
                }
                (self.plan, self.under_earlier_plans) = (Some(plan), self.answers.len());
                return Some(());
            }
            Event::Finished(conflicts) => {
                let fits = conflicts.iter().all(|conflict| are_items(conflict));
                *self = Self { suspects: Some(conflicts), ..Self::default() };
                return fits.then_some(());
            }
        };
        let set = are_items(&items).then(|| VertexSet::from_vertices(item_count, items))?;
        self.answers.push((set, Answer { works, timed_out }));
        Some(())
    }
}

pub struct Journal {
    path: PathBuf,
    file: File,
    synced: Instant,
    /// Lines that go before the first answer. A command that cannot start leaves no trace.
    preamble: Vec<u8>,
    unreplayed: FxHashMap<VertexSet, VecDeque<bool>>,
    tally: Tally,
}

impl Journal {
    /// Opens or starts the journal, and adds to `options` what it tells.
    pub fn open(
        path: &Path,
        args: &Args,
        items: &Items,
        options: &mut Options,
        session: &Session,
    ) -> Outcome<Self> {
        if path == Path::new("-") {
            return Err(fault(path, "a journal must be a plain file"));
        }
        let mut journal = Self::at(path).map_err(|error| fault(path, error))?;
        // Some network file systems cannot lock, which is no reason to refuse them.
        if let Err(TryLockError::WouldBlock) = journal.file.try_lock() {
            return Err(fault(path, "another run is using this journal"));
        } else if !path.is_file() {
            return Err(fault(path, "a journal must be a plain file"));
        }
        let mut history = journal.read(&Header::new(args, items))?;
        let plan = Plan::new(args, session);
        if history.plan.as_ref() != Some(&plan) {
            journal.preamble.extend(line_of(&Event::Plan(plan.clone())));
            history.apply(Event::Plan(plan), items.names.len());
        }

        let (name, tests) = (path.display(), history.answers.len() as u64);
        if tests > 0 {
            session.note(format_args!("{name}: resuming after {tests} tests"));
        } else if history.suspects.is_some() {
            session.note(format_args!("{name}: that run finished, so all is tested afresh"));
        }
        let timeouts = history.answers.iter().filter(|(_, answer)| answer.timed_out).count() as u64;
        journal.tally = Tally { tests, from_journal: tests, timeouts };
        options.suspects = history.suspects.unwrap_or_default();
        let mut answers = history.answers.into_iter().map(|(set, answer)| (set, answer.works));
        options.known = answers.by_ref().take(history.under_earlier_plans).collect();
        answers
            .for_each(|(set, works)| journal.unreplayed.entry(set).or_default().push_back(works));
        Ok(journal)
    }

    fn at(path: &Path) -> io::Result<Self> {
        // Not in append mode, in which Windows refuses to cut off a torn line.
        let file =
            File::options().read(true).write(true).create(true).truncate(false).open(path)?;
        Ok(Self {
            path: path.to_owned(),
            file,
            synced: Instant::now(),
            preamble: Vec::new(),
            unreplayed: FxHashMap::default(),
            tally: Tally::default(),
        })
    }

    /// Reads every whole line, and then cuts off a last one that was torn.
    fn read(&mut self, header: &Header) -> Outcome<History> {
        let (path, header_line) = (&self.path, line_of(header));
        let mut reader = BufReader::new(&self.file);
        let (mut history, mut line, mut whole_bytes) = (History::default(), Vec::new(), 0);
        for number in 1.. {
            line.clear();
            reader.read_until(b'\n', &mut line).map_err(|error| fault(path, error))?;
            let is_last = !line.ends_with(b"\n");
            let is_torn =
                is_last && serde_json::from_slice::<serde::de::IgnoredAny>(&line).is_err();
            if is_torn && (number > 1 || header_line.starts_with(&line)) {
                break;
            } else if number == 1 {
                header.accept(&line).map_err(|cause| fault(path, cause))?;
            } else if !line.trim_ascii().is_empty() {
                let event = serde_json::from_slice(&line).ok();
                event.and_then(|event| history.apply(event, header.items.len())).ok_or_else(
                    || Failure::input(format!("{}:{number}: the line is damaged", path.display())),
                )?;
            }
            whole_bytes += line.len() as u64;
            if is_last {
                self.preamble.push(b'\n');
            }
        }
        if whole_bytes == 0 {
            self.preamble = header_line;
        }
        let cut = self.file.set_len(whole_bytes).and_then(|()| self.file.seek(SeekFrom::End(0)));
        cut.map_err(|error| fault(path, error))?;
        Ok(history)
    }

    pub fn tally(&self) -> Tally {
        self.tally
    }

    /// The next recorded answer about `set` that has not been given yet.
    pub fn replay(&mut self, set: &VertexSet) -> Option<bool> {
        self.unreplayed.get_mut(set)?.pop_front()
    }

    pub fn record(&mut self, set: &VertexSet, answer: Answer) -> Outcome {
        let event = match answer {
            Answer { timed_out: true, .. } => Event::TimedOut,
            Answer { works: true, .. } => Event::Works,
            Answer { works: false, .. } => Event::Fails,
        };
        self.append(&event(set.iter().collect())).map_err(|error| fault(&self.path, error))
    }

    /// Marks the run as finished, unless it was stopped and can go on.
    pub fn close(mut self, report: &Report) -> Outcome {
        if !matches!(report.doubt, Some(Doubt::Stopped(_))) {
            let finished = Event::Finished(report.conflicts.clone());
            self.append(&finished).map_err(|error| fault(&self.path, error))?;
        }
        output::sync(&self.file).map_err(|error| fault(&self.path, error))
    }

    fn append(&mut self, event: &Event) -> io::Result<()> {
        let mut bytes = std::mem::take(&mut self.preamble);
        bytes.extend(line_of(event));
        self.file.write_all(&bytes)?;
        if self.synced.elapsed() >= SYNC_INTERVAL {
            output::sync(&self.file)?;
            self.synced = Instant::now();
        }
        Ok(())
    }
}

impl Drop for Journal {
    /// A run that fails never closes its journal, and has its own error to report.
    fn drop(&mut self) {
        let _ = output::sync(&self.file);
    }
}

impl Header {
    fn new(args: &Args, items: &Items) -> Self {
        Self {
            journal: KIND.into(),
            version: VERSION,
            items: items.names.clone(),
            command: args.command.clone(),
            separator: args.separator.clone(),
            find: args.find,
            pinned: items.pinned.clone(),
            requires: items.requirements.clone(),
        }
    }

    /// Fails with the reason unless `line` is the header of the same question.
    fn accept(&self, line: &[u8]) -> Result<(), String> {
        let refuse = |cause: &str| Err(format!("{cause}; it is unchanged, so name another file"));
        let found: serde_json::Value = serde_json::from_slice(line).unwrap_or_default();
        if found["journal"] != KIND {
            return refuse("this is not a journal of vsets discover");
        } else if found["version"] != VERSION {
            let version = &found["version"];
            return refuse(&format!("the journal has version {version}, and this reads {VERSION}"));
        }
        let Ok(found) = Self::deserialize(found) else { return refuse("line 1 is damaged") };
        let differences = [
            (found.items != self.items, "other items"),
            (found.command != self.command, "another command"),
            (found.separator != self.separator, "another --separator"),
            (found.find != self.find, "another --find"),
            (found.pinned != self.pinned, "other pinned items"),
            (found.requires != self.requires, "other requirements"),
        ];
        match differences.iter().find(|(differs, _)| *differs) {
            Some((_, what)) => refuse(&format!("the journal was made with {what}")),
            None => Ok(()),
        }
    }
}

impl Plan {
    fn new(args: &Args, session: &Session) -> Self {
        let timeout = |limit| (humantime::format_duration(limit).to_string(), args.on_timeout);
        Self {
            program: env!("CARGO_PKG_VERSION").into(),
            seed: session.seed,
            jobs: args.jobs.get(),
            spot_checks: args.spot_checks,
            max_larger: args.max_larger,
            timeout: args.timeout.map(timeout),
        }
    }
}

fn line_of(value: &impl Serialize) -> Vec<u8> {
    let mut line = Vec::new();
    output::json_line(&mut line, value).expect("plain data can be written to memory");
    line
}

fn fault(path: &Path, cause: impl Display) -> Failure {
    Failure::input(format!("{}: {cause}", path.display()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_journal_is_not_in_append_mode_and_is_synced_at_its_end() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("journal");
        let mut journal = Journal::at(&path).unwrap();
        // Only a file that is not in append mode can be written over.
        journal.append(&Event::Works(vec![1])).unwrap();
        journal.file.rewind().unwrap();
        journal.append(&Event::Fails(vec![2])).unwrap();
        drop(journal);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "{\"fails\":[2]}\n");
        assert_eq!(output::tests::SYNCED.take().last(), Some(&14));
    }
}
