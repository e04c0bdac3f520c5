//! Waiting for a thread that does blocking reads, without missing an interruption.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::time::Duration;

use vsets_graph_core::{Control, Stopped};

const POLL: Duration = Duration::from_millis(10);

/// The next message, or `None` if the sender has left.
pub fn receive<T>(messages: &Receiver<T>, control: &Control) -> Result<Option<T>, Stopped> {
    loop {
        control.check()?;
        match messages.recv_timeout(POLL) {
            Err(RecvTimeoutError::Timeout) => {}
            other => return Ok(other.ok()),
        }
    }
}
