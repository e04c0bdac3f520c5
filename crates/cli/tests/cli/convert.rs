//! `vsets convert`.

use predicates::str::contains;

use crate::{json, vsets};

#[test]
fn the_name_tells_format_and_compression() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("petersen.graphml.gz");
    vsets(&["convert", "fixtures/petersen.gr"]).arg(&path).assert().success();
    assert!(std::fs::read(&path).unwrap().starts_with(&[0x1f, 0x8b]));
    let report = json(vsets(&["info", "--json"]).arg(&path));
    assert_eq!((&report["format"], &report["edges"]), (&"graphml".into(), &15.into()));
}

#[test]
fn a_failure_leaves_the_old_file_and_no_other() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text, cause) in
        [("a.edges", "p tw 3 1\n1 2\n", "isolated"), ("a.s6", "DQc\nDQ\n", ":2: ")]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, "old").unwrap();
        vsets(&["convert", "-"])
            .arg(&path)
            .write_stdin(text)
            .assert()
            .code(2)
            .stderr(contains(cause));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "old");
    }
    assert_eq!(folder.path().read_dir().unwrap().count(), 2);
}

#[test]
fn a_label_does_not_become_a_formula() {
    let run = vsets(&["convert", "-", "-", "--to", "csv"])
        .write_stdin("graph { \"=1+1\" -- b }")
        .assert();
    run.success().stdout(contains("\"'=1+1\""));
}

#[test]
fn weights_and_directions_are_not_lost_in_place() {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in [
        ("edges.csv", "u,v,weight\na,b,1.5\nb,c,2\n"),
        ("vertices.col", "p edge 2 1\nn 2 5\ne 1 2\n"),
        ("arcs.dot", "digraph { a -> b }\n"),
    ] {
        let path = folder.path().join(name);
        std::fs::write(&path, text).unwrap();
        vsets(&["convert"]).args([&path, &path]).assert().code(2).stderr(contains("overwritten"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), text);
    }
}
