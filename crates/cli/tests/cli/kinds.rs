use predicates::str::contains;
use serde_json::json;

use crate::{json, json_lines, vsets};

const SQUARE: &str = "ann bob\nbob cy-z\ncy-z di\ndi ann\n";

fn on_square(args: &[&str]) -> assert_cmd::Command {
    let mut command = vsets(args);
    command.arg("-").write_stdin(SQUARE);
    command
}

#[test]
fn a_member_of_a_matching_is_a_pair_of_labels() {
    let listed = on_square(&["list", "--of", "perfect-matchings"]).output().unwrap().stdout;
    let mut lines: Vec<_> = str::from_utf8(&listed).unwrap().lines().collect();
    lines.sort();
    assert_eq!(lines, [r#"ann-bob "cy-z"-di"#, r#"ann-di bob-"cy-z""#]);
    let drawn = json(&mut on_square(&["sample", "--of", "matchings", "--size", "2", "--json"]));
    assert_eq!((&drawn["set"][0][0], &drawn["exact"]), (&json!("ann"), &json!(true)));
    let chances =
        json(&mut on_square(&["marginals", "--of", "matchings", "--size", "1", "--json"]));
    assert_eq!(chances["marginals"][0], json!(["ann", "bob", 0.25]));
}

#[test]
fn the_weights_of_a_matching_are_those_of_its_edges() {
    let weighted = |rows: &str| {
        let mut command = vsets(&["count", "fixtures/cycle5.gr", "--of", "matchings", "--json"]);
        command.args(["--weights", "-"]).write_stdin(rows);
        command
    };
    // The 8 matchings without that edge, and the 3 with it.
    assert_eq!(json(&mut weighted("from,to,weight\n2,1,0.5\n"))["count"], "19/2");
    weighted("1,3,2\n").assert().code(2).stderr(contains(":1: the graph has no edge between"));
}

#[test]
fn a_list_is_lazy_and_its_lines_are_json() {
    let first = json_lines(&mut vsets(&[
        "list",
        "fixtures/hypercube7.gr",
        "--of",
        "dominating-sets",
        "-n",
        "3",
        "--json",
    ]));
    assert!(
        first.len() == 3
            && first[0]["of"] == "dominating-sets"
            && first[0]["set"] != first[1]["set"]
    );
    on_square(&["list", "--of", "cliques", "--size", "0", "--json"])
        .assert()
        .stdout("{\"of\":\"cliques\",\"set\":[]}\n");
}

#[test]
fn a_count_with_no_estimate_ends_with_bounds_and_its_cost() {
    let graph = vsets(&["generate", "regular", "600", "4"]).output().unwrap().stdout;
    let mut command = vsets(&["count", "-", "--of", "maximal-independent-sets"]);
    command
        .write_stdin(graph)
        .assert()
        .code(3)
        .stdout(contains("certain bounds"))
        .stderr(contains("is predicted to take"));
}

#[test]
fn a_file_with_weights_is_not_optimised_without_them_by_accident() {
    let optimal = |flags: &[&str]| {
        let mut command = vsets(&["count", "-", "--of", "independent-sets", "--optimal", "--json"]);
        command.args(flags).write_stdin("p edge 3 2\nn 2 2.5\ne 1 2\ne 2 3\n");
        command
    };
    optimal(&[]).assert().code(2).stderr(contains("--unweighted"));
    assert_eq!(json(&mut optimal(&["--file-weights"]))["optimum"], "5/2");
    assert_eq!(json(&mut optimal(&["--unweighted"]))["optimum"], "2");
}

#[test]
fn a_matching_is_not_optimised_without_its_edge_weights_by_accident() {
    for command in ["count", "list"] {
        let mut run = vsets(&[command, "-", "--of", "matchings", "--optimal"]);
        run.write_stdin("u,v,weight\na,b,1\nb,c,10\nc,d,1\n");
        run.assert().code(2).stderr(contains("--unweighted"));
        run.arg("--unweighted").assert().success();
    }
}

/// A graph6 line of the complete graph on 60 vertices, which no engine can sweep.
fn k60() -> String {
    format!("{{{}\n", "~".repeat(295))
}

#[test]
fn small_sizes_are_counted_where_the_total_is_out_of_reach() {
    // Two disjoint edges are four vertices, paired in one of three ways.
    for (size, count) in [("1", "1770"), ("2", "1462905")] {
        let mut run = vsets(&["count", "-", "--format", "graph6", "--of", "matchings", "--json"]);
        assert_eq!(json(run.args(["--size", size]).write_stdin(k60()))["count"], count);
    }
}

#[test]
fn a_list_of_optima_that_are_out_of_reach_is_refused() {
    let mut run = vsets(&["list", "-", "--format", "graph6", "--of", "matchings", "--optimal"]);
    run.write_stdin(k60()).assert().code(3).stderr(contains("--method exact"));
}
