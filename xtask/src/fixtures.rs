//! `cargo xtask fixtures`: small graphs, and their numbers of covers by routes other than ours.

use std::fs;

use anyhow::{Context, Result, ensure};
use vsets_graph_core::Graph;
use vsets_graph_core::generators::{self, Model};

use crate::repository;

/// Where a fixture's answer comes from.
enum Answer {
    Enumerated,
    /// The count, and the closed form or publication that gives it.
    Known(u128, &'static str),
}

fn fixtures() -> Vec<(&'static str, Graph, Answer)> {
    use Answer::{Enumerated, Known};
    let example = Graph::from_edges(4, [(0, 1), (0, 2), (1, 2), (1, 3), (2, 3)]);
    let petersen = (0..5).flat_map(|v| [(v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)]);
    vec![
        ("example.gr", example, Enumerated),
        ("star7.gr", generators::star(7), Known((1 << 6) + 1, "2^6 + 1")),
        ("path10.gr", generators::path(10), Known(144, "Fibonacci number 12")),
        ("cycle5.gr", generators::cycle(5), Known(11, "Lucas number 5")),
        ("petersen.gr", Graph::from_edges(10, petersen), Enumerated),
        ("hypercube4.gr", generators::hypercube(4), Known(743, "OEIS A027624")),
        ("hypercube6.gr", generators::hypercube(6), Known(19_768_832_143, "OEIS A027624")),
        (
            "hypercube7.gr",
            generators::hypercube(7),
            Known(78_685_477_899_897_082_403, "an unreviewed public claim"),
        ),
        ("grid8.gr", generators::grid(8, 8), Known(660_647_962_955, "OEIS A006506")),
        ("queen5.col", generators::queen(5, 5), Known(462, "OEIS A287227")),
        ("model1.gr", generators::model(Model::One, 1), Enumerated),
    ]
}

/// The name and the content of every file.
fn files() -> Vec<(&'static str, String)> {
    let mut answers = String::from("file\tvertices\tedges\tcovers\tsource\n");
    let mut files = Vec::new();
    for (name, graph, answer) in fixtures() {
        let (covers, source) = match answer {
            Answer::Enumerated => {
                (enumerate(&graph, &Vec::from_iter(graph.vertices())), "brute force")
            }
            Answer::Known(covers, source) => (covers, source),
        };
        let (n, m) = (graph.vertex_count(), graph.edge_count());
        answers += &format!("{name}\t{n}\t{m}\t{covers}\t{source}\n");
        let (problem, prefix) = if name.ends_with(".col") { ("edge", "e ") } else { ("td", "") };
        let edges = graph.edges().map(|(u, v)| format!("{prefix}{} {}\n", u + 1, v + 1));
        files.push((name, format!("p {problem} {n} {m}\n{}", edges.collect::<String>())));
    }
    files.push(("answers.tsv", answers));
    files
}

/// Visits every independent subset of `candidates`, one by one.
fn enumerate(graph: &Graph, candidates: &[usize]) -> u128 {
    let starting_at = |(at, &v): (usize, &usize)| {
        let rest = candidates[at + 1..].iter().filter(|&&u| !graph.has_edge(u, v));
        enumerate(graph, &rest.copied().collect::<Vec<_>>())
    };
    1 + candidates.iter().enumerate().map(starting_at).sum::<u128>()
}

pub fn write() -> Result<()> {
    let folder = repository().join("fixtures");
    fs::create_dir_all(&folder)?;
    files().into_iter().try_for_each(|(name, content)| {
        fs::write(folder.join(name), content).with_context(|| format!("fixtures/{name}"))
    })
}

pub fn check() -> Result<()> {
    let folder = repository().join("fixtures");
    let files = files();
    for (name, content) in &files {
        let found = fs::read(folder.join(name)).with_context(|| format!("fixtures/{name}"))?;
        ensure!(
            found == content.as_bytes(),
            "fixtures/{name} is stale: run `cargo xtask fixtures`"
        );
    }
    for entry in fs::read_dir(folder)? {
        let found = entry?.file_name();
        let generated = files.iter().any(|&(name, _)| found == name);
        ensure!(generated, "fixtures/{} is not a generated file", found.display());
    }
    Ok(())
}
