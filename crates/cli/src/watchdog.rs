//! Ends a command whose work cannot stop in time, as one product of huge numbers cannot.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use vsets_graph_core::{Control, Stopped};

use crate::failure::Failure;
use crate::session::Session;
use crate::{output, waiting};

/// Most work stops within this time, and needs no last words.
const PROMPT: Duration = Duration::from_millis(25);

/// How long work may take to stop. After a time limit, an estimate gets time to sum up.
fn grace(stopped: Stopped) -> Duration {
    Duration::from_millis(if stopped == Stopped::Cancelled { 500 } else { 3000 })
}

/// Runs `work`. If that goes on after `control` has stopped it, prints `last_words` and exits.
pub fn guard<T>(
    session: &Session,
    control: &Control,
    work: impl FnOnce() -> T,
    last_words: impl FnOnce() -> Vec<u8> + Send,
) -> T {
    let (working, finished) = mpsc::channel::<()>();
    let watch = move || {
        let goes_on_for = |time| finished.recv_timeout(time) == Err(RecvTimeoutError::Timeout);
        let Err(stopped) = waiting::receive(&finished, control) else { return };
        let deadline = Instant::now() + grace(stopped);
        // On a huge graph the last words take time too, so they are prepared during the grace.
        if let Some(text) = goes_on_for(PROMPT).then(last_words)
            && goes_on_for(deadline.saturating_duration_since(Instant::now()))
        {
            drop(session.pause_progress(|| output::to_stdout(|out| out.write_all(&text))));
            crate::output::abandon(&Failure::from(stopped));
        }
    };
    std::thread::scope(|scope| {
        scope.spawn(watch);
        let result = work();
        drop(working);
        result
    })
}
