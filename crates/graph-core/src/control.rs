//! Time limits, cancellation and progress for long calls.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Lets a caller limit, cancel and watch a long call. Clones share their cancellation.
///
/// The default has no limit and no observer, and never reads the clock.
#[derive(Clone, Default)]
pub struct Control {
    cancelled: Arc<AtomicBool>,
    deadline: Option<Instant>,
    observer: Option<Arc<Observer>>,
}

type Observer = dyn Fn(Progress<'_>) + Send + Sync;

/// How far a call has come.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Progress<'a> {
    /// What it is doing, in a few words.
    pub stage: &'a str,
    /// The share of this stage that is done, from 0 to 1, if known.
    pub fraction: Option<f64>,
}

/// Why a call ended early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stopped {
    /// [`Control::cancel`] was called.
    #[error("interrupted")]
    Cancelled,
    /// The time limit passed.
    #[error("the time limit was reached")]
    TimeLimit,
}

impl Control {
    /// Stops calls once `limit` has passed from now, or at an earlier limit that is already set.
    #[must_use]
    pub fn with_time_limit(mut self, limit: Duration) -> Self {
        self.deadline = self.deadline.into_iter().chain(Instant::now().checked_add(limit)).min();
        self
    }

    /// Sends progress to `observer`, which may be called often and from any thread.
    #[must_use]
    pub fn with_observer(
        mut self,
        observer: impl Fn(Progress<'_>) + Send + Sync + 'static,
    ) -> Self {
        self.observer = Some(Arc::new(observer));
        self
    }

    /// Asks every call that holds a clone of this to stop soon.
    pub fn cancel(&self) {
        self.cancelled.store(true, Ordering::Relaxed);
    }

    /// The time until the limit, if there is one.
    pub fn time_left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// Fails if the call should stop.
    #[inline]
    pub fn check(&self) -> Result<(), Stopped> {
        if self.cancelled.load(Ordering::Relaxed) {
            Err(Stopped::Cancelled)
        } else if self.time_left() == Some(Duration::ZERO) {
            Err(Stopped::TimeLimit)
        } else {
            Ok(())
        }
    }

    /// Tells the observer, if there is one, how far `stage` has come.
    pub fn report(&self, stage: &str, fraction: Option<f64>) {
        if let Some(observer) = &self.observer {
            observer(Progress { stage, fraction });
        }
    }
}

impl fmt::Debug for Control {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Control")
            .field("cancelled", &self.cancelled)
            .field("deadline", &self.deadline)
            .finish_non_exhaustive()
    }
}
