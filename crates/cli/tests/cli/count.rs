use predicates::str::contains;
use serde_json::json;

use crate::{json, json_lines, vsets};

#[test]
fn every_fixture_has_its_known_count() {
    let answers = include_str!("../../../../fixtures/answers.tsv");
    for row in answers.lines().skip(1).map(|line| line.split('\t').collect::<Vec<_>>()) {
        let found = json(&mut vsets(&["count", "--json", &format!("fixtures/{}", row[0])]));
        assert_eq!([found["vertices"].to_string(), found["edges"].to_string()], row[1..3]);
        assert_eq!(found["of"], "covers");
        if found["exact"] == true {
            assert_eq!(found["count"], row[3]);
        } else {
            let error = found["log10"].as_f64().unwrap() - row[3].parse::<f64>().unwrap().log10();
            assert!(
                error.abs() * std::f64::consts::LN_10
                    < 4.0 * found["relative_error"].as_f64().unwrap()
            );
        }
    }
}

#[test]
fn a_seed_gives_the_same_estimate_on_any_number_of_threads() {
    for method in ["sequential", "estimate"] {
        let [one, two] = ["1", "2"].map(|threads| {
            let mut found = json(&mut vsets(&[
                "count",
                "fixtures/hypercube6.gr",
                "--json",
                "--method",
                method,
                "--threads",
                threads,
            ]));
            found["seconds"].take();
            found
        });
        assert_eq!(one, two);
        assert_eq!(one["exact"], false);
    }
}

#[test]
fn sizes_of_covers_mirror_those_of_independent_sets() {
    let by_size = |of| {
        json(&mut vsets(&["count", "fixtures/petersen.gr", "--json", "--by-size", "--of", of]))
    };
    let pairs = |found: &serde_json::Value| -> Vec<_> {
        found["by_size"]
            .as_array()
            .unwrap()
            .iter()
            .map(|entry| json!([entry["size"], entry["count"]]))
            .collect()
    };
    let covers = by_size("covers");
    assert_eq!(
        json!(pairs(&covers)),
        json!([[6, "5"], [7, "30"], [8, "30"], [9, "10"], [10, "1"]])
    );
    assert_eq!(
        json!(pairs(&by_size("independent-sets"))),
        json!([[0, "1"], [1, "10"], [2, "30"], [3, "30"], [4, "5"]])
    );
    assert_eq!(
        (&covers["minimum_cover_size"], &covers["minimum_covers"]),
        (&json!(6), &json!("5"))
    );

    let none = json(&mut vsets(&[
        "count",
        "fixtures/petersen.gr",
        "--json",
        "--size",
        "5",
        "--of",
        "covers",
    ]));
    assert_eq!(
        (&none["count"], &none["log10"], &none["exact"]),
        (&json!("0"), &json!(null), &json!(true))
    );
}

#[test]
fn questions_with_a_mirror_image_ask_for_the_kind_of_set() {
    let commands: [&[&str]; 5] = [
        &["count", "--by-size"],
        &["count", "--size", "2"],
        &["count", "--fugacity", "2"],
        &["marginals"],
        &["sample"],
    ];
    for command in commands {
        vsets(command).arg("fixtures/cycle5.gr").assert().code(2).stderr(contains("needs --of"));
    }
}

#[test]
fn weights_are_exact_fractions_and_unknown_labels_are_errors() {
    let weighted = ["count", "fixtures/cycle5.gr", "--json", "--of", "independent-sets"];
    // 1 + 5x + 5x².
    assert_eq!(json(vsets(&weighted).args(["--fugacity", "0.1"]))["count"], "31/20");
    assert_eq!(json(vsets(&weighted).args(["--fugacity", "-1/2"]))["count"], "-1/4");
    let with_file = |rows: &str| {
        let mut command = vsets(&weighted);
        command.args(["--weights", "-"]).write_stdin(rows);
        command
    };
    // The 8 sets without vertex 1, and the 3 with it.
    assert_eq!(json(&mut with_file("vertex,weight\n1,0.5\n"))["count"], "19/2");
    with_file("1,2\n9,3\n")
        .assert()
        .code(2)
        .stderr(contains("standard input:2: the graph has no vertex \"9\""));
    with_file("1,2\n2,x\n").assert().code(2).stderr(contains("standard input:2"));
    with_file("1,2\n1,3\n")
        .assert()
        .code(2)
        .stderr(contains("already has the weight 2, on line 1"));
}

#[test]
fn many_graphs_give_a_line_each_up_to_a_bad_one() {
    // A triangle, three isolated vertices, and a path.
    vsets(&["count", "-"]).write_stdin("Bw\nB?\nBg\n").assert().success().stdout("4\n8\n5\n");
    let lines =
        json_lines(vsets(&["count", "-", "--json", "--of", "cliques"]).write_stdin("Bw\nB?\n"));
    assert_eq!(
        [&lines[0]["count"], &lines[1]["count"], &lines[1]["line"]],
        [&json!("8"), &json!("4"), &json!(2)]
    );
    let bad = vsets(&["count", "-", "--format", "graph6"]).write_stdin("Bw\nB?\nB\nBg\n").assert();
    bad.code(2).stdout("4\n8\n").stderr(contains("standard input:3"));
}

#[test]
fn an_exact_count_out_of_time_gives_bounds_and_no_count() {
    let graph = vsets(&["generate", "regular", "3000", "6"]).output().unwrap().stdout;
    let mut command = vsets(&["count", "-", "--json", "--method", "exact", "--time-limit", "0.2s"]);
    let stdout = command.write_stdin(graph).assert().code(3).get_output().stdout.clone();
    let found: serde_json::Value = serde_json::from_slice(&stdout).unwrap();
    assert!(
        found["count"].is_null() && found["log10"].is_null() && found["log10_bounds"][0].is_f64()
    );
}

