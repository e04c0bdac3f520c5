//! Tests that run the binary, one module for each command.

mod cluster;
mod convert;
mod count;
mod discover;
mod docs;
mod expect;
mod find;
mod generate;
mod info;
mod kinds;
mod learn;
mod lost_work;
mod marginals;
mod merge;
mod sample;
mod teach;
mod usage;
mod verify;

use assert_cmd::Command;

/// The binary, started in the root of the repository.
fn vsets(args: &[&str]) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_vsets"));
    command.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/../..")).args(args);
    command
}

/// The lines of JSON that a successful command prints.
fn json_lines(command: &mut Command) -> Vec<serde_json::Value> {
    let stdout = command.assert().success().get_output().stdout.clone();
    serde_json::Deserializer::from_slice(&stdout).into_iter().map(Result::unwrap).collect()
}

/// The one line of JSON that a successful command prints.
fn json(command: &mut Command) -> serde_json::Value {
    let [line] = json_lines(command).try_into().unwrap();
    line
}
