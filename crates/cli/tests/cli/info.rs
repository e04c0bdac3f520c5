//! `vsets info`, and the handling of input that all commands share.

use predicates::str::contains;

use crate::{json, vsets};

#[test]
fn it_shows_what_was_read_and_dropped() {
    let text = "p edge 4 3\ne 1 2\ne 2 1\ne 3 3\n";
    let report = json(vsets(&["info", "-", "--json"]).write_stdin(text));
    assert_eq!([&report["vertices"], &report["edges"], &report["loops"]], [4, 1, 1]);
    assert_eq!(report["format"], "dimacs");
    let ignoring = vsets(&["info", "-", "--loops", "ignore"]).write_stdin(text).assert();
    ignoring.success().stdout(contains("1 repeated edge, 1 loop"));
}

#[test]
fn bad_input_names_file_line_and_cause() {
    vsets(&["info", "absent.gr"]).assert().code(2).stderr(contains("absent.gr: "));
    let bad = vsets(&["info", "-"]).write_stdin("p tw 2 1\n1 3\n").assert();
    bad.code(2).stderr(contains("standard input:2: vertex 3 is out of range"));
}

#[test]
fn results_before_a_bad_line_stand_in_order() {
    let text = "DQc\n".repeat(5000) + "DQ\nDQc\n";
    let line = |at| format!("line {at}: graph6, vertices 5, edges 4, loops 0, components 1\n");
    let expected: String = (1..=5000).map(line).collect();
    let run = vsets(&["info", "-"]).write_stdin(text).assert();
    run.code(2).stdout(expected).stderr(contains(":5001: "));
}
