use std::collections::BTreeSet;

use predicates::str::{contains, starts_with};

use crate::{json_lines, vsets};

#[test]
fn samples_reach_every_set_and_do_not_depend_on_the_threads() {
    let args =
        ["sample", "fixtures/petersen.gr", "--json", "--of", "covers", "--size", "6", "-n", "300"];
    let [one, two] =
        ["1", "2"].map(|threads| json_lines(vsets(&args).args(["--threads", threads])));
    assert_eq!(one, two);
    assert!(
        one.iter().all(|line| line["exact"] == true && line["set"].as_array().unwrap().len() == 6)
    );
    assert_eq!(one.iter().map(|line| line["set"].to_string()).collect::<BTreeSet<_>>().len(), 5);
}

#[test]
fn approximate_samples_say_so_even_when_quiet() {
    let args = ["sample", "fixtures/grid8.gr", "--of", "covers", "--method", "estimate", "--quiet"];
    vsets(&args).assert().success().stdout(starts_with("# vertex covers, approximately uniform\n"));
    assert_eq!(json_lines(vsets(&args).arg("--json"))[0]["exact"], false);
}

#[test]
fn a_size_that_no_set_has_is_an_error() {
    vsets(&["sample", "fixtures/petersen.gr", "--of", "cliques", "--size", "3"])
        .assert()
        .code(2)
        .stderr(contains("no such set"));
}
