//! `vsets discover` around small shell scripts.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::time::Duration;

use assert_cmd::Command;
use predicates::prelude::*;
use predicates::str::contains;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::vsets;

/// Logs each run, and defines `on NAME`.
const PRELUDE: &str = r#"echo "$*" >> log; all=" $* "
on() { case "$all" in *" $1 "*) true;; *) false;; esac; }
"#;
const CLASHES: &str = "! { on c || { on a && on b; } || { on b && on h; }; }";

/// A folder with the files `items` and `test.sh`.
struct Project(TempDir);

impl Project {
    fn new(script: &str) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        project.write("items", "a\nb\nc\nd\ne\nf\ng\nh\n");
        project.set_script(script);
        project
    }

    fn set_script(&self, script: &str) {
        self.write("test.sh", &format!("{PRELUDE}{script}\n"));
    }

    fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// The runs since the last call.
    fn take_log(&self) -> Vec<String> {
        let runs = self.read("log").lines().map(str::to_owned).collect();
        self.write("log", "");
        runs
    }

    fn vsets(&self, args: &[&str]) -> Command {
        let mut command = vsets(args);
        command.current_dir(self.0.path());
        command
    }

    fn discover(&self, flags: &[&str]) -> Command {
        self.vsets(&[&["discover", "items"], flags, &["--", "sh", "test.sh"]].concat())
    }

    fn json(&self, flags: &[&str]) -> Value {
        crate::json(&mut self.discover(&[flags, &["--json"]].concat()))
    }

    fn assert_clashes(&self, flags: &[&str]) -> Value {
        let result = self.json(flags);
        assert_eq!(result["conflicts"], json!([["c"], ["a", "b"], ["b", "h"]]));
        result
    }
}

#[test]
fn it_finds_the_conflicts_and_counts_its_runs() {
    let project = Project::new(CLASHES);
    for jobs in ["1", "4"] {
        let result = project.assert_clashes(&["--jobs", jobs]);
        let log = project.take_log();
        assert_eq!(log[0], "a b c d e f g h");
        assert!(!log.contains(&String::new()) && log.contains(&"b h".to_owned()));
        assert_eq!(result["tests"], log.len());
        assert_eq!(result["rounds"] == result["tests"], jobs == "1");
    }
}

#[test]
fn the_printed_commands_run_in_a_shell() {
    let project = Project::new(CLASHES);
    let report = project.discover(&["--output=-it's $(a) graph.dot"]).assert().success();
    let report = String::from_utf8(report.get_output().stdout.clone()).unwrap();
    assert!(report.contains("Items that fail alone:\n  c\n\nPairs that conflict:\n  a + b\n"));
    let arguments = report.lines().filter_map(|line| line.strip_prefix("  vsets "));
    let results: Vec<_> = arguments
        .map(|arguments| {
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("\"$0\" --json {arguments}"), env!("CARGO_BIN_EXE_vsets")]);
            crate::json_lines(shell.current_dir(project.0.path()))
        })
        .collect();
    assert_eq!(results[0][0]["count"], "80");
    assert_eq!(results[1].len(), 10);
    assert_eq!(results[2][0]["vertices"], json!(["a", "b", "d", "e", "f", "g", "h"]));
}

