//! Where the edges of a table start, and which columns hold their ends.
//!
//! A header shows itself by its words, or by words above numbers. An edge shows itself by a name
//! that other rows use too. Where a spreadsheet's first row shows neither, the user must say.

use rustc_hash::FxHashSet;

use crate::io::ReadOptions;
use crate::io::error::ErrorKind::{Ambiguous, Malformed};
use crate::io::error::{ReadError, Result};
use crate::io::table::{Row, SAMPLE_LINES, keyword};
use crate::io::text::{real, shown};

const SOURCES: &[&str] = &["source", "src", "from", "origin"];
const TARGETS: &[&str] = &["target", "tgt", "dst", "dest", "destination", "to"];
/// What a header may add to those, as in `FromNodeId`, or number, as in `node1`.
const NOUNS: &[&str] = &["id", "name", "label", "node", "vertex"];
/// Names of columns that could also be the names of two vertices.
const LIKELY_ENDS: &[[&str; 2]] = &[
    ["start", "end"],
    ["tail", "head"],
    ["parent", "child"],
    ["left", "right"],
    ["first", "second"],
    ["sender", "receiver"],
    ["u", "v"],
    ["i", "j"],
    ["v1", "v2"],
    ["n1", "n2"],
];
const NOT_ENDS: &[&str] = &[
    "weight",
    "weights",
    "value",
    "label",
    "type",
    "time",
    "timestamp",
    "date",
    "year",
    "cost",
    "length",
    "distance",
    "capacity",
    "score",
    "count",
    "index",
    "edge",
    "edgeid",
    "remarks",
    "notes",
    "comment",
];
const ARROWS: &[&str] = &["-", "--", "->", "-->", "<->", "=>", "→", "—"];
const NO_VALUE: &[&str] =
    &["", "na", "nan", "null", "none", "inf", "infinity", "unknown", "missing"];

pub struct Layout {
    /// The number of rows above the edges.
    pub headings: usize,
    /// The number of columns that the header names, if there is one.
    pub width: Option<usize>,
    pub ends: [usize; 2],
    pub notes: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Likely,
    Sure,
}

impl Layout {
    /// `separated` is whether the cells have a separator other than white space.
    pub fn find(rows: &[Row], separated: bool, options: &ReadOptions) -> Result<Self> {
        let mut notes = Vec::new();
        let headings = match options.header {
            Some(false) => 0,
            _ => match by_words(rows, separated, options)? {
                Some(at) => at + 1,
                None => by_cells(rows, separated, options).inspect(|&count| {
                    let skipped = rows[..count].iter().filter(|_| options.header.is_none());
                    notes.extend(skipped.map(|row| {
                        format!(
                            "{} on line {} is taken as a heading, not an edge",
                            row.shown(),
                            row.line()
                        )
                    }));
                })?,
            },
        };
        let (above, data) = rows.split_at(headings);
        // R writes no header for its column of row numbers.
        let shift = |header: Row| {
            usize::from(
                data.iter().all(|row| row.width() == header.width() + 1) && counts_rows(data, 0),
            )
        };
        let names_columns = |header: &Row| {
            header.filled() >= 2
                && (separated
                    || named_ends(*header).is_some()
                    || data.first().is_some_and(|row| row.width() == header.width()))
        };
        let header = above.last().copied().filter(names_columns);
        let shift = header.map_or(0, shift);
        let ends = match (&options.columns, header) {
            (Some([from, to]), _) => [chosen(from, header, shift)?, chosen(to, header, shift)?],
            (None, Some(header)) => match named_ends(header) {
                Some((ends, _)) => ends.map(|end| end + shift),
                None => unnamed_ends(header, data, shift)?,
            },
            (None, None)
                if data
                    .first()
                    .is_some_and(|row| row.width() > 2 && ARROWS.contains(&row.cell(1))) =>
            {
                [0, 2]
            }
            (None, None) => [0, 1],
        };
        if ends[0] == ends[1] {
            return Err(Malformed.because("the two ends of an edge need two different columns"));
        }
        Ok(Self { headings, width: header.map(|header| header.width() + shift), ends, notes })
    }
}

