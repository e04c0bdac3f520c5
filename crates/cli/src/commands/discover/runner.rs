//! Runs the user's command: side by side, each in its own process group, under the time-out.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::PathBuf;
use std::process::{ExitStatus, Stdio};
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use tempfile::TempDir;
use vsets_graph_core::{Control, VertexSet};

use super::answer::Answer;
use super::template::Template;
use super::tester::{OnAnswer, Tester};
use super::{Args, OnTimeout};
use crate::failure::{Failure, Outcome};

/// The shortest and the longest pause between two looks at the running tests.
const POLLS: (Duration, Duration) = (Duration::from_micros(100), Duration::from_millis(20));
const QUOTED_BYTES: u64 = 2000;
const QUOTED_LINES: usize = 10;

pub struct Runner<'a> {
    args: &'a Args,
    names: &'a [String],
    control: &'a Control,
    template: Template<'a>,
    /// Holds the list of names and the output of each job.
    folder: TempDir,
    complaint: String,
}

/// A test that is under way. Dropping it kills its process group, even if the test has exited:
/// a server left behind by one test would answer for the next.
struct Job {
    position: usize,
    child: Box<dyn ChildWrapper>,
    started: Instant,
}

impl Drop for Job {
    fn drop(&mut self) {
        // This fails only if the group is gone already.
        let _ = self.child.kill();
    }
}

impl<'a> Runner<'a> {
    pub fn new(args: &'a Args, names: &'a [String], control: &'a Control) -> Outcome<Self> {
        let template = Template::new(&args.command[1..], &args.separator);
        template.check(&args.command, names).map_err(Failure::Input)?;
        let folder = tempfile::Builder::new().prefix("vsets-").tempdir();
        let folder =
            folder.map_err(|error| Failure::input(format!("temporary folder: {error}")))?;
        Ok(Self { args, names, control, template, folder, complaint: String::new() })
    }

    fn path(&self, kind: &str, position: usize) -> PathBuf {
        self.folder.path().join(format!("{kind}-{}.txt", position + 1))
    }

    fn start(&self, position: usize, set: &VertexSet) -> io::Result<Job> {
        let names: Vec<_> = set.iter().map(|item| self.names[item].as_str()).collect();
        let list = self.path("items", position);
        if self.template.needs_file() {
            fs::write(&list, names.join("\n") + "\n")?;
        }
        let (stdout, stderr): (Stdio, Stdio) = if self.args.show_output {
            (io::stderr().into(), io::stderr().into())
        } else {
            let output = File::create(self.path("output", position))?;
            (output.try_clone()?.into(), output.into())
        };
        let mut command = CommandWrap::with_new(&self.args.command[0], |command| {
            command.args(self.template.fill(&names, &list));
            command.env("VSETS_JOB", (position + 1).to_string());
            command.stdin(Stdio::null()).stdout(stdout).stderr(stderr);
        });
        #[cfg(unix)]
        command.wrap(process_wrap::std::ProcessGroup::leader());
        #[cfg(windows)]
        command.wrap(process_wrap::std::JobObject);
        Ok(Job { position, child: command.spawn()?, started: Instant::now() })
    }

    fn cannot_run(&self, error: &io::Error) -> Failure {
        let advice = match error.kind() {
            io::ErrorKind::ArgumentListTooLong => "; pass the names as {items-file}",
            io::ErrorKind::NotFound if self.args.command[0].contains(' ') => {
                "; no shell is involved, so give each word as an argument of its own"
            }
            _ => "",
        };
        Failure::input(format!("cannot run {:?}: {error}{advice}", self.args.command[0]))
    }

    /// The job's answer, if it has one by now.
    fn poll(&mut self, job: &mut Job) -> Outcome<Option<Answer>> {
        if let Some(status) = job.child.try_wait().map_err(|error| self.cannot_run(&error))? {
            // A signal that was meant for everyone has killed the test too, and is no answer.
            self.control.check()?;
            return self.judge(status, job.position).map(Some);
        }
        let Some(limit) = self.args.timeout.filter(|&limit| job.started.elapsed() >= limit) else {
            return Ok(None);
        };
        let limit = humantime::format_duration(limit);
        self.complaint = self.describe(format!("ran past the time-out of {limit}"), job.position);
        match self.args.on_timeout {
            OnTimeout::Stop => Err(Failure::no_answer(&self.complaint)),
            meaning => Ok(Some(Answer { works: meaning == OnTimeout::Pass, timed_out: true })),
        }
    }

    fn judge(&mut self, status: ExitStatus, position: usize) -> Outcome<Answer> {
        if let Some(code @ 125..=127) = status.code() {
            let event = format!("exited with code {code}, which means that it could not test");
            return Err(Failure::Input(self.describe(event, position)));
        } else if !status.success() {
            self.complaint = self.describe(format!("ended with {status}"), position);
        }
        Ok(Answer { works: status.success(), timed_out: false })
    }

    /// What happened to a job, with the end of what it printed.
    fn describe(&self, event: String, position: usize) -> String {
        // Under --show-output there is no file, and the user has seen it all.
        let output = self.end_of_output(position).unwrap_or_default();
        let output = String::from_utf8_lossy(&output);
        let lines: Vec<_> = output.trim_end().lines().collect();
        let quoted = lines[lines.len().saturating_sub(QUOTED_LINES)..].iter();
        let quoted: String = quoted.map(|line| format!("\n  | {line}")).collect();
        format!("{:?} {event}{quoted}", self.args.command[0])
    }

    fn end_of_output(&self, position: usize) -> io::Result<Vec<u8>> {
        let mut file = File::open(self.path("output", position))?;
        file.seek(SeekFrom::Start(file.metadata()?.len().saturating_sub(QUOTED_BYTES)))?;
        let mut end = Vec::new();
        file.take(QUOTED_BYTES).read_to_end(&mut end)?;
        Ok(end)
    }
}

impl Tester for Runner<'_> {
    fn test(&mut self, sets: &[&VertexSet], finished: &mut OnAnswer) -> Outcome {
        let started = Instant::now();
        let mut jobs = Vec::new();
        for (position, set) in sets.iter().enumerate() {
            self.control.check()?;
            jobs.push(self.start(position, set).map_err(|error| self.cannot_run(&error))?);
        }
        while !jobs.is_empty() {
            std::thread::sleep((started.elapsed() / 50).clamp(POLLS.0, POLLS.1));
            self.control.check()?;
            for mut job in std::mem::take(&mut jobs) {
                match self.poll(&mut job)? {
                    Some(answer) => finished(job.position, answer)?,
                    None => jobs.push(job),
                }
            }
        }
        Ok(())
    }

    fn last_complaint(&self) -> String {
        if self.complaint.is_empty() {
            return String::new();
        }
        format!("\nThe last time it failed, {}", self.complaint)
    }
}
