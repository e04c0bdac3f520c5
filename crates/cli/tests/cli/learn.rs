use std::fs;

use predicates::str::contains;
use serde_json::json;
use vsets_graph_core::io::{ReadOptions, read_file};
use vsets_graph_core::{Concept, VertexSet, generators};

use crate::{json, json_lines, vsets};

const CYCLE: &str = "fixtures/cycle5.gr";
const PETERSEN: &str = "fixtures/petersen.gr";

fn stdout(args: &[&str]) -> String {
    String::from_utf8(vsets(args).assert().success().get_output().stdout.clone()).unwrap()
}

/// Whether `set` satisfies a formula in DIMACS CNF.
fn satisfies(cnf: &str, set: &VertexSet) -> bool {
    let is_true = |word: &str| match word.parse::<isize>().unwrap() {
        0 => false,
        literal => set.contains(literal.unsigned_abs() - 1) == (literal > 0),
    };
    cnf.lines()
        .filter(|line| !line.starts_with(['c', 'p']))
        .all(|line| line.split(' ').any(is_true))
}

#[test]
fn each_theorem_runs_by_name_within_its_bound() {
    let games: [(&str, &[&str], &str); 5] = [
        ("theorem-2.1", &[], "46"),
        ("theorem-2.2", &["--of", "independent-sets"], "46"),
        ("theorem-2.3", &["--of", "dominating-sets"], "11"),
        ("lemma-2.4", &["--size", "6"], "29"),
        ("theorem-2.6", &["--size", "4"], "18446744073709551617"),
    ];
    for (name, flags, bound) in games {
        let report = json(vsets(&["learn", PETERSEN, "--json", "--algorithm", name]).args(flags));
        assert_eq!(
            (&report["equivalent"], &report["equivalence_bound"]),
            (&json!(true), &json!(bound))
        );
        let asked = u128::from(report["equivalence_queries"].as_u64().unwrap());
        assert!((1..=bound.parse().unwrap()).contains(&asked));
    }
}

#[test]
fn a_theorem_implies_its_sets_unless_others_are_named() {
    let games: [(&[&str], &str); 4] = [
        (&["--algorithm=theorem-2.1"], "covers"),
        (&["--algorithm=theorem-2.2"], "independent-sets"),
        (&["--algorithm=theorem-2.3"], "dominating-sets"),
        (&["--algorithm=theorem-2.2", "--of=covers"], "covers"),
    ];
    for (flags, of) in games {
        assert_eq!(json(vsets(&["learn", CYCLE, "--json"]).args(flags))["of"], of);
    }
}

#[test]
fn the_models_of_the_written_clauses_are_the_solutions() {
    let graph = generators::cycle(5);
    for concept in vsets_learning::CONCEPTS {
        for size in [None, Some(2), Some(3)] {
            let mut args = vec!["learn", CYCLE, "--of", concept.name(), "-o", "-", "--to", "cnf"];
            let digits = size.map(|size: usize| size.to_string());
            args.extend(digits.iter().flat_map(|digits| ["--size", digits]));
            let cnf = stdout(&args);
            let mut sets = VertexSet::all_subsets(5).filter(|s| size.is_none_or(|k| k == s.len()));
            assert!(sets.all(|set| satisfies(&cnf, &set) == concept.holds(&graph, &set)), "{cnf}");
        }
    }
}

#[test]
fn the_written_graph_is_the_hidden_one() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["learned.col", "learned", "learned.gr.gz"] {
        let path = folder.path().join(name);
        vsets(&["learn", CYCLE, "--output"]).arg(&path).assert().success();
        assert_eq!(read_file(&path, &ReadOptions::default()).unwrap().graph, generators::cycle(5));
        assert_eq!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]), name.ends_with(".gz"));
    }
}

#[test]
fn a_file_of_many_graphs_gets_a_line_for_each() {
    // The four graphs on three vertices.
    let reports = json_lines(vsets(&["learn", "-", "--json"]).write_stdin("B?\nBO\nBW\nBw\n"));
    let edges: Vec<_> = reports.iter().map(|report| report["learned_edges"].as_u64()).collect();
    assert_eq!(edges, [0, 1, 2, 3].map(Some));
}

#[test]
fn minimal_covers_are_listed() {
    let report = json(&mut vsets(&["learn", "fixtures/example.gr", "--minimal-covers", "--json"]));
    assert_eq!(report["minimal_covers"], json!([["1", "2", "4"], ["1", "3", "4"], ["2", "3"]]));
}

