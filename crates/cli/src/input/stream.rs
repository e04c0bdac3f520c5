//! Works through a file of many graphs on all threads, in order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use rayon::prelude::*;
use vsets_graph_core::io::{Batch, GraphStream};

use super::{GraphArgs, Input, LOOPS};
use crate::failure::{Failure, Outcome};
use crate::output;
use crate::session::Session;

/// The graphs of a file that has one on each line.
pub struct Stream<'a> {
    batches: GraphStream<'static>,
    decoder: Decoder<'a>,
}

struct Decoder<'a> {
    args: &'a GraphArgs,
    session: &'a Session,
    noted_loops: AtomicBool,
}

/// Results are printed a round of graphs at a time. Rounds grow until they take this long, so that
/// quick graphs share the cost of waking threads and slow ones are not held back.
const ROUND_TIME: Duration = Duration::from_millis(100);
const PIECES_PER_THREAD: usize = 16;

impl<'a> Stream<'a> {
    pub fn new(batches: GraphStream<'static>, args: &'a GraphArgs, session: &'a Session) -> Self {
        Self { batches, decoder: Decoder { args, session, noted_loops: AtomicBool::new(false) } }
    }

    /// Runs `work` on every graph, on all threads, and prints what it writes in input order.
    ///
    /// The first bad line or failure ends the stream, after everything written before it.
    pub fn print_each(self, work: impl Fn(Input, &mut Vec<u8>) -> Outcome + Sync) -> Outcome {
        let session = self.decoder.session;
        self.for_each(work, |text| {
            session.pause_progress(|| output::to_stdout(|out| out.write_all(text)))
        })
    }

    /// Like [`print_each`](Self::print_each), but hands the text to `emit`.
    pub fn for_each(
        self,
        work: impl Fn(Input, &mut Vec<u8>) -> Outcome + Sync,
        mut emit: impl FnMut(&[u8]) -> Outcome,
    ) -> Outcome {
        let Self { batches, decoder } = self;
        let threads = rayon::current_num_threads();
        let mut round = threads;
        // Fresh buffers for each round would spend a fifth of the time in page faults.
        let mut texts = vec![Vec::new(); PIECES_PER_THREAD * threads];
        for batch in batches {
            let batch = batch.map_err(|error| decoder.args.failure(error))?;
            let mut done = 0;
            while done < batch.count() {
                let started = Instant::now();
                let end = batch.count().min(done + round);
                let step = (end - done).div_ceil(texts.len());
                let run_piece = |(start, text): (usize, &mut Vec<u8>)| {
                    text.clear();
                    (start..end.min(start + step))
                        .try_for_each(|index| decoder.run(&batch, index, &work, text))
                };
                let starts = (done..end).into_par_iter().step_by(step);
                let outcomes: Vec<_> = starts.zip(&mut texts).map(run_piece).collect();
                round = match started.elapsed() < ROUND_TIME {
                    true => round.max(2 * (end - done)),
                    false => (round / 2).max(threads),
                };
                for (text, outcome) in texts.iter().zip(outcomes) {
                    emit(text)?;
                    outcome?;
                }
                done = end;
            }
        }
        Ok(())
    }
}

impl Decoder<'_> {
    fn run(
        &self,
        batch: &Batch,
        index: usize,
        work: impl Fn(Input, &mut Vec<u8>) -> Outcome,
        text: &mut Vec<u8>,
    ) -> Outcome {
        self.session.control.check()?;
        let input = batch.decode(index).map_err(|error| self.args.failure(error))?;
        if input.graph.loops().len() > 0
            && self.args.loops.is_none()
            && !self.noted_loops.swap(true, Ordering::Relaxed)
        {
            self.session.note(format_args!("{} has graphs with loops; {LOOPS}", self.args.name()));
        }
        let line = input.line.unwrap_or_default();
        let locate = |message| format!("{}:{line}: {message}", self.args.name());
        work(self.args.apply_loops(input), text).map_err(|failure| match failure {
            Failure::Input(message) => Failure::Input(locate(message)),
            Failure::NoAnswer(message) => Failure::NoAnswer(locate(message)),
            other => other,
        })
    }
}
