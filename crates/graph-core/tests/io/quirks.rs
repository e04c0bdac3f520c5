//! Files that must read, and as what.

use vsets_graph_core::io::Format::{self, *};
use vsets_graph_core::io::{self, Compression, LiteralWeights, ReadOptions, VertexWeights};

use crate::{check_all, read, sketch};

const PATH: &str = "1-2 2-3";
const PATH_AND_ONE: &str = "1-2 2-3 4";
const PEOPLE: &str = "ann-bob bob-cy";

#[rustfmt::skip]
const CASES: &[(Format, &str, &str)] = &[
    (Dimacs, "c x\np edge 4 2\ne 1 2\ne 2 3\n", PATH_AND_ONE),
    (Dimacs, "p col 4 4\ne 1 2\ne 2 1\ne 2 3\ne 3 2\n", PATH_AND_ONE),
    (Dimacs, "p edge 4 4\nn 1 7\ne 1 2\ne 2 3\n", PATH_AND_ONE),
    (Dimacs, "p band 3 3\ne 1 1 10\ne 1 2 6\ne 2 3 2\n", PATH),
    (Dimacs, "p edge 3 2\np 1 2\np 2 3\n", PATH),
    (Dimacs, "p sp 2 2\na 1 2 5\na 2 2 1\n", "1-2 2-2"),
    (Pace, "p td 4 2\nc x\n1 2\n2 3\n", PATH_AND_ONE),
    (Cnf, "p cnf 4 3\n1 2 0 2\n3 0\n3 0\n", "1-2 2-3 3-3 4"),
    (Metis, "% x\n4 2 0\n2\n1\t3\n2\n\n\n", PATH_AND_ONE),
    (Metis, "3 2 011 2\n7 7 2 9\n7 7 1 9 3 9\n7 7 2 9\n", PATH),
    (Metis, "3 1\n\n3\n2\n", "1 2-3"),
    (Metis, "11 2\n3\n\n1\n\n\n\n\n\n\n11\n10\n", "1-3 10-11 2 4 5 6 7 8 9"),
    (MatrixMarket, "%MatrixMarket matrix coordinate real symmetric\n4 4 3\n1 1 .5\n2 1 -1e7\n3 2 1\n", PATH_AND_ONE),
    (MatrixMarket, "%%MatrixMarket matrix array real symmetric\n3 3\n5\n1\n0\n5\n1\n5\n", PATH),
    (EdgeList, "1 2\n2 3\n", PATH),
    (EdgeList, "# x\n10\t500\n500\t9999999999999\n", "10-500 500-9999999999999"),
    (EdgeList, "# Nodes: 4 Edges: 2\n1 2\n2 3\n", PATH_AND_ONE),
    (EdgeList, "# Nodes: 4 Edges: 2\na b\n1 2\n", "1-2 a-b"),
    (EdgeList, "% sym posweighted\n% 2 4 4\n1 2  0.5\n2 3  7\n", PATH_AND_ONE),
    (EdgeList, "% bip unweighted\n% 2 2 1\n1 1\n2 1\n", "1-3 2-3"),
    (EdgeList, "1.0e+00 2.0e+00\n2.0e+00 3.0e+00\n", PATH),
    (EdgeList, "1 2 5\n2 3 1\n1 3 2\n", "1-2 1-3 2-3"),
    (EdgeList, "from to\n1 2\n2 3\n", PATH),
    (EdgeList, "1 -- 2\n2 -- 3\n", PATH),
    (EdgeList, "0 00\n0 01\n", "0-00 0-01"),
    (EdgeList, "C# F#\nF# #go\n#go C\n# x y\n", "#go-C #go-F# C#-F#"),
    (EdgeList, "ann bob {'w': 1, 'c': 2}\nbob cy {}\n", PEOPLE),
    (EdgeList, "c d\np q\n", "c-d p-q"),
    (EdgeList, "v1 v2\nv3 v4\n", "v1-v2 v3-v4"),
    (EdgeList, "\"from\" \"to\"\n\"1\" \"ann\" \"bob\"\n\"2\" \"bob\" \"cy\"\n", PEOPLE),
    (Csv, "ann,bob\nbob,cy\n", PEOPLE),
    (Csv, "source,target\n\"f {x}\",a\n\"g {y}\",a\n", "a-f {x} a-g {y}"),
    (Csv, "Source,Target\nAnn Lee,\"Fox, G\"\n", "Ann Lee-Fox, G"),
    (Csv, "Report;;\n;;\nSource;Target;Weight\n\"ann\"; bob ;1,5\n\nbob;cy;2\n;;\n", PEOPLE),
    (Csv, "sep=;\nWeight;Target;Source\n1;bob;ann\n2;cy;bob\n", PEOPLE),
    (Csv, "Person\tFriend\tYears\nann\tbob\t3\nbob\tcy\t4\n", PEOPLE),
    (Csv, ",source,target\n0,1,2\n1,2,3\n", PATH),
    (Csv, "Atom,Partner\n1,2\n2,3\n", PATH),
    (Csv, "source,target\n#a,b\nb,c\nsource,target\n", "#a-b b-c"),
    (Csv, "from,to\nRe\u{301},a\nR\u{e9},b\n", "R\u{e9}-a R\u{e9}-b"),
    (Csv, "| from | to |\n|---|:--|\n| ann | bob |\n| bob | cy |\n", PEOPLE),
    (EdgeList, "\x0c\n1 2\n\x0c\n2 3\n", PATH),
    (EdgeList, "1 2\n2 3\n#\n3 1\n", "1-2 1-3 2-3"),
    (EdgeList, "1 2\n2 3\n3 4\n4 1\ns 1\ns 2\n", "1-2 1-4 1-s 2-3 2-s 3-4"),
    (AdjacencyList, "1: 2\n#a note\n2 : 3 # another\n4:\n", PATH_AND_ONE),
    (SizedEdgeList, "4\n1 2\n2 3\n", PATH_AND_ONE),
    (SizedEdgeList, "4 2\n1 2 1\n2 3 -1\n", PATH_AND_ONE),
    (AdjacencyList, "1: 2\n2: 1, 3\n4:\n", PATH_AND_ONE),
    (AdjacencyMatrix, "0 1 0\n1 0 1\n0 1 1\n", "1-2 2-3 3-3"),
    (AdjacencyMatrix, "0100\n1010\n0100\n0000\n", PATH_AND_ONE),
    (AdjacencyMatrix, ",ann,bob,cy\nann,,1,\nbob,1,,2\ncy,,2,\n", PEOPLE),
    (AdjacencyMatrix, "ann,bob,cy\n0,1,0\n1,0,1\n0,1,0\n", PEOPLE),
    (AdjacencyMatrix, "\"\",\"V1\",\"V2\",\"V3\"\n\"1\",0,1,0\n\"2\",1,0,1\n\"3\",0,1,0\n", PATH),
    (AdjacencyMatrix, "X1 X2 X3\n1 FALSE TRUE FALSE\n2 TRUE FALSE TRUE\n3 FALSE TRUE FALSE\n", PATH),
    (AdjacencyMatrix, ",bob,cy,ann\nann,x,,\nbob,,x,x\ncy,x,,\n", PEOPLE),
    (AdjacencyMatrix, ",0,1,2\n0,0,1,0\n1,1,0,1\n2,0,1,0\n", "0-1 1-2"),
    (AdjacencyMatrix, "3 3\n0 1 0\n1 0 1\n0 1 0\n", PATH),
    (AdjacencyMatrix, "[0 1 0]\n[1 0 1]\n[0 1 0]\n", PATH),
    (AdjacencyList, "ann;bob\nbob;ann;cy\ncy;bob\ndee\n", "ann-bob bob-cy dee"),
    (AdjacencyList, "#run.py\n# x\n(0, 0) (0, 1) (1, 0)\n(0, 1)\n(1, 0)\n", "(0, 0)-(0, 1) (0, 0)-(1, 0)"),
    (AdjacencyList, "1 1\n2 {}\n2 1\n3 {'weight': 2, 'a': 1}\n3 0\n4 0\n", PATH_AND_ONE),
    (AdjacencyList, "1 2 3 4\n2 1 3 4\n3 1 2 4\n4 1 2 3\n5\n", "1-2 1-3 1-4 2-3 2-4 3-4 5"),
    (AdjacencyList, "1:2\n2:1 3\n3:2\n", PATH),
    (EdgeList, "(0, 0) (0, 1) {}\n(0, 1) (1, 1) {}\n", "(0, 0)-(0, 1) (0, 1)-(1, 1)"),
    (EdgeList, "1 2\n2\t3\n", PATH),
    (EdgeList, "1 knows 2\n2 knows 3\n", PATH),
    (EdgeList, "My own graph\n1 2\n2 3\n", PATH),
    (Csv, "(1, 2)\n(2, 3)\n", PATH),
    (Csv, "('ann', 'bob'),\n('bob', 'cy')\n", PEOPLE),
    (Csv, ",0,1\n0,ann,bob\n1,bob,cy\n", PEOPLE),
    (Csv, "0,ann,bob\n1,bob,cy\n", PEOPLE),
    (Csv, "from,to,weight\n1,2,1\n1,3,0\n1,4,0\n2,3,5\n2,4,0\n3,4,0.0\n", PATH_AND_ONE),
    (Csv, "from,to,weight\n1,2,0\n2,3,5\n", PATH),
    (Csv, "from,to,time\n1,2,0\n2,3,5\n1,3,1\n", "1-2 1-3 2-3"),
    (Csv, "child,parent\nb,a\nc,a\nd,b\ne,b\nf,c\n", "a-b a-c b-d b-e c-f"),
    (Csv, "head,relation,tail\nann,likes,bob\nbob,knows,cy\n", PEOPLE),
    (Csv, "V1,V2,V3\n1,2,3\n2,3,1\n1,3,2\n3,4,1\n", "1-2 1-3 2-3 3-4"),
    (Csv, "citing,cited,since\n1,2,2001\n2,3,2004\n", PATH),
    (Csv, "from\tto\n7\tann\tbob\n3\tbob\tcy\n", PEOPLE),
    (EdgeList, "edge 1 2\nedge 2 3\n", PATH),
    (EdgeList, "1 0\n2 0\n3 0\n4 1\n5 1\n", "0-1 0-2 0-3 1-4 1-5"),
    (EdgeList, "y x\nz x\n", "x-y x-z"),
    (EdgeList, "http://a/?p=1 http://b\nhttp://b http://c\n", "http://a/?p=1-http://b http://b-http://c"),
    (EdgeList, "fifteen-letters sixteen-of-these\nsixteen-of-these \u{e9}\n\u{e9} fifteen-letters\n", "fifteen-letters-sixteen-of-these fifteen-letters-\u{e9} sixteen-of-these-\u{e9}"),
    (AdjacencyList, "0 1 2 3\n1 0 2 4\n2 0 1 5\n3 0 4 5\n4 1 3 5\n5 2 3 4\n", "0-1 0-2 0-3 1-2 1-4 2-5 3-4 3-5 4-5"),
    (Csv, ",variable,value\n1,1,0\n2,1,1\n3,1,0\n1,2,1\n2,2,0\n3,2,1\n1,3,0\n2,3,1\n3,3,0\n", PATH),
    (Sif, "1 pp 2\n2 pd 3\n4\n", PATH_AND_ONE),
    (Showg, "\nGraph 1, order 4.\n  1 : 2;\n  2 : 1\n    3;\n  3 : 2;\n  4 : ;\n", PATH_AND_ONE),
    (Showg, "\nGraph 1, order 4.\n4 2\n1 2  2 3\n", PATH_AND_ONE),
    (Showg, "\nGraph 1, order 4.\n0100\n1010\n0100\n0000\n", PATH_AND_ONE),
    (Json, "{\"nodes\": [{\"id\": [0, 1]}, {\"id\": \"b\"}, {\"id\": 3}],\n\"edges\": [{\"source\": \"b\", \"target\": [0, 1]}]}\n", "(0, 1)-b 3"),
    (Json, "{\"nodes\": [{\"name\": \"ann\"}, {\"name\": \"bob\"}], \"links\": [{\"source\": 1, \"target\": 0}]}\n", "ann-bob"),
    (Json, "{\"elements\": {\"nodes\": [{\"data\": {\"id\": \"1\"}}, {\"data\": {\"id\": \"2\"}}], \"edges\": [{\"data\": {\"source\": 1, \"target\": 1}}]}}\n", "1-1 2"),
    (Gexf, "<gexf><graph><nodes><node id='0' label='a'/><node id='1' label='b'/><node id='2' label='c'/></nodes><edges><edge source='0' target='1'/></edges></graph></gexf>\n", "a-b c"),
    (Cnf, "p cnf 3 2\nc p show 1 2 3 0\n1 2 0\n2 3 0\n", PATH),
    (Pajek, "*Network x\n*Description \"y z\"\n*Vertices 2\n1 a\n2 b\n", "a b"),
    (Gml, "graph [ node [ id 0 label \"a\\\\\" x 1 ] node [ id 1 label \"b\" ] ]\n", "a\\\\ b"),
    (Dot, "graph { subgraph A { subgraph s { a } } subgraph B { subgraph s { b } -- \"c\" /* x */ + \"d\" } }\n", "a b-cd"),
    // The two examples in McKay's description of the formats.
    (Graph6, ">>graph6<<DQc\n\n", "0-2 0-4 1-3 3-4"),
    (Sparse6, ":Fa@x^\n", "0-1 0-2 1-2 3 4 5-6"),
    (Sparse6, ":An~~~\n", "0-1"),
    (Gml, "Creator \"x\"\ngraph\n[ directed 1 node [ id 1 ] node [ id 2 ] node [ id 4 ]\nedge [ source 1 target 2 ] edge [ source 1 target 2 ] ]\n", "1-2 4"),
    (Gml, "graph [ edge [ source 0 target 1 ] node [ id 0 label \"a&amp;]\" x [ id 9 ] ] node [ id 1 label \"b\" ] ]\n", "a&]-b"),
    (GraphMl, "<?xml version=\"1.0\"?>\n<graphml><graph><node id=\"a&lt;\"><data><node id=\"x\"/></data></node><node id=\"b\"/><node id=\"c\"/><edge source=\"b\" target=\"a&lt;\"/></graph></graphml>\n", "a<-b c"),
    (Pajek, "*Network a.net\n% x\n*vertices 4\n*Arcs\n*Edges\n1 2 0.5\n*Edgeslist\n2 1 3\n", PATH_AND_ONE),
    (Pajek, "*Vertices 2\n1 \"a b\" 0.1 0.2\n2 c\n*Matrix\n0 2\n0 1\n", "a b-c c-c"),
    (Dot, "/* x */ Graph g { node [shape=box]; k=v; 1 -- \"2\" -- 3:n [a=<<b>>]; {4} }\n", PATH_AND_ONE),
    (Dot, "strict digraph { subgraph s { \u{e9} } a -> {b; \"c\" + \"d\"}; b -> subgraph s {} }\n", "a-b a-cd b-\u{e9}"),
];

