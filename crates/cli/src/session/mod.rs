//! What every command shares: the global flags, threads, signals, progress and notes.

mod signals;
mod threads;

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::num::NonZeroUsize;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use vsets_graph_core::{Control, Progress};

use crate::failure::{Failure, Outcome};
use crate::output;

/// Quick runs never draw a bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(300);
const PROGRESS_STEPS: u64 = 1000;
/// How long an interrupted command has to print and save what it knows.
const INTERRUPT_GRACE: Duration = Duration::from_millis(700);

#[derive(clap::Args)]
#[command(next_help_heading = "General options")]
pub struct SessionArgs {
    /// Print JSON, one object a line
    #[arg(long, global = true)]
    json: bool,
    /// Seed of every random choice; it gives the same answer on any number of threads
    #[arg(long, global = true, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Number of threads [default: RAYON_NUM_THREADS, or one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroUsize>,
    /// Print no notes and no progress
    #[arg(long, short, global = true)]
    quiet: bool,
}

pub struct Session {
    pub json: bool,
    pub seed: u64,
    /// Cancelled by Ctrl-C, SIGTERM and SIGHUP, and wired to the progress bar.
    pub control: Control,
    pub quiet: bool,
    started: Instant,
    bar: ProgressBar,
}

impl Session {
    pub fn start(args: SessionArgs, thread_limit: Option<usize>) -> Outcome<Self> {
        let started = Instant::now();
        let threads = (args.threads)
            .or_else(|| std::env::var("RAYON_NUM_THREADS").ok()?.parse().ok())
            .or_else(|| std::thread::available_parallelism().ok())
            .map_or(1, NonZeroUsize::get);
        let wanted = threads.min(thread_limit.unwrap_or(usize::MAX));
        let threads = threads::start(wanted)
            .map_err(|error| Failure::input(format!("cannot start threads: {error}")))?;

        let mut control = Control::default();
        let mut bar = ProgressBar::hidden();
        if !args.quiet && io::stderr().is_terminal() {
            let style = ProgressStyle::with_template("{elapsed:>4} [{bar:24}] {wide_msg}");
            bar = ProgressBar::new(PROGRESS_STEPS)
                .with_style(style.expect("the template is valid").progress_chars("=> "));
            let bar = bar.clone();
            control = control.with_observer(move |Progress { stage, fraction }| {
                if started.elapsed() > PROGRESS_DELAY {
                    bar.set_position((fraction.unwrap_or(0.0) * PROGRESS_STEPS as f64) as u64);
                    bar.set_message(stage.to_owned());
                }
            });
        }

        let on_signal = control.clone();
        signals::on_interruption(move || {
            on_signal.cancel();
            // A command that is blocked on its input cannot notice the cancellation.
            std::thread::sleep(INTERRUPT_GRACE);
            output::abandon(&Failure::Interrupted);
        })
        .map_err(|error| Failure::input(format!("cannot catch signals: {error}")))?;

        let session =
            Self { json: args.json, seed: args.seed, control, quiet: args.quiet, started, bar };
        if threads < wanted {
            session.note(format_args!(
                "the limit on address space leaves room for {threads} of {wanted} threads"
            ));
        }
        Ok(session)
    }

    /// The control, with the user's time limit if they gave one.
    pub fn control_within(&self, limit: Option<Duration>) -> Control {
        limit.into_iter().fold(self.control.clone(), Control::with_time_limit)
    }

    /// Seconds since the program started.
    pub fn seconds(&self) -> f64 {
        self.started.elapsed().as_secs_f64()
    }

    /// Tells the user something on standard error, unless they asked for quiet.
    pub fn note(&self, message: impl Display) {
        if !self.quiet {
            // A note that cannot be shown is no reason to fail.
            let _ = self.pause_progress(|| writeln!(io::stderr(), "note: {message}"));
        }
    }

    /// Runs `act`, which uses the terminal, with the progress bar out of its way.
    pub fn pause_progress<T>(&self, act: impl FnOnce() -> T) -> T {
        if self.bar.message().is_empty() { act() } else { self.bar.suspend(act) }
    }

    /// Prints one result: `json` under `--json`, and otherwise what `readable` writes.
    pub fn print(
        &self,
        json: &impl Serialize,
        readable: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Outcome {
        self.pause_progress(|| {
            output::to_stdout(
                |out| if self.json { output::json_line(out, json) } else { readable(out) },
            )
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
