//! Whatever a writer accepts reads back the same.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use vsets_graph_core::io::{self, Format, ReadOptions, WriteError, Writer};
use vsets_graph_core::{Graph, Labels};

use crate::{read, sketch};

fn graphs() -> impl Strategy<Value = Graph> {
    // Powers of two have their own padding in sparse6, and 63 starts the longer sizes.
    let sizes = prop_oneof![3 => 1..10usize, 1 => 15..18usize, 1 => 61..66usize];
    (sizes, any::<bool>()).prop_flat_map(|(n, loops)| {
        prop::collection::vec((0..n, 0..n), 0..4 * n).prop_map(move |edges| {
            Graph::from_edges(n, edges.into_iter().filter(|(u, v)| loops || u != v))
        })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::with_cases(400) })]

    #[test]
    fn every_writer_round_trips(graph in graphs(), stems in prop::collection::vec("[a #%\"'\\\\,;=<&é\t\n{-]{0,4}", 66)) {
        let names = graph.vertices().map(|v| format!("{}{v}{}", stems[v].trim_start(), stems[65 - v].trim_end()));
        for labels in [Labels::named(names.collect()), Labels::consecutive(1, graph.vertex_count())] {
            for format in Format::WRITABLE {
                let Ok(writer) = Writer::new(format, &graph, &labels) else { continue };
                let mut text = Vec::new();
                writer.write(&mut text).unwrap();
                let mut options = ReadOptions::default();
                options.hint = Some(format);
                options.exact_names = format == Format::Csv;
                let mut again = io::read(&text[..], &options).map_err(|error| TestCaseError::fail(format!("{format}: {error}")))?;
                if writer.writes_labels() {
                    let found = sketch(&again);
                    (again.graph, again.labels) = (graph.clone(), labels.clone());
                    prop_assert_eq!(found, sketch(&again), "{}", format);
                } else {
                    prop_assert_eq!(&again.graph, &graph, "{}", format);
                }
            }
        }
    }

    #[test]
    fn ids_of_every_length_keep_their_value(u in any::<u64>(), shifts in (1..64u32, 1..64u32)) {
        let ids = [u >> shifts.0, u.rotate_left(7) >> shifts.1].map(|id| id.to_string());
        let loaded = read(format!("from to\n{} {}\n# padding\n", ids[0], ids[1])).unwrap();
        prop_assert!(ids.iter().all(|id| loaded.labels.index().contains_key(&**id)));
    }
}

#[test]
fn a_format_that_would_lose_something_is_refused() {
    let (graph, labels) = (Graph::from_edges(3, [(0, 1), (1, 1)]), Labels::consecutive(1, 3));
    for format in Format::WRITABLE {
        let expected = match format {
            Format::Metis | Format::Graph6 => Some(WriteError::LosesLoops(format, 1)),
            Format::EdgeList | Format::Csv => Some(WriteError::LosesVertices(format, 1)),
            _ => None,
        };
        assert_eq!(Writer::new(format, &graph, &labels).err(), expected);
    }
}

#[test]
fn control_characters_are_refused() {
    let (graph, labels) = (Graph::from_edges(1, [(0, 0)]), Labels::named(vec!["\x01".repeat(9)]));
    for format in [Format::EdgeList, Format::Csv, Format::Dot, Format::GraphMl] {
        assert!(Writer::new(format, &graph, &labels).is_err());
    }
}

#[test]
fn a_graph_without_vertices_is_not_written_as_a_bare_header() {
    let (graph, labels) = (Graph::from_edges(0, []), Labels::consecutive(1, 0));
    assert!(Writer::new(Format::Csv, &graph, &labels).is_err());
}

#[test]
fn mckays_examples_are_written_byte_for_byte() {
    for line in ["DQc\n", ":Fa@x^\n"] {
        let (loaded, mut text) = (read(line).unwrap(), Vec::new());
        Writer::new(loaded.format, &loaded.graph, &loaded.labels)
            .unwrap()
            .write(&mut text)
            .unwrap();
        assert_eq!(text, line.as_bytes());
    }
}

#[test]
fn a_graph_too_large_for_the_cache_keeps_every_edge() {
    const VERTICES: usize = 70_001;
    let pairs = (0..200_000).map(|at| (at * 7919 % VERTICES, at * at % (VERTICES - 5)));
    let lines = pairs.clone().map(|(u, v)| format!("{} {}\n", u + 1, v + 1));
    let text = format!("p tw {VERTICES} 200000\n") + &lines.collect::<String>();
    let graph = crate::read(text).unwrap().graph;
    let mut arcs: Vec<_> =
        pairs.filter(|(u, v)| u != v).flat_map(|(u, v)| [(u, v), (v, u)]).collect();
    arcs.sort_unstable();
    arcs.dedup();
    assert!(graph.vertices().flat_map(|u| graph.neighbors(u).map(move |v| (u, v))).eq(arcs));
}
