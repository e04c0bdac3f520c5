use assert_cmd::assert::Assert;
use predicates::str::contains;
use serde_json::{Value, json};

use crate::vsets;

const PENTAGON: &str = "fixtures/cycle5.gr";

/// A teaching set as a user might write it: numbers for names, and no optional field.
fn examples() -> Value {
    json!({
        "version": 1, "of": "independent-sets", "vertices": [5, 4, 3, 2, 1],
        "positive": [[1, 3], [1, 4], [2, 4], [5, 2], [3, 5]],
        "negative": [[1, 2], [2, 3], [3, 4], [4, 5], [5, 1]],
    })
}

fn with(field: &str, value: Value) -> String {
    let mut file = examples();
    file[field] = value;
    file.to_string()
}

fn verify(file: impl Into<Vec<u8>>) -> Assert {
    vsets(&["verify", PENTAGON, "-", "--json"]).write_stdin(file).assert()
}

fn refutation(file: String) -> Value {
    let report: Value = serde_json::from_slice(&verify(file).code(1).get_output().stdout).unwrap();
    assert_eq!(report["teaches"], false);
    report
}

#[test]
fn a_file_of_version_1_still_opens() {
    let frozen = "crates/cli/tests/frozen/examples-v1.json";
    vsets(&["verify", "fixtures/petersen.gr", frozen]).assert().success();
}

#[test]
fn a_users_file_reads_however_it_was_saved() {
    let text = serde_json::to_string_pretty(&examples()).unwrap().replace('\n', "\r\n");
    let marked = format!("\u{feff}{text}");
    let wide: Vec<_> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [text.into_bytes(), marked.into_bytes(), wide] {
        verify(bytes).success().stdout(contains(r#""teaches":true"#));
    }
}

#[test]
fn a_wrong_label_is_shown() {
    let report = refutation(with("negative", json!([[1, 2], [4, 2]])));
    assert_eq!((&report["reason"], &report["label"]), (&json!("mislabelled"), &json!("negative")));
    assert_eq!((&report["index"], &report["example"]), (&json!(1), &json!(["2", "4"])));
}

#[test]
fn a_missing_example_gives_a_rival() {
    let report = refutation(with("positive", json!([[1, 3], [1, 4], [2, 4], [2, 5]])));
    assert_eq!((&report["reason"], &report["holds_in"]), (&json!("rival"), &json!("graph")));
    assert_eq!(report["witness"], json!(["3", "5"]));
    assert_eq!(report["rival"]["added"], json!([["3", "5"]]));
    assert_eq!(report["rival"]["edges"].as_array().unwrap().len(), 6);
}

#[test]
fn a_malformed_file_gets_its_place_and_cause() {
    let good = examples().to_string();
    let cases = [
        (String::new(), "not valid JSON"),
        (good[..good.len() - 9].into(), "not valid JSON"),
        (format!("{good}{good}"), "trailing characters"),
        ("7".into(), "expected the JSON object of an example file"),
        (good.replace("negative", "negatives"), "missing field `negative`"),
        (good.replacen('{', r#"{"positive":[],"#, 1), "duplicate field `positive`"),
        (with("version", json!(2)), "version 2"),
        (with("of", json!("cliques")), "must be one of covers"),
        (with("Size", json!(2)), r#"is "size" meant?"#),
        (with("complement", json!(true)), r#"is "complemented" meant?"#),
        (with("size", json!(-1)), "-1"),
        (with("positive", json!([[1, 3], [1, 9]])), r#"positive example 2 names vertex "9""#),
        (with("negative", json!([[1, 2, 1]])), r#"negative example 1 names vertex "1" twice"#),
        (with("positive", json!([1, 3])), "positive example 1 to be an array"),
        (with("positive", json!([[1, null]])), "expected the name of a vertex"),
        (with("vertices", json!([1, 2, 3, 4, 5, 6])), r#""6", which is not in the graph"#),
        (with("vertices", json!([1, 2, 4, 5])), r#"lacks vertex "3""#),
    ];
    for (file, cause) in cases {
        verify(file)
            .code(2)
            .stdout("")
            .stderr(contains("standard input:1:"))
            .stderr(contains(cause));
    }
    vsets(&["verify", PENTAGON, "absent.json"]).assert().code(2).stderr(contains("absent.json"));
    vsets(&["verify", "-", "-"]).assert().code(2).stderr(contains("cannot both be"));
}
