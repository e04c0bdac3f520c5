//! Files that must be refused, with the line and the cause.

use vsets_graph_core::io::ErrorKind::{self, *};
use vsets_graph_core::io::{self, Format, ReadOptions};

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
    ("5 9\n1 2\n2 3\n", Ambiguous, 1, "but 2 follow"),
    ("4 4\n2 4\n1 3\n2 4\n1 3\n", Ambiguous, 1, "--format metis"),
    ("1 2\n1 3\n3\n", Malformed, 3, "both ends"),
    ("0 1 2\n1 2\n0 3\n", Malformed, 2, "one line for each vertex"),
    ("0 1 0\n1 0 1\n", Truncated, 2, "3 columns but 2 rows"),
    ("Person,Friend\nann,bob\nbob,cy\n", Ambiguous, 1, "--header"),
    ("source,target\n", Truncated, 1, "no edges"),
    ("source,weight\nann,1\nbob,2\n", Malformed, 1, "header of a table"),
    ("from,to,w\na,b,1\nTotal,,1\n", Malformed, 3, "totals"),
    ("from,to\nann,bob\nANN,cy\n", Ambiguous, 3, "--exact-names"),
    ("from,to\na,\"b\nb,c\n", Malformed, 2, "quote"),
    ("New York Boston\nBoston Salem\n", Malformed, 1, "quotes"),
    ("from,to\n(1,2\n(2,3\n", Malformed, 2, "bracket"),
    ("[[1, 2], [2, 3]]\n", Malformed, 1, "Python"),
    ("dl n=5\nformat=edgelist1\ndata:\n1 2\n2 3\n", Malformed, 1, "UCINET"),
    ("nodedef>name\na\nedgedef>node1,node2\na,a\n", Malformed, 1, "GDF"),
    ("1 One\n2 Two\n3 Three\n#\n1 2\n2 3\n", Malformed, 1, "Trivial Graph Format"),
    ("edge 1 2\nedge 1 3\nedge 2 3\n", Ambiguous, 1, "--columns 2,3"),
    ("0 1 2 3 4 7\n1 2 3 4 5 8\n", Malformed, 1, "on its side"),
    ("1,2;\n2,3;\n3,1\n", Malformed, 1, "punctuation"),
    ("from,to\na,\"b,c\"\nb,c\n", Malformed, 2, "a list"),
    ("node,neighbors\n1,2 3\n2,1 3\n3,1 2\n", Malformed, 1, "header of a table"),
    ("from,to\n1,2\n3,NA\n4,NA\n", Ambiguous, 3, "missing value"),
    ("1 2\n2 3\n-1 -1\n", Ambiguous, 3, "missing value"),
    ("1 2\n2 3\nTime: 3s\n", Malformed, 3, "punctuation"),
    ("a b\nb c\n//note here\n", Malformed, 3, "remark"),
    ("a\tb\nb\tc\n\t#x\ty\nc\td\n", Malformed, 3, "both ends"),
    ("1: 2\n2: 1\n3:\n\n1: 3\n2:\n3: 1\n", ManyGraphs, 5, "second graph"),
    ("graph [ node [ id 1 graph [ node [ id 2 ] ] ] ]", Malformed, 1, "inside a node"),
    ("DQ\n", Truncated, 1, "needs 2"),
    ("DQc\nDQc\n", ManyGraphs, 2, "second graph"),
    ("graph [ node [ id 1 ]\n", Truncated, 1, "ends"),
    ("graph [ node [ id 1 ]\nedge [ source 1 target 2 ] ]", Malformed, 2, "not declared"),
    ("<graphml><graph>\n<node id=\"a\"/>", Truncated, 2, "ends"),
    ("<?xml version=\"1.0\"?><svg/>", Malformed, 1, "not GraphML"),
    ("*Vertices 3\n1 a\n", Truncated, 2, "*Edges"),
    ("graph {\na -- b", Truncated, 2, "end of the file"),
    ("graph { a }\ngraph { b }", ManyGraphs, 2, "second graph"),
    ("p edge 1000000000000 0\n", TooLarge, 1, "limit"),
    ("*Vertices 1000000000000\n", TooLarge, 1, "limit"),
    ("# Nodes: 1000000000000 Edges: 1\n1 2\n", TooLarge, 1, "limit"),
    ("CCCC butane\nCCO ethanol\n", Malformed, 1, "SMILES"),
    ("smiles,pIC50\nc1ccccc1O,4\nCC(=O)N,4\n", Malformed, 1, "SMILES"),
    ("\n  program\n\n  2  1  0  0  0  0  0  0  0  0999 V2000\n", Malformed, 1, "molfile"),
    ("# ann\nbob 2\ncy 1\n# bob\ncy 3\n", Malformed, 1, "LGL"),
    ("NAME : x\nDIMENSION : 3\nEDGE_DATA_SECTION\n1 2\n-1\n", Malformed, 1, "TSPLIB"),
    ("Edge[1, 2]\nEdge[2, 3]\n", Malformed, 2, "brackets"),
    ("0 2 0;\n2 0 3;\n0 3 0;\n", Malformed, 1, "punctuation"),
    ("{0: 1, 1: 2}\n", Malformed, 1, "punctuation"),
    ("2 -1 -1\n-1 1 0\n-1 0 1\n", Ambiguous, 1, "Laplacian"),
    (",ann,bob,cy\n", Malformed, 1, "its property"),
    (",ann,bob,cy\nann,0,1,0\nbob,1,0,NA\ncy,0,1,0\n", Malformed, 3, "expected a number"),
    ("ann 31\nbob 45\ncy 31\n", Malformed, 1, "its property"),
    ("0.5 1.25\n2.5 0.75\n", Malformed, 1, "coordinate"),
    ("name: toy\nkind: small\n", Malformed, 1, "their values"),
    ("Name,City\nAnn,Rome\nBob,Oslo\n", Malformed, 1, "header of a table"),
    ("id,community\n0,0\n1,0\n2,1\n", Malformed, 1, "header of a table"),
    ("vertices 4\n1 2\n2 3\n", Malformed, 1, "another kind"),
    ("There are 4 vertices\n1 2\n2 3\n", Malformed, 1, "more than two names"),
    ("dee\nann bob\nbob cy\n", Malformed, 1, "both ends"),
    (",u,v2,w3\ns,1,1,0\nt,0,1,1\n", Truncated, 3, "two-mode"),
    (",a,b,c\nr,1,1,0\ns,0,1,1\nt,0,0,1\n", Malformed, 1, "two-mode"),
    ("3 4\n1 2\n1 3\n1 4\n", Ambiguous, 1, "--format sized-edge-list: 4 vertices"),
    ("4 3 2\n1 2 9\n1 3 9\n2 3 9\n", Ambiguous, 1, "--format sized-edge-list"),
    ("4,2\n1,2\n2,3\n", Ambiguous, 1, "--format sized-edge-list"),
    ("0,1,2\n1,1,3\n2,3,4\n3,3,5\n4,5,6\n", Ambiguous, 1, "--columns 2,3"),
    ("0,1\n1,2\n1,3\n", Ambiguous, 1, "--header yes"),
    ("from to\n7 1 2\n3 2 3\n9 3 1\n", Ambiguous, 2, "--columns 2,3"),
    ("V1 V2\n7 1 2\n3 2 3\n9 3 1\n", Ambiguous, 2, "--columns 2,3"),
    ("3100 1 2\n3100 2 3\n3120 1 3\n", Ambiguous, 1, "--columns 2,3"),
    ("1 likes 2\n2 knows 3\n1 knows 3\n", Ambiguous, 1, "--columns 1,3"),
    ("0 1 2\n1 2 3\n2 3 1\n", Ambiguous, 1, "--format adjacency-matrix"),
    ("\"\",\"x\"\n\"1\",2\n\"2\",3\n\"3\",1\n", Malformed, 1, "header of a table"),
    ("size,sets\n0,1\n1,10\n2,30\n3,30\n4,5\n", Malformed, 1, "header of a table"),
    ("age,height\n31,170\n45,182\n31,165\n", Malformed, 1, "header of a table"),
    ("user,film,rating\n1,1,4.5\n1,3,2.5\n2,1,3.5\n", Malformed, 1, "header of a table"),
    ("name,friend 1,friend 2\nann,bob,cy\nbob,cy,dee\ncy,dee,ann\n", Malformed, 1, "header of a table"),
    ("1 1\n2 1\n3 2\n4 2\n5 1\n", Malformed, 1, "its property"),
    ("3 ann\n1 bob\n3 cy\n", Malformed, 1, "its property"),
    ("from,to\nann,bob|cy\nbob,cy\n", Malformed, 2, "a list"),
    ("from,to\n1,\"[2, 3]\"\n2,[]\n", Malformed, 2, "a list"),
    ("from,to\n\x1b[31mann\x1b[0m,bob\nann,cy\n", Malformed, 2, "colour codes"),
    ("2024-01-01 12:00:01 200\n2024-01-01 12:00:02 404\n", Malformed, 1, "a time"),
    ("0: 1\n1: 10\n2: 30\n3: 30\n4: 5\n", Malformed, 1, "their values"),
    ("nodes: 5\nedges: 5\n", Malformed, 1, "their values"),
    ("1: 2 3 0\n2: 3 0\n3: 0\n", Malformed, 1, "ends with 0"),
    ("1: 2 3 -1\n2: 3 -1\n3: -1\n", Ambiguous, 1, "missing value"),
    ("a: b\nb: a\nc: None\n", Ambiguous, 3, "missing value"),
    ("404: Not Found\n", Malformed, 1, "their values"),
    ("1 2 3\n0 2 4\n0 1 5\n0 4 5\n1 3 5\n2 3 4\n", Malformed, 1, "do not start with their vertices"),
    ("6\n2 3 4\n1 3 5\n1 2 6\n1 5 6\n2 4 6\n3 4 5\n", Malformed, 1, "do not start with their vertices"),
    ("# name: A\n# type: sparse matrix\n# rows: 3\n1 2 1\n2 1 1\n", Malformed, 1, "Octave"),
    ("2 1 1\n1 1 0\n1 0 1\n", Ambiguous, 1, "Laplacian"),
    ("-2 1 1\n1 -1 0\n1 0 -1\n", Ambiguous, 1, "Laplacian"),
    ("1 -0.5 -0.5\n-1 1 0\n-1 0 1\n", Ambiguous, 1, "Laplacian"),
    ("0 1 2 3\n1 0 1 2\n2 1 0 1\n3 2 1 0\n", Ambiguous, 1, "distances"),
    (",a,b,c\na,1,.3,-.2\nb,.3,1,.5\nc,-.2,.5,1\n", Ambiguous, 1, "correlations"),
    ("1 1 0 0\n1 0 1 0\n0 1 1 1\n0 0 0 1\n", Ambiguous, 1, "incidence"),
    ("-1 -1 0\n1 0 0\n0 1 -1\n0 0 1\n", Malformed, 1, "incidence"),
    (",a,b,c,All\na,0,1,0,1\nb,1,0,1,2\nc,0,1,0,1\nAll,1,2,1,4\n", Ambiguous, 1, "totals"),
    ("p cnf 3 1\nc p show 1 2 0\n1 2 0\n", Malformed, 2, "2 of the 3"),
    ("c ind 1 0\nc ind 3 0\np cnf 3 1\n1 2 0\n", Malformed, 1, "projects"),
    ("p cnf 2 1\nc p weight 1 0.3 0\n1 2 0\n", Ambiguous, 2, "weigh both"),
    ("p cnf 2 1\nc p weight 1 heavy 0\n1 2 0\n", Malformed, 2, "a weight"),
    ("Graph 1, order 3.\n0 : 1;\n1 : 0;\n", Truncated, 3, "2 of the 3"),
    ("Graph 1, order 1.\n0 : ;\nGraph 2, order 1.\n0 : ;\n", ManyGraphs, 3, "second graph"),
    ("{\"nodes\": [{\"id\": 1}],\n\"links\": [{\"source\": 1, \"target\": 2}]}", Malformed, 2, "not declared"),
    ("{\"nodes\": [\n{\"id\": 1}", Truncated, 2, "JSON"),
    ("{\"a\": [\"b\"]}", Malformed, 1, "no lists"),
    (">>planar_code<<\x02\x02\0\x01", Truncated, 1, "ends inside"),
    (">>planar_code<<\x02\x02\0\0", Malformed, 1, "does not list it"),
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
    let error = read("1 2\n".repeat(1000) + "2 34 5\n").unwrap_err();
    assert_eq!((error.kind(), error.line()), (Malformed, Some(1001)));
}

