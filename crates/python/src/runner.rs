//! Runs work on other threads, while the calling thread waits without the GIL.
//!
//! Only the calling thread ever runs Python: signal handlers, the progress callback and oracles. An
//! exception from any of them cancels the work and comes out at once. The work owns its data, so
//! nobody has to wait for it to notice.

use std::num::NonZeroUsize;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, TryRecvError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::prelude::*;
use vsets_graph_core::{Control, Stopped};

use crate::errors;
use crate::pools::{self, Pool};

/// How often signals are handled and progress is shown.
const POLL: Duration = Duration::from_millis(100);
/// Going to sleep and waking up would take longer than the count of a small graph.
const STAY_AWAKE: Duration = Duration::from_micros(200);

type Request = Box<dyn FnOnce(Python<'_>) -> PyResult<()> + Send>;
type Stage = (String, Option<f64>);

pub struct Runner {
    control: Control,
    threads: usize,
    /// The callback, and the latest news for it.
    progress: Option<(Py<PyAny>, Arc<Mutex<Stage>>)>,
}

/// What the work has of its caller.
pub struct Caller {
    pub control: Control,
    requests: Sender<Request>,
}

impl Caller {
    /// Has the calling thread run `question`. If that raises, the whole call is over.
    pub fn ask<T: Send + 'static>(
        &self,
        question: impl FnOnce(Python<'_>) -> PyResult<T> + Send + 'static,
    ) -> Result<T, Stopped> {
        let (reply, mut answer) = mpsc::channel();
        let request = move |py: Python<'_>| question(py).map(|it| drop(reply.send(it)));
        self.requests.send(Box::new(request)).map_err(|_| Stopped::Cancelled)?;
        receive(&mut answer, Duration::MAX).map_err(|_| Stopped::Cancelled)
    }
}

impl Runner {
    pub fn new(threads: Option<NonZeroUsize>, progress: Option<Py<PyAny>>) -> Self {
        let mut control = Control::default();
        let progress = progress.map(|it| (it, Arc::new(Mutex::new(("working".into(), None)))));
        if let Some((_, latest)) = &progress {
            let latest = Arc::clone(latest);
            control = control.with_observer(move |it| {
                if let Ok(mut latest) = latest.try_lock() {
                    *latest = (it.stage.to_owned(), it.fraction);
                }
            });
        }
        let threads = threads.map_or_else(pools::default_threads, NonZeroUsize::get);
        Self { control, threads, progress }
    }

    pub fn with_thread_limit(self, limit: Option<usize>) -> Self {
        Self { threads: self.threads.min(limit.unwrap_or(usize::MAX)), ..self }
    }

    pub fn with_time_limit(self, limit: Option<Duration>) -> Self {
        Self { control: limit.into_iter().fold(self.control, Control::with_time_limit), ..self }
    }

    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&Caller) -> T + Send + 'static,
    ) -> PyResult<T> {
        let pool = Pool::borrow(py, self.threads)?;
        let (requests, inbox) = mpsc::channel();
        let (finish, finished) = mpsc::sync_channel(1);
        let caller = Caller { control: self.control.clone(), requests };
        pool.threads.spawn(move || {
            drop(finish.send(catch_unwind(AssertUnwindSafe(|| work(&caller)))));
        });
        errors::guarded(|| self.serve(py, inbox)).inspect_err(|_| self.control.cancel())?;
        pool.give_back(py);
        let outcome = finished.recv().unwrap_or_else(|lost| Err(Box::new(lost)));
        outcome.map_err(|panic| errors::of_panic(&*panic))
    }

    /// Returns once the work has dropped its [`Caller`].
    fn serve(&self, py: Python<'_>, mut inbox: Receiver<Request>) -> PyResult<()> {
        let mut shown = Instant::now();
        loop {
            let inbox = &mut inbox;
            match py.detach(move || receive(inbox, POLL)) {
                Ok(request) => request(py)?,
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
            py.check_signals()?;
            if shown.elapsed() >= POLL {
                self.show_progress(py)?;
                shown = Instant::now();
            }
        }
    }

    fn show_progress(&self, py: Python<'_>) -> PyResult<()> {
        let Some((callback, latest)) = &self.progress else { return Ok(()) };
        let stage = latest.lock().unwrap_or_else(PoisonError::into_inner).clone();
        callback.call1(py, stage).map(drop)
    }
}

fn receive<T>(messages: &mut Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    let started = Instant::now();
    while started.elapsed() < STAY_AWAKE {
        match messages.try_recv() {
            Ok(message) => return Ok(message),
            Err(TryRecvError::Empty) => std::thread::yield_now(),
            Err(TryRecvError::Disconnected) => break,
        }
    }
    messages.recv_timeout(timeout)
}