#[test]
fn a_limit_gives_exit_code_3_with_the_transcript_and_the_tree_but_no_result() {
    let folder = tempfile::tempdir().unwrap();
    let [transcript, dot, output] =
        ["rounds", "tree", "graph"].map(|name| folder.path().join(name));
    let mut command = vsets(&["learn", CYCLE, "--size=3", "--algorithm=tree", "--max-queries=2"]);
    command.arg("--transcript").arg(&transcript).arg("--dot").arg(&dot).arg("-o").arg(&output);
    command
        .assert()
        .code(3)
        .stdout(contains("Did not finish"))
        .stderr(contains("limit of 2 queries"));
    assert_eq!(fs::read_to_string(transcript).unwrap().matches("Equivalence query").count(), 2);
    assert!(fs::read_to_string(dot).unwrap().contains("1 -> 2"));
    assert!(!output.exists());

    vsets(&["learn", "fixtures/grid8.gr", "--of=feedback-sets", "--budget=10000", "--json"])
        .assert()
        .code(3)
        .stdout(contains(r#""equivalent":false"#))
        .stderr(contains("budget of 10000 steps"));
}

#[test]
fn bad_usage_is_explained() {
    let cases: [(&[&str], &str); 7] = [
        (&["--size=6"], "no set has size 6 in a graph of order 5"),
        (&["--algorithm=tree"], "`tree` learns covers of a fixed size"),
        (&["--order=depth-first"], "need --algorithm tree"),
        (&["--of=dominating-sets", "-o", "never.gr"], "this learner finds clauses"),
        (&["--of=dominating-sets", "--minimal-covers"], "--of covers"),
        (&["--transcript=no/such/folder"], "no/such/folder"),
        (&["--examples=x.json"], "cannot be used with"),
    ];
    for (flags, message) in cases {
        vsets(&["learn", CYCLE]).args(flags).assert().code(2).stderr(contains(message));
    }
    vsets(&["learn"]).assert().code(2).stderr(contains("GRAPH"));
    let looped = "p edge 2 2\ne 1 2\ne 2 2\n";
    vsets(&["learn", "-"]).write_stdin(looped).assert().code(2).stderr(contains("--loops ignore"));
    vsets(&["learn", "-", "--loops=ignore"]).write_stdin(looped).assert().success();
}

#[test]
fn taught_examples_give_the_graph_back_and_too_few_are_not_called_equivalent() {
    for of in ["covers", "dominating-sets"] {
        let mut file = json(&mut vsets(&["teach", CYCLE, "--of", of, "--json"]));
        let learn = |file: &serde_json::Value| {
            json(vsets(&["learn", "--examples", "-", "--json"]).write_stdin(file.to_string()))
        };
        let report = learn(&file);
        assert_eq!((&report["equivalent"], &report["learned_edges"]), (&json!(true), &json!(5)));
        file["negative"] = json!([]);
        let report = learn(&file);
        assert_eq!((&report["equivalent"], &report["teaches"]), (&json!(null), &json!(false)));
    }
}

#[cfg(unix)]
mod outside_teachers {
    use super::*;

    #[test]
    fn the_example_teaches_its_cycle() {
        let example = ["--", "python3", "crates/learning/examples/cycle_teacher.py"];
        let learn =
            |flags: &[&str]| stdout(&[&["learn", "--vertices=5"], flags, &example].concat());
        assert!(learn(&[]).contains("5 edges: 1-2 1-5 2-3 3-4 4-5"));
        let (cnf, cycle) = (learn(&["--of=dominating-sets", "-o-"]), generators::cycle(5));
        let agrees = |set| satisfies(&cnf, &set) == Concept::DominatingSet.holds(&cycle, &set);
        assert!(VertexSet::all_subsets(5).all(agrees));
    }

    #[test]
    fn a_broken_one_is_named_with_its_fault() {
        let answering = |answer| format!("read task; while read query; do echo '{answer}'; done");
        let cases = [
            (answering("maybe"), 2, "sh, answer 1: expected finished, positive or negative"),
            (answering("positive 0"), 2, "expected a vertex from 1 to 4"),
            (answering("error out of chalk"), 2, "the program reports: out of chalk"),
            ("exit 7".to_owned(), 2, "ended without an answer (exit status: 7)"),
            (answering("positive 1 2"), 3, "already agrees with its counterexample: {1, 2}"),
            (answering("negative 1 2 3"), 3, "imply the opposite about a set: {1, 2, 3}"),
        ];
        for (script, code, message) in cases {
            let mut command = vsets(&["learn", "--vertices=4", "--", "sh", "-c", &script]);
            command.assert().code(code).stderr(contains(message));
        }
        let mut absent = vsets(&["learn", "--vertices=4", "--", "./no-such-teacher"]);
        absent.assert().code(2).stderr(contains("cannot start ./no-such-teacher"));
    }

    #[test]
    fn a_silent_one_is_ended_by_the_time_limit() {
        let mut command =
            vsets(&["learn", "--vertices=4", "--time-limit=0.05", "--", "sleep", "600"]);
        command.assert().code(3).stderr(contains("time limit"));
    }

    /// The output is read to its end, which comes only once every holder of the pipe is gone.
    #[test]
    fn an_interruption_kills_what_the_teacher_started() {
        let script = "(sleep 20; echo survived >&2) & kill -TERM $PPID; wait";
        let mut command = vsets(&["learn", "--vertices=4", "--", "sh", "-c", script]);
        let ended = command.assert().code(130).stdout(contains("Did not finish"));
        ended.stderr("vsets: interrupted\n");
    }
}

#[test]
fn awkward_labels_are_quoted() {
    let graph = r#"graph { "a, b" -- "c-d"; e }"#;
    let mut learn = vsets(&["learn", "-", "--minimal-covers", "--transcript", "-"]);
    let printed = learn.write_stdin(graph).assert().success();
    printed.stdout(contains(r#"1 edge: "a, b"-"c-d""#)).stdout(contains(r#"{"a, b"}"#));
}
