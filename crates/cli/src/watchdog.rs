//! Ends a command whose work cannot stop in time, as one product of huge numbers cannot.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use vsets_graph_core::{Control, Stopped};

use crate::failure::Failure;

const POLL: Duration = Duration::from_millis(50);

/// How long work may take to stop. After a time limit, an estimate gets time to sum up.
fn grace(stopped: Stopped) -> Duration {
    Duration::from_millis(if stopped == Stopped::Cancelled { 550 } else { 3000 })
}

/// Runs `work`. If that goes on after `control` has stopped it, runs `last_words` and exits.
pub fn guard<T>(
    control: &Control,
    work: impl FnOnce() -> T,
    last_words: impl FnOnce() + Send,
) -> T {
    let (working, finished) = mpsc::channel::<()>();
    std::thread::scope(|scope| {
        scope.spawn(move || {
            let mut since = None;
            while finished.recv_timeout(POLL) == Err(RecvTimeoutError::Timeout) {
                if let Err(stopped) = control.check()
                    && since.get_or_insert_with(Instant::now).elapsed() > grace(stopped)
                {
                    last_words();
                    std::process::exit(Failure::from(stopped).report().into());
                }
            }
        });
        let result = work();
        drop(working);
        result
    })
}
