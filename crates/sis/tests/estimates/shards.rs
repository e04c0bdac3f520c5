//! Splitting an estimate and merging it again.

use vsets_graph_core::generators::{edgeless, hypercube};
use vsets_graph_core::{Control, Graph};
use vsets_sis::{Error, Method, Options, Shard, estimate_shard, merge};

use crate::traps::near_join;
use crate::{assert_calibrated, seeded, unweighted, z_score};

fn split(graph: &Graph, count: u64, options: &Options) -> Vec<Shard> {
    let shard = |index| {
        estimate_shard(graph, &unweighted(graph), index, count, options, &Control::default())
    };
    (0..count).map(|index| shard(index).unwrap()).collect()
}

#[test]
fn merged_estimates_are_calibrated_and_precise_enough() {
    let merged = |seed| {
        let report = merge(&split(&hypercube(5), 4, &seeded(seed))).unwrap();
        assert!(
            report.stopped.is_none() && report.estimate.as_ref().unwrap().relative_error < 0.012
        );
        z_score(&report, 254_475f64.ln())
    };
    assert_calibrated(&(0..30).map(merged).collect::<Vec<_>>());
}

#[test]
fn traps_settled_graphs_and_the_sequential_method_merge() {
    let sequential = Options { method: Method::Sequential, samples: Some(1001), ..seeded(1) };
    let report = merge(&split(&hypercube(4), 3, &sequential)).unwrap();
    assert!(z_score(&report, 743f64.ln()).abs() < 4.0);
    assert_eq!(report.estimate.unwrap().samples, 1001);
    for (graph, truth) in [near_join(12, 10, 42), (edgeless(3), 8f64.ln())] {
        assert!(z_score(&merge(&split(&graph, 2, &seeded(1))).unwrap(), truth).abs() < 4.0);
    }
}

#[test]
fn only_distinct_shards_of_one_estimate_merge() {
    let own = split(&hypercube(4), 2, &seeded(1));
    let with = |other: &Shard| merge(&[own[0].clone(), other.clone()]);
    assert_eq!(with(&own[0]), Err(Error::RepeatedShard { index: 0 }));
    for (graph, count, seed) in [(3, 2, 1), (4, 3, 1), (4, 2, 2)] {
        assert_eq!(
            with(&split(&hypercube(graph), count, &seeded(seed))[1]),
            Err(Error::ForeignShard)
        );
    }
    assert_eq!(merge(&[]), Err(Error::NoShards));
    assert_eq!(merge(&[own[1].clone(), own[0].clone()]), merge(&own));
    let partial = merge(&own[..1]).unwrap();
    assert!(partial.stopped.is_some() && z_score(&partial, 743f64.ln()).abs() < 4.0);
}