#[test]
fn each_flag_that_a_message_suggests_gives_a_reading() {
    let mut followed = 0;
    for (text, ..) in CASES {
        let message = read(text).unwrap_err().to_string();
        let words: Vec<_> = message.split([' ', '(', ')', ':']).collect();
        for flag in words.windows(2) {
            let mut options = ReadOptions::default();
            match flag[0] {
                "--format" => options.format = Some(Format::from_name(flag[1]).unwrap()),
                "--header" => options.header = Some(flag[1] == "yes"),
                "--columns" => {
                    options.columns = flag[1].split_once(',').map(|(a, b)| [a.into(), b.into()])
                }
                "--exact-names" => options.exact_names = true,
                _ => continue,
            }
            // A second doubt is told along with the first.
            if let Err(next) = io::read(text.as_bytes(), &options) {
                assert!(message.contains(&format!(", {next})")), "{text:?} with {flag:?}");
            }
            followed += 1;
        }
    }
    assert!(followed > 15);
}

#[test]
fn an_extension_outweighs_the_shape() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    let saved_as = |name: &str, text: &str| {
        std::fs::write(folder.join(name), text).unwrap();
        let loaded = io::read_file(folder.join(name), &ReadOptions::default());
        loaded.map_or_else(|error| error.to_string(), |loaded| sketch(&loaded))
    };
    assert_eq!(saved_as("a.txt", "1 2 3\n2 3 4\n"), "1-2 2-3");
    assert_eq!(saved_as("a.adjlist", "1 2 3\n2 3 4\n"), "1-2 1-3 2-3 2-4");
    assert_eq!(saved_as("a.sif", "1 2 3\n4\n"), "1-3 4");
    assert!(saved_as("a.smi", "CC\nCO\n").contains("SMILES"));
    assert!(saved_as("a.gml", "1 2\n2 3\n").contains("--format edge-list"));
    assert!(!saved_as("a.graph", "5 5\n2 5\n1 3\n").contains("--format"));
    assert!(saved_as("b.adjlist", "Ann Lee Bob\nBob\n").contains("no line of its own"));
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
fn one_name_in_two_encodings_is_not_two_vertices() {
    let error = read(b"from,to\nJos\xc3\xa9,a\nJos\xe9,b\n").unwrap_err();
    assert!(error.line() == Some(3) && error.to_string().contains("UTF-8"), "{error}");
}