#[test]
fn each_quirk_reads_however_the_file_is_saved() {
    let utf16 =
        |text: &str| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    check_all(CASES, |&(format, text, expected)| {
        let saved: [Vec<u8>; 6] = [
            text.into(),
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.strip_suffix('\n').unwrap().into(),
            format!("\u{feff}{text}").into(),
            utf16(text),
        ];
        saved.iter().enumerate().find_map(|(way, bytes)| {
            let found = read(bytes).map(|loaded| (loaded.format, sketch(&loaded)));
            (found != Ok((format, expected.into())))
                .then(|| format!("{text:?} saved in way {way}: {found:?}"))
        })
    });
}

#[test]
fn binary_dimacs_is_a_lower_triangle() {
    let loaded = read(b"11\np edge 4 2\n\x00\x80\x40\x00").unwrap();
    assert_eq!((loaded.format, &*sketch(&loaded)), (DimacsBinary, PATH_AND_ONE));
}

#[test]
fn every_stream_of_a_compressed_file_is_read_and_a_cut_one_is_refused() {
    for compression in [Compression::Gzip, Compression::Xz, Compression::Bzip2] {
        let mut bytes = Vec::new();
        for part in ["1 2\n", "2 3\n"] {
            compression.write(&mut bytes, |out| out.write_all(part.as_bytes())).unwrap();
        }
        assert_eq!(sketch(&read(&bytes).unwrap()), PATH);
        if compression == Compression::Gzip {
            assert_eq!(sketch(&read([&bytes[..], &[0; 20_000]].concat()).unwrap()), PATH);
        }
        assert!(read(&bytes[..bytes.len() - 3]).is_err(), "{compression:?}");
    }
}

