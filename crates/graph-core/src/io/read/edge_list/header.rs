//! Where the edges of a table start.
//!
//! A header shows itself by its words, or by being unlike the rows below it. An edge shows itself by
//! a name that other rows use too. Where a spreadsheet's first row shows neither, the user must say.

use super::evidence::{holds_numbers, is_shifted, recurs};
use crate::io::table::{Row, SAMPLE_LINES, counts_up, is_missing, keyword};
use crate::io::text::real;
use crate::io::{Format, ReadOptions};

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
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Likely,
    Sure,
}

/// What is above the edges.
pub enum Top {
    /// So many titles and headers.
    Headings(usize),
    /// The row at this place may be a header or an edge.
    Doubtful(usize),
}

/// `separated` is whether the cells have a separator other than white space.
pub fn find(rows: &[Row], separated: bool, options: &ReadOptions) -> Top {
    match options.header {
        Some(false) => Top::Headings(0),
        _ => {
            by_words(rows, separated, options).unwrap_or_else(|| by_cells(rows, separated, options))
        }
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
    // Two of a series name the ends, as `node1` and `node2` do. Three name something else.
    let numbered = words.iter().enumerate().find_map(|(at, word)| {
        let series = [['1', '2', '3'], ['a', 'b', 'c'], ['u', 'v', 'w'], ['0', '1', '2']];
        let (stem, second) = series.iter().find_map(|&[one, two, three]| {
            let stem = word.strip_suffix(one)?;
            let sibling = |end: char| position(&format!("{stem}{end}"));
            let is_pair = sibling(three).is_none() && (one != '1' || sibling('0').is_none());
            Some((stem, sibling(two).filter(|_| is_pair)?))
        })?;
        let is_word = stem.len() >= 3 && stem.chars().all(char::is_alphabetic);
        match stem {
            "" => None,
            _ if without_nouns(stem).is_empty() => Some(([at, second], Certainty::Sure)),
            _ => {
                (is_word || matches!(stem, "v" | "n")).then_some(([at, second], Certainty::Likely))
            }
        }
    });
    let likely =
        || LIKELY_ENDS.iter().find_map(|[from, to]| Some([position(from)?, position(to)?]));
    numbered.or_else(|| Some((likely()?, Certainty::Likely)))
}

pub fn without_nouns(mut word: &str) -> &str {
    while let Some(rest) =
        NOUNS.iter().find_map(|noun| word.strip_suffix(noun).or_else(|| word.strip_prefix(noun)))
    {
        word = rest;
    }
    word
}

/// The row that names the ends, if the rows above it can be titles.
fn by_words(rows: &[Row], separated: bool, options: &ReadOptions) -> Option<Top> {
    for (at, &row) in rows.iter().enumerate().take(SAMPLE_LINES) {
        let header = Some(Top::Headings(at + 1));
        let asked_for = |name: &String| {
            real(name).is_none() && row.cells().any(|cell| cell.eq_ignore_ascii_case(name))
        };
        if options.columns.as_ref().is_some_and(|names| names.iter().all(asked_for)) {
            return header;
        }
        let Some((ends, certainty)) = named_ends(row) else {
            if real(row.cell(0)).is_some() || recurs(rows, row, [0, 1]) {
                break;
            }
            continue;
        };
        let below_titles = rows[..at].iter().all(|title| title.filled() < row.filled());
        let doubt = match certainty {
            _ if options.header == Some(true) && below_titles => return header,
            _ if has_kin(rows, row, ends) => break,
            Certainty::Sure if recurs(rows, row, ends) => {
                at == 0 && !row.cell(ends[0]).ends_with(char::is_numeric)
            }
            Certainty::Sure => return header,
            Certainty::Likely if !below_titles || recurs(rows, row, ends) => false,
            Certainty::Likely if separated || is_above_numbers(rows, row) => return header,
            Certainty::Likely => rows.len() > 1,
        };
        return doubt.then_some(Top::Doubtful(at));
    }
    None
}

fn by_cells(rows: &[Row], separated: bool, options: &ReadOptions) -> Top {
    let Some((last, others)) = rows.split_last() else { return Top::Headings(0) };
    let numeric = holds_numbers(rows, 0) && holds_numbers(rows, 1);
    let is_title = |&(at, row): &(usize, &Row)| {
        let is_prose = || {
            !separated
                && numeric
                && row.width() != last.width()
                && !is_shifted(*row, &rows[at + 1..])
        };
        real(row.cell(0)).is_none()
            && (row.filled() < 2 || is_prose())
            && !recurs(rows, *row, [0, 1])
    };
    let titles = others.iter().enumerate().take(SAMPLE_LINES).take_while(is_title).count();
    let (top, data) = (rows[titles], &rows[titles + 1..]);
    // Without a header below it, a line with a name or a size in it may be part of the graph.
    let has_digit = |row: &Row| row.cells().any(|cell| cell.contains(char::is_numeric));
    let unheaded = if numeric && !rows[..titles].iter().any(has_digit) { titles } else { 0 };
    if options.header == Some(true) {
        let has_one = titles > 0 && rows[titles - 1].filled() >= 2 && real(top.cell(0)).is_some();
        return Top::Headings(titles + usize::from(!has_one));
    } else if data.is_empty() {
        return Top::Headings(unheaded);
    }
    let shifted = is_shifted(top, data);
    // pandas numbers the columns that have no names.
    let numbered = top.width() >= 2 && top.cell(0) == "0" && counts_up(top.cells());
    let is_new = !recurs(rows, top, [0, 1]);
    let is_header = (top.cell(0).is_empty() && !last.cell(0).is_empty())
        || (shifted && (numbered || real(top.cell(0)).is_none()))
        || (is_new && numbered && !numeric)
        || (is_new && is_above_numbers(rows, top));
    let from_spreadsheet = match options.hint {
        Some(Format::Csv) => true,
        Some(Format::EdgeList) => false,
        _ => separated && !(numeric && top.separator() == Some(b'\t')),
    };
    let among_numbers = (0..top.width().min(100))
        .any(|column| real(top.cell(column)).is_some() && holds_numbers(rows, column));
    let is_doubtful = match numbered {
        true => from_spreadsheet && options.format.is_none() && may_number_columns(top, data),
        false => separated && is_new && !among_numbers && !has_kin(rows, top, [0, 1]),
    };
    match (is_header, is_doubtful && top.filled() >= 2 && options.columns.is_none()) {
        (true, _) => Top::Headings(titles + 1),
        (false, true) => Top::Doubtful(titles),
        (false, false) => Top::Headings(unheaded),
    }
}

/// Whether `top` is `0 1`, as pandas heads columns without names, and no other row has vertex 0.
pub fn may_number_columns(top: Row, data: &[Row]) -> bool {
    let has_zero = |row: &Row| [0, 1].iter().any(|&end| real(row.cell(end)) == Some(0.0));
    top.cell(0) == "0" && counts_up(top.cells()) && !data.iter().any(has_zero)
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

/// Whether `row` has words in all the columns that hold numbers.
pub fn is_above_numbers(rows: &[Row], row: Row) -> bool {
    let is_word = |column: usize| match row.cell(column) {
        cell if cell.contains(['=', ':']) && cell.contains(char::is_numeric) => column == 0,
        cell if column < 2 => real(cell).is_none(),
        cell => real(cell).is_none() && !cell.contains('#') && !is_missing(cell),
    };
    let mut numeric = (0..row.width().min(100))
        .filter(|&column| !row.cell(column).is_empty() && holds_numbers(rows, column))
        .peekable();
    numeric.peek().is_some() && numeric.all(is_word)
}