/// The two columns whose names say that they are the ends.
pub fn named_ends(row: Row) -> Option<([usize; 2], Certainty)> {
    let words: Vec<_> = row.cells().take(100).map(keyword).collect();
    let position = |wanted: &str| words.iter().position(|word| word == wanted);
    // An id is a better name than a label, which may repeat.
    let side = |sides: &[&str]| {
        let named = |at: &usize| sides.contains(&without_nouns(&words[*at]));
        (0..words.len())
            .filter(named)
            .min_by_key(|&at| (!words[at].ends_with("id"), words[at].len()))
    };
    if let Some(ends) = side(SOURCES).zip(side(TARGETS)) {
        return Some((ends.into(), Certainty::Sure));
    }
    let numbered = words.iter().enumerate().find_map(|(at, word)| {
        let (stem, second) =
            [('1', '2'), ('a', 'b'), ('u', 'v'), ('0', '1')].iter().find_map(|&(one, two)| {
                let stem = word.strip_suffix(one)?;
                Some((stem, position(&format!("{stem}{two}"))?))
            })?;
        match stem {
            "" => None,
            _ if without_nouns(stem).is_empty() => Some(([at, second], Certainty::Sure)),
            _ => (stem.len() >= 3 && stem.chars().all(char::is_alphabetic))
                .then_some(([at, second], Certainty::Likely)),
        }
    });
    let likely =
        || LIKELY_ENDS.iter().find_map(|[from, to]| Some([position(from)?, position(to)?]));
    numbered.or_else(|| Some((likely()?, Certainty::Likely)))
}

fn without_nouns(mut word: &str) -> &str {
    while let Some(rest) =
        NOUNS.iter().find_map(|noun| word.strip_suffix(noun).or_else(|| word.strip_prefix(noun)))
    {
        word = rest;
    }
    word
}

/// The row that names the ends, if the rows above it can be titles.
fn by_words(rows: &[Row], separated: bool, options: &ReadOptions) -> Result<Option<usize>> {
    for (at, &row) in rows.iter().enumerate().take(SAMPLE_LINES) {
        let asked_for = |name: &String| {
            real(name).is_none() && row.cells().any(|cell| cell.eq_ignore_ascii_case(name))
        };
        if options.columns.as_ref().is_some_and(|names| names.iter().all(asked_for)) {
            return Ok(Some(at));
        }
        let Some((ends, certainty)) = named_ends(row) else {
            if row.filled() >= 2 && (real(row.cell(0)).is_some() || recurs(rows, row, [0, 1])) {
                break;
            }
            continue;
        };
        let below_titles = rows[..at].iter().all(|title| title.filled() < row.filled());
        let doubt = match certainty {
            _ if options.header == Some(true) && below_titles => return Ok(Some(at)),
            _ if has_kin(rows, row, ends) => break,
            Certainty::Sure if recurs(rows, row, ends) => {
                at == 0 && !row.cell(ends[0]).ends_with(char::is_numeric)
            }
            Certainty::Sure => return Ok(Some(at)),
            Certainty::Likely if !below_titles || recurs(rows, row, ends) => false,
            Certainty::Likely if separated || is_above_numbers(rows, row) => return Ok(Some(at)),
            Certainty::Likely => rows.len() > 1,
        };
        return if doubt { Err(header_or_edge(row)) } else { Ok(None) };
    }
    Ok(None)
}

/// The number of rows that are titles or stand above numbers, or else a first row that must be a
/// header.
fn by_cells(rows: &[Row], separated: bool, options: &ReadOptions) -> Result<usize> {
    let is_title = |row: Row| row.filled() < 2 && real(row.cell(0)).is_none();
    let is_heading = |row: &&Row| {
        (is_title(**row) || is_above_numbers(rows, **row)) && !recurs(rows, **row, [0, 1])
    };
    let Some((last, others)) = rows.split_last() else { return Ok(0) };
    let count = others.iter().take(SAMPLE_LINES).take_while(is_heading).count();
    let mut like_edges =
        rows[..count].iter().filter(|row| !is_title(**row) && row.width() == last.width());
    if let (Some(&first), Some(_), None) = (like_edges.next(), like_edges.next(), options.header) {
        return Err(header_or_edge(first));
    } else if count > 0 && !is_title(rows[count - 1]) {
        return Ok(count);
    }
    let first = rows[count];
    if options.header == Some(true)
        || (first.cell(0).is_empty() && first.filled() >= 2 && !last.cell(0).is_empty())
    {
        return Ok(count + 1);
    }
    let data = &rows[count + 1..];
    let among_numbers = (0..first.width().min(100))
        .any(|column| real(first.cell(column)).is_some() && holds_numbers(rows, column));
    let only_word = real(first.cell(0)).is_none()
        && holds_numbers(rows, 0)
        && holds_numbers(rows, 1)
        && data.len() > 1
        && real(data[0].cell(0)).is_some();
    let doubt = !data.is_empty()
        && first.filled() >= 2
        && options.columns.is_none()
        && match only_word {
            true => !data.iter().any(|row| row.cells().any(|cell| cell == first.cell(0))),
            false => {
                separated
                    && !among_numbers
                    && !recurs(rows, first, [0, 1])
                    && !has_kin(rows, first, [0, 1])
            }
        };
    if doubt { Err(header_or_edge(first)) } else { Ok(count) }
}

