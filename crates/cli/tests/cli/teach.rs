use std::fs;

use predicates::str::{contains, starts_with};
use serde_json::json;

use crate::{json, json_lines, vsets};

const PETERSEN: &str = "fixtures/petersen.gr";

#[test]
fn every_file_that_teach_writes_is_verified() {
    for of in ["covers", "independent-sets", "dominating-sets"] {
        for size in [&[][..], &["--size", "4"], &["--size", "7"], &["--size", "11"]] {
            for construction in ["small", "paper"] {
                let args = ["teach", PETERSEN, "--of", of, "--construction", construction];
                let file = json(vsets(&args).args(size));
                assert_eq!(
                    (&file["of"], &file["complemented"]),
                    (&json!(of), &json!(of == "covers"))
                );
                let verdict =
                    json(vsets(&["verify", PETERSEN, "-", "--json"]).write_stdin(file.to_string()));
                assert_eq!(verdict["teaches"], true, "{args:?} {size:?}");
            }
        }
    }
}

#[test]
fn the_papers_set_has_every_pair() {
    let mut teach = vsets(&["teach", "-", "--of", "covers", "--construction", "paper"]);
    let file = json(teach.write_stdin("p td 3 2\n1 2\n2 3\n"));
    let expected = json!({
        "version": 1, "of": "covers", "size": null, "construction": "paper", "lower_bound": null,
        "complemented": true, "vertices": ["1", "2", "3"],
        "positive": [["1", "3"]], "negative": [["1", "2"], ["2", "3"]],
    });
    assert_eq!(file, expected);
}

#[test]
fn the_file_depends_on_the_seed_and_not_on_the_threads() {
    let file = |extra: &[&str]| {
        json(
            vsets(&["teach", "fixtures/grid8.gr", "--of", "covers", "--effort", "0.1"]).args(extra),
        )
    };
    assert_eq!(file(&["--threads", "1"]), file(&["--threads", "3"]));
    assert_ne!(file(&[]), file(&["--seed", "2"]));
}

#[test]
fn a_minimum_is_proven_or_the_exit_code_says_not() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("examples.json");
    let teach = |graph| {
        let mut command = vsets(&["teach", graph, "--of", "covers", "--minimum", "--json", "-o"]);
        command.arg(&path);
        command
    };
    // The five non-edges of a pentagon are its maximal independent sets.
    let summary = json(&mut teach("fixtures/cycle5.gr"));
    assert_eq!((&summary["minimum"], &summary["lower_bound"]), (&json!(true), &json!(10)));

    let large = folder.path().join("torus.gr");
    let edges =
        (0..900).flat_map(|v| [1, 30].map(|step| format!("{} {}\n", v + 1, (v + step) % 900 + 1)));
    fs::write(&large, format!("p td 900 1800\n{}", edges.collect::<String>())).unwrap();
    let large = large.to_str().unwrap();
    teach(large).args(["--effort", "0"]).assert().code(3).stderr(contains("not proven fewest"));
    vsets(&["verify", large]).arg(&path).assert().success();
}

#[test]
fn an_explosion_is_refused_before_anything_is_written() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("examples.json");
    fs::write(&path, "earlier").unwrap();
    let cases: [(&[&str], _); 2] = [
        (&["--of", "covers", "--size", "64", "--construction", "paper"], "C(128, 64)"),
        (&["--of", "dominating-sets", "--max-listed", "100000"], "minimal dominating sets"),
    ];
    for (args, cause) in cases {
        let teach = || {
            let mut command = vsets(&["teach", "fixtures/hypercube7.gr"]);
            command.args(args);
            command
        };
        teach().assert().code(3).stdout("").stderr(contains(cause));
        teach().arg("--output").arg(&path).assert().code(3);
    }
    assert_eq!(fs::read_to_string(path).unwrap(), "earlier");
}

#[test]
fn bad_usage_is_explained() {
    let cases: [(&[&str], _); 4] = [
        (&[], "--of"),
        (&["--of", "covers", "--effort", "nan"], "0 or more"),
        (&["--of", "dominating-sets", "--minimum"], "independent sets only"),
        (&["--of", "covers", "--minimum", "--construction", "paper"], "--minimum"),
    ];
    for (args, cause) in cases {
        vsets(&["teach", PETERSEN]).args(args).assert().code(2).stderr(contains(cause));
    }
    let looped = "p td 2 2\n1 2\n2 2\n";
    let args = ["teach", "-", "--of", "covers"];
    vsets(&args).write_stdin(looped).assert().code(2).stderr(contains("loop"));
    vsets(&args).args(["--loops", "ignore"]).write_stdin(looped).assert().success();
}

#[test]
fn a_compressed_file_is_written_and_read_back() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("examples.json.gz");
    vsets(&["teach", PETERSEN, "--of", "covers", "-o"]).arg(&path).assert().success();
    assert!(fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
    vsets(&["verify", PETERSEN]).arg(&path).assert().success();
    // Vertices that are just numbers need no label lines.
    let mut rebuild = vsets(&["learn", "-o", "-", "--examples"]);
    rebuild.arg(&path).assert().success().stdout(starts_with("p tw 10 15\n"));
}

#[test]
fn each_graph_of_a_stream_gets_a_line() {
    // No edge, a path and a triangle, each on three vertices.
    let mut teach = vsets(&["teach", "-", "--of", "covers", "--minimum"]);
    let files = json_lines(teach.write_stdin("B?\nBg\nBw\n"));
    let dimensions: Vec<_> = files.iter().map(|file| file["lower_bound"].as_u64()).collect();
    assert_eq!(dimensions, [1, 3, 3].map(Some));
}

#[test]
fn no_output_replaces_the_input_or_another_output() {
    let folder = tempfile::tempdir().unwrap();
    let graph = "p td 2 1\n1 2\n";
    fs::write(folder.path().join("g.gr"), graph).unwrap();
    let cases: [&[&str]; 5] = [
        &["teach", "g.gr", "--of", "covers", "-o", "./g.gr"],
        &["learn", "g.gr", "-o", "g.gr"],
        &["learn", "g.gr", "--transcript", "g.gr"],
        &["learn", "g.gr", "--transcript", "new", "-o", "new"],
        &["learn", "--examples", "g.gr", "-o", "g.gr"],
    ];
    for args in cases {
        vsets(args).current_dir(&folder).assert().code(2).stderr(contains("named twice"));
    }
    assert_eq!(fs::read_to_string(folder.path().join("g.gr")).unwrap(), graph);
}

#[cfg(unix)]
#[test]
fn an_interruption_while_writing_stops_the_writing() {
    use std::io::{Read, Write};
    use std::process::{Command, Stdio};

    let mut child = Command::new(env!("CARGO_BIN_EXE_vsets"))
        .args(["teach", "-", "--of", "dominating-sets", "--size", "4"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    child.stdin.take().unwrap().write_all(b"p td 80 0\n").unwrap();
    // The 30 MB of examples wait on the full pipe until the signal has been sent.
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let output = child.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(130));
    assert!(!output.stdout.ends_with(b"}\n"));
}
