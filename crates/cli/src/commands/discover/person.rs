//! Asks a person to test each set by hand.

use std::io::{self, Write};
use std::path::Path;
use std::sync::mpsc::{self, Receiver};

use vsets_graph_core::VertexSet;

use super::Args;
use super::answer::Answer;
use super::items::listed;
use super::tester::{OnAnswer, Tester};
use crate::failure::{Failure, Outcome};
use crate::session::Session;
use crate::waiting;

pub struct Person<'a> {
    names: &'a [String],
    session: &'a Session,
    /// A thread does the blocking reads, so that Ctrl-C is noticed at the prompt.
    lines: Receiver<io::Result<String>>,
    previous: Option<VertexSet>,
}

impl<'a> Person<'a> {
    pub fn new(args: &Args, names: &'a [String], session: &'a Session) -> Outcome<Self> {
        if args.items == Path::new("-") {
            let cause = "--interactive reads answers from standard input, so ITEMS must be a file";
            return Err(Failure::input(cause));
        }
        let (sender, lines) = mpsc::sync_channel(0);
        std::thread::spawn(move || io::stdin().lines().all(|line| sender.send(line).is_ok()));
        Ok(Self { names, session, lines, previous: None })
    }

    /// The set, and the changes from the one before where they are the shorter list.
    fn instructions(&self, set: &VertexSet) -> String {
        let mut text = format!("\nUse only: {}\n", listed(self.names, set.iter(), " "));
        let Some(previous) = &self.previous else { return text };
        let (mut on, mut off) = (set.clone(), previous.clone());
        on.difference_with(previous);
        off.difference_with(set);
        if previous == set {
            text += "  This is the same set again, to confirm the answer.\n";
        } else if on.len() + off.len() < set.len() {
            for (state, items) in [("on", on), ("off", off)].iter().filter(|(_, s)| !s.is_empty()) {
                text += &format!("  Turn {state}: {}\n", listed(self.names, items.iter(), " "));
            }
        }
        text
    }

    fn ask(&self, set: &VertexSet) -> Outcome<bool> {
        let mut instructions = self.instructions(set);
        loop {
            let text = std::mem::take(&mut instructions);
            write!(io::stderr(), "{text}Does it work? [yes, no, quit] ")
                .map_err(|error| Failure::input(format!("standard error: {error}")))?;
            match self.read_line()?.trim().to_lowercase().as_str() {
                "y" | "yes" => return Ok(true),
                "n" | "no" => return Ok(false),
                "q" | "quit" => return Err(Failure::Interrupted),
                _ => {}
            }
        }
    }

    fn read_line(&self) -> Outcome<String> {
        waiting::receive(&self.lines, &self.session.control)?
            .ok_or_else(|| Failure::no_answer("standard input ended before the last answer"))?
            .map_err(|error| Failure::input(format!("standard input: {error}")))
    }
}

impl Tester for Person<'_> {
    fn test(&mut self, sets: &[&VertexSet], finished: &mut OnAnswer) -> Outcome {
        for (position, &set) in sets.iter().enumerate() {
            let works = self.session.pause_progress(|| self.ask(set))?;
            self.previous = Some(set.clone());
            finished(position, Answer { works, timed_out: false })?;
        }
        Ok(())
    }
}
