//! Files that must be refused, with the line and the cause.

use vsets_graph_core::io::ErrorKind::{self, *};

use crate::{check_all, read, sketch};

#[rustfmt::skip]
const CASES: &[(&str, ErrorKind, u64, &str)] = &[
    ("", Truncated, 1, "empty"),
    (" \n\n", Truncated, 1, "empty"),
    ("p edge 3 3\ne 1 2\n", Truncated, 2, "1 of the 3"),
    ("p edge 3 4\ne 1 2\ne 2 1\n", Truncated, 3, "2 of the 4"),
    ("p tw 4 4\n1 2\n2 3\n", Truncated, 3, "2 of the 4"),
    ("c cut inside the comments\n", Truncated, 1, "header"),
    ("p edge 3 1\ne 1 4\n", Malformed, 2, "vertex 4 is out of range"),
    ("p tw 3 1\n0 1\n", Malformed, 2, "from 1"),
    ("p tw 3 1\n1 2 3\n", Malformed, 2, "two ends"),
    ("p DIMACS 2 1 0 9\ne 1 9\n", Malformed, 1, "dialect"),
    ("e 1 2\ne 2 3\n", Malformed, 1, "header"),
    ("p cnf 2 2\n1 2 0\n-1 2 0\n", Malformed, 3, "negative"),
    ("p cnf 3 1\n1 2 3 0\n", Malformed, 2, "two literals"),
    ("5 4\n2 3 4\n1\n", Truncated, 3, "2 of the 5"),
    ("%%MatrixMarket matrix coordinate pattern symmetric\n%3 3 1\n2 1\n", Malformed, 3, "size line"),
    ("%%MatrixMarket matrix coordinate pattern general\n3 3 2\n2 1\n", Truncated, 3, "1 of the 2"),
    ("# Nodes: 4 Edges: 3\n1 2\n", Truncated, 2, "1 of the 3"),
    ("4 2\n1 2\n2 3\n", Ambiguous, 1, "--format sized-edge-list"),
    ("5 9\n1 2\n2 3\n", Ambiguous, 1, "--format edge-list"),
    ("4 4\n2 4\n1 3\n2 4\n1 3\n", Ambiguous, 1, "--format metis"),
    ("1 2\n2 3\n3\n", Malformed, 3, "both ends"),
    ("0 1 2\n1 2\n2\n", Ambiguous, 2, "adjacency-list"),
    ("0 1 0\n1 0 1\n", Truncated, 2, "3 columns but 2 rows"),
    ("Person,Friend\nann,bob\nbob,cy\n", Ambiguous, 1, "--header"),
    ("source,target\n", Truncated, 1, "no edges"),
    ("source,weight\nann,1\nbob,2\n", Ambiguous, 1, "--columns"),
    ("from,to,w\na,b,1\nTotal,,1\n", Malformed, 3, "totals"),
    ("from,to\nann,bob\nANN,cy\n", Ambiguous, 3, "--exact-names"),
    ("from,to\na,\"b\nb,c\n", Malformed, 2, "quote"),
    ("New York Boston\nBoston Salem\n", Ambiguous, 1, "quotes"),
    ("from,to\n(1, 2)\n(2, 3)\n", Ambiguous, 2, "bracket"),
    ("[[1, 2], [2, 3]]\n", Malformed, 1, "JSON"),
    ("DQ\n", Truncated, 1, "needs 2"),
    ("DQc\nDQc\n", ManyGraphs, 2, "second graph"),
    ("graph [ node [ id 1 ]\n", Truncated, 1, "ends"),
    ("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", Malformed, 2, "not declared"),
    ("<graphml><graph>\n<node id=\"a\"/>", Truncated, 2, "ends"),
    ("<?xml version=\"1.0\"?><gexf/>", Malformed, 1, "not GraphML"),
    ("*Vertices 3\n1 a\n", Truncated, 2, "*Edges"),
    ("graph {\na -- b", Truncated, 2, "end of the file"),
    ("graph { a }\ngraph { b }", ManyGraphs, 2, "second graph"),
    ("p edge 1000000000000 0\n", TooLarge, 1, "limit"),
    ("1000000000000 3\n2 3 4\n1\n", TooLarge, 1, "limit"),
    ("*Vertices 1000000000000\n", TooLarge, 1, "limit"),
    ("# Nodes: 1000000000000 Edges: 1\n1 2\n", TooLarge, 1, "limit"),
    (":~~~~~~~~\n", TooLarge, 1, "limit"),
];

#[test]
fn each_fault_is_named_with_its_line() {
    check_all(CASES, |&(text, kind, line, cause)| match read(text) {
        Err(error)
            if (error.kind(), error.line()) == (kind, Some(line))
                && error.to_string().contains(cause) =>
        {
            None
        }
        other => Some(format!("{text:?}: {:?}", other.as_ref().map(sketch))),
    });
}

#[test]
fn deep_nesting_is_refused() {
    for (start, level) in [("graph [", " a ["), ("graph {", "{"), ("<graphml>", "<a>")] {
        assert_eq!(read(start.to_owned() + &level.repeat(100_000)).unwrap_err().kind(), TooLarge);
    }
}

#[test]
fn names_in_another_encoding_are_not_merged() {
    let error = read(b"from,to\nJos\xe9,Jos\xe8\n").unwrap_err();
    assert!(error.line() == Some(2) && error.to_string().contains("UTF-8"), "{error}");
}
