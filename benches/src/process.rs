//! Timing whole processes.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, thread};

use anyhow::{Context, Result};
use wait4::Wait4;

/// What one process did.
#[derive(Clone, Debug)]
pub struct Run {
    /// Wall time from start to exit.
    pub seconds: f64,
    /// Peak resident memory. Linux never reports less than the peak of the calling process.
    pub peak_bytes: u64,
    /// The exit code, unless a signal ended it.
    pub code: Option<i32>,
    /// Whether it was killed at the time cap.
    pub timed_out: bool,
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

impl Run {
    /// Whether it exited with code 0.
    pub fn succeeded(&self) -> bool {
        self.code == Some(0)
    }

    /// The first line of standard output, as JSON.
    pub fn json(&self) -> Result<serde_json::Value> {
        serde_json::from_str(self.stdout.lines().next().unwrap_or_default())
            .with_context(|| format!("no JSON (exit code {:?}): {}", self.code, self.stderr))
    }
}

/// Runs `command` with no input, and kills it once `cap` has passed.
pub fn run(command: &mut Command, cap: Duration) -> Result<Run> {
    // Files never fill up as pipes do, so nothing has to read beside the timed process.
    let folder = tempfile::tempdir()?;
    let (stdout, stderr) = (folder.path().join("stdout"), folder.path().join("stderr"));
    command.stdin(Stdio::null()).stdout(File::create(&stdout)?).stderr(File::create(&stderr)?);

    let start = Instant::now();
    let mut child = command.spawn().with_context(|| format!("cannot start {command:?}"))?;
    let (usage, timed_out) = loop {
        if let Some(usage) = child.try_wait4()? {
            break (usage, false);
        }
        if start.elapsed() > cap {
            child.kill()?;
            break (child.wait4()?, true);
        }
        // Polling adds at most 0.5% to the time.
        thread::sleep(start.elapsed() / 200);
    };
    Ok(Run {
        seconds: start.elapsed().as_secs_f64(),
        peak_bytes: usage.rusage.maxrss,
        code: usage.status.code(),
        timed_out,
        stdout: fs::read_to_string(stdout)?,
        stderr: fs::read_to_string(stderr)?,
    })
}

/// Like [`run`], but a command of under two seconds is run three times, and the quickest counts.
pub fn fastest_of(command: &mut Command, cap: Duration) -> Result<Run> {
    let mut best = run(command, cap)?;
    for _ in 0..if best.seconds < 2.0 { 2 } else { 0 } {
        best = std::cmp::min_by(best, run(command, cap)?, |a, b| a.seconds.total_cmp(&b.seconds));
    }
    Ok(best)
}

/// Runs a `script` of `peers/`. The variable `PYTHON` names the interpreter that has the counters.
pub fn peer_command(script: &str, args: &[&str]) -> Command {
    let mut command = Command::new(env::var_os("PYTHON").unwrap_or("python3".into()));
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script)).args(args);
    command
}

/// The release binary, which `cargo xtask bench` builds. The variable `VSETS` names another.
pub fn vsets_path() -> PathBuf {
    let built = || target_folder().join(format!("release/vsets{}", env::consts::EXE_SUFFIX));
    env::var_os("VSETS").map_or_else(built, PathBuf::from)
}

/// A command that runs [`vsets_path`] with `args`.
pub fn vsets(args: &[&str]) -> Command {
    let mut command = Command::new(vsets_path());
    command.args(args);
    command
}

/// A folder under `target/` for generated inputs.
pub fn scratch_folder() -> Result<PathBuf> {
    let folder = target_folder().join("bench-inputs");
    fs::create_dir_all(&folder).with_context(|| folder.display().to_string())?;
    Ok(folder)
}

fn target_folder() -> PathBuf {
    let default = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    env::var_os("CARGO_TARGET_DIR").map_or_else(default, PathBuf::from)
}