#[test]
fn options_settle_ambiguous_files() {
    let with = |text: &str, set: fn(&mut ReadOptions)| {
        let mut options = ReadOptions::default();
        set(&mut options);
        sketch(&io::read(text.as_bytes(), &options).unwrap())
    };
    assert_eq!(with("4 2\n1 2\n2 3\n", |it| it.format = Some(SizedEdgeList)), PATH_AND_ONE);
    assert_eq!(with("4 2\n1 2\n2 3\n", |it| it.format = Some(EdgeList)), "1-2 2-3 2-4");
    assert_eq!(with("a,b\nc,d\n", |it| it.header = Some(true)), "c-d");
    assert_eq!(with("a,b\nc,d\n", |it| it.header = Some(false)), "a-b c-d");
    assert_eq!(with("a likes b\n", |it| it.columns = Some(["1".into(), "3".into()])), "a-b");
    assert_eq!(with("from,to\nann,ANN\n", |it| it.exact_names = true), "ANN-ann");
    assert_eq!(with("from,to\nNA,EU\n", |it| it.exact_names = true), "EU-NA");
    assert_eq!(with("1:2\n2:1,3\n4:\n", |it| it.format = Some(AdjacencyList)), PATH_AND_ONE);
    let weighted = "2 1 1\n1 1 0\n1 0 1\n";
    assert_eq!(with(weighted, |it| it.format = Some(AdjacencyMatrix)), "1-1 1-2 1-3 2-2 3-3");
    assert_eq!(with("1 2 7 8 9\n2 3 7 8 9\n", |it| it.format = Some(EdgeList)), PATH);
}

