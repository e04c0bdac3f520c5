//! Counts the work and the memory of an exact count, and stops it at their limits.
//!
//! Work is in ticks: what about a nanosecond buys on one current core. Ticks are counted, not
//! timed, so a choice that rests on them is the same on every machine and any number of threads.

use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use rayon::prelude::*;
use vsets_graph_core::{Control, Stopped};

use crate::algebra::Semiring;
use crate::tuning::OVERRUN;

pub(crate) const TICKS_PER_SECOND: f64 = 1e9;
/// Progress is reported once in this many ticks.
const REPORT_INTERVAL: u64 = 1 << 25;

/// Why an exact answer did not finish.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Halt {
    /// It was cancelled or ran out of time.
    #[error(transparent)]
    Stopped(#[from] Stopped),
    /// It needs more work than is allowed.
    #[error("an exact answer needs more work than is allowed")]
    Work,
    /// It needs more memory than is allowed.
    #[error("an exact answer needs more memory than is allowed")]
    Memory,
    /// A recording needs less memory once this variable is decided. No public call ends so.
    #[doc(hidden)]
    #[error("a recording needs slices")]
    Slice(usize),
}

pub(crate) struct Meter<'a> {
    pub control: &'a Control,
    /// Ticks that the work may be predicted to take. Infinite if it must be done at any cost.
    pub budget: f64,
    pub memory_limit: usize,
    spent: AtomicU64,
    leased: AtomicUsize,
    task: Mutex<Task>,
}

#[derive(Default)]
struct Task {
    stage: Option<String>,
    first_tick: u64,
    predicted: f64,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control, budget: f64, memory_limit: usize) -> Self {
        let task = Mutex::default();
        Self { control, budget, memory_limit, spent: 0.into(), leased: 0.into(), task }
    }

    pub fn spent(&self) -> u64 {
        self.spent.load(Relaxed)
    }

    pub fn ticks_left(&self) -> f64 {
        self.budget - self.spent() as f64
    }

    /// Records work, and fails if the count should stop.
    pub fn spend<R: Semiring>(&self, ticks: u64) -> Result<(), Halt> {
        let before = self.spent.fetch_add(ticks, Relaxed);
        let spent = before + ticks;
        if before / REPORT_INTERVAL != spent / REPORT_INTERVAL {
            let task = self.task.lock().expect("reporting does not panic");
            let fraction = spent.saturating_sub(task.first_tick) as f64 / task.predicted;
            self.control.report(
                task.stage.as_deref().unwrap_or("counting exactly"),
                (task.predicted > 0.0).then(|| fraction.min(0.99)),
            );
        }
        self.control.check()?;
        if spent as f64 > self.budget * OVERRUN {
            Err(Halt::Work)
        } else if R::shared_bytes() > self.memory_limit {
            Err(Halt::Memory)
        } else {
            Ok(())
        }
    }

    /// Tells the observer what the next piece of work is predicted to take, unless it is part
    /// of a longer one.
    pub fn announce(&self, ticks: f64, bytes: f64) {
        if ticks < REPORT_INTERVAL as f64 {
            return;
        }
        let mut task = self.task.lock().expect("reporting does not panic");
        if ticks > task.predicted - self.spent().saturating_sub(task.first_tick) as f64 {
            let stage = format!(
                "counting exactly: predicted {} of one core, {:.0} MB",
                rough_duration(ticks / TICKS_PER_SECOND),
                (bytes.min(self.memory_limit as f64) / 1e6).ceil()
            );
            *task = Task { stage: Some(stage), first_tick: self.spent(), predicted: ticks };
        }
    }

    /// An empty claim on the memory.
    pub fn lease(&self) -> Lease<'_> {
        Lease { leased: &self.leased, limit: self.memory_limit, bytes: 0 }
    }
}

/// A predicted time in words, as rough as it deserves.
pub fn rough_duration(seconds: f64) -> String {
    match seconds {
        seconds @ ..120.0 => format!("{seconds:.1} s"),
        seconds @ ..7200.0 => format!("{:.0} minutes", seconds / 60.0),
        seconds @ ..2e5 => format!("{:.0} hours", seconds / 3600.0),
        seconds @ ..1e8 => format!("{:.0} days", seconds / 86400.0),
        _ => "years".into(),
    }
}

/// A share of the memory limit, given back when dropped.
pub(crate) struct Lease<'a> {
    leased: &'a AtomicUsize,
    limit: usize,
    bytes: usize,
}

impl Lease<'_> {
    pub fn resize(&mut self, bytes: usize) -> Result<(), Halt> {
        let change = bytes.wrapping_sub(std::mem::replace(&mut self.bytes, bytes));
        let total = self.leased.fetch_add(change, Relaxed).wrapping_add(change);
        if total > self.limit { Err(Halt::Memory) } else { Ok(()) }
    }

    pub fn grow(&mut self, bytes: usize) -> Result<(), Halt> {
        self.resize(self.bytes + bytes)
    }
}

impl Drop for Lease<'_> {
    fn drop(&mut self) {
        self.leased.fetch_sub(self.bytes, Relaxed);
    }
}

/// Runs `job` on `0..count`, on all threads if asked to, and stops at the first failure.
///
/// The job is a trait object so that rayon is not compiled again for each number type.
pub(crate) fn for_each(
    count: usize,
    threaded: bool,
    job: &(dyn Fn(usize) -> Result<(), Halt> + Sync),
) -> Result<(), Halt> {
    if threaded && count > 1 {
        (0..count).into_par_iter().with_max_len(1).try_for_each(job)
    } else {
        (0..count).try_for_each(job)
    }
}

/// Maps `items` through `job` in order, on all threads if asked to.
pub(crate) fn map_all<T: Send, U: Send>(
    items: Vec<T>,
    threaded: bool,
    job: impl Fn(T) -> Result<U, Halt> + Sync,
) -> Result<Vec<U>, Halt> {
    if !threaded || items.len() < 2 {
        return items.into_iter().map(job).collect();
    }
    let cells: Vec<_> = items.into_iter().map(|item| Mutex::new((Some(item), None))).collect();
    for_each(cells.len(), true, &|index| {
        let mut cell = cells[index].lock().expect("each cell has one job");
        cell.1 = cell.0.take().map(&job).transpose()?;
        Ok(())
    })?;
    Ok(cells.into_iter().filter_map(|cell| cell.into_inner().ok()?.1).collect())
}
