//! Which columns of a table hold the ends of its edges, and which their weight.

use super::evidence::{
    are_like_ends, holds_numbers, is_key, is_shifted, is_whole, names_a_third, share_a_name,
};
use super::header::{Certainty, named_ends, without_nouns};
use crate::io::error::ErrorKind::Malformed;
use crate::io::error::{ReadError, Result};
use crate::io::table::{Row, are_defaults, counts_up, keyword};
use crate::io::text::{real, shown};
use crate::io::{Format, ReadOptions};

#[rustfmt::skip]
const WEIGHTS: &[&str] =
    &["weight", "weights", "w", "value", "cost", "length", "distance", "capacity", "score", "count", "freq"];
#[rustfmt::skip]
const REMARKS: &[&str] = &[
    "label", "type", "key", "class", "group", "color", "colour", "time", "timestamp", "date", "year",
    "index", "edge", "edgeid", "remarks", "notes", "comment",
];
const ARROWS: &[&str] = &["-", "--", "->", "-->", "<->", "=>", "→", "—"];

#[derive(Clone, Copy)]
pub struct Layout {
    /// The number of columns that the header names, if there is one.
    pub width: Option<usize>,
    pub ends: [usize; 2],
    pub weight: Option<usize>,
    /// Whether the header's words or the user say that those are the ends.
    pub vouched: bool,
}

/// The layouts that are worth a test, at least one. `data` is not empty.
pub fn layouts(header: Option<Row>, data: &[Row], options: &ReadOptions) -> Result<Vec<Layout>> {
    if !header.is_some_and(|header| is_shifted(header, data)) {
        return shifted_by(0, header, data, options);
    }
    let shifted = shifted_by(1, header, data, options);
    if options.columns.is_some() || counts_up(data.iter().map(|row| row.cell(0))) {
        return shifted;
    }
    // Row names that are out of order may also be ends, with no header above the last column.
    match (shifted_by(0, header, data, options), shifted) {
        (Ok(plain), Ok(shifted)) => Ok([plain[0], shifted[0]].into()),
        (plain, shifted) => plain.and(shifted),
    }
}

/// The layouts if the header names all but the first `shift` columns.
fn shifted_by(
    shift: usize,
    header: Option<Row>,
    data: &[Row],
    options: &ReadOptions,
) -> Result<Vec<Layout>> {
    // Between spaces, a header of another width may have names of several words.
    let header = header.filter(|&header| {
        let fits = header.separator().is_some() || header.width() + shift == data[0].width();
        header.width() >= 2 && (fits || named_ends(header).is_some_and(|(ends, _)| ends == [0, 1]))
    });
    let named = header.and_then(named_ends);
    let choices = match (&options.columns, header, named) {
        (Some([from, to]), ..) => vec![[chosen(from, header, shift)?, chosen(to, header, shift)?]],
        (None, Some(header), Some((ends, certainty))) => {
            let ends = ends.map(|end| end + shift);
            // As in `name, friend 1, friend 2`.
            let is_third = |at: usize| !ends.contains(&at) && names_a_third(data, ends, at);
            let may_err = certainty == Certainty::Likely && !holds_numbers(data, ends[0]);
            if may_err && (shift..header.width().min(100) + shift).any(is_third) {
                return Err(no_ends(header));
            }
            vec![ends]
        }
        (None, Some(header), None) => vec![unnamed_ends(header, data, shift, options)?],
        (None, None, _) => unheaded_ends(data, options),
    };
    if choices[0][0] == choices[0][1] {
        return Err(Malformed.because("the two ends of an edge need two different columns"));
    }
    let layout = |ends: [usize; 2]| Layout {
        width: header.map(|header| header.width() + shift),
        ends,
        weight: match header {
            Some(header) => weight_column(header, ends, shift),
            None => Some(ends[0].max(ends[1]).saturating_add(1)),
        },
        vouched: options.columns.is_some() || matches!(named, Some((_, Certainty::Sure))),
    };
    Ok(choices.into_iter().map(layout).collect())
}

fn chosen(name: &str, header: Option<Row>, shift: usize) -> Result<usize> {
    let by_name =
        header.and_then(|header| header.cells().position(|cell| cell.eq_ignore_ascii_case(name)));
    let by_number = name.parse::<usize>().ok().and_then(|number| number.checked_sub(1));
    by_number.or(by_name.map(|column| column + shift)).ok_or_else(|| {
        let cause = format!("no column has the name or number {}", shown(name));
        Malformed.at(header.map_or(1, Row::line), cause)
    })
}

