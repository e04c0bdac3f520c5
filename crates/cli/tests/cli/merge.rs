use predicates::str::contains;

use crate::{json, vsets};

fn shard(graph: &str, share: &str, method: &str) -> Vec<u8> {
    let mut command = vsets(&["count", graph, "--shard", share, "--method", method]);
    command.assert().success().get_output().stdout.clone()
}

#[test]
fn exact_shards_merge_and_missing_ones_are_named() {
    let shards = ["1/3", "2/3", "3/3"].map(|share| shard("fixtures/hypercube6.gr", share, "exact"));
    assert!(serde_json::from_slice::<serde_json::Value>(&shards[0]).unwrap()["count"].is_null());
    assert_eq!(
        json(vsets(&["merge", "-", "--json"]).write_stdin(shards.concat()))["count"],
        "19768832143"
    );

    let merge = |parts: &[&[u8]]| vsets(&["merge", "-"]).write_stdin(parts.concat()).assert();
    merge(&[&shards[1]]).code(3).stderr(contains("2 of 3 shards are missing: 1,3"));
    merge(&[&shards[1], &shards[1]])
        .code(2)
        .stderr(contains("standard input:2: shard 2/3 is already in standard input:1"));
    merge(&[&shards[0], &shard("fixtures/grid8.gr", "2/3", "exact")])
        .code(2)
        .stderr(contains("different graphs"))
        .stderr(contains("`edges` is 112 here and 192 there"));
    let mark = "\u{feff}".as_bytes();
    merge(&[mark, &shards[0], mark, &shards[1], &shards[2]]).success();
    merge(&[&shards[0], &shards[1][..40]])
        .code(2)
        .stderr(contains("standard input:2: not the JSON of a shard"));
    let damaged = String::from_utf8_lossy(&shards[1]).replace(r#""factor":""#, r#""factor":"1/-"#);
    merge(&[damaged.as_bytes()]).code(2).stderr(contains("is not a number"));
    merge(&[b"{\"count\":\"5\"}"]).code(2).stderr(contains("not a shard"));
}

#[test]
fn shards_of_every_version_still_merge() {
    let merged = |name: &str| {
        json(&mut vsets(&["merge", "--json", &format!("crates/cli/tests/frozen/{name}")]))
    };
    assert_eq!(merged("shards-exact-v1.json")["count"], "19768832143");
    let ends = &merged("shards-estimated-v1.json")["log10_interval"];
    assert!((ends[0].as_f64().unwrap()..ends[1].as_f64().unwrap()).contains(&19.895_894_587));
    let sizes = &merged("shards-sizes-v2.json")["by_size"];
    assert_eq!([&sizes[2]["count"], &sizes[32]["count"]], ["1824", "2"]);
    let ends = &merged("shards-estimated-sizes-v2.json")["by_size"][2]["log10_interval"];
    assert!((ends[0].as_f64().unwrap()..ends[1].as_f64().unwrap()).contains(&1824f64.log10()));
}