pub fn header_or_edge(row: Row) -> ReadError {
    Ambiguous.at(
        row.line(),
        format!("{} may be a header (--header yes) or an edge (--header no)", row.shown()),
    )
}

/// Whether a different row has one of the names that `row` has in `columns`.
pub fn recurs(rows: &[Row], row: Row, columns: [usize; 2]) -> bool {
    let names = columns.map(|column| row.cell(column));
    let shares = |other: &Row| {
        let others = columns.map(|column| other.cell(column));
        others != names && others.iter().any(|name| !name.is_empty() && names.contains(name))
    };
    rows.iter().any(shares)
}

/// Whether the names of `row` are numbered like those of the last row, as `v1` is like `v9`.
fn has_kin(rows: &[Row], row: Row, columns: [usize; 2]) -> bool {
    let stem = |row: Row<'_>, column| {
        let name = row.cell(column);
        let stem = name.trim_end_matches(char::is_numeric);
        (!stem.is_empty() && stem != name).then(|| stem.to_owned())
    };
    let kin = |last: &Row| {
        columns
            .iter()
            .all(|&column| stem(row, column).is_some_and(|own| Some(own) == stem(*last, column)))
    };
    rows.iter().rfind(|other| !other.cells().eq(row.cells())).is_some_and(kin)
}

/// Judges by rows that are far enough down to be edges.
fn holds_numbers(rows: &[Row], column: usize) -> bool {
    let lower = rows[(rows.len() / 2).max(1).min(rows.len())..].iter().take(SAMPLE_LINES);
    let mut cells = lower.map(|row| row.cell(column)).filter(|cell| !cell.is_empty()).peekable();
    cells.peek().is_some() && cells.all(|cell| real(cell).is_some())
}

/// Whether `row` has words in all the columns that hold numbers.
pub fn is_above_numbers(rows: &[Row], row: Row) -> bool {
    let is_word = |column: usize| match row.cell(column) {
        cell if column < 2 => real(cell).is_none(),
        cell => {
            !cell.contains(|c: char| c.is_numeric() || c == '#')
                && !NO_VALUE.contains(&&*keyword(cell))
        }
    };
    let mut numeric = (0..row.width().min(100))
        .filter(|&column| !row.cell(column).is_empty() && holds_numbers(rows, column))
        .peekable();
    numeric.peek().is_some() && numeric.all(is_word)
}

/// Whether `column` counts the rows from 0 or 1.
fn counts_rows(data: &[Row], column: usize) -> bool {
    let from =
        |first: usize| data.iter().zip(first..).all(|(row, at)| row.cell(column).parse() == Ok(at));
    !data.is_empty() && (from(0) || from(1))
}

/// Whether two columns have a name in common.
pub fn share_a_name(rows: &[Row], [first, second]: [usize; 2]) -> bool {
    let names: FxHashSet<_> =
        rows.iter().map(|row| row.cell(first)).filter(|name| !name.is_empty()).collect();
    rows.iter().any(|row| names.contains(row.cell(second)))
}

fn chosen(name: &str, header: Option<Row>, shift: usize) -> Result<usize> {
    let by_name =
        header.and_then(|header| header.cells().position(|cell| cell.eq_ignore_ascii_case(name)));
    let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    by_number.or(by_name.map(|column| column + shift)).ok_or_else(|| {
        Malformed.at(
            header.map_or(1, Row::line),
            format!("no column has the name or number {}", shown(name)),
        )
    })
}

/// The ends, below a header whose words are not known to name them.
fn unnamed_ends(header: Row, data: &[Row], shift: usize) -> Result<[usize; 2]> {
    let word = |column: usize| keyword(header.cell(column - shift));
    let could_be_end = |&column: &usize| {
        !header.cell(column - shift).is_empty() && !NOT_ENDS.contains(&&*word(column))
    };
    let mut columns: Vec<_> = (shift..header.width() + shift).filter(could_be_end).collect();
    if columns.len() > 2 {
        columns.retain(|&column| word(column) != "id");
    }
    let half_named = columns
        .iter()
        .filter(|&&column| [SOURCES, TARGETS].concat().contains(&&*word(column)))
        .count()
        == 1;
    match columns[..] {
        [from, to] if !half_named || share_a_name(data, [from, to]) => Ok([from, to]),
        [from, to, _, ..] if !counts_rows(data, from) && share_a_name(data, [from, to]) => Ok([from, to]),
        _ => Err(Ambiguous.at(header.line(), format!(
            "the header {} does not show which two columns are the ends of an edge: give --columns A,B", header.shown()
        ))),
    }
}
