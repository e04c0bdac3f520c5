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
    ("dl n=5\nformat=edgelist1\ndata:\n1 2\n2 3\n", Malformed, 1, "UCINET"),
    ("nodedef>name\na\nedgedef>node1,node2\na,a\n", Malformed, 1, "GDF"),
    ("1 One\n2 Two\n3 Three\n#\n1 2\n2 3\n", Malformed, 1, "Trivial Graph Format"),
    ("1 pp 2\n2 pp 3\n", Ambiguous, 1, "--columns 1,3"),
    ("edge 1 2\nedge 2 3\n", Ambiguous, 1, "--columns 2,3"),
    ("0 1 2 3 4 7\n1 2 3 4 5 8\n", Ambiguous, 1, "6 numbers"),
    ("1,2;\n2,3;\n3,1\n", Ambiguous, 1, "punctuation"),
    ("1:2 3\n2:1 3\n3:1 2\n", Ambiguous, 1, "punctuation"),
    ("from,to\na,\"b,c\"\nb,c\n", Ambiguous, 2, "a list"),
    ("node,neighbors\n1,2 3\n2,1 3\n3,1 2\n", Ambiguous, 2, "a list"),
    ("from,to\n1,2\n3,NA\n4,NA\n", Ambiguous, 3, "missing value"),
    ("1 2\n2 3\n-1 -1\n", Ambiguous, 3, "missing value"),
    ("1 2\n2 3\nTime: 3s\n", Ambiguous, 3, "remark"),
    ("a b\nb c\n//note here\n", Ambiguous, 3, "remark"),
    ("a\tb\nb\tc\n\t#x\ty\nc\td\n", Malformed, 3, "both ends"),
    ("1: 2\n2: 1\n3:\n\n1: 3\n2:\n3: 1\n", ManyGraphs, 5, "second graph"),
    ("graph [ node [ id 1 graph [ node [ id 2 ] ] ] ]", Malformed, 1, "inside a node"),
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
fn lines_that_ran_together_far_down_are_noticed() {
    let error = read("1 2\n".repeat(100) + "2 34 5\n").unwrap_err();
    assert_eq!((error.kind(), error.line()), (Ambiguous, Some(101)));
}

#[test]
fn odd_white_space_never_panics() {
    for (text, ..) in CASES {
        let breaks = text.match_indices(['\n', ' ']).map(|(at, _)| at + 1).chain([0]);
        for (before, after) in breaks.map(|at| text.split_at(at)) {
            for space in ["\x0c", "\x0c\n", "\x0b\n", "\u{a0}\n", "\t#", "\t#\u{e9}\t"] {
                if let Err(error) = read([before, space, after].concat()) {
                    assert!(!error.to_string().is_empty());
                }
            }
        }
    }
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