#[test]
fn older_encodings_are_decoded() {
    assert_eq!(sketch(&read(b"from,to\nJos\xe9,\x80\n").unwrap()), "José-€");
    let xml = b"<?xml version='1.0' encoding='KOI8-R'?><graphml><graph><node id='\xd1'/></graph></graphml>";
    assert_eq!(sketch(&read(xml).unwrap()), "я");
}

#[test]
fn a_workbook_reads_as_its_sheet() {
    let book = &include_bytes!("two-sheets.xlsx")[..];
    assert!(read(book).unwrap_err().to_string().contains("\"edges\", \"matrix\""));
    for (sheet, expected) in [("edges", PEOPLE), ("matrix", PATH_AND_ONE)] {
        let mut options = ReadOptions::default();
        options.sheet = Some(sheet.into());
        assert_eq!(sketch(&io::read(book, &options).unwrap()), expected);
    }
    assert!(read(&book[..book.len() / 2]).is_err());
}

#[test]
fn a_long_table_of_every_pair_is_a_matrix_and_other_zeros_get_a_note() {
    for (header, separator) in [("", " "), ("", "\t"), ("from,to,weight\n", ",")] {
        let row = |at: usize| {
            let (u, v) = (at / 40, at % 40);
            format!("{u}{separator}{v}{separator}{}\n", u8::from(u.abs_diff(v) == 2))
        };
        let table = |rows: usize| {
            read(header.to_owned() + &(0..rows).map(row).collect::<String>()).unwrap()
        };
        let (full, partial) = (table(1600), table(1001));
        assert_eq!(
            (full.graph.vertex_count(), full.graph.edge_count(), full.graph.loops().len()),
            (40, 38, 0)
        );
        assert!(partial.graph.edge_count() > 600 && partial.notes[0].contains("weight 0"));
    }
    for text in ["a b {'weight': 0}\n", "p sp 2 1\na 1 2 0\n", "*Vertices 2\n*Edges\n1 2 0.0\n"] {
        let loaded = read(text).unwrap();
        assert!(loaded.graph.edge_count() == 1 && loaded.notes[0].contains("weight 0"), "{text}");
    }
}

