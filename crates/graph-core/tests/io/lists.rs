//! Weight files and item files.

use vsets_graph_core::io::{ReadError, read_items, read_pair_weights, read_weights};

use crate::check_all;

fn weights(text: &str) -> Result<String, ReadError> {
    let rows = read_weights(text.as_bytes(), |name| ["ann", "bob"].contains(&name))?;
    Ok(rows.iter().map(|row| format!("{}={} ", row.label, row.weight)).collect())
}

#[test]
fn weights_read_like_a_clean_file() {
    let texts = [
        "ann 1.5\nbob 2/3\n",
        "ann 1,5\nbob 2/3\n",
        "\u{feff}Prices;\r\n;\r\nvertex;weight\r\n\"ann\";1,5\r\nbob; 2/3\r\n;\r\n",
        "Remarks,Weight,Label\nok,1.5,ann\nok,2/3,bob\n",
        "who\tcost\nann\t1.5\nbob\t2/3",
    ];
    check_all(&texts, |text| {
        let found = weights(text);
        (found.as_deref() != Ok("ann=1.5 bob=2/3 ")).then(|| format!("{text:?}: {found:?}"))
    });
}

#[test]
fn a_weight_with_both_marks_shows_which_is_which() {
    for text in
        ["ann 1,200.5\nbob 2,000\n", "ann;1.200,5\nbob;2.000\n", "ann,\"1,200.5\"\nbob,2000\n"]
    {
        assert_eq!(weights(text).unwrap(), "ann=1200.5 bob=2000 ", "{text:?}");
    }
}

#[test]
fn the_weights_of_pairs_read_with_or_without_a_header() {
    for text in ["1 2 0,5\n", "a,b,cost\n1,2,0.5\n", "Id;Weight;Target;Source\n2;0,5;2;1\n"] {
        let rows = read_pair_weights(text.as_bytes(), |name| ["1", "2"].contains(&name)).unwrap();
        assert_eq!(
            (rows.len(), rows[0].labels.join("-"), &*rows[0].weight),
            (1, "1-2".into(), "0.5")
        );
    }
    assert_eq!(read_pair_weights(&b"1 2 3\n1 2\n"[..], |_| true).unwrap_err().line(), Some(2));
}

#[test]
fn a_bad_first_row_is_not_taken_for_a_header() {
    assert_eq!(weights("ann,n/a\nbob,2\n").unwrap(), "ann=n/a bob=2 ");
    assert_eq!(weights("zed,1\nbob,2\n").unwrap(), "zed=1 bob=2 ");
}

#[test]
fn doubtful_weights_are_refused() {
    for text in [
        "ann,2\nbob,1,5\n",
        "ann\t2\nbob\t1,234\n",
        "ann;1,5\nbob;1.234\n",
        "ann,1\nbob,\n",
        "ann,1\nTotal,1\n",
    ] {
        assert_eq!(weights(text).unwrap_err().line(), Some(2), "{text:?}");
    }
}

#[test]
fn items_read_like_a_clean_file() {
    let cases = [
        ("-Wl,-z\n# note\n\n test one \r\n-Wl,-z\n", false),
        ("name\n\"-Wl,-z\"\ntest one\n", false),
        ("Plugins in use;\n;\nVersion;Plugin\n1;-Wl,-z\n2;test one\n", false),
        ("\"-Wl,-z\",\ntest one,\n,\n", true),
    ];
    check_all(&cases, |&(text, spreadsheet)| {
        let found = read_items(text.as_bytes(), spreadsheet).map(|items| items.names.join("|"));
        (found.as_deref() != Ok("-Wl,-z|test one")).then(|| format!("{text:?}: {found:?}"))
    });
    assert!(read_items(&b"name\n"[..], false).is_err());
}