#[test]
fn any_name_reaches_the_command_and_the_graph_as_text() {
    let names = ["$(touch hacked)", "--help", "two words", "it's \"so\" \\", "{items}", "é;*"];
    let project = Project::new("");
    project.write("items", &format!("\u{feff}{}\r\n", names.join("\r\n")));
    project.write("clash", &format!("{}\n{}\n", names[0], names[3]));
    let judge = r#"[ "$(grep -cxFf clash)" != 2 ]"#;
    let ways = [
        (format!(r#"printf '%s\n' "$@" | {judge}"#), &[][..]),
        (format!(r#"printf '%s\n' "${{1#x=}}" | tr : '\n' | {judge}"#), &["x={items}"]),
        (format!(r#"cat "$1" | {judge}"#), &["{items-file}"]),
    ];
    for (script, placeholder) in ways {
        project.set_script(&script);
        let result =
            crate::json(project.discover(&["--json", "--separator", ":"]).args(placeholder));
        assert_eq!(result["conflicts"], json!([[names[0], names[3]]]));
        assert_eq!(result["graph"], "conflicts.dot");
    }
    let teach = ["teach", "conflicts.dot", "--of", "independent-sets", "--json"];
    assert_eq!(crate::json(&mut project.vsets(&teach))["vertices"], json!(names));
    assert!(!project.0.path().join("hacked").exists());
    let mut ambiguous = project.discover(&["--separator", ";"]);
    ambiguous.arg("{items}").assert().code(2).stderr(contains("holds the separator"));
}

#[test]
fn a_shell_neither_swallows_nor_runs_a_name() {
    let project = Project::new(CLASHES);
    let run = |command: &[&str]| {
        project.vsets(&[&["discover", "items", "--"], command].concat()).assert()
    };
    let script = r#"sh test.sh "$@""#;
    for shell in [&["sh", "-c"][..], &["env", "A=1", "/bin/bash", "-euo", "pipefail", "-c"]] {
        run(&[shell, &[script]].concat()).code(2).stderr(contains("add the word sh"));
    }
    let right = || contains("  a + b\n  b + h\n");
    run(&["sh", "-c", script, "sh"]).success().stdout(right());
    run(&["sh", "-c", r#"sh test.sh "$0" "$@""#]).success().stdout(right());
    run(&["sh", "-c", "sh test.sh $(echo {items} | tr , ' ')"]).success().stdout(right());
    run(&["sh", "test.sh", "-c", "x"]).success().stdout(right());

    project.write("items", "a\nb;touch made\n");
    run(&["sh", "-ec", "echo {items}"]).code(2).stderr(contains("would become code"));
    run(&["sh", "-c", r#"echo "$1""#, "sh", "{items}"]).success();
    assert!(!project.0.path().join("made").exists());
}

#[test]
fn a_graph_that_cannot_be_saved_costs_no_test() {
    let project = Project::new(&format!("rm -rf out; {CLASHES}"));
    let flags = ["--journal", "j", "--output", "out/graph.dot"];
    let make_folder = || fs::create_dir(project.0.path().join("out")).unwrap();
    make_folder();
    project.discover(&flags).assert().code(2).stdout(contains("a + b"));
    project.take_log();
    make_folder();
    assert_eq!(project.assert_clashes(&flags)["graph"], "out/graph.dot");
    assert!(project.take_log().is_empty());
}

#[test]
fn no_process_outlives_its_test() {
    // Each sleeper holds standard error open, so the output ends only if all are killed.
    let project = Project::new("sleep 60 &");
    let started = std::time::Instant::now();
    project.discover(&["--show-output"]).assert().success();
    assert!(started.elapsed() < Duration::from_secs(60));
}

#[test]
fn no_file_is_lost_to_the_graph() {
    let project = Project::new(CLASHES);
    project.write("conflicts.dot", "mine");
    for output in ["./items", "journal", "nowhere/graph.dot", ".", "graph.csv", "graph.g6"] {
        project.discover(&["--journal", "journal", "--output", output]).assert().code(2);
    }
    assert!(!project.0.path().join("log").exists());
    assert_eq!(project.json(&[])["graph"], "conflicts-2.dot");
    assert_eq!(project.read("conflicts.dot"), "mine");
}

#[test]
fn a_larger_conflict_is_reported_whole() {
    let project = Project::new("if on a && on d && on g; then kill -SEGV $$; fi");
    let said = contains("Larger conflicts:\n  a + d + g\n").and(contains("leaves out the larger"));
    let said = said.and(contains("# at most this many"));
    project.discover(&[]).assert().success().stdout(said.and(contains("Pairs").not()));
}

#[test]
fn pins_and_requirements_hold_in_every_run() {
    let project =
        Project::new("on a || exit 125; if on d && ! on e; then exit 125; fi; ! { on e && on g; }");
    let result = project.json(&["--pin", "a", "--requires", "d", "e"]);
    assert_eq!((&result["conflicts"], &result["pinned"]), (&json!([["e", "g"]]), &json!(["a"])));
    project.discover(&["--pin", "z"]).assert().code(2).stderr(contains("has no item \"z\""));
}

#[test]
fn it_finds_needed_groups() {
    let project = Project::new("on c && { on a || on f; }");
    let said =
        contains("are needed:\n  c\n").and(contains("  a or f\n")).and(contains("--of covers"));
    project.discover(&["--find", "needs"]).assert().success().stdout(said);
    project.set_script("true");
    assert_eq!(project.json(&["--find", "needs"])["conflicts"], json!([]));
    assert!(!project.take_log().contains(&String::new()));
}

#[test]
fn a_command_that_cannot_test_stops_the_run() {
    let project = Project::new("echo no licence >&2; exit 125");
    project.discover(&[]).assert().code(2).stderr(contains("code 125").and(contains("no licence")));
    assert_eq!(project.take_log().len(), 1);
    let mut missing = project.vsets(&["discover", "items", "--journal", "j", "--", "./missing"]);
    missing.assert().code(2).stderr(contains("cannot run \"./missing\""));
    project.set_script("echo a typo; false");
    let said = contains("the command itself looks broken").and(contains("a typo"));
    project.discover(&["--journal", "j"]).assert().code(3).stderr(said);
}

#[test]
fn a_breach_of_the_assumption_ends_with_code_3() {
    let project = Project::new("! on d || on e");
    let said = contains("--requires").and(predicate::str::is_match("differ in:[a-h ]* e").unwrap());
    let run = project.discover(&["--json"]).assert().code(3).stderr(said);
    let result: Value = serde_json::from_slice(&run.get_output().stdout).unwrap();
    assert_eq!((&result["conflicts"], &result["graph"]), (&json!([]), &Value::Null));
    assert_eq!(result["contradictions"].as_array().unwrap().len(), 2);
}

#[test]
fn a_timeout_kills_the_group_and_means_what_the_user_says() {
    let project = Project::new("sleep 60 & wait");
    project.write("items", "a\n");
    // The sleeper holds standard error open, so the output ends only if it is killed.
    let run = |meaning| {
        let flags = ["--timeout", "50ms", "--on-timeout", meaning, "--show-output"];
        let started = std::time::Instant::now();
        let run = project.discover(&flags).assert();
        assert!(started.elapsed() < Duration::from_secs(60));
        run
    };
    run("pass").success().stdout(contains("counted as working"));
    run("fail").code(3).stderr(contains("looks broken"));
    run("stop").code(3).stderr(contains("ran past the time-out of 50ms"));
}

/// A script that sends `signal` to `vsets` during the twelfth run.
fn dying(signal: &str) -> String {
    let kill = format!("touch died; kill -{signal} $PPID; sleep 1");
    format!("if [ ! -e died ] && [ $(wc -l < log) = 12 ]; then {kill}; fi; {CLASHES}")
}

#[test]
fn a_killed_run_resumes_without_repeating_a_test() {
    let unbroken = Project::new(CLASHES);
    unbroken.assert_clashes(&[]);
    let unbroken = unbroken.take_log();
    for (signal, code) in [("INT", Some(130)), ("KILL", None)] {
        let project = Project::new(&dying(signal));
        let output = project.discover(&["--journal", "j"]).output().unwrap();
        assert_eq!(output.status.code(), code);
        assert_eq!(project.take_log(), unbroken[..12]);
        project.write("j", &(project.read("j") + "{\"works\":[1,"));
        assert_eq!(project.assert_clashes(&["--journal", "j"])["tests_from_journal"], 11);
        assert_eq!(project.take_log(), unbroken[11..]);
        project.assert_clashes(&["--journal", "j"]);
    }
}

#[test]
fn a_finished_journal_is_tested_again() {
    let project = Project::new(CLASHES);
    project.assert_clashes(&["--journal", "j"]);
    project.set_script("! { { on a && on b; } || { on e && on f; }; }");
    let result = project.json(&["--journal", "j"]);
    assert_eq!(result["conflicts"], json!([["a", "b"], ["e", "f"]]));
    assert_eq!((&result["tests_from_journal"], &result["outvoted"]), (&json!(0), &json!(0)));
}

#[test]
fn a_foreign_or_damaged_journal_is_refused_and_kept() {
    let project = Project::new(CLASHES);
    project.json(&["--journal", "j"]);
    let journal = project.read("j");
    let cases = [
        (journal.replacen("\"h\"", "\"i\"", 1), "other items"),
        (journal.replacen("test.sh", "other.sh", 1), "another command"),
        (journal.replacen("\"version\":1", "\"version\":2", 1), "version 2"),
        (journal.replacen("{\"fails\":[0", "{\"fails\":[99", 1), "j:3: the line is damaged"),
        ("my notes".to_owned(), "not a journal"),
    ];
    for (text, cause) in cases {
        project.write("j", &text);
        project.discover(&["--journal", "j"]).assert().code(2).stderr(contains(cause));
        assert_eq!(project.read("j"), text);
    }
    project.write("j", &journal[..30]);
    project.assert_clashes(&["--journal", "j"]);
}

#[test]
fn a_frozen_journal_resumes_under_another_plan() {
    let project = Project::new(CLASHES);
    let frozen = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/frozen/journal-v1.jsonl");
    project.write("j", &fs::read_to_string(frozen).unwrap());
    let result = project.assert_clashes(&["--journal", "j", "--jobs", "3"]);
    assert_eq!(result["tests_from_journal"], 11);
    assert!(!project.take_log().contains(&"a b c d e f g h".to_owned()));
}

#[test]
fn a_person_can_answer() {
    use std::io::{BufRead, BufReader, Write};

    let project = Project::new("");
    let mut child = std::process::Command::new(env!("CARGO_BIN_EXE_vsets"))
        .args(["discover", "items", "--interactive", "--json"])
        .current_dir(project.0.path())
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut answers = child.stdin.take().unwrap();
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        if let Some(names) = line.unwrap().strip_prefix("Use only:") {
            let fails = names.contains('b') && names.contains('g');
            answers.write_all(if fails { b"what?\nNo\n" } else { b"y\n" }).unwrap();
        }
    }
    let result: Value = serde_json::from_slice(&child.wait_with_output().unwrap().stdout).unwrap();
    assert_eq!(result["conflicts"], json!([["b", "g"]]));
    let ask = || project.vsets(&["discover", "items", "--interactive"]);
    ask().write_stdin("n\nquit\n").assert().code(130).stdout(contains("did not finish"));
    ask().write_stdin("n\n").assert().code(3);
}
