//! Thread pools, one for each call in progress.
//!
//! In a shared pool a long call would hold up the calls of other threads, and rayon's global pool
//! has no threads in a forked process. So a call borrows a pool and gives it back.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::errors;

/// Recursive searches go as deep as a dense graph has vertices. Only touched pages cost memory.
const STACK_BYTES: usize = 64 << 20;
const MAX_IDLE: usize = 8;

struct Idle {
    process: u32,
    pools: Vec<ThreadPool>,
}

/// Python forks with the GIL held, and this is locked only with it, so no child finds it locked.
fn idle(_: Python<'_>) -> MutexGuard<'static, Idle> {
    static IDLE: Mutex<Idle> = Mutex::new(Idle { process: 0, pools: Vec::new() });
    IDLE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn default_threads() -> usize {
    static THREADS: LazyLock<usize> = LazyLock::new(|| {
        let asked = std::env::var("RAYON_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        asked.or_else(|| std::thread::available_parallelism().ok()).map_or(1, NonZeroUsize::get)
    });
    *THREADS
}

/// A pool that nobody else is using. Dropping it ends its threads once their work is done.
pub struct Pool {
    pub threads: ThreadPool,
    process: u32,
}

impl Pool {
    pub fn borrow(py: Python<'_>, size: usize) -> PyResult<Self> {
        let (mut idle, process) = (idle(py), std::process::id());
        if std::mem::replace(&mut idle.process, process) != process {
            // Their threads stayed in the parent, perhaps with locks that dropping would take.
            std::mem::forget(std::mem::take(&mut idle.pools));
        }
        let threads = match idle.pools.iter().rposition(|it| it.current_num_threads() == size) {
            Some(at) => idle.pools.remove(at),
            None => (ThreadPoolBuilder::new().num_threads(size).stack_size(STACK_BYTES).build())
                .map_err(|error| errors::input(format!("cannot start threads: {error}")))?,
        };
        Ok(Self { threads, process })
    }

    pub fn give_back(self, py: Python<'_>) {
        let mut idle = idle(py);
        if idle.process == self.process {
            if idle.pools.len() == MAX_IDLE {
                idle.pools.remove(0);
            }
            idle.pools.push(self.threads);
        }
    }
}