/// The column with a weight's name, or else the only one after the ends.
fn weight_column(header: Row, ends: [usize; 2], shift: usize) -> Option<usize> {
    let words: Vec<_> = header.cells().take(100).map(keyword).collect();
    let named = WEIGHTS.iter().find_map(|weight| words.iter().position(|word| word == weight));
    let last = words.len() - 1;
    let is_only = (last + shift).checked_sub(1) == Some(ends[0].max(ends[1]))
        && !REMARKS.contains(&&*words[last])
        && !without_nouns(&words[last]).is_empty();
    named.or(is_only.then_some(last)).map(|at| at + shift).filter(|at| !ends.contains(at))
}

/// The first two columns, and the rivals that a column of row numbers, times or verbs leaves.
fn unheaded_ends(data: &[Row], options: &ReadOptions) -> Vec<[usize; 2]> {
    let mut choices = vec![[0, 1]];
    if data[0].width() < 3 {
        return choices;
    } else if data.iter().all(|row| ARROWS.contains(&row.cell(1))) {
        return vec![[0, 2]];
    }
    let is_constant = |at: usize| data.iter().all(|row| row.cell(at) == data[0].cell(at));
    for (verb, ends) in [(0, [1, 2]), (1, [0, 2])] {
        let stands_out = || is_constant(verb) || ends.iter().all(|&end| is_whole(data, end));
        if real(data[0].cell(verb)).is_none() && stands_out() && share_a_name(data, ends) {
            choices.push(ends);
        }
    }
    // The edges of a path, in order, also start with 1, 2, 3. From 0 they are what pandas writes
    // for a graph from 1, unless the third column cannot hold its vertices.
    let is_vertex =
        |row: &Row| row.cell(2).parse().is_ok_and(|v| (1..=data.len() + 1).contains(&v));
    let is_path = || {
        data.windows(2).all(|two| two[0].cell(1) == two[1].cell(0))
            && (data[0].cell(0) == "1" || is_constant(2) || !data.iter().all(is_vertex))
    };
    let is_named = options.format.is_some() || options.hint == Some(Format::EdgeList);
    let is_open = !is_named && choices.len() == 1 && data.len() > 1;
    let is_time = |row: &Row| row.cell(0).len() > row.cell(1).len().max(row.cell(2).len());
    let has_times = || {
        data.iter().all(is_time)
            && (0..3).all(|column| is_whole(data, column))
            && !share_a_name(data, [0, 1])
            && are_like_ends(data, [1, 2])
    };
    if is_open && ((counts_up(data.iter().map(|row| row.cell(0))) && !is_path()) || has_times()) {
        choices.push([1, 2]);
    }
    choices
}

/// The ends, below a header whose words are not known to name them. The cells must show it.
fn unnamed_ends(
    header: Row,
    data: &[Row],
    shift: usize,
    options: &ReadOptions,
) -> Result<[usize; 2]> {
    let word = |column: usize| keyword(header.cell(column - shift));
    let is_index = |column: usize| match &*word(column) {
        "" | "unnamed0" | "id" => is_whole(data, column) && is_key(data, column),
        _ => false,
    };
    let could_be_end = |&column: &usize| {
        ![WEIGHTS, REMARKS].concat().contains(&&*word(column)) && !is_index(column)
    };
    let columns: Vec<_> = (shift..header.width().min(100) + shift).filter(could_be_end).collect();
    if let [from, to, ref further @ ..] = columns[..] {
        let has_numbers = holds_numbers(data, from) && holds_numbers(data, to);
        let is_unnamed =
            further.len() == 1 && are_defaults(columns.iter().map(|&at| header.cell(at - shift)));
        let is_unlike = |&column: &usize| {
            (has_numbers && (is_unnamed || !is_whole(data, column)))
                || !names_a_third(data, [from, to], column)
        };
        // A table of vertices has one row for each.
        let is_noun = !word(from).is_empty() && without_nouns(&word(from)).is_empty();
        let links = match is_key(data, from) {
            true if is_noun => false,
            _ if further.is_empty() && options.header == Some(true) => true,
            _ if has_numbers
                && !are_defaults([from, to].iter().map(|at| header.cell(at - shift))) =>
            {
                are_like_ends(data, [from, to])
            }
            is_key => share_a_name(data, [from, to]) || (further.is_empty() && !is_key),
        };
        if links && further.iter().all(is_unlike) {
            return Ok([from, to]);
        }
    }
    Err(no_ends(header))
}

fn no_ends(header: Row) -> ReadError {
    Malformed.at(header.line(), format!(
        "{} looks like the header of a table, but no two columns show that they are the ends of edges: if two are, name them source and target",
        header.shown()
    ))
}
