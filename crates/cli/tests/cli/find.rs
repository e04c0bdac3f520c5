use predicates::str::contains;
use serde_json::{Value, json};

use crate::{json, vsets};

#[test]
fn the_petersen_graph_has_its_known_optima() {
    let optima = [
        ("covers", 6),
        ("independent-sets", 4),
        ("cliques", 2),
        ("dominating-sets", 3),
        ("total-dominating-sets", 4),
        ("perfect-matchings", 5),
    ];
    for (of, optimum) in optima {
        let found = json(&mut vsets(&["find", "fixtures/petersen.gr", "--json", "--of", of]));
        let text = json!(optimum.to_string());
        assert_eq!(
            [&found["value"], &found["bound"], &found["optimal"]],
            [&text, &text, &json!(true)]
        );
        assert_eq!(found["set"].as_array().unwrap().len(), optimum);
    }
}

#[test]
fn weights_in_the_graph_file_need_a_choice() {
    let find = |flags: &[&str]| {
        let mut command = vsets(&["find", "-", "--json", "--of", "covers"]);
        command.args(flags).write_stdin("p edge 3 2\nn 1 1\nn 2 5\nn 3 2\ne 1 2\ne 2 3\n");
        command
    };
    find(&[]).assert().code(2).stderr(contains("--file-weights")).stderr(contains("--unweighted"));
    assert_eq!(json(&mut find(&["--unweighted"]))["set"], json!(["2"]));
    let weighted = json(&mut find(&["--file-weights"]));
    assert_eq!((&weighted["set"], &weighted["value"]), (&json!(["1", "3"]), &json!("3")));
}

#[test]
fn a_graph_with_no_such_set_is_an_error() {
    let mut command = vsets(&["find", "fixtures/star7.gr", "--of", "perfect-matchings"]);
    command.assert().code(2).stdout("").stderr(contains("no perfect matchings"));
}

#[test]
fn the_time_limit_gives_a_set_and_a_bound_that_are_not_called_optimal() {
    let graph = vsets_graph_core::generators::gnp(600, 0.03, 1);
    let edges = String::from_iter(graph.edges().map(|(u, v)| format!("v{u} v{v}\n")));
    let mut command = vsets(&["find", "-", "--json", "--of", "covers", "--time-limit", "200ms"]);
    let ended = command.write_stdin(edges).assert().code(3).stderr(contains("not proved"));
    let found: Value = serde_json::from_slice(&ended.get_output().stdout).unwrap();
    let [value, bound] =
        ["value", "bound"].map(|field| found[field].as_str().unwrap().parse::<usize>().unwrap());
    assert!(found["optimal"] == false && bound < value && found["gap"].as_f64().unwrap() > 0.0);
    assert_eq!(found["set"].as_array().unwrap().len(), value);
}
