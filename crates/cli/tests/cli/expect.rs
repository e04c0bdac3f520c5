use predicates::str::contains;
use serde_json::json;

use crate::{json, json_lines, vsets};

fn generated(arguments: &[&str]) -> Vec<u8> {
    vsets(&["generate"]).args(arguments).output().unwrap().stdout
}

#[test]
fn the_worked_example_gives_six_with_its_vectors_and_table() {
    let report =
        json(&mut vsets(&["expect", "fixtures/example.gr", "--vectors", "--table", "--json"]));
    assert_eq!((&report["expected"], &report["exact"]), (&json!("6"), &json!(false)));
    assert_eq!(report["p"], json!(["2/3", "1", "1", "0"]));
    assert_eq!(report["q"], json!(["1/3", "0", "0", "1"]));
    assert_eq!(report["table"], json!(["1", "1", "0.16666667", "0", "0"]));
}

#[test]
fn the_star_is_counted_exactly() {
    vsets(&["expect", "fixtures/star7.gr"])
        .assert()
        .success()
        .stdout("65 vertex covers (exact: every q is 0 or 1)\n");
}

#[test]
fn a_fraction_is_given_for_small_graphs_only() {
    // On the path 1-2-3, Q = (1/2, 0, 1): four sets of up to one vertex, and two pairs at 1/2.
    // With the edge 1-2 alone, the pair 2-3 and a quarter of the triple come on top.
    let fraction = |graph: &[u8]| {
        let mut command = vsets(&["expect", "-", "--fraction", "--json"]);
        command.write_stdin(graph);
        command
    };
    assert_eq!(json(&mut fraction(b"p tw 3 2\n1 2\n2 3\n"))["expected"], "5");
    assert_eq!(json(&mut fraction(b"p tw 3 1\n1 2\n"))["expected"], "25/4");
    fraction(&generated(&["path", "201"])).assert().code(2).stderr(contains("up to 200 vertices"));
}

#[test]
fn a_value_past_the_range_of_floats_is_printed() {
    let report = json(vsets(&["expect", "-", "--json"]).write_stdin(generated(&["path", "3000"])));
    let (_, exponent) = report["expected"].as_str().unwrap().split_once('e').unwrap();
    assert_eq!(exponent.parse(), Ok(report["log10"].as_f64().unwrap().floor()));
    assert!(exponent.parse::<u32>().unwrap() > 600);
}

#[test]
fn a_stream_gets_a_line_for_each_graph() {
    let lines = json_lines(vsets(&["expect", "-", "--json"]).write_stdin(generated(&["all", "3"])));
    let values =
        lines.iter().map(|line| line["expected"].as_str().unwrap().parse::<f64>().unwrap());
    assert_eq!(values.collect::<Vec<_>>(), [8.0, 6.25, 6.25, 5.0, 6.0, 5.0, 5.0, 4.0]);
}