#[test]
#[cfg(target_os = "linux")]
fn the_memory_limit_holds_however_many_threads_are_asked_for() {
    let folder = tempfile::tempdir().unwrap();
    let graph = folder.path().join("cubic.gr");
    vsets(&["generate", "regular", "190", "3", "--output"]).arg(&graph).assert().success();
    let mut count = std::process::Command::new(env!("CARGO_BIN_EXE_vsets"))
        .args(["count", "--method", "exact", "--time-limit", "3s"])
        .args(["--threads", "32", "--memory-limit", "150MiB"])
        .arg(&graph)
        .stdout(std::process::Stdio::null())
        .spawn()
        .unwrap();
    let mut peak_kibibytes = 0;
    while count.try_wait().unwrap().is_none() {
        let status = std::fs::read_to_string(format!("/proc/{}/status", count.id())).unwrap();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")?.strip_suffix("kB"));
        peak_kibibytes = peak.map_or(peak_kibibytes, |peak| peak.trim().parse().unwrap());
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    assert!(matches!(count.wait().unwrap().code(), Some(0 | 3)));
    assert!((1..150 << 10).contains(&peak_kibibytes), "the peak was {peak_kibibytes} KiB");
}

/// The Slurm script gives a memory limit, and the allocated CPUs in this variable.
#[test]
#[cfg(target_os = "linux")]
fn a_memory_limit_keeps_the_threads_of_the_environment() {
    use std::io::{BufRead, BufReader};

    let threads = |wanted: &str| {
        let mut sample = std::process::Command::new(env!("CARGO_BIN_EXE_vsets"))
            .args(["sample", "../../fixtures/petersen.gr", "--of", "covers", "-n", "100000"])
            .args(["--memory-limit", "8GiB"])
            .env("RAYON_NUM_THREADS", wanted)
            .stdout(std::process::Stdio::piped())
            .spawn()
            .unwrap();
        // After its first line it has started all its threads, and waits on the full pipe.
        let mut output = BufReader::new(sample.stdout.take().unwrap());
        output.read_line(&mut String::new()).unwrap();
        let threads = std::fs::read_dir(format!("/proc/{}/task", sample.id())).unwrap().count();
        drop(output);
        sample.wait().unwrap();
        threads
    };
    assert!(threads("20") > threads("1") + 15);
}

#[test]
fn plots_are_written_as_svg() {
    let folder = tempfile::tempdir().unwrap();
    let kinds: [&[&str]; 2] = [&["--by-size", "--of", "covers"], &["--method", "sequential"]];
    for (kind, name) in kinds.into_iter().zip(["sizes.svg", "weights.svg"]) {
        let path = folder.path().join(name);
        vsets(&["count", "fixtures/queen5.col"])
            .args(kind)
            .arg("--plot")
            .arg(&path)
            .assert()
            .success();
        assert!(std::fs::read_to_string(path).unwrap().contains("queen5.col: vertex covers"));
    }
    vsets(&["count", "fixtures/queen5.col", "--plot", "unwritten.svg"]).assert().code(2);
}

#[test]
fn a_bad_graph_file_is_bad_input() {
    vsets(&["count", "no-such.gr"]).assert().code(2).stderr(contains("no-such.gr"));
    for (text, cause) in [
        ("", "standard input"),
        ("p td 3 2\n1 2\n", "standard input:"),
        ("p td 3 1\n1 4\n", "standard input:2"),
    ] {
        vsets(&["count", "-"])
            .write_stdin(text)
            .assert()
            .code(2)
            .stdout("")
            .stderr(contains(cause));
    }
}

#[test]
fn a_graph_with_no_answer_does_not_end_a_stream() {
    let hard =
        vsets(&["generate", "regular", "600", "6", "--format", "graph6"]).output().unwrap().stdout;
    let mut command = vsets(&["count", "-", "--method", "exact", "--time-limit", "0.2s"]);
    let done = command.write_stdin([b"Bw\n", &hard[..], b"Bg\n"].concat()).assert();
    done.code(3).stdout("4\n?\n5\n").stderr(contains("first on line 2"));
}

#[test]
fn a_time_limit_holds_during_huge_products_and_a_plot_never_replaces_a_graph() {
    let args =
        ["count", "-", "--by-size", "--of", "covers", "--method", "exact", "--time-limit", "0.2s"];
    vsets(&args).write_stdin("p td 30000 0\n").assert().code(3).stdout(contains("certain bounds"));
    vsets(&args).args(["--plot", "graph.gr"]).assert().code(2).stderr(contains(".svg"));
}

#[test]
fn the_weights_in_a_graph_file_are_used_or_noted() {
    let count = |text: &str, flags: &[&str]| {
        let mut command = vsets(&["count", "-", "--json"]);
        command.args(flags).write_stdin(text);
        command
    };
    // The models are {1}, {2} and {1, 2}: 0.3 * 0.6 + 0.7 * 0.4 + 0.3 * 0.4.
    let formula = "p cnf 2 1\nc p weight 1 0.3 0\nc p weight -1 0.7 0\nc p weight 2 0.4 0\nc p weight -2 0.6 0\n1 2 0\n";
    for flags in [&[][..], &["--of", "independent-sets"]] {
        assert_eq!(json(&mut count(formula, flags))["count"], "29/50");
    }
    count(formula, &["--of", "cliques"]).assert().code(2).stderr(contains("weights of its own"));

    let graph = "p edge 2 1\nn 1 5\nn 2 7\ne 1 2\n";
    count(graph, &[]).assert().success().stderr(contains("--file-weights"));
    assert_eq!(
        json(&mut count(graph, &["--file-weights", "--of", "independent-sets"]))["count"],
        "13"
    );
}
