//! The one place where the clock can shape a plan: when the plan would not fit the time limit.

use vsets_graph_core::Control;

/// How fast sweeps go. Without a time limit it knows nothing, and limits nothing.
#[derive(Default)]
pub struct Pace {
    pub ignores_clock: bool,
    /// Whether it has ever cut what was wanted.
    pub hurried: bool,
    /// Seconds for one sweep in each of two batches.
    seconds: Option<f64>,
}

impl Pace {
    /// Times `work`, which makes that many `sweeps`.
    pub fn measure<T>(&mut self, sweeps: f64, control: &Control, work: impl FnOnce() -> T) -> T {
        let before = control.time_left().filter(|_| !self.ignores_clock);
        let result = work();
        let times = before.zip(control.time_left());
        self.seconds = times.map(|(before, after)| (before - after).as_secs_f64() / sweeps);
        result
    }

    /// The `wanted` numbers of sweeps, cut in proportion to take at most `share` of the time left.
    pub fn fit(&mut self, wanted: &[f64], share: f64, control: &Control) -> Vec<usize> {
        let times = control.time_left().zip(self.seconds);
        let room = times.map_or(f64::INFINITY, |(left, each)| share * left.as_secs_f64() / each);
        let factor = (room / wanted.iter().sum::<f64>()).min(1.0);
        self.hurried |= factor < 1.0;
        wanted.iter().map(|sweeps| (sweeps * factor) as usize).collect()
    }
}