#[test]
fn the_weights_of_vertices_are_kept_as_text() {
    let texts = [
        "p edge 2 1\nn 2 7\nn 1 0.5\ne 1 2\n",
        "2 1 10\n0.5 2\n7 1\n",
        "graph [ node [ id 1 weight 0.5 ] node [ id 2 weight 7 ] ]",
        "*Vertices 2\n1 a 0 0 box weight 0.5\n2 \"weight 1\" weight 7\n*Edges\n",
        "*Vertices 2\n*Edges\n1 2\n*Vector w\n*Vertices 2\n0.5\n7\n",
        "<graphml><key id='w' for='node' attr.name='weight'><default>7</default></key><graph><node id='a'><data key='w'>0.5</data></node><node id='b'/></graph></graphml>",
        "{\"nodes\": [{\"id\": 1, \"weight\": 0.5}, {\"id\": 2, \"weight\": 7}], \"links\": []}",
    ];
    let expected = VertexWeights::Optional(vec![(0, "0.5".into()), (1, "7".into())]);
    check_all(&texts, |text| {
        let found = read(text).map(|loaded| loaded.weights);
        (found != Ok(Some(expected.clone()))).then(|| format!("{text:?}: {found:?}"))
    });
    for (clause, [in_cover, out_of_cover]) in [("1 2", ["0.3", "7/10"]), ("-1 -2", ["7/10", "0.3"])]
    {
        let text = format!("c p weight 2 0.3 0\np cnf 2 1\nc p weight -2 7/10 0\n{clause} 0\n");
        let weights = LiteralWeights {
            vertex: 1,
            in_cover: in_cover.into(),
            out_of_cover: out_of_cover.into(),
        };
        assert_eq!(read(text).unwrap().weights, Some(VertexWeights::Literals(vec![weights])));
    }
}
