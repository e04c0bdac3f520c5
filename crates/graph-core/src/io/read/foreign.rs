//! Formats that are not read, and are refused by name.

use std::path::Path;

use rustc_hash::FxHashSet;

use crate::io::error::ErrorKind::Malformed;
use crate::io::error::{ReadError, Result};
use crate::io::format::extension;
use crate::io::text::{Scanner, content_lines, first_lines, starts_with_any_case};

/// A format's name, its extensions, and the test of its content.
type Foreign = (&'static str, &'static [&'static str], fn(&[u8]) -> bool);

const FORMATS: &[Foreign] = &[
    ("SMILES", &["smi", "smiles", "ism"], is_smiles),
    ("a molfile", &["mol", "sdf", "sd", "mdl"], is_molfile),
    ("a molecule", &["mol2", "pdb", "xyz", "cif", "cml", "inchi"], |text| starts(text, "InChI=")),
    ("LGL", &["lgl"], is_lgl),
    ("LEDA", &["gw", "leda"], |text| starts(text, "LEDA.GRAPH")),
    ("GDF", &["gdf"], |text| starts(text, "nodedef>")),
    ("UCINET's DL", &["dl"], |text| ["dln=", "dlnr="].iter().any(|start| starts(text, start))),
    ("the Trivial Graph Format", &["tgf"], is_tgf),
    ("TSPLIB", &["hcp", "tsp", "atsp"], |text| starts(text, "NAME:") && has(text, "_SECTION")),
    ("digraph6", &["d6"], |_| false),
    ("dreadnaut's input", &["dre"], |_| false),
    ("a Harwell-Boeing matrix", &["hb", "rb", "rua", "rsa"], |_| false),
    ("a tree decomposition", &["td"], |_| false),
    ("a Python object", &["npy", "pickle", "pkl", "gpickle"], |_| false),
    ("a sparse matrix of Octave", &[], |text| has(first_lines(text, 3), "# type: sparse")),
    ("a list of neighbours whose lines do not start with their vertices", &[], is_bare_neighbors),
    ("a list in Python", &[], |text| ["[[", "[("].iter().any(|start| starts(text, start))),
];

fn refusal(clue: &str, name: &str) -> ReadError {
    let advice = "save the graph as GraphML, or with an edge on each line";
    Malformed.at(1, format!("{clue} {name}, which is not read: {advice}"))
}

pub fn by_extension(path: &Path) -> Option<ReadError> {
    let extension = extension(path)?.to_lowercase();
    let (name, ..) = FORMATS.iter().find(|(_, extensions, _)| extensions.contains(&&*extension))?;
    Some(refusal("the file's name says", name))
}

pub fn refuse(text: &[u8]) -> Result<()> {
    let found = FORMATS.iter().find(|(.., fits)| fits(text));
    found.map_or(Ok(()), |(name, ..)| Err(refusal("this looks like", name)))
}

/// Compares without white space and commas.
fn starts(text: &[u8], start: &str) -> bool {
    let is_filled = |byte: &u8| !byte.is_ascii_whitespace() && *byte != b',';
    let packed: Vec<_> = text.iter().copied().take(80).filter(is_filled).collect();
    starts_with_any_case(&packed, start)
}

fn has(text: &[u8], word: &str) -> bool {
    memchr::memmem::find(text, word.as_bytes()).is_some()
}

fn is_molfile(text: &[u8]) -> bool {
    [" V2000", " V3000"].iter().any(|version| has(first_lines(text, 4), version))
}

/// Whether the first lines start with molecules, one of them with two carbons, and go on otherwise.
fn is_smiles(text: &[u8]) -> bool {
    let cells = |line| <[u8]>::split(line, |byte| b" \t,;".contains(byte)).map(carbons);
    let lines: Vec<_> = content_lines(text, b"#%").take(20).collect();
    let is_header = |line: &&&[u8]| lines.len() > 1 && starts(line, "smiles");
    let body = || lines.iter().skip_while(is_header);
    body().all(|line| cells(line).next().flatten().is_some())
        && body().any(|line| cells(line).next().flatten() >= Some(2))
        && !body().all(|line| cells(line).nth(1).flatten() >= Some(1))
}

/// The number of carbons in `word`, if it is SMILES. Each ring's digit comes twice.
fn carbons(word: &[u8]) -> Option<usize> {
    let (mut carbons, mut open_rings, mut in_brackets) = (0, 0u16, false);
    let has_ring = word.iter().any(u8::is_ascii_digit);
    for (at, &byte) in word.iter().enumerate() {
        match byte {
            b'[' | b']' => in_brackets = byte == b'[',
            _ if in_brackets => {}
            b'0'..=b'9' if at > 0 => open_rings ^= 1 << (byte - b'0'),
            b'C' => carbons += 1,
            b'c' | b'n' | b'o' | b's' if has_ring => carbons += usize::from(byte == b'c'),
            b'l' | b'r' if at > 0 && matches!(&word[at - 1..=at], b"Cl" | b"Br") => {}
            _ if b"BNOPSFI()=#-+/\\.%".contains(&byte) => {}
            _ => return None,
        }
    }
    (open_rings == 0 && !in_brackets && !word.is_empty()).then_some(carbons)
}

/// Whether line `i` lists the neighbours of vertex `i`, each edge at both ends, perhaps below the
/// number of vertices. Where each has three or four, the lines pass for weighted edges.
fn is_bare_neighbors(text: &[u8]) -> bool {
    let ids = |line| {
        let mut words = Scanner::new(line);
        let ids: Vec<_> = std::iter::from_fn(|| words.try_number()).collect();
        words.peek().is_none().then_some(ids)
    };
    let lines = || content_lines(text, b"#%");
    let has_size = lines().next().and_then(ids).is_some_and(|ids| ids.len() == 1);
    let lines = || lines().skip(has_size.into());
    let Some(first) = lines().next().and_then(ids).filter(|ids| ids.len() > 2) else {
        return false;
    };
    let is_mutual = |base: u64| {
        let mut arcs = FxHashSet::default();
        for (line, u) in lines().zip(base..) {
            ids(line)?.into_iter().all(|v| u != v && arcs.insert((u, v))).then_some(())?;
        }
        Some(arcs.iter().all(|&(u, v)| arcs.contains(&(v, u))))
    };
    // One look spares a list of edges from being read twice.
    let is_listed_back = |base: u64| {
        let nearest = first.iter().min()?.checked_sub(base)?;
        Some(ids(lines().nth(nearest as usize)?)?.contains(&base))
    };
    (0..2).any(|base| is_listed_back(base) == Some(true) && is_mutual(base) == Some(true))
}

/// Whether the lines `# name`, which pass for comments, head lists of neighbours.
fn is_lgl(text: &[u8]) -> bool {
    fn head(line: &[u8]) -> Option<&[u8]> {
        line.strip_prefix(b"# ").filter(|name| !name.iter().any(u8::is_ascii_whitespace))
    }
    let lines = || content_lines(text, b"").take(1000);
    let Some(first) = lines().next().and_then(head) else { return false };
    let listed: FxHashSet<_> = lines().filter_map(|line| Scanner::new(line).word()).collect();
    matches!(first, b"0" | b"1") || lines().skip(1).filter_map(head).any(|v| listed.contains(v))
}

/// Whether there are distinct ids with labels, a line `#`, and edges between those ids.
fn is_tgf(text: &[u8]) -> bool {
    let is_divider = |at: usize| matches!(text[at + 2..], [b'\r' | b'\n', ..]);
    let Some(end) = memchr::memmem::find_iter(text, b"\n#").find(|&at| is_divider(at)) else {
        return false;
    };
    let (mut nodes, mut edges) = (Scanner::new(&text[..end]), Scanner::new(&text[end..]));
    let (mut ids, mut labels) = (FxHashSet::default(), Vec::new());
    while nodes.next_content(b"#%").is_some() {
        if !ids.insert(nodes.word()) {
            return false;
        }
        labels.push(nodes.word());
    }
    let has_edges = edges.clone().next_content(b"#%").is_some();
    while edges.next_content(b"#%").is_some() {
        if !ids.contains(&edges.word()) || !ids.contains(&edges.word()) {
            return false;
        }
    }
    has_edges && !labels.iter().any(|label| ids.contains(label))
}
